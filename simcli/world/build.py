"""From a scenario to a world."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

import numpy as np

from simcli.errors import Mistake, ScenarioError
from simcli.geometry.shapes import Shapes
from simcli.jit.rows import Rows, table
from simcli.records.layout import NOBODY
from simcli.records.objects import ObjectType
from simcli.records.tables import joined
from simcli.scenario.model import SIDES, Joint, Scenario
from simcli.world import periodic
from simcli.world.bodies import draw_members, joined_starts
from simcli.world.chains import lay_chains
from simcli.world.joints import blank_joints, declared_joints
from simcli.world.layout import TOUCH, UNSET, JointRow, SensorRow
from simcli.world.obstacles import ObstacleBuilder, ObstacleTables, sensor_rows
from simcli.world.placement import checks
from simcli.world.placement.fills import place_fills
from simcli.world.placement.scenery import ProbedScenery
from simcli.world.placement.site import Site
from simcli.world.roster import Roster
from simcli.world.selectors import PairFilter
from simcli.world.supply import EmitterSupply
from simcli.world.timing import timeline_of
from simcli.world.variants import variants_of
from simcli.world.world import World

MOST_SOUGHT = 20
"""Mistakes after which the search ends: finding the next overlap can take long."""

_PLACED_LISTS = ("ball", "body", "fill", "chain")
_OTHER_LISTS: tuple[ObjectType, ...] = ("emitter", "ping", "receiver", "scanner", "rule", "joint")


def build_world(scenario: Scenario) -> World:
    """Raises ScenarioError for bad shapes, overlaps and fills that do not fit."""
    roster = _number(scenario)
    mistakes: list[Mistake] = []
    _draw_bodies(scenario, roster, mistakes)
    obstacles = _obstacles(scenario, roster, mistakes)
    _refuse(scenario, iter(mistakes))

    settings, objects = scenario.world, roster.objects
    sensors = [sensor_rows(sensor, *objects.named(sensor.name)) for sensor in scenario.sensor]
    walls = dict(zip(settings.sides, objects.of_type("wall"), strict=True))
    left, right, top, bottom = (walls.get(side, NOBODY) for side in SIDES)
    world = World(
        scenario=scenario,
        timeline=timeline_of(scenario),
        roster=roster,
        width=settings.size[0],
        height=settings.size[1],
        periodic=settings.periodic,
        walls=(left, right, top, bottom),
        wall_restitution=UNSET if settings.wall_restitution is None else settings.wall_restitution,
        wall_friction=UNSET if settings.wall_friction is None else settings.wall_friction,
        bodies=roster.placed.rows,
        body_vertices=roster.placed.vertices,
        obstacles=obstacles.obstacles,
        obstacle_vertices=obstacles.vertices,
        pieces=obstacles.pieces,
        waypoints=obstacles.waypoints,
        sensors=joined(sensors) if sensors else table(SensorRow, 0),
        joints=_joints(roster),
    )
    if world.periodic:
        _refuse(scenario, periodic.periodic_mistakes(world))
    _refuse(scenario, lay_chains(world))
    _refuse(scenario, _place(world))
    _refuse(scenario, declared_joints(world))
    if world.periodic:
        periodic.wrap(world, world.bodies)
    return world


def _number(scenario: Scenario) -> Roster:
    roster = Roster()
    for key, number, body in scenario.tables((*_PLACED_LISTS, "emitter")):
        count = getattr(body, "count", None)
        try:
            variants = variants_of(body, scenario.seed, (key, number), range(count or 0))
        except ScenarioError as error:
            raise scenario.error(error.mistakes) from None
        roster.declare_bodies(variants, count)
    bodies = len(roster.objects)
    for obstacle in scenario.obstacle:
        copies = obstacle.repeat.copies if obstacle.repeat else None
        roster.declare(obstacle.name, "obstacle", obstacle, copies)
    for side in scenario.world.sides:
        roster.declare(f"wall.{side}", "wall", None)
    for sensor in scenario.sensor:
        copies = sensor.repeat.copies if sensor.repeat else None
        roster.declare(sensor.name, "sensor", sensor, copies)
    for kind in _OTHER_LISTS:
        for declared in getattr(scenario, kind):
            if kind == "emitter":
                # Its own entry says where it is, which is where its first member appears.
                (declared,) = variants_of(declared, scenario.seed, (), range(1)).tables
            roster.declare(declared.name, kind, declared)
    for chain in scenario.chain:
        rod = Joint.model_construct(name=chain.links, type="rod", a=chain.name, layer=chain.layer)
        roster.declare(chain.links, "joint", rod, chain.count + 1)
    # Sprites come last, so that what only looks moves no number in the digest.
    for sprite in scenario.sprite:
        roster.declare(sprite.name, "sprite", sprite)
    roster.scenery = range(bodies, len(roster.objects))
    for tag in scenario.tags() if scenario.rule else ():
        roster.tag_number(tag)
    return roster


@contextmanager
def _noting(mistakes: list[Mistake]) -> Iterator[None]:
    try:
        yield
    except ScenarioError as error:
        mistakes.extend(error.mistakes)


def _draw_bodies(scenario: Scenario, roster: Roster, mistakes: list[Mistake]) -> None:
    parts = []
    for key, number, declared in scenario.tables(_PLACED_LISTS):
        ids = roster.objects.named(declared.name)[-1]
        with _noting(mistakes):
            members, path = range(len(ids)), (key, number)
            parts += [draw_members(declared, scenario.seed, path, members, ids.start)]
    roster.placed = joined_starts(parts)
    for number, emitter in enumerate(scenario.emitter):
        *_, ids, own = roster.objects.named(emitter.name)
        supply = EmitterSupply(emitter, own.start, ids, scenario.seed, ("emitter", number))
        roster.supplies.append(supply)
        with _noting(mistakes):
            for _ in supply.survey() if emitter.points else ():
                pass


def _obstacles(scenario: Scenario, roster: Roster, mistakes: list[Mistake]) -> ObstacleTables:
    builder = ObstacleBuilder(roster.objects)
    for number, declared in enumerate(scenario.obstacle):
        with _noting(mistakes):
            (ids,) = roster.objects.named(declared.name)
            builder.add(declared, ids, ("obstacle", number))
    return builder.tables()


def _joints(roster: Roster) -> Rows[JointRow]:
    ids = roster.objects.of_type("joint")
    rows = blank_joints(len(ids))
    if ids:
        rows["id"], rows["group"] = ids, roster.groups(np.array(ids))
    return rows


def _place(world: World) -> Iterator[Mistake]:
    """Check the places that the file gives, and find those of the fills."""
    scenario, bodies = world.scenario, world.bodies
    pairs = PairFilter(world.roster, _joined_pairs(world))
    if len(bodies):
        shapes = Shapes.of_bodies(bodies, world.body_vertices)
        scenery = ProbedScenery(world.obstacles, world.pieces, world.period, shapes, pairs)
        placed = np.arange(len(bodies)) < len(scenario.ball) + len(scenario.body)
        placed[len(bodies) - sum(chain.count for chain in scenario.chain) :] = True
        site = Site(shapes, placed, scenery, world.period, TOUCH * world.extent, pairs)
        yield from checks.start_mistakes(world, site)
        yield from place_fills(world, site)
        bodies["x"], bodies["y"] = shapes.x, shapes.y
    for supply in world.roster.supplies:
        yield from islice(checks.emitter_mistakes(world, supply, pairs), 1)


def _joined_pairs(world: World) -> list[tuple[int, int]]:
    """The ids that joints keep from colliding."""
    find, rods = world.objects.named, world.joints[len(world.scenario.joint) :]
    return [*zip(rods["a"].tolist(), rods["b"].tolist(), strict=True)] + [
        (find(joint.a)[0].start, find(joint.b)[0].start)
        for joint in world.scenario.joint
        if isinstance(joint.b, str) and not joint.collides
    ]


def _refuse(scenario: Scenario, mistakes: Iterator[Mistake]) -> None:
    if found := list(islice(mistakes, MOST_SOUGHT + 1)):
        if len(found) > MOST_SOUGHT:
            found[-1] = Mistake(f"There are more mistakes than these {MOST_SOUGHT}.")
        raise scenario.error(found)
