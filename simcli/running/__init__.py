"""The public ways to run a scenario: whole, or step by step."""
