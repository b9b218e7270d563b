"""Waves, receivers and rays."""
