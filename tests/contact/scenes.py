"""Small pieces of scenarios, and outlines made without the solver."""

import numpy as np
import shapely

import simcli

FLOOR = 600
TRIANGLE = [[-8, -6], [16, 0], [-8, 6]]
"""Its mass centre is the origin."""
ANY_ANGLE = {"min": 0, "max": 360}


def simulation(world=None, **tables):
    return simcli.Simulation({"world": {"solver": "contact", **(world or {})}, **tables})


def falling(**world):
    return {"gravity": [0, 1000], "restitution": 0, "friction": 0.6, **world}


def box(x, y, width=40, height=40, **keys):
    return {"shape": "rect", "position": [x, y], "size": [width, height], **keys}


def segment(*points, **keys):
    return {"shape": "segment", "points": list(points), **keys}


def mixture(count, **keys):
    """Fills of balls, rects and triangles."""
    side = {"min": 6, "max": 24}
    kinds = {
        "ball": {"radius": {"min": 4, "max": 10}},
        "rect": {"shape": "rect", "size": [side, side], "angle": ANY_ANGLE},
        "triangle": {"shape": "polygon", "points": TRIANGLE, "angle": ANY_ANGLE},
    }
    return [{"name": name, "count": count, **kind, **keys} for name, kind in kinds.items()]


def state_at(sim, time):
    sim.advance(time)
    return sim.snapshot()


def of_kind(events, kind):
    return events[events.kind == kind]


def outline(points, position, degrees):
    corners = (np.asarray(points) @ [1, 1j]) * np.exp(1j * np.radians(degrees)) + complex(*position)
    return shapely.Polygon(np.column_stack((corners.real, corners.imag)))
