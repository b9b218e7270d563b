"""Scenes such as people write, one for each seed. Only a spinning bar can leave a body no room."""

import math
import random
import re

import numpy as np

import simcli
from simcli.records.layout import Kind
from simcli.simulation.engine import Engine
from simcli.world.build import build_world

COUNTS = (3, 10, 30, 100, 300)
WIDTH, HEIGHT, SECONDS = 800, 600, 15
REGION = [60, 10, 740, 250]
"""Bodies start above the scenery."""

CRUSH = "a true crush"


def scene(seed):
    """A scenario's dict. It is laid out in pixels, and then given its own unit of length."""
    draw = random.Random(seed)
    count = COUNTS[seed % len(COUNTS)]
    radius = min(45, math.sqrt(draw.uniform(0.02, 0.2) * 680 * 240 / (math.pi * count)))
    world = {
        "size": [WIDTH, HEIGHT],
        "gravity": [0, draw.choice([0, 100, 500, 980, 980, 980, 2000])],
        "restitution": draw.choice([0, 0.1, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 1]),
    }
    if draw.random() < 0.5:
        world["friction"] = draw.choice([0.05, 0.2, 0.5, 1])
    kind = draw.choice(list(SCENERY))
    tables = {"obstacle": SCENERY[kind](draw, radius), "fill": [], "emitter": []}
    first = draw.randint(1, count) if draw.random() < 0.5 else count
    for members in filter(None, (first, count - first)):
        group = {"count": members, **_bodies(draw, radius)}
        if draw.random() < 0.25:
            place = [{"min": 470 if kind == "piston" else 200, "max": 700}, 60]
            tables["emitter"].append({**group, "position": place, "interval": 8 / members})
        else:
            tables["fill"].append({**group, "region": REGION})
    unit = draw.choice([1, 1, 1, 0.01, 0.001, 50])
    return _scaled(
        {"name": kind, "seed": seed, "duration": SECONDS, "world": world, **tables}, unit
    )


def _bodies(draw, radius):
    def size(most):
        return {"min": most * draw.uniform(0.3, 0.9), "max": most} if draw.random() < 0.6 else most

    keys = {"speed": draw.choice([0, 50, 200, 600])}
    keys["mass"] = draw.choice([1, 1, 1, 0.1, 10, {"min": 1, "max": 10}])
    shape = draw.choice(["ball", "ball", "ball", "rect", "polygon"])
    if shape == "ball":
        return {**keys, "radius": size(radius)}
    keys |= {"shape": shape, "angle": draw.choice([0, {"min": 0, "max": 360}])}
    if shape == "rect":
        return {**keys, "size": [size(1.6 * radius), size(1.2 * radius)]}
    turns = np.linspace(0, 2 * math.pi, draw.randint(3, 7), endpoint=False)
    return {**keys, "points": [[radius * math.cos(t), radius * math.sin(t)] for t in turns]}


def _chain(*points):
    return {"shape": "segment", "points": list(points)}


def _funnel(draw, radius):
    half, low = radius * draw.uniform(1.2, 5), draw.uniform(350, 480)
    return [_chain([400 + 400 * way, 260], [400 + half * way, low]) for way in (1, -1)]


def _pegs(draw, radius):
    peg = draw.uniform(2, 8)
    step = max(40, 2 * (peg + radius) * draw.uniform(0.9, 1.6))
    repeat = {
        "count": [int(720 / step), int(200 / step) + 1],
        "step": [step, step],
        "stagger": True,
    }
    return [{"shape": "circle", "position": [30, 280], "radius": peg, "repeat": repeat}]


def _bowl(draw, radius):
    if draw.random() < 0.5:
        return [{"shape": "ring", "position": [400, 260], "radius": 320, "gap": [180, 360]}]
    turns = np.linspace(0, math.pi, draw.randint(6, 80))
    return [_chain(*([400 + 380 * math.cos(t), 260 + 300 * math.sin(t)] for t in turns))]


def _tiles(draw, radius):
    count = draw.choice([8, 40, 160])
    step = WIDTH / count
    repeat = {"count": [count, 1], "step": [step, 0]}
    return [{"shape": "rect", "position": [step / 2, 590], "size": [step, 20], "repeat": repeat}]


def _piston(draw, radius):
    """It sweeps up to half of the box, once or to and fro."""
    seconds, way = draw.uniform(2, 6), draw.uniform(100, 400)
    motion = {"offsets": [[seconds, way, 0]]}
    if draw.random() < 0.5:
        motion = {"offsets": [[seconds, way, 0], [2 * seconds, 0, 0]], "loop": True}
    return [{"shape": "rect", "position": [10, 300], "size": [20, 600], "motion": motion}]


def _paddle(draw, radius):
    """A bar that spins. Its ends may pass the floor more closely than a body is wide."""
    half, clearance = draw.uniform(50, 130), radius * draw.uniform(0.2, 4)
    position = [draw.uniform(300, 500), max(HEIGHT - half - clearance - 1, 270)]
    spin = draw.choice([-1, 1]) * draw.choice([20, 60, 120, 240])
    return [{"shape": "rect", "position": position, "size": [2 * half, 10], "spin": spin}]


SCENERY = {
    "box": lambda draw, radius: [],
    "funnel": _funnel,
    "pegs": _pegs,
    "bowl": _bowl,
    "tiles": _tiles,
    "piston": _piston,
    "paddle": _paddle,
}

_LENGTHS = {"size", "gravity", "position", "region", "radius", "points", "step", "speed"}


def _scaled(value, unit, is_length=False):
    if isinstance(value, dict):
        if "offsets" in value:
            return {**value, "offsets": [[t, x * unit, y * unit] for t, x, y in value["offsets"]]}
        return {key: _scaled(v, unit, is_length or key in _LENGTHS) for key, v in value.items()}
    if isinstance(value, list):
        return [_scaled(member, unit, is_length) for member in value]
    return value * unit if is_length else value


def fault(scenario):
    """Run a scene, and say what went wrong, if anything did."""
    engine, expected = Engine(build_world(simcli.load(scenario))), 0
    try:
        for batch in engine.advance(SECONDS):
            expected += np.count_nonzero(batch.events["kind"] == Kind.SPAWN)
    except simcli.SimulationError as error:
        time = float(re.match(r"At t = (\S+) s", str(error))[1])
        return CRUSH if is_crushed(scenario, time * (1 - 1e-5)) else str(error)
    expected += sum(fill["count"] for fill in scenario["fill"])
    end = engine.scene()
    places = np.column_stack((end.bodies["x"], end.bodies["y"]))
    left = end.obstacles["x"][0] if scenario["name"] == "piston" else 0
    inside = ((places > [left, 0]) & (places < scenario["world"]["size"])).all(axis=1)
    return None if inside.sum() == expected else f"{expected - inside.sum()} bodies are lost"


def is_crushed(scenario, time):
    """Whether a corner of the bar comes down on the level top of a polygon that lies flat on the
    floor. Nothing then pushes it aside, so no motion of rigid bodies goes on. Points are x + iy."""
    if scenario["name"] != "paddle":
        return False
    engine = Engine(build_world(simcli.load(scenario)))
    for _ in engine.advance(time):
        pass
    now, bar, floor = engine.scene(), scenario["obstacle"][0], scenario["world"]["size"][1]
    half, turn = complex(*bar["size"]) / 2, np.exp(1j * np.radians(bar["spin"] * time))
    arms = np.array([half, -half, half.conjugate(), -half.conjugate()]) * turn
    falling = complex(*bar["position"]) + arms[arms.real * bar["spin"] > 0]
    for body in now.bodies[now.bodies["vertex_count"] > 0]:
        own = now.vertices[body["first_vertex"] :][: body["vertex_count"]] @ [1, 1j]
        corners = body["x"] + 1j * body["y"] + own * np.exp(1j * np.radians(body["angle"]))
        near, top = 0.03 * body["radius"], corners.imag.min()
        tops, feet = corners[corners.imag < top + near], corners[corners.imag > floor - near]
        is_over = (falling.real > tops.real.min()) & (falling.real < tops.real.max())
        if len(feet) > 1 and (is_over & (falling.imag > top - near)).any():
            return True
    return False
