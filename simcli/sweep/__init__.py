"""Many runs of one scenario, ending in one table."""
