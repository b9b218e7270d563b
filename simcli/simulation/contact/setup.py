"""The contact solver's tables, from the state as it stands: at t = 0, or at a hand-over."""

import numpy as np
from numpy.typing import NDArray

from simcli.geometry.convex_parts import STACK_ROWS
from simcli.jit.marks import UNBOUND, entry_point
from simcli.jit.rows import Int32, R, Rows, aligned_table, int32s, table
from simcli.records.tables import grown
from simcli.simulation.contact.bodies import MARGIN, create_body, most_parts
from simcli.simulation.contact.broadphase.grid import CHAINS
from simcli.simulation.contact.broadphase.layout import Pair, Proximity, Proxy, Sweep
from simcli.simulation.contact.broadphase.pairs import most_links
from simcli.simulation.contact.broadphase.strips import MOST_STRIPS
from simcli.simulation.contact.calls import adopt_gravity
from simcli.simulation.contact.dynamics.integration.layout import Course
from simcli.simulation.contact.dynamics.layout import (
    Anchors,
    Constraint,
    ConstraintPoint,
    Limits,
    Manifold,
    Party,
    ShockContact,
    SolverBody,
    StartPose,
    Strip,
)
from simcli.simulation.contact.dynamics.shocks import MOST_CONTACTS
from simcli.simulation.contact.layout import LEVELS, NONE, SIDES, ContactRun, Job, JobKind, Space
from simcli.simulation.contact.narrowphase.layout import ContactPoint
from simcli.simulation.contact.paths import launch, pose
from simcli.simulation.contact.scenery.fusing import fuse
from simcli.simulation.contact.scenery.setup import build_scenery
from simcli.simulation.contact.tick_rate import choose_tick_rate
from simcli.simulation.state.layout import State
from simcli.world.world import World

_SHAPED = ("body", "fill", "emitter")


def build_space(world: World, state: State) -> Space:
    space = _empty_space(world, state)
    # Any of these may be concave: n corners then make fewer than n shapes, with 3n vertices.
    has_outlines = any(
        getattr(table, "points", None) for _, _, table in world.scenario.tables(_SHAPED)
    )
    corners, parts = len(state.vertices), most_parts(state)
    shapes = len(space.shapes) + len(state.bodies) + parts + corners * has_outlines
    vertices = len(space.vertices) + 3 * parts + corners * (1 + 2 * has_outlines)
    space = space._replace(
        shapes=grown(space.shapes, shapes), vertices=grown(space.vertices, vertices)
    )
    space = refitted(space, state)
    _create_bodies(space, int32s(_storage_order(state)))
    _size_grid(space, world)
    _allow_for_motion(space, state)
    jobs = _first_jobs(space)
    space.run[0].jobs = space.run[0].serial = len(jobs)
    return space._replace(jobs=jobs)


def refitted(space: Space, state: State) -> Space:
    """With room for a body in each of the state's slots, for the next job, and well beyond."""
    run, slots = space.run[0], len(state.bodies)
    bodies, pairs = int(run.first_free_body) + slots, int(run.pairs)
    shapes = int(run.shapes) + slots - (int(run.bodies) - int(run.first_free_body))
    shapes += most_parts(state)
    more_shapes, more_pairs = grown(space.shapes, shapes), grown(space.pairs, pairs + shapes)
    constraints = _aligned(Constraint, space.constraints, int(run.constraints) + 1)
    in_a_shock = min(len(more_pairs), MOST_CONTACTS)
    if run.cell:
        _allow_for_motion(space, state)
    return space._replace(
        state=state,
        rows=int32s(np.append(space.rows, np.full(slots - len(space.rows), NONE))),
        bodies=grown(space.bodies, bodies),
        shapes=more_shapes,
        proxies=_aligned(Proxy, space.proxies, len(more_shapes)),
        sweeps=_aligned(Sweep, space.sweeps, len(more_shapes)),
        vertices=grown(space.vertices, run.vertices + 3 * most_parts(state)),
        pairs=more_pairs,
        proximities=_aligned(Proximity, space.proximities, len(more_pairs)),
        links=grown(space.links, most_links(len(more_shapes), len(more_pairs))),
        doubts=grown(space.doubts, len(more_pairs)),
        constraints=constraints,
        constraint_points=_aligned(ConstraintPoint, space.constraint_points, 2 * len(constraints)),
        limits=_aligned(Limits, space.limits, len(constraints)),
        manifolds=_aligned(Manifold, space.manifolds, len(constraints)),
        anchors=_aligned(Anchors, space.anchors, 2 * len(constraints)),
        solver_bodies=_aligned(SolverBody, space.solver_bodies, bodies),
        poses=_aligned(StartPose, space.poses, bodies),
        homes=grown(space.homes, bodies),
        enlisted=grown(space.enlisted, bodies),
        islands=grown(space.islands, bodies),
        shock_contacts=grown(space.shock_contacts, in_a_shock),
        shock_points=grown(space.shock_points, 2 * in_a_shock),
        jobs=grown(space.jobs, int(run.jobs) + pairs + 4 * shapes + 3),
        scratch=grown(space.scratch, max(shapes + 2, STACK_ROWS * most_parts(state))),
    )


def _aligned(row: type[R], rows: Rows[R], least: int) -> Rows[R]:
    """Like `grown`, for rows that are to start on a cache line."""
    if len(rows) >= least:
        return rows
    longer = aligned_table(row, least + least // 2 + 8)
    longer[: len(rows)] = rows
    return longer


@entry_point("the contact solver")
def _create_bodies(space: Space, slots: Rows[Int32]) -> None:
    run = space.run[0]
    adopt_gravity(space)
    for slot in slots:
        space.rows[slot] = run.bodies
        create_body(space, run.bodies, slot)
        run.bodies += 1
    for body in space.bodies[: run.bodies]:
        pose(body, run.now)
        launch(space, body)


def _empty_space(world: World, state: State) -> Space:
    """With the scenery, and no free body."""
    runs, scenery = _run(world, state), build_scenery(world, state)
    run, fused_edges = runs[0], fuse(scenery, world, state)
    run.fused_edges = len(fused_edges)
    run.bodies = run.first_free_body = len(scenery.bodies)
    run.shapes, run.vertices = len(scenery.shapes), len(scenery.vertices)
    expected = len(scenery.shapes) + max(int(state.ledger.slots), len(state.members))
    run.buckets = 1 << max(12, (2 * expected).bit_length())
    return Space(
        state=state,
        run=runs,
        rows=int32s([]),
        bodies=scenery.bodies,
        shapes=scenery.shapes,
        proxies=scenery.proxies,
        sweeps=table(Sweep, 0),
        vertices=scenery.vertices,
        fused_edges=fused_edges,
        pairs=table(Pair, 0),
        proximities=table(Proximity, 0),
        links=int32s([]),
        doubts=int32s([]),
        points=table(ContactPoint, 4),
        strips=_strips(),
        homes=int32s([]),
        constraints=table(Constraint, 0),
        constraint_points=table(ConstraintPoint, 0),
        limits=table(Limits, 0),
        manifolds=table(Manifold, 0),
        anchors=table(Anchors, 0),
        solver_bodies=table(SolverBody, 0),
        poses=table(StartPose, 0),
        enlisted=int32s([]),
        islands=int32s([]),
        parties=table(Party, 2),
        shock_contacts=table(ShockContact, 0),
        shock_points=table(ContactPoint, 0),
        jobs=table(Job, 0),
        buckets=int32s(np.full(run.buckets, NONE)),
        chains=int32s(np.zeros(CHAINS)),
        levels=int32s(np.zeros(LEVELS)),
        scratch=int32s([]),
        courses=table(Course, 0),
        integrate=UNBOUND,
        strike_jointed=UNBOUND,
    )


def _strips() -> Rows[Strip]:
    strips = table(Strip, MOST_STRIPS)
    strips["first"] = strips["first_open"] = NONE
    return strips


def _storage_order(state: State) -> NDArray[np.intp]:
    """Of the slots of the live bodies. Those that will fall side by side are kept side by side."""
    world, slots = state.environment, np.flatnonzero(state.bodies["present"])
    across = state.bodies["y" if abs(world.gx) > abs(world.gy) else "x"]
    return slots[np.argsort(across[slots], kind="stable")]


def _run(world: World, state: State) -> Rows[ContactRun]:
    settings, runs = world.scenario.world, table(ContactRun, 1)
    run = runs[0]
    run.now = run.origin = run.end = state.ledger.now
    run.tick_rate = choose_tick_rate(world, state)
    run.dt = 1 / run.tick_rate
    run.rolling, run.may_sleep = settings.rolling_friction, settings.sleep
    run.restitution, run.friction = settings.restitution, settings.friction
    run.rolling_resistance, run.has_belts = (
        settings.rolling_resistance,
        bool(world.obstacles["surface_speed"].any()),
    )
    run.width, run.height = world.width, world.height
    run.touch, run.precision = state.environment.touch, 1e-14 * world.extent
    run.victim = run.spare_shape = run.first_queued = NONE
    run.first_to_fit, run.refiling, run.strips = NONE, 1, 1
    return runs


def _size_grid(space: Space, world: World) -> None:
    """The finest cells hold most bodies' boxes, with those of the emitters' members to come."""
    run, coming = space.run[0], space.state.members["radius"]
    shapes = space.shapes[: run.shapes]
    sizes = (shapes["radius"] + shapes["reach"] + shapes["margin"])[
        shapes["body"] >= run.first_free_body
    ]
    sizes = np.sort(np.append(sizes, (1 + MARGIN) * coming[coming > 0]))
    run.cell = 3.0 * sizes[len(sizes) * 3 // 4] if len(sizes) else world.extent / 32


def _allow_for_motion(space: Space, state: State) -> None:
    """Give the obstacles that can move boxes with room to spare."""
    run, movable = space.run[0], SIDES + state.kinematics["obstacle"][1:]
    if run.movable != len(movable):
        run.movable = len(movable)
        space.shapes["margin"][np.isin(space.shapes["body"], movable)] = run.cell / 4


def _first_jobs(space: Space) -> Rows[Job]:
    """Every shape finds its pairs, and then the first tick begins. In order, they are a heap."""
    run = space.run[0]
    is_placed = space.bodies["alive"][space.shapes["body"][: run.shapes]]
    is_placed[space.fused_edges["piece"]] = space.fused_edges["piece"] == space.fused_edges["lead"]
    placed = SIDES + np.flatnonzero(is_placed[SIDES:])
    space.shapes["due"][placed] = run.now
    jobs = table(Job, len(placed) + 1)
    jobs["t"], jobs["order"] = run.now, np.arange(len(jobs))
    jobs["kind"], jobs["subject"] = JobKind.REPLAN, np.append(placed, NONE)
    jobs[len(placed)].kind, jobs[len(placed)].rank = JobKind.TICK, 1
    return jobs
