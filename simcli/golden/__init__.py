"""Baselines of scenarios, and checks that say what changed."""
