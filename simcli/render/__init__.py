"""From a snapshot to pixels."""
