"""Event-driven discs: every impact at its exact time."""
