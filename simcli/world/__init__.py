"""A scenario as arrays: bodies, geometry and placement."""
