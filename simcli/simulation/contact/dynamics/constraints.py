"""Which pair has which lane. A pair keeps its lane for as long as it is held and awake.

Constraints are solved in order, and the lanes of one share no free body. So the result is, to the
bit, that of one pair after another. This is the graph colouring of Box2D 3 (Catto, "SIMD Matters",
2024), with each constraint a colour of its own.
"""

import math

from simcli.jit.lanes import LANES
from simcli.jit.marks import inlined, kernel, outlined
from simcli.simulation.contact.broadphase.layout import ContactState, Pair
from simcli.simulation.contact.broadphase.strips import strip_of
from simcli.simulation.contact.dynamics.layout import Constraint, Form
from simcli.simulation.contact.layout import NONE, NOT_QUEUED, ContactRun, Space
from simcli.simulation.contact.tolerances import usual_play

_FULL = (1 << LANES) - 1

_MOST_TRIES = 8
"""A body with very many contacts leaves a long list of constraints that cannot take another."""


@inlined
def is_held(pair: Pair) -> bool:
    return pair.state == ContactState.LASTING or pair.state == ContactState.ADJACENT


@inlined
def enqueue(run: ContactRun, pair: Pair, index: int) -> None:
    """Have the next tick see whether the pair needs a lane."""
    if pair.next_queued == NOT_QUEUED:
        pair.next_queued, run.first_queued = run.first_queued, index


@kernel
def make_lasting(space: Space, index: int) -> None:
    pair, near = space.pairs[index], space.proximities[index]
    if pair.state == ContactState.LASTING:
        return
    pair.state, pair.quiet_until = ContactState.LASTING.value, math.inf
    near.nx = near.ny = near.clearance = 0.0
    near.play = usual_play(space.run[0], pair)
    if pair.lane == NONE:
        enqueue(space.run[0], pair, index)
    else:
        remeasure(space, pair)


@inlined
def remeasure(space: Space, pair: Pair) -> None:
    """Have the next tick take a pair's geometry and friction afresh."""
    if pair.lane != NONE:
        space.limits[pair.lane // LANES].allowance[pair.lane % LANES] = -1.0


@kernel
def set_free(space: Space, pair: Pair) -> None:
    """End a pair's contact, and forget its impulses."""
    vacate(space, pair)
    near = space.proximities[pair.row]
    pair.state, pair.leeway, pair.grip = ContactState.FREE.value, 0.0, 1.0
    pair.quiet_until = near.clearance = near.play = -math.inf
    near.nx = near.ny = 0.0
    for k in range(2):
        pair.normal_impulse[k] = pair.tangent_impulse[k] = pair.arm[k] = 0.0
        pair.late_normal[k] = pair.late_tangent[k] = 0.0


@outlined
def occupy(space: Space, index: int, form: int) -> None:
    """Give a pair a lane, with the impulses that it had. There must be a constraint to spare."""
    run, pair = space.run[0], space.pairs[index]
    strip = other = _hold(space, pair.body_a, strip_of(space, pair.a))
    if pair.body_b >= run.first_free_body:
        other = _hold(space, pair.body_b, strip_of(space, pair.b))
    else:
        _hold(space, pair.body_b, 0)
    run.lag = max(int(run.lag), abs(strip - other))
    row = _open_constraint(space, pair, min(strip, other), form)
    c, n = space.constraints[row], 0
    while c.occupied >> n & 1:
        n += 1
    c.a[n], c.b[n], c.pair[n], pair.lane = pair.body_a, pair.body_b, index, row * LANES + n
    c.occupied |= 1 << n
    c.fresh |= 1 << n
    for k in range(c.points):
        p = space.constraint_points[c.first_point + k]
        p.normal_impulse[n], p.tangent_impulse[n] = pair.normal_impulse[k], pair.tangent_impulse[k]
        p.late_normal[n], p.late_tangent[n] = pair.late_normal[k], pair.late_tangent[k]
        p.an[n] = pair.arm[k]
    run.dealt += 1


@inlined
def _hold(space: Space, row: int, strip: int) -> int:
    """Count a lane for a body. Return its strip, which is this one unless it had a lane already."""
    body = space.bodies[row]
    if not body.held:
        space.homes[row] = 1 + strip
        space.strips[strip].held += 1
    body.held += 1
    return space.homes[row] - 1


@inlined
def _open_constraint(space: Space, pair: Pair, number: int, form: int) -> int:
    """One of a strip that can take the pair. If that will fill it, it is no longer open."""
    run, constraints, strip = space.run[0], space.constraints, space.strips[number]
    other = int(pair.body_b) if pair.body_b >= run.first_free_body else NONE
    before, row = NONE, int(strip.first_open[form])
    for _ in range(_MOST_TRIES):
        if row == NONE:
            break
        c = constraints[row]
        if not _involves(c, pair.body_a, other):
            spare = _FULL ^ c.occupied
            if spare & (spare - 1) == 0 and before == NONE:
                strip.first_open[form] = c.next_open
            elif spare & (spare - 1) == 0:
                constraints[before].next_open = c.next_open
            return row
        before, row = row, int(c.next_open)

    row = int(run.constraints)
    run.constraints += 1
    c = constraints[row]
    c.form, c.points, c.occupied, c.fresh = form, 2 if form == Form.TWO_POINTS else 1, 0, 0
    c.first_point = run.constraint_points
    run.constraint_points += c.points
    for n in range(LANES):
        c.a[n] = c.b[n] = 0
    c.next_open, strip.first_open[form] = strip.first_open[form], row
    if strip.first == NONE:
        strip.first = row
    else:
        constraints[strip.last].next_in_strip = row
    c.strip, c.next_in_strip, strip.last = number, NONE, row
    return row


@inlined
def _involves(c: Constraint, one: int, other: int) -> bool:
    found = False
    for n in range(LANES):
        found |= (c.a[n] == one) | (c.b[n] == one) | (c.a[n] == other) | (c.b[n] == other)
    return found


@kernel
def vacate(space: Space, pair: Pair) -> None:
    """Take a pair's lane away, if it has one. The pair keeps the impulses."""
    if pair.lane == NONE:
        return
    run, row, n = space.run[0], int(pair.lane // LANES), int(pair.lane % LANES)
    c = space.constraints[row]
    for k in range(c.points):
        p = space.constraint_points[c.first_point + k]
        pair.normal_impulse[k], pair.tangent_impulse[k] = p.normal_impulse[n], p.tangent_impulse[n]
        pair.late_normal[k], pair.late_tangent[k] = p.late_normal[n], p.late_tangent[n]
        pair.arm[k] = p.an[n]
    if c.occupied == _FULL:
        strip = space.strips[c.strip]
        c.next_open, strip.first_open[c.form] = strip.first_open[c.form], row
    c.occupied &= ~(1 << n)
    c.fresh &= c.occupied
    c.a[n], c.b[n], pair.lane = 0, 0, NONE
    for party in (pair.body_a, pair.body_b):
        space.bodies[party].held -= 1
        if not space.bodies[party].held:
            space.strips[space.homes[party] - 1].held -= 1
            space.homes[party] = 0
    run.dealt += 1


@outlined
def repack(space: Space) -> None:
    """Have all lanes dealt again in the order of the pairs, which closes the holes and keeps
    neighbours together in memory."""
    run, held = space.run[0], 0
    for index in range(run.pairs - 1, -1, -1):
        pair = space.pairs[index]
        if pair.lane != NONE:
            vacate(space, pair)
            enqueue(run, pair, index)
            held += 1
    run.constraints, run.constraint_points, run.dealt, run.lag = 0, 0, -held, 0
    for strip in space.strips[: run.strips]:
        strip.first = strip.first_open[0] = strip.first_open[1] = strip.first_open[2] = NONE
