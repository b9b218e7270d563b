"""From the tables that declare joints to their rows."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from simcli.errors import KeyPath, Mistake, ScenarioError
from simcli.geometry.distance import length
from simcli.jit.marks import kernel
from simcli.jit.rows import Rows, table
from simcli.numerics.trig import RADIANS_PER_DEGREE, cos_sin
from simcli.records.layout import NOBODY, JointType
from simcli.scenario.model import Joint
from simcli.world.layout import TOUCH, JointRow
from simcli.world.world import World

ROUNDING = 1e-3
"""A length within this share of the distance at the start is that distance, as people type it."""


class PartyPose(NamedTuple):
    """Of a joint's party: a body's centre or an obstacle's pivot, and its angle in degrees."""

    id: int
    x: float
    y: float
    angle: float


GROUND = PartyPose(NOBODY, 0.0, 0.0, 0.0)


def declared_joints(world: World) -> Iterator[Mistake]:
    """Write the rows of the `[[joint]]` tables, once all bodies have their places."""

    def pose(name: object) -> PartyPose:
        id = world.objects.find(name) if isinstance(name, str) else None
        if id is None:
            return GROUND
        if id < len(world.bodies):
            body = world.bodies[id]
            return PartyPose(id, body.x, body.y, body.angle)
        obstacle = world.obstacles[id - world.roster.scenery.start]
        return PartyPose(id, obstacle.x, obstacle.y, 0.0)

    for number, declared in enumerate(world.scenario.joint):
        try:
            ends = pose(declared.a), pose(declared.b)
            write_joint(world.joints[number], declared, *ends, world.extent, ("joint", number))
        except ScenarioError as error:
            yield from error.mistakes


def blank_joints(count: int) -> Rows[JointRow]:
    """Rods that are there and seen, and that never break."""
    rows = table(JointRow, count)
    rows["opacity"] = rows["visible"] = rows["present"] = 1
    rows["low"], rows["high"], rows["break_force"] = -math.inf, math.inf, math.inf
    return rows


def write_joint(
    row: JointRow, declared: Joint, a: PartyPose, b: PartyPose, extent: float, path: KeyPath
) -> None:
    """Into a blank row. Raises ScenarioError if it cannot hold the two as they lie."""
    point = declared.b if isinstance(declared.b, tuple) else None
    if declared.spans:
        start, end = declared.anchor_a or (a.x, a.y), declared.anchor_b or point or (b.x, b.y)
        distance = length(end[0] - start[0], end[1] - start[1])
        row.length = _length(declared, distance, TOUCH * extent, path)
    else:
        start = end = (declared.type == "pin" and (declared.position or point)) or (a.x, a.y)
    row.type, row.collide = JointType[declared.type.upper()], declared.collides
    fasten(row, a, b, *start, *end)
    row.stiffness, row.damping = declared.stiffness or 0.0, declared.damping
    row.break_force = declared.break_force or math.inf
    if declared.direction is not None:
        row.axis_x, row.axis_y = cos_sin(declared.direction - b.angle)
    unit = RADIANS_PER_DEGREE if declared.type == "pin" else 1.0
    if declared.limits is not None:
        row.low, row.high = (unit * limit for limit in declared.limits)
    if declared.motor is not None:
        row.speed, row.max_force = unit * declared.motor.speed, declared.motor.max_force


@kernel
def fasten(
    row: JointRow, a: PartyPose, b: PartyPose, x0: float, y0: float, x1: float, y1: float
) -> None:
    """Fix a joint's two anchors, which are given in the world, in its parties as they lie."""
    row.a, row.b, row.angle = a.id, b.id, (a.angle - b.angle) * RADIANS_PER_DEGREE
    row.arm_ax, row.arm_ay = _in_frame(a, x0, y0)
    row.arm_bx, row.arm_by = _in_frame(b, x1, y1)


@kernel
def _in_frame(pose: PartyPose, x: float, y: float) -> tuple[float, float]:
    cos, sin = (1.0, 0.0) if pose.angle == 0.0 else cos_sin(pose.angle)
    return cos * (x - pose.x) + sin * (y - pose.y), cos * (y - pose.y) - sin * (x - pose.x)


def _length(declared: Joint, distance: float, touch: float, path: KeyPath) -> float:
    wanted, name = distance if declared.length is None else declared.length, f'"{declared.name}"'
    if declared.type == "spring":
        return wanted
    if wanted <= touch:
        fix = 'Move its ends apart. To hold two points together, use type = "pin".'
        raise ScenarioError(Mistake(f"{name} has no length", fix, (*path, "type")))
    if declared.type == "rope" and wanted >= distance:
        return wanted
    if abs(wanted - distance) > ROUNDING * wanted:
        problem = f"{name} cannot hold: it is {wanted:g} long, and its ends are {distance:g} apart"
        raise ScenarioError(Mistake(problem, "Move an end, or leave it out.", (*path, "length")))
    return distance
