"""Fixed-tick rigid bodies: turning, friction, stacks and heaps."""
