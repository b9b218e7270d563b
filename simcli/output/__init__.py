"""A streaming writer for each format."""
