"""What the scenes in this folder give. Run as a script, it prints that as JSON."""

import hashlib
import json
from pathlib import Path

import simcli

SCENES = sorted(Path(__file__).parent.glob("*.toml"))


def fingerprint(path):
    """The number of events, which a person can read, the digest, and a hash of the last picture."""
    simulation = simcli.Simulation(simcli.load(path))
    events = simulation.advance(simulation.scenario.duration)
    picture = hashlib.sha256(simulation.draw().tobytes()).hexdigest()[:16]
    return [len(events), simulation.digest(), picture]


if __name__ == "__main__":
    print(json.dumps({path.stem: fingerprint(path) for path in SCENES}, indent=2))
