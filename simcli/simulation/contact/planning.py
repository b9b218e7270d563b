"""Planning a tick's impacts: how far each shape may go, and when each pair may meet."""

import math

from simcli.jit.hints import prefetch
from simcli.jit.marks import inlined, kernel, outlined
from simcli.records.layout import NOBODY, Kind
from simcli.simulation.contact.broadphase.boxes import is_baggy, leash_time, room_around, swept_box
from simcli.simulation.contact.broadphase.grid import fit, unfile
from simcli.simulation.contact.broadphase.layout import ContactState
from simcli.simulation.contact.broadphase.pairs import is_lasting, pairs_of
from simcli.simulation.contact.dynamics.islands import is_still
from simcli.simulation.contact.jobs import replan_at, schedule, schedule_crossing
from simcli.simulation.contact.layout import NONE, Body, Collider, JobKind, ShapeKind, Space
from simcli.simulation.contact.narrowphase.crossings import next_crossing
from simcli.simulation.contact.narrowphase.time_of_impact import next_impact
from simcli.simulation.contact.paths import (
    closing,
    launch,
    log,
    pose,
    pose_shape,
    rebase,
    set_pace,
)
from simcli.simulation.contact.prefetching import prefetch_fit, prefetch_parties
from simcli.simulation.contact.tolerances import yielding_speed


@inlined
def bound_travel(space: Space, body: Body, checks_boxes: bool) -> None:
    """List each shape that may leave its box in this tick."""
    run = space.run[0]
    pose(body, run.now)
    index, still, horizon = int(body.first_shape), True, run.end - run.now
    while index != NONE:
        shape = space.shapes[index]
        set_pace(body, shape, space.sweeps[index], horizon)
        shape.room -= shape.pace * horizon
        still &= is_still(run, body, shape)
        is_unsure = shape.room < 0.0 or checks_boxes
        if body.stop <= run.end:
            replan_at(run, space.jobs, shape, index, run.now)
        elif is_unsure and _needs_a_box(space, body, index):
            shape.unpaired, shape.next_to_fit, run.first_to_fit = 1, run.first_to_fit, index
        index = int(shape.next_shape)
    body.calm = min(body.calm + 1, 2_000_000_000) if still else 0


@kernel
def _needs_a_box(space: Space, body: Body, index: int) -> bool:
    run, shape, proxy = space.run[0], space.shapes[index], space.proxies[index]
    horizon = run.end - run.now
    pose_shape(body, shape, space.vertices, run.now)
    box = swept_box(body, shape, space.vertices, horizon)
    if shape.pace * horizon < 0.1 * shape.margin and is_baggy(proxy, box, shape.margin):
        unfile(space, proxy)
        run.tidy_at -= 4
    shape.room = room_around(proxy, box)
    if proxy.bucket == NONE or shape.room < 0.0:
        return True
    is_fast = shape.pace * horizon > shape.radius + shape.reach
    return is_fast and leash_time(run, body, shape) < horizon


@inlined
def fit_next(space: Space) -> None:
    """One shape at a time, since each may need room for more pairs."""
    run = space.run[0]
    index, shape = int(run.first_to_fit), space.shapes[run.first_to_fit]
    run.first_to_fit = shape.next_to_fit
    if run.is_large and run.first_to_fit != NONE:
        prefetch_fit(space, run.first_to_fit)
    # A rule may have taken it out since.
    due = fit(space, index) if shape.unpaired else math.inf
    if due <= run.end and shape.due != run.now:
        replan_at(run, space.jobs, shape, index, due)


@outlined
def list_doubts(space: Space) -> None:
    """A quick test clears most pairs for the tick."""
    run, count, horizon = space.run[0], 0, space.run[0].end - space.run[0].now
    for index in range(run.pairs):
        near = space.proximities[index]
        near.clearance = max(near.clearance, near.play) - closing(space, near, horizon)
        space.doubts[count] = index
        count += int(near.clearance < 0.0)
    run.doubts, run.first_new_pair = count, run.pairs


@outlined
def plan_pairs(space: Space) -> None:
    """Look ahead for the pairs that were listed, and for those that the new boxes have made."""
    run = space.run[0]
    for n in range(run.doubts):
        prefetch(space.pairs, space.doubts[min(n + 4, run.doubts - 1)])
        if run.is_large:
            prefetch_parties(space, space.pairs[space.doubts[min(n + 2, run.doubts - 1)]])
        _settle_doubt(space, space.doubts[n])
    for index in range(run.first_new_pair, run.pairs):
        look_ahead(space, index)


@outlined
def replan(space: Space, index: int) -> None:
    """Look afresh at all that a shape may meet."""
    run, shape = space.run[0], space.shapes[index]
    if shape.due != run.now:
        return
    body = space.bodies[shape.body]
    if body.stop <= run.now:
        _halt(space, body)
        set_pace(body, shape, space.sweeps[index], run.end - run.now)
    shape.room -= shape.pace * (run.end - run.now)
    stays_in = shape.room >= 0.0 and space.proxies[index].bucket != NONE and not shape.unpaired
    due = body.stop if stays_in else min(fit(space, index), body.stop)
    shape.due = math.inf
    if due <= run.end:
        replan_at(run, space.jobs, shape, index, due)
    for link in pairs_of(space, index):
        near = space.proximities[link]
        clearance = max(near.clearance, near.play)
        jolts = space.sweeps[near.a].jolted, space.sweeps[near.b].jolted
        if is_lasting(near) & ((jolts[0] == run.now) | (jolts[1] == run.now)):
            clearance = yielding_speed(space.pairs[link]) * (run.end - run.now)
        near.clearance = clearance - closing(space, near, run.end - run.now)
        if near.clearance < 0.0:
            _settle_doubt(space, link)


@inlined
def _halt(space: Space, body: Body) -> None:
    """Rolling friction has used up a body's speed."""
    rebase(body, space.run[0].now)
    if not body.resting:
        log(space, Kind.REST.value, body, NOBODY)
    body.vx, body.vy, body.resting = 0.0, 0.0, 1
    launch(space, body)


@inlined
def _settle_doubt(space: Space, index: int) -> None:
    """A shape that is yet to be replanned at this instant will look at the pair itself."""
    now, near = space.run[0].now, space.proximities[index]
    if space.shapes[near.a].due != now and space.shapes[near.b].due != now:
        look_ahead(space, index)


@kernel
def look_ahead(space: Space, index: int) -> None:
    """Schedule a pair's next impact or crossing, if it has one in this tick."""
    run, pair = space.run[0], space.pairs[index]
    a = Collider(space.bodies[pair.body_a], space.shapes[pair.a])
    b = Collider(space.bodies[pair.body_b], space.shapes[pair.b])
    if pair.state == ContactState.VOID:
        return
    if b.shape.kind >= ShapeKind.SENSOR:
        due = next_crossing(space, index, a, b)
    else:
        due = next_impact(space, index, a, b)
    if due > run.end:
        pair.due = math.inf
    elif due != pair.due:
        pair.due = due
        if b.shape.kind >= ShapeKind.SENSOR:
            schedule_crossing(space, due, index)
        else:
            schedule(run, space.jobs, due, JobKind.MEET.value, index)
