"""Scenes put together by hand, so that the renderer is tested without a solver."""

import numpy as np

from simcli.numerics.jit import table
from simcli.records.layout import ARC, EVENT, LINE, MOTION, STATE, Batch
from simcli.records.snapshot import Scene
from simcli.render.renderer import Renderer
from simcli.scenario.loading import load
from simcli.world.build import build_world


def rows(dtype, *records):
    result = table(dtype, len(records))
    for index, record in enumerate(records):
        for name, value in record.items():
            result[name][index] = value
    return result


def batch(until, events=(), motion=()):
    pieces = [{"present": 1, **piece} for piece in motion]
    return Batch(rows(EVENT, *events), rows(MOTION, *pieces), until)


class Staged:
    """A world as it starts, 100 × 100 and black unless the keys say otherwise."""

    def __init__(self, text=True, **document):
        document["world"] = {"size": [100, 100], **document.get("world", {})}
        document["render"] = {"background": "black", **document.get("render", {})}
        self.world = build_world(load(document))
        self.renderer = Renderer(self.world, text=text)

    def scene(self, time=0.0, arcs=(), lines=()):
        states = []
        for declared in (self.world.bodies, self.world.obstacles):
            states.append(table(STATE, len(declared)))
            states[-1]["index"] = np.arange(len(declared))
            for name in {"x", "y", "vx", "vy", "angle", "id"} & set(declared.dtype.names):
                states[-1][name] = declared[name]
        return Scene(time, *states, rows(ARC, *arcs), rows(LINE, *lines))

    def draw(self, time=0.0, scene=None, metrics=None):
        pixels = self.renderer.draw(scene or self.scene(time), lambda: metrics or {})
        return pixels[..., :3].astype(int)

    def cover(self, time=0.0, scene=None):
        """The share of each pixel that something white covers."""
        return self.draw(time, scene)[..., 0] / 255

    def mask(self, time=0.0):
        return self.renderer.mask(self.scene(time))


def centroid(weights):
    y, x = np.indices(weights.shape) + 0.5
    return np.array([(x * weights).sum(), (y * weights).sum()]) / weights.sum()
