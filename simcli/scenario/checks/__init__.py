"""Rules about a whole scenario, each yielding the mistakes that it finds."""
