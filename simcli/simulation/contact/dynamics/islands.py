"""Rest and sleep. Islands, the groups of bodies that touch or are joined, sleep and wake as one."""

from simcli.jit.lanes import LANES
from simcli.jit.marks import inlined, kernel, outlined
from simcli.records.layout import Kind
from simcli.simulation.contact.broadphase.layout import Pair
from simcli.simulation.contact.broadphase.pairs import pairs_of
from simcli.simulation.contact.dynamics.constraints import (
    enqueue,
    is_held,
    vacate,
)
from simcli.simulation.contact.dynamics.integration.layout import Treatment
from simcli.simulation.contact.layout import (
    NONE,
    Body,
    ContactRun,
    Shape,
    Space,
)
from simcli.simulation.contact.paths import launch, log, rebase, set_pace
from simcli.simulation.contact.scenery.fused_edges import body_at

CALM_TIME = 0.5
"""Seconds for which all of an island must be still."""

TICKS_BETWEEN_LULLS = 16.0


@inlined
def is_still(run: ContactRun, body: Body, shape: Shape) -> bool:
    """Slower than a twentieth of its inner radius a second, and than gravity would make it in half
    a millisecond. So without gravity only what does not move at all is still."""
    fastest = shape.pace + abs(body.w) * shape.radius
    return fastest <= min(0.05 * shape.inner_radius, 5e-4 * run.gravity)


@outlined
def _gather_island(space: Space, row: int) -> tuple[int, bool]:
    """List a body's island in `space.scratch`, and mark it with the present stamp. Return its size
    and whether it may sleep."""
    run, bodies, island = space.run[0], space.bodies, space.scratch
    island[0], bodies[row].mark = row, run.stamp
    done, count, calm = 0, 1, True
    while done < count:
        member = bodies[island[done]]
        if member.role == Treatment.JOINTED:
            joined = space.courses[island[done]].next_joined
            if bodies[joined].mark != run.stamp:
                island[count], bodies[joined].mark = joined, run.stamp
                count += 1
        done += 1
        calm &= member.calm >= CALM_TIME * run.tick_rate
        index = int(member.first_shape)
        while index != NONE:
            for link in pairs_of(space, index):
                pair = space.pairs[link]
                if not is_held(pair):
                    continue
                other = pair.body_b if pair.a == index else pair.body_a
                if other < run.first_free_body:
                    calm &= bodies[other].awake == 0
                elif bodies[other].mark != run.stamp:
                    island[count], bodies[other].mark = other, run.stamp
                    count += 1
            index = int(space.shapes[index].next_shape)
    return count, calm


@kernel
def wake(space: Space, row: int) -> None:
    """A sleeper's path is that of a body in balance, so it can wake at any time within a tick."""
    run = space.run[0]
    if space.bodies[row].awake or row < run.first_free_body:
        return
    run.stamp += 1
    for n in range(_gather_island(space, row)[0]):
        body = space.bodies[space.scratch[n]]
        body.awake, body.calm = 1, 0
        _deal_lanes(space, body)


@outlined
def _deal_lanes(space: Space, body: Body) -> None:
    """Only the pairs of bodies that are awake have lanes."""
    index = int(body.first_shape)
    while index != NONE:
        shape = space.shapes[index]
        for link in pairs_of(space, index):
            pair = space.pairs[link]
            if not body.awake:
                vacate(space, pair)
            elif is_held(pair):
                enqueue(space.run[0], pair, link)
        if not body.awake:
            set_pace(body, shape, space.sweeps[index], 0.0)
        index = int(shape.next_shape)


@outlined
def wake_partners(space: Space, body: Body) -> None:
    """Wake all that a body holds up, because it is about to move or to go."""
    index = int(body.first_shape)
    while index != NONE:
        for link in pairs_of(space, index):
            pair = space.pairs[link]
            if is_held(pair):
                wake(space, pair.body_b if pair.a == index else pair.body_a)
        index = int(space.shapes[index].next_shape)


@outlined
def lull(space: Space) -> None:
    """Put the islands that have been still for long enough to sleep."""
    run = space.run[0]
    run.stamp += 1
    for row in range(run.first_free_body, run.bodies):
        body = space.bodies[row]
        if not body.awake or body.mark == run.stamp or body.calm < CALM_TIME * run.tick_rate:
            continue
        count, calm = _gather_island(space, row)
        for n in range(count if calm else 0):
            body = space.bodies[space.scratch[n]]
            rebase(body, run.now)
            body.vx = body.vy = body.ax = body.ay = body.spin = body.spin_up = 0.0
            body.awake = 0
            launch(space, body)
            _deal_lanes(space, body)


@outlined
def look_for_rest(space: Space, row: int) -> None:
    """Log a body's rest if scenery, or a body that rests, has borne it in this tick."""
    body = space.bodies[row]
    index = int(body.first_shape)
    while index != NONE:
        for link in pairs_of(space, index):
            pair = space.pairs[link]
            if pair.lane == NONE:
                continue
            bearer = body_at(space, pair, body.px, body.py) if pair.a == index else pair.body_a
            other = space.bodies[bearer]
            if other.resting and _bears(space, pair, 1.0 if pair.a == index else -1.0):
                body.resting = 1
                log(space, Kind.REST.value, body, int(other.id))
                return
        index = int(space.shapes[index].next_shape)


@inlined
def _bears(space: Space, pair: Pair, way: float) -> bool:
    run, c, n = space.run[0], space.constraints[pair.lane // LANES], pair.lane % LANES
    for k in range(c.points):
        p = space.constraint_points[c.first_point + k]
        if p.total[n] > 0.0 and way * (p.nx[n] * run.gx + p.ny[n] * run.gy) > 0.1 * run.gravity:
            return True
    return False
