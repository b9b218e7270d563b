"""Everything that is seen: one ordered draw list, painted by our own coverage."""
