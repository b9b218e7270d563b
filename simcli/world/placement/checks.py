"""What must hold of the places that a scenario gives: nothing overlaps, nothing is outside."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from simcli.errors import KeyPath, Mistake
from simcli.geometry.nearby import Flags, Pairs
from simcli.geometry.shapes import Shapes
from simcli.records.layout import NOBODY
from simcli.world.layout import TOUCH, Curve, ShapeType, Side
from simcli.world.obstacles import driven
from simcli.world.placement.scenery import ProbedScenery
from simcli.world.placement.site import Site
from simcli.world.selectors import PairFilter
from simcli.world.supply import EmitterSupply
from simcli.world.world import World


class KeyPaths:
    """Where in the scenario each object is declared."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._by_name: dict[str, KeyPath] = {}

    def of(self, id: int) -> KeyPath:
        if not self._by_name:
            for key, number, declared in self._world.scenario.tables():
                self._by_name[declared.name] = key, number
        return self._by_name[self._world.objects.group_of(id).name]


def start_mistakes(world: World, site: Site) -> Iterator[Mistake]:
    """Of the bodies that the file places itself: all but the fills' members."""
    singles = site.shapes.take(site.placed)
    ids, name, paths = singles.owner.tolist(), world.objects.name, KeyPaths(world)

    def mistake(row: int, problem: str, fix: str) -> Mistake:
        path = paths.of(ids[row])
        key = "count" if path[0] == "chain" else "position"
        return Mistake(f'"{name(ids[row])}" {problem}', fix, (*path, key))

    for row, problem in outside(world, singles, site.pairs):
        yield mistake(row, problem, "Move it so that all of it is inside.")
    fix = "Move one of the two. They may touch at the start, but not overlap."
    for row, other in _each_once(site.crowd(site.placed).overlapping_each_other()):
        yield mistake(row, f'overlaps "{name(ids[other])}"', fix)
    for row, id in _each_once(_in_scenery(world, site.scenery, singles)):
        yield mistake(row, f'overlaps "{name(id)}"', fix)


def emitter_mistakes(world: World, supply: EmitterSupply, pairs: PairFilter) -> Iterator[Mistake]:
    """Members whose place can never be free. Those made on demand look for another."""
    if supply.declared.on_demand:
        return
    name = world.objects.name
    pieces = world.pieces[_never_moves(world)[world.pieces["obstacle"]]]
    for starts in supply.survey():
        members = Shapes.of_bodies(*starts)
        scenery = ProbedScenery(world.obstacles, pieces, world.period, members, pairs)
        covered = _each_once(_in_scenery(world, scenery, members))
        overlaps = ((row, f'overlaps "{name(id)}"') for row, id in covered)
        for row, problem in chain(outside(world, members, pairs), overlaps):
            problem = f'"{name(supply.id)}" can never emit: "{name(members.owner[row])}" {problem}'
            fix = "Move it to where there is room for a whole member."
            yield Mistake(problem, fix, (*supply.path, "position"))


def _never_moves(world: World) -> Flags:
    """Circles and whole rings look the same however they turn."""
    obstacles = world.obstacles
    first = world.pieces[obstacles["first_piece"]]
    whole_ring = (first["curve"] == Curve.ARC) & (first["sweep"] >= 360)
    is_round = (obstacles["shape_type"] == ShapeType.CIRCLE) | whole_ring
    still: Flags = ~driven(obstacles) & (is_round | (obstacles["spin"] == 0))
    return still


def outside(world: World, shapes: Shapes, pairs: PairFilter) -> Iterator[tuple[int, str]]:
    """Rows that are not within the walls, and how."""
    slack, x, y = TOUCH * world.extent, shapes.x, shapes.y
    reach = np.zeros(4) if world.periodic else shapes.reach()
    beyond = (
        reach[Side.LEFT] - x,
        x + reach[Side.RIGHT] - world.width,
        reach[Side.TOP] - y,
        y + reach[Side.BOTTOM] - world.height,
    )
    for wall, depth in zip(world.walls, beyond, strict=True):
        if wall == NOBODY and not world.periodic:
            continue
        (rows,) = (depth > slack).nonzero()
        if len(rows) and not world.periodic:
            rows = rows[pairs.collide(shapes.owner[rows], np.full(len(rows), wall))]
        for row in rows.tolist():
            if world.periodic:
                yield row, f"has its centre {depth[row]:g} outside the world"
            else:
                yield row, f'reaches {depth[row]:g} past "{world.objects.name(wall)}"'


def first_obstruction(world: World, site: Site, shapes: Shapes) -> str | None:
    """The name of a placed body or an obstacle that one of these shapes overlaps."""
    ids = np.flatnonzero(site.placed)
    for _, row in _each_once(site.crowd(ids).overlapping(shapes)):
        return world.objects.name(ids[row])
    for _, id in _each_once(_in_scenery(world, site.scenery, shapes)):
        return world.objects.name(id)
    return None


def _in_scenery(world: World, scenery: ProbedScenery, shapes: Shapes) -> Iterator[Pairs]:
    """Rows of the shapes, and the ids of obstacles that they overlap."""
    pairs = scenery.overlapping(shapes, TOUCH * world.extent)
    return ((row, world.obstacles["id"][obstacle]) for row, obstacle in pairs if len(row))


def _each_once(chunks: Iterator[Pairs]) -> Iterator[tuple[int, int]]:
    seen = set()
    for firsts, seconds in chunks:
        for pair in sorted(zip(firsts.tolist(), seconds.tolist(), strict=True)):
            if pair not in seen:
                seen.add(pair)
                yield pair
