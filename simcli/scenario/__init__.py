"""Reading, checking and overriding scenario files."""
