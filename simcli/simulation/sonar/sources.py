"""Pings and scanners as tables, and the marks of the scanners' rays."""

import math

import numpy as np

from simcli.jit.rows import Rows, table
from simcli.numerics.beats import beat
from simcli.records.layout import NOBODY, LineRow, Role
from simcli.scenario.model import Emitter, Receiver, Scanner, bounds
from simcli.simulation.sonar.layout import PingRow, RayRow, ScannerRow, Sources
from simcli.world.world import World

TRAIL = 30.0
"""Degrees over which the beams of a spinning scanner fade behind it."""
MOST_RAYS = 200_000
"""Only this many of the latest rays are drawn."""


def build_sources(world: World, afterglow: float) -> Sources:
    scenario, objects = world.scenario, world.objects
    pings, scanners = table(PingRow, len(scenario.ping)), table(ScannerRow, len(scenario.scanner))
    pings["id"], scanners["id"] = objects.of_type("ping"), objects.of_type("scanner")
    for ping, asked in zip(pings, scenario.ping, strict=True):
        ping.start, ping.step, ping.scale = beat(asked.time, asked.interval or 0.0)
        ping.count, ping.source = asked.count, NOBODY
        if asked.position is not None:
            ping.x, ping.y = asked.position
        else:
            ping.source, ping.x, ping.y = _source(world, asked.source or "")

    kept = 1.0
    for scanner, declared in zip(scanners, scenario.scanner, strict=True):
        scanner.x, scanner.y = declared.position
        scanner.direction, scanner.spread = declared.direction, declared.spread
        scanner.spin, scanner.beams = declared.spin, declared.beams
        scanner.range = declared.range or math.inf
        _, scanner.step, scanner.scale = beat(0.0, declared.interval)
        kept += declared.beams * (afterglow / declared.interval + 2)
    return Sources(pings, scanners, table(RayRow, int(min(kept, MOST_RAYS))))


def _source(world: World, name: str) -> tuple[int, float, float]:
    """The id of a ping's source if that is a target, and its place for as long as it has one."""
    id = world.objects.find(name)
    assert id is not None, "the scenario has checked its names"
    group = world.objects.group_of(id)
    if group.type in ("ball", "body"):
        return id, 0.0, 0.0
    if group.type in ("obstacle", "sensor"):
        rows = world.obstacles if group.type == "obstacle" else world.sensors
        row = id - world.objects.of_type(group.type).start
        return id if group.type == "obstacle" else NOBODY, rows["x"][row], rows["y"][row]
    declared = world.declarations[world.objects.group_number(id)]
    assert isinstance(declared, Emitter | Receiver | Scanner)
    x, y = (sum(bounds(value)) / 2 for value in declared.position)
    return id if group.type == "receiver" else NOBODY, x, y


def ray_marks(sources: Sources, cast: int, time: float, afterglow: float) -> Rows[LineRow]:
    """A beam for each recent ray, oldest first, and then a blip where each hit."""
    if not cast:
        return table(LineRow, 0)
    rays = sources.rays.take(np.arange(max(0, cast - len(sources.rays)), cast) % len(sources.rays))
    t, owner = rays["t"], rays["scanner"]
    scanners, latest = sources.scanners.take(owner), np.zeros(len(sources.scanners))
    np.maximum.at(latest, owner, t)
    behind, spin = latest[owner] - t, scanners["spin"]
    turned = np.maximum(np.abs(spin) * behind / TRAIL, behind / afterglow)
    left = np.maximum(1.0 - turned, 0.0) * ((spin != 0) | (behind == 0))

    marks = table(LineRow, 2 * len(rays))
    beams, blips = marks[: len(rays)], marks[len(rays) :]
    for lines in (beams, blips):
        lines["owner"], lines["x1"], lines["y1"] = scanners["id"], rays["x"], rays["y"]
    beams["role"], beams["x0"], beams["y0"] = Role.BEAM, scanners["x"], scanners["y"]
    blips["role"], blips["x0"], blips["y0"] = Role.BLIP, rays["x"], rays["y"]
    beams["strength"] = left * left
    blips["strength"] = (1.0 - np.maximum(time - t, 0.0) / afterglow) * rays["hit"]
    return marks.compress(marks["strength"] > 0)
