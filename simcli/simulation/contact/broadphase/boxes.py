"""Bounding boxes that hold a shape for a stretch of its path."""

import math
from typing import TypeAlias

from simcli.geometry.distance import length
from simcli.jit.marks import inlined, kernel
from simcli.jit.rows import Rows
from simcli.simulation.contact.broadphase.layout import Proxy
from simcli.simulation.contact.layout import Body, ContactRun, Shape, ShapeKind, Vertex
from simcli.simulation.contact.paths import turning

Box: TypeAlias = tuple[float, float, float, float]


@inlined
def boxes_overlap(one: Proxy, other: Proxy) -> bool:
    across = (one.left <= other.right) & (other.left <= one.right)
    return across & (one.top <= other.bottom) & (other.top <= one.bottom)


@kernel
def leash_time(run: ContactRun, body: Body, shape: Shape) -> float:
    """How far ahead a box may look. A bullet gets one short box after another, not a long one."""
    if shape.pace == 0.0:
        return math.inf
    astray = max(-body.px, body.px - run.width, -body.py, body.py - run.height)
    leash = max(8.0 * (shape.radius + shape.reach), (run.width + run.height) / 64.0, astray)
    speed = length(body.pvx, body.pvy) + (abs(body.ax) + abs(body.ay)) * run.dt
    return max(leash / speed, 1e-15 * run.now) if speed > 0.0 else math.inf


@kernel
def swept_box(body: Body, shape: Shape, vertices: Rows[Vertex], span: float) -> Box:
    """A box that holds a posed shape for this long."""
    reach = shape.radius + shape.reach
    left, top, right, bottom = -reach, -reach, reach, reach
    if shape.kind == ShapeKind.POLYGON:
        left, top, right, bottom = reach, reach, -reach, -reach
        for index in range(shape.first_vertex, shape.first_vertex + shape.vertex_count):
            x, y = vertices[index].x - body.px, vertices[index].y - body.py
            left, top, right, bottom = min(left, x), min(top, y), max(right, x), max(bottom, y)
        swing = turning(body, span) * span * reach + shape.radius
        left, top = max(left - swing, -reach), max(top - swing, -reach)
        right, bottom = min(right + swing, reach), min(bottom + swing, reach)
    dx, dy = body.pvx * span, body.pvy * span
    bend_x, bend_y = 0.5 * body.ax * span * span, 0.5 * body.ay * span * span
    return (
        body.px + left + min(dx, 0.0) + min(bend_x, 0.0),
        body.py + top + min(dy, 0.0) + min(bend_y, 0.0),
        body.px + right + max(dx, 0.0) + max(bend_x, 0.0),
        body.py + bottom + max(dy, 0.0) + max(bend_y, 0.0),
    )


@inlined
def room_around(proxy: Proxy, box: Box) -> float:
    """How far this box lies within the shape's; negative if it sticks out."""
    left, top, right, bottom = box
    return min(left - proxy.left, proxy.right - right, top - proxy.top, proxy.bottom - bottom)


@inlined
def is_baggy(proxy: Proxy, box: Box, margin: float) -> bool:
    """Was the shape's box cut for a much higher speed? It then keeps pairs that cannot meet."""
    left, top, right, bottom = box
    needed = right - left + bottom - top
    return proxy.right - proxy.left + proxy.bottom - proxy.top > needed + 6.0 * margin
