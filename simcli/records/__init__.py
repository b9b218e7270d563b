"""What a simulation hands on: events, motion, snapshots and frames."""
