"""From the table that declares a body, or a group of them, to the rows with which they start."""

import copy
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.errors import KeyPath, Mistake, ScenarioError
from simcli.geometry import polygons
from simcli.geometry.nearby import Floats, Indices, expand
from simcli.geometry.shapes import turned
from simcli.jit.rows import Rows, table
from simcli.numerics.beats import beat
from simcli.numerics.draws import Draws
from simcli.numerics.trig import cos_sin
from simcli.records.layout import NOBODY
from simcli.records.tables import joined
from simcli.scenario import limits
from simcli.scenario.model import Ball, Body, BodyGroup, Emitter, Fill, Range
from simcli.world.layout import UNSET, BodyRow
from simcli.world.maxwell import maxwell_velocities
from simcli.world.variants import Declaration, variants_of

Drawn = float | Floats
"""One value for all members, or a draw for each."""

NO_VERTICES = np.empty((0, 2))
_ANY_WAY = Range(min=0.0, max=360.0)


class Starts(NamedTuple):
    """Bodies as they start, and the vertices that their rows point into."""

    rows: Rows[BodyRow]
    vertices: Floats

    def take(self, rows: NDArray[np.integer]) -> "Starts":
        return Starts(self.rows.take(rows), self.vertices)

    def compacted(self) -> "Starts":
        """With only the vertices that these rows use."""
        if not len(self.vertices):
            return self
        rows, counts = self.rows.copy(), self.rows["vertex_count"]
        rows["first_vertex"] = np.cumsum(counts) - counts
        return Starts(rows, self.vertices[expand(self.rows["first_vertex"], counts)[1]])


def joined_starts(parts: Sequence[Starts]) -> Starts:
    if len(parts) < 2:
        return parts[0] if parts else Starts(table(BodyRow, 0), NO_VERTICES)
    rows = joined([part.rows for part in parts])
    sizes = np.array([len(part.vertices) for part in parts])
    rows["first_vertex"] += (np.cumsum(sizes) - sizes).repeat([len(part.rows) for part in parts])
    return Starts(rows, np.concatenate([part.vertices for part in parts]))


class _Members:
    """The numbers of some of one table's members, or of those among them in certain rows."""

    def __init__(self, seed: int, name: str, numbers: range) -> None:
        self._seed, self._name, self._all = seed, name, numbers
        self._rows: Indices | slice = slice(None)
        self._shares: dict[str, Floats] = {}

    def only(self, rows: Indices) -> "_Members":
        some = copy.copy(self)
        some._rows = rows
        return some

    @property
    def numbers(self) -> Indices:
        rows = self._rows
        return self._all.start + (np.arange(len(self._all)) if isinstance(rows, slice) else rows)

    def value(self, key: str, value: float | Range | None) -> Drawn:
        if not isinstance(value, Range):
            return UNSET if value is None else value
        if key not in self._shares:
            draws = Draws(self._seed, self._name, key).after(self._all.start)
            self._shares[key] = draws.uniform(len(self._all))
        return value.min + (value.max - value.min) * self._shares[key][self._rows]

    def vector(self, key: str, vector: tuple[float | Range, float | Range]) -> tuple[Drawn, Drawn]:
        return self.value(f"{key}.0", vector[0]), self.value(f"{key}.1", vector[1])


def draw_members(
    declared: Declaration, seed: int, path: KeyPath, numbers: range, first_id: int
) -> Starts:
    """The members with these numbers, but for a fill's places. Member 0 has `first_id`."""
    if not numbers:
        return Starts(table(BodyRow, 0), NO_VERTICES)
    members = _Members(seed, declared.name, numbers)
    tables, which = variants_of(declared, seed, path, numbers)
    if which is None:
        starts = _draw(tables[0], members, path)
    else:
        order = np.argsort(which, kind="stable")
        alike = zip(tables, np.split(order, np.cumsum(np.bincount(which))[:-1]), strict=True)
        parts = [_draw(variant, members.only(rows), path) for variant, rows in alike]
        starts = joined_starts(parts).take(np.argsort(order)).compacted()
    rows = starts.rows
    rows["id"], rows["emitter"] = first_id + members.numbers, NOBODY
    if isinstance(declared, Emitter):
        first, step, scale = beat(declared.start, declared.interval)
        rows["due"] = (first + members.numbers * step) / scale
    if isinstance(declared, Fill) and declared.temperature:
        velocities = maxwell_velocities(declared.temperature, rows["mass"], seed, declared.name)
        rows["vx"], rows["vy"] = velocities
    return starts


def _draw(declared: Declaration, members: _Members, path: KeyPath) -> Starts:
    rows = table(BodyRow, len(members.numbers))
    for key in ("mass", "restitution", "friction", "rolling_resistance", "spin"):
        rows[key] = members.value(key, getattr(declared, key))
    rows["vx"], rows["vy"] = _velocity(members, declared)
    if isinstance(declared, Ball | Body | Emitter):
        rows["x"], rows["y"] = members.vector("position", declared.position)

    if isinstance(declared, Body) or (not isinstance(declared, Ball) and declared.shape):
        return Starts(rows, _describe_polygons(rows, members, declared, path))
    rows["radius"] = radius = members.value("radius", declared.radius)
    rows["inertia"] = 0.5 * rows["mass"] * radius * radius
    return Starts(rows, NO_VERTICES)


def _velocity(members: _Members, declared: Declaration) -> tuple[Drawn, Drawn]:
    if declared.speed is None:
        return members.vector("velocity", declared.velocity)
    speed = members.value("speed", declared.speed)
    way = _ANY_WAY if declared.direction is None else declared.direction
    cos, sin = cos_sin(members.value("direction", way))
    return speed * cos + 0.0, speed * sin + 0.0


def _describe_polygons(
    rows: Rows[BodyRow], members: _Members, declared: Body | BodyGroup, path: KeyPath
) -> Floats:
    corners = len(declared.points or range(4))
    if corners > limits.BODY_CORNERS:
        problem = f"has {corners:,} corners, and a body may have at most {limits.BODY_CORNERS}"
        raise ScenarioError(Mistake(problem, "Leave some out.", (*path, "points")))
    rows["angle"] = angle = members.value("angle", declared.angle)
    if declared.size is not None:
        outline = polygons.rectangle(*members.vector("size", declared.size))
    else:
        outline = _outline(members, declared, (*path, "points"))
        centre = polygons.centroid(outline)
        outline = outline - centre[..., None, :]
        dx, dy = turned(centre[..., 0], centre[..., 1], *cos_sin(angle))
        rows["x"] += dx
        rows["y"] += dy

    corners = outline.shape[-2]
    rows["radius"] = polygons.farthest(outline)
    rows["inertia"] = rows["mass"] * polygons.gyration(outline)
    rows["first_vertex"], rows["vertex_count"] = corners * np.arange(len(rows)), corners
    return np.broadcast_to(outline, (len(rows), corners, 2)).reshape(-1, 2)


def _outline(members: _Members, declared: Body | BodyGroup, path: KeyPath) -> Floats:
    """One outline for all members, or one for each if any of its numbers is drawn."""
    drawn = [members.vector(f"points.{n}", point) for n, point in enumerate(declared.points or ())]
    numbers = np.stack(np.broadcast_arrays(*(value for point in drawn for value in point)), axis=-1)
    outline = polygons.without_repeats(numbers.reshape(*numbers.shape[:-1], -1, 2), closed=True)
    outline = polygons.wound(outline)

    outlines = outline.reshape(-1, *outline.shape[-2:])
    is_flat = polygons.is_flat(outlines)
    for row in np.flatnonzero(is_flat | ~polygons.is_convex(outlines)):
        name = (
            f'"{declared.name}.{members.numbers[row]}"'
            if outline.ndim > 2
            else f'"{declared.name}"'
        )
        if is_flat[row]:
            fix = "Its points must not all lie on one line."
            raise ScenarioError(Mistake(f"{name} has no area", fix, path))
        if polygons.self_crossing(outlines[row]):
            fix = "List the corners in order round its outline."
            raise ScenarioError(Mistake(f"{name} crosses itself", fix, path))
    return outline
