"""A headless 2D collision simulator: exact, identical on every machine, and fast."""
