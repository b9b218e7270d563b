"""From a world to the contact solver's tables."""

import math

import numpy as np
from numpy.typing import NDArray

from simcli.numerics.jit import Row, Table, table
from simcli.numerics.trig import cos_sin
from simcli.records.layout import EVENT, MOTION, NOBODY
from simcli.simulation.contact import layout
from simcli.simulation.contact.bundles import most_bundles
from simcli.simulation.contact.layout import CONTACT, NONE, SIDES, SLOP, Form, Job, Space
from simcli.world.layout import TOUCH, Curve, Shape
from simcli.world.world import World

Floats = NDArray[np.float64]
Indices = NDArray[np.int64]

_MARGIN = 0.3
"""The room to spare in a body's box, as a share of its girth."""

_RING_END = 1e-7
"""The end of a ring is an edge of this share of its radius."""


def build_space(world: World, motion: bool) -> Space:
    run = _run(world)
    vertices = _Vertices()
    bodies = body_parts(run[0], world.bodies, motion)
    _outline_bodies(run[0], bodies, world, vertices)
    sizes = np.sort(bodies.radius + bodies.reach + bodies.margin)
    run.cell = 2.5 * sizes[len(sizes) * 3 // 4] if len(sizes) else world.extent / 32

    sides = _sides(world, vertices)
    pieces, drivers = _obstacle_parts(world, vertices, margin=run[0].cell / 4)
    parts = joined(sides, pieces, _sensor_parts(world), bodies)
    run.parts, run.first_body = len(parts), len(parts) - len(bodies)
    jobs = _first_jobs(world, parts, int(run[0].first_body))
    run.jobs = run.serial = len(jobs)

    buckets = table(layout.LINK, 1 << max(12, (2 * len(parts)).bit_length()))
    buckets.row, run.buckets, run.obstacles = NONE, len(buckets), len(drivers)
    return with_room(
        Space(
            run=run,
            parts=parts,
            vertices=joined(*vertices.tables),
            pairs=table(layout.PAIR, 0),
            contacts=table(CONTACT, 4),
            bundles=table(layout.BUNDLE, 0),
            movers=table(layout.MOVER, 0),
            jobs=jobs,
            buckets=buckets,
            levels=table(layout.LINK, layout.LEVELS),
            island=table(layout.LINK, 0),
            events=table(EVENT, 0),
            motion=table(MOTION, 0),
            drivers=drivers,
            bodies=joined(world.bodies),
            obstacles=joined(world.obstacles),
            waypoints=joined(world.waypoints),
            sensors=joined(world.sensors),
        )
    )


def with_room(space: Space) -> Space:
    """The same space, with every buffer long enough for the next job and well beyond."""
    run = space.run[0]
    parts, pairs = int(run.parts), int(run.pairs)
    bundles = most_bundles(2 * pairs)
    return space._replace(
        pairs=grown(space.pairs, pairs + parts),
        bundles=space.bundles if len(space.bundles) >= bundles else _bundles(2 * bundles),
        movers=grown(space.movers, parts),
        jobs=grown(space.jobs, int(run.jobs) + pairs + 3 * parts),
        island=grown(space.island, parts),
        events=grown(space.events, parts + 4096),
        motion=grown(space.motion, 4 * parts + 8192),
    )


def _bundles(count: int) -> Table:
    """A table that starts at a cache line, so that no vector of lanes straddles two."""
    size = count * layout.BUNDLE.itemsize
    memory = np.zeros(size + 64, np.uint8)
    return memory[-memory.ctypes.data % 64 :][:size].view(layout.BUNDLE).view(np.recarray)


def grown(rows: Table, least: int) -> Table:
    """The table if it has this many rows, or else a copy with twice as many."""
    if len(rows) >= least:
        return rows
    longer = table(rows.dtype, 2 * least)
    longer[: len(rows)] = rows
    return longer


def joined(*tables: Table) -> Table:
    whole = table(tables[0].dtype, sum(map(len, tables)))
    start = 0
    for rows in tables:
        whole[start : start + len(rows)] = rows
        start += len(rows)
    return whole


def body_parts(run: Row, bodies: Table, traced: bool) -> Table:
    """Parts for these bodies as balls, not yet in the world."""
    parts = _parts(len(bodies), Form.ROUND)
    for field in ("x", "y", "vx", "vy", "angle", "spin", "radius", "restitution", "friction", "id"):
        parts[field] = bodies[field]
    parts.ax, parts.ay, parts.traced, parts.born = run.gx, run.gy, traced, -1.0
    parts.inverse_mass, parts.inverse_inertia = 1 / bodies.mass, 1 / bodies.inertia
    parts.source, parts.alive = np.arange(len(bodies)), 0
    parts.resting = (run.rolling > 0) & (bodies.vx == 0) & (bodies.vy == 0)
    _set_girth(run, parts, bodies.radius)
    return parts


def _set_girth(run: Row, parts: Table, girth: Floats) -> None:
    parts.girth, parts.margin = girth, _MARGIN * girth
    # A contact must outlast the hop that one tick of gravity can make of it.
    parts.slop = np.clip(run.gravity * run.dt * run.dt, SLOP * girth, 4 * SLOP * girth)


def _run(world: World) -> Table:
    settings, run = world.scenario.world, table(layout.STATE_OF_RUN, 1)
    gx, gy = settings.gravity
    run.gx, run.gy, run.gravity = gx, gy, math.sqrt(gx * gx + gy * gy)
    run.tick_rate, run.dt = settings.tick_rate, 1 / settings.tick_rate
    run.rolling, run.may_sleep = settings.rolling_friction, settings.sleep
    run.restitution, run.friction = settings.restitution, settings.friction
    run.width, run.height = world.width, world.height
    run.touch, run.precision = TOUCH * world.extent, 1e-14 * world.extent
    # Only weight can sink a body into still scenery, and it is let sink further than a press.
    run.crush_depth = 0.25 if moving(world.obstacles).any() else 0.75
    run.victim = NONE
    return run


def moving(obstacles: Table) -> NDArray[np.bool_]:
    flags: NDArray[np.bool_] = _driven(obstacles) | (obstacles["spin"] != 0)
    return flags


def _driven(obstacles: Table) -> NDArray[np.bool_]:
    flags: NDArray[np.bool_] = (obstacles["waypoint_count"] > 0) | (obstacles["target"] != NOBODY)
    return flags


def _parts(count: int, form: Form) -> Table:
    parts = table(layout.PART, count)
    parts.form, parts.alive, parts.resting, parts.posed = form, 1, 1, -math.inf
    parts.cos = 1.0
    parts.due = parts.stop = parts.girth = parts.slop = math.inf
    parts.slot = parts.first_pair = parts.bucket = parts.source = parts.last_struck = NONE
    return parts


class _Vertices:
    def __init__(self) -> None:
        self.tables = [table(layout.VERTEX, 0)]

    def add(self, x: Floats, y: Floats, nx: Floats, ny: Floats) -> int:
        """Append vertices, and return the row of the first."""
        first = sum(map(len, self.tables))
        rows = table(layout.VERTEX, x.size)
        for field, values in (("x", x), ("y", y), ("nx", nx), ("ny", ny)):
            rows[field] = rows[f"own_{field}"] = values.ravel()
        self.tables.append(rows)
        return first


def _outward(dx: Floats, dy: Floats) -> tuple[Floats, Floats]:
    size = np.sqrt(dx * dx + dy * dy)
    return dy / size, -dx / size


def _outline_bodies(run: Row, parts: Table, world: World, vertices: _Vertices) -> None:
    polygons = np.flatnonzero(world.bodies.vertex_count > 0)
    if not len(polygons):
        return
    counts = world.bodies.vertex_count[polygons].astype(np.int64)
    starts = np.cumsum(counts) - counts
    first = np.repeat(world.bodies.first_vertex[polygons], counts)
    place = np.arange(counts.sum()) - np.repeat(starts, counts)
    x, y = world.body_vertices[first + place].T
    next_x, next_y = world.body_vertices[first + (place + 1) % np.repeat(counts, counts)].T
    nx, ny = _outward(next_x - x, next_y - y)

    parts.first_vertex[polygons] = vertices.add(x, y, nx, ny) + starts
    parts.vertex_count[polygons], parts.form[polygons] = counts, Form.HULL
    parts.reach[polygons], parts.radius[polygons] = parts.radius[polygons], 0.0
    girth = np.array(parts.girth)
    girth[polygons] = np.minimum.reduceat(nx * x + ny * y, starts)
    _set_girth(run, parts, girth)


def _sides(world: World, vertices: _Vertices) -> Table:
    parts = _parts(SIDES, Form.WALL)
    x, y = np.array([0, world.width, 0, 0.0]), np.array([0, 0, 0, world.height * 1.0])
    nx, ny = np.array([1.0, -1, 0, 0]), np.array([0, 0, 1.0, -1])
    parts.first_vertex, parts.vertex_count = vertices.add(x, y, nx, ny) + np.arange(SIDES), 1
    parts.id, parts.fixed = world.walls, 1
    parts.restitution, parts.friction = world.wall_restitution, world.wall_friction
    parts.left, parts.right = np.where(nx < 0, x, -math.inf), np.where(nx > 0, x, math.inf)
    parts.top, parts.bottom = np.where(ny < 0, y, -math.inf), np.where(ny > 0, y, math.inf)
    gx, gy = world.scenario.world.gravity
    is_open = parts.id == NOBODY
    parts.form[is_open] = Form.EXIT
    parts.alive[is_open & (nx * gx + ny * gy > 0)] = 0
    return parts


def _obstacle_parts(world: World, vertices: _Vertices, margin: float) -> tuple[Table, Table]:
    """Every obstacle's parts, side by side, and its driver."""
    pieces, obstacles = world.pieces, world.obstacles
    edges, discs, arcs = (pieces[pieces.curve == curve] for curve in Curve)
    nx, ny = _outward(edges.x1 - edges.x0, edges.y1 - edges.y0)
    groups = [
        _edges(world, vertices, edges.obstacle, edges.x0, edges.y0, edges.x1, edges.y1, nx, ny)
    ]

    groups.append(rounds := _parts(len(discs), Form.ROUND))
    rounds.source, rounds.radius = discs.obstacle, discs.radius
    for form in (Form.INSIDE, Form.OUTSIDE):
        groups.append(faces := _parts(len(arcs), form))
        faces.source, faces.radius, faces.vertex_count = arcs.obstacle, arcs.radius, 1
        centre = np.zeros(len(arcs))
        first = vertices.add(centre, centre, *cos_sin(arcs.start + arcs.sweep / 2))
        faces.first_vertex = first + np.arange(len(arcs))
        faces.span = np.where(arcs.sweep < 360, cos_sin(arcs.sweep / 2)[0], -2.0)
    arcs = arcs[arcs.sweep < 360]
    for x, y, way in ((arcs.x0, arcs.y0, 1), (arcs.x1, arcs.y1, -1)):
        nx, ny = way * (x - arcs.x) / arcs.radius, way * (y - arcs.y) / arcs.radius
        back = _RING_END * arcs.radius
        groups.append(
            _edges(world, vertices, arcs.obstacle, x, y, x - back * ny, y + back * nx, nx, ny)
        )

    parts = joined(*groups)
    parts = parts[np.argsort(parts.source, kind="stable")]
    owners = obstacles[parts.source]
    for field in ("x", "y", "spin", "restitution", "friction", "id"):
        parts[field] = owners[field]
    parts.awake, parts.margin = owners.spin != 0, margin * moving(owners)
    parts.fixed = ~moving(owners)

    drivers = table(layout.DRIVER, len(obstacles))
    drivers.part_count = np.bincount(parts.source, minlength=len(obstacles))
    drivers.first_part = SIDES + np.cumsum(drivers.part_count) - drivers.part_count
    parts.traced[drivers.first_part - SIDES] = moving(obstacles)
    return parts, drivers


def _edges(
    world: World,
    vertices: _Vertices,
    owners: Indices,
    *ends_and_normal: Floats,
) -> Table:
    x0, y0, x1, y1, nx, ny = ends_and_normal
    x = np.column_stack((x0, x1)) - world.obstacles.x[owners, None]
    y = np.column_stack((y0, y1)) - world.obstacles.y[owners, None]
    parts = _parts(len(owners), Form.HULL)
    first = vertices.add(x, y, np.column_stack((nx, -nx)), np.column_stack((ny, -ny)))
    parts.source, parts.reach = owners, np.sqrt(x * x + y * y).max(axis=1)
    parts.first_vertex, parts.vertex_count = first + 2 * np.arange(len(owners)), 2
    return parts


def _sensor_parts(world: World) -> Table:
    sensors = world.sensors
    parts = _parts(len(sensors), Form.SENSOR)
    parts.x, parts.y, parts.id, parts.source = sensors.x, sensors.y, sensors.id, range(len(sensors))
    half_width, half_height = sensors.half_width, sensors.half_height
    is_round = sensors["shape"] == Shape.CIRCLE
    corner = np.sqrt(half_width * half_width + half_height * half_height)
    parts.radius = np.where(is_round, sensors.radius, corner)
    parts.girth = np.where(is_round, sensors.radius, np.minimum(half_width, half_height))
    parts.margin = TOUCH * world.extent
    return parts


def _first_jobs(world: World, parts: Table, first_body: int) -> Table:
    """Bring in the bodies that are there at the start, and list the first jobs as a heap."""
    emitter = world.bodies.emitter
    bodies = parts[first_body:]
    present = emitter == NOBODY
    bodies.alive = bodies.awake = present
    bodies.born[present] = 0.0
    placed = SIDES + np.flatnonzero(parts.alive[SIDES:])
    parts.due[placed] = 0.0
    leaders = np.flatnonzero(~present & (emitter != np.append(NOBODY, emitter[:-1])))
    driven = np.flatnonzero(_driven(world.obstacles))

    nothing = np.array([NONE])
    groups = [
        (Job.START, nothing),
        (Job.DRIVE, driven),
        (Job.REPLAN, placed),
        (Job.SPAWN, first_body + leaders),
        (Job.TICK, nothing),
    ]
    jobs = table(layout.JOB, sum(len(subjects) for _, subjects in groups))
    jobs.kind = np.concatenate([np.full(len(subjects), kind) for kind, subjects in groups])
    jobs.subject = np.concatenate([subjects for _, subjects in groups])
    jobs.t[jobs.kind == Job.SPAWN] = world.bodies.due[leaders]
    jobs.order = np.append(np.arange(len(jobs) - 1), math.inf)
    return jobs[np.lexsort((jobs.order, jobs.t))]
