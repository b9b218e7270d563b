"""The digest can be computed from the JSON log by the recipe in the manual."""

import json
import struct
from pathlib import Path

import pytest
import xxhash

import simcli

KINDS = "collision spawn rest exit enter leave remove ping wave_hit echo heard ray_hit"


def digest_of(log):
    numbers = {thing["name"]: number for number, thing in enumerate(log["objects"])} | {None: -1}

    def number(name):
        return numbers[name] if name in numbers else -2 - int(name.removeprefix("wave."))

    hashed = xxhash.xxh3_128()
    for event in log["events"]:
        point, normal, va, vb = (event.get(key, (0, 0)) for key in ("point", "normal", "va", "vb"))
        speed, impulse, direction = (event.get(key, 0) for key in ("speed", "impulse", "direction"))
        distance = event.get("radius", event.get("range", 0))
        floats = event["t"], *point, *normal, speed, impulse, *va, *vb, distance, direction
        parties = event["a"], event.get("b"), event.get("parent", event.get("source"))
        kind = KINDS.split().index(event["kind"])
        hashed.update(struct.pack("<13d4i", *floats, kind, *map(number, parties)))
    rows = [
        (number(name), *end["position"], *end["velocity"], end.get("angle", 0), end.get("spin", 0))
        for name, end in log["final"].items()
    ]
    for column in zip(*rows, strict=True):
        hashed.update(struct.pack(f"<{len(column)}d", *column))
    return f"v1:{hashed.hexdigest()}"


@pytest.mark.parametrize("name", ["shapes", "echoes", "boxes"])
def test_the_documented_recipe_gives_the_digest(name, tmp_path):
    scenario = simcli.load(Path(__file__).parent / "pinned" / f"{name}.toml")
    summary = simcli.run(scenario, tmp_path, formats=["json"])
    assert digest_of(json.loads((tmp_path / "collisions.json").read_bytes())) == summary.digest
