"""The log's `objects`, a bounded piece at a time."""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from simcli.geometry.nearby import Floats, expand
from simcli.jit.rows import Column, Rows
from simcli.output.data.formatting import Blank, Bytes
from simcli.output.data.lines import Lines
from simcli.output.data.listings import ITEM, ROWS_AT_ONCE, as_json, spell_in_json
from simcli.output.writer import Subject
from simcli.records.objects import ObjectGroup
from simcli.scenario.model import Obstacle, Sensor, Table
from simcli.world.layout import ObstacleRow, SensorRow
from simcli.world.roster import Ids, Roster

BODY_SHAPES = ("circle", "rect", "polygon")


class _Form(IntEnum):
    CIRCLE, RECT, POLYGON = range(len(BODY_SHAPES))
    FIXED = 3
    """An obstacle or a sensor."""
    FIXED_WITH_POINTS = 4
    SHAPELESS = 5


_BODY = ', "radius": <radius>, "mass": <mass>, "shape": '
_PLACE = ', "position": [<x>, <y>]'
_POINTS = ', "points": [<points>]'
_LOOK = ', "color": "#<color>", "tag": <tag>'
_FORMS = [
    f'{ITEM}{{"name": <name><shared>{own}}}'
    for own in (
        f'{_BODY}"circle"{_LOOK}',
        f'{_BODY}"rect", "size": [<x>, <y>]{_LOOK}',
        f'{_BODY}"polygon"{_POINTS}{_LOOK}',
        f"{_PLACE}{_LOOK}",
        f"{_PLACE}{_POINTS}{_LOOK}",
        "",
    )
]
_FLOATS = ("radius", "mass", "x", "y")
_INTEGERS = {
    "name": Blank.NAME,
    "shared": Blank.PHRASE,
    "points": Blank.POINTS,
    "color": Blank.COLOR,
    "tag": Blank.PHRASE,
}
_FIXED_GEOMETRY = {"circle": ("radius",), "rect": ("size", "angle"), "ring": ("radius", "gap")}
"""What the copies of an obstacle or a sensor share, beside their shape."""


def body_shapes(roster: Roster, groups: Ids, corners: Ids) -> Ids:
    """For bodies of these groups, with so many corners, their places in BODY_SHAPES."""
    distinct, which = np.unique(groups, return_inverse=True)
    rects = np.array(
        [getattr(roster.declarations[n], "shape", "") == "rect" for n in distinct], bool
    )
    return np.select([corners == 0, rects[which]], [_Form.CIRCLE, _Form.RECT], _Form.POLYGON)


def object_items(subject: Subject, first: int = 0) -> Iterator[Bytes]:
    """Of the objects from the id `first` on."""
    listing, count = _Listing(subject), len(subject.roster.objects)
    for start in range(first, count, ROWS_AT_ONCE):
        yield from listing.items(np.arange(start, min(start + ROWS_AT_ONCE, count)))


class _Listing:
    def __init__(self, subject: Subject) -> None:
        self._world, self._roster = subject.world, subject.roster
        groups, tables = self._roster.objects.groups, self._roster.declarations
        tags = [as_json(tag or None) for tag in self._roster.tags]
        phrases = [*tags, *map(_shared, groups, tables)]
        self._lines = Lines(
            _FORMS,
            self._roster.objects,
            spell_in_json,
            floats=_FLOATS,
            integers=_INTEGERS,
            phrases=phrases,
        )
        self._types = np.array([group.type for group in groups])
        self._firsts = np.array([group.first for group in groups])
        self._lists_points = np.array([bool(getattr(table, "points", ())) for table in tables])
        colors = [own or [(0, 0, 0, 0)] for own in subject.colors()]
        self._colors = np.array([c for own in colors for c in own], np.uint8).view("<u4").ravel()
        self._color_counts = np.array(list(map(len, colors)))
        self._first_colors = self._color_counts.cumsum() - self._color_counts

    def items(self, ids: Ids) -> Iterator[Bytes]:
        world, groups = self._world, self._roster.groups(ids)
        forms, counts = np.full(len(ids), _Form.SHAPELESS), np.zeros(len(ids), np.int64)
        floats, types = np.zeros((len(ids), len(_FLOATS))), self._types[groups]
        outlines: list[tuple[Column, Floats]] = []

        def list_points(at: Column, first: Column, count: Column, vertices: Floats) -> None:
            owner, vertex = expand(first, count)
            counts[at] = count
            outlines.append((at[owner], vertices[vertex]))

        at = np.flatnonzero(self._roster.is_body(ids))
        bodies, vertices = self._roster.starts(ids[at])
        forms[at] = shapes = body_shapes(self._roster, groups[at], bodies["vertex_count"])
        floats[at, 0], floats[at, 1] = bodies["radius"], bodies["mass"]
        rects = shapes == _Form.RECT
        floats[at[rects], 2:] = 2 * np.abs(vertices[bodies["first_vertex"][rects]])
        corners = bodies["vertex_count"] * (shapes == _Form.POLYGON)
        list_points(at, bodies["first_vertex"], corners, vertices)

        def place(at: Column, rows: Rows[SensorRow] | Rows[ObstacleRow]) -> None:
            forms[at], floats[at, 2], floats[at, 3] = _Form.FIXED, rows["x"], rows["y"]

        at = np.flatnonzero(types == "sensor")
        place(at, world.sensors.take(ids[at] - world.objects.of_type("sensor").start))
        at = np.flatnonzero(types == "obstacle")
        fixed = world.obstacles.take(ids[at] - world.objects.of_type("obstacle").start)
        place(at, fixed)
        listed = self._lists_points[groups[at]]
        forms[at[listed]] = _Form.FIXED_WITH_POINTS
        corners = fixed["vertex_count"] * listed
        list_points(at, fixed["first_vertex"], corners, world.obstacle_vertices)

        owners, points = map(np.concatenate, zip(*outlines, strict=True))
        turn = (ids - self._firsts[groups]) % self._color_counts[groups]
        colors = self._colors[self._first_colors[groups] + turn]
        shared = len(self._roster.tags) + groups
        integers = np.column_stack((ids, shared, counts, colors, self._roster.first_tags(ids)))
        return self._lines.fill(forms, floats, integers, points[owners.argsort(kind="stable")])


def _shared(group: ObjectGroup, table: Table | None) -> str:
    fields: dict[str, object] = {"type": group.type}
    if isinstance(table, Obstacle | Sensor):
        keys = ("shape", *_FIXED_GEOMETRY.get(table.shape, ()))
        keys += ("thickness",) if getattr(table, "thickness", 0) else ()
        fields |= {key: getattr(table, key) for key in keys}
    return ", " + as_json(fields)[1:-1]
