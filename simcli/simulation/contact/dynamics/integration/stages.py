"""The integrator's part in a tick.

Each mechanism is integrated to the tick's end, and its bodies get parabolas that lead there. So the
rest of the solver finds their impacts as it does any others. When a path is changed on the way, the
joints answer at once, and a small mechanism in flight is integrated anew from that instant.
"""

import math

from simcli.jit.marks import entry_point, inlined, kernel, outlined
from simcli.numerics.trig import DEGREES_PER_RADIAN
from simcli.records.layout import NOBODY, Kind
from simcli.simulation.contact.dynamics.forces.mutual import feels_mutual, pull_crowd
from simcli.simulation.contact.dynamics.integration.corrections import (
    answer_contacts,
    join_islands,
    weigh_pattern,
)
from simcli.simulation.contact.dynamics.integration.coupling import couple, take_substep, uncouple
from simcli.simulation.contact.dynamics.integration.courses import revise_at
from simcli.simulation.contact.dynamics.integration.layout import Mechanism, Stage, Treatment
from simcli.simulation.contact.dynamics.integration.members import fit_path, load
from simcli.simulation.contact.dynamics.integration.verlet import (
    SMALL,
    Integration,
    accelerate,
    advance,
    has_joints,
    members_of,
    reach_of,
)
from simcli.simulation.contact.dynamics.islands import wake
from simcli.simulation.contact.layout import Body, Space
from simcli.simulation.contact.paths import launch, log, rebase, redirect

_WORK, _MOST_STEPS = 3000.0, 32.0
"""A mechanism's steps in a tick, times its members and links; and those steps alone."""
_SPARE_WORK = 40_000.0
"""Likewise for a close pass, which only the smallest are allowed."""
_FEW = 100
"""Up to this many bodies feel their mutual forces in each step. More do once in a tick."""
_MOST_REVISIONS = 32
"""After so many in a tick, a mechanism keeps its accelerations until the next."""
_INSTANT = 1e-6
"""As a share of a tick."""


@entry_point("joints and forces")
def integrate(work: Integration, stage: int, subject: int) -> None:
    census = work.census
    if stage == Stage.BEGIN:
        _begin(work)
    elif stage == Stage.REVISE:
        _revise_body(work, subject)
    elif stage == Stage.ANSWER:
        for n in range(census.jointed_members):
            _revise_body(work, work.members[n].body)
    else:
        if stage == Stage.WEIGH:
            for m in work.mechanisms[census.first : census.stop]:
                if m.is_coupled and has_joints(m):
                    join_islands(work, m)
        for index in range(census.first, census.stop):
            if work.mechanisms[index].is_coupled:
                _go_with_contacts(work, index, stage, subject)


@inlined
def _go_with_contacts(work: Integration, index: int, stage: int, substep: int) -> None:
    if stage == Stage.SUBSTEP:
        take_substep(work, index, substep)
    elif has_joints(work.mechanisms[index]) and stage == Stage.WEIGH:
        weigh_pattern(work, index)
    elif has_joints(work.mechanisms[index]):
        answer_contacts(work, index)
    if stage == Stage.FINISH:
        uncouple(work, index)
        _set_out(work, index, work.space.run[0].dt, False)


@kernel
def _begin(work: Integration) -> None:
    space, census, run = work.space, work.census, work.space.run[0]
    is_whole = _list_whole(work)
    for row in range(run.first_free_body, run.bodies):
        body = space.bodies[row]
        if (
            body.role == Treatment.LONE
            and body.awake
            and not (is_whole and feels_mutual(space, body))
        ):
            _add_member(work, row)
            _add_mechanism(work, census.members - 1, False)
    if run.has_mutual:
        everyone = work.members[: census.members]
        load(space, everyone, 1.0)
        pull_crowd(space, everyone, work.masses, not is_whole)
    run.is_coupled = 0
    for index in range(census.first, census.stop):
        m = work.mechanisms[index]
        m.is_coupled = 0
        if not _last_body(work, m).awake:
            continue
        for member in members_of(work.members, m):
            m.is_coupled |= (
                space.bodies[member.body].enlisted and member.body >= run.first_free_body
            )
        for member in members_of(work.members, m):
            space.courses[member.body].touches = m.is_coupled
        _start(work, index, 1.0)
        if m.is_coupled:
            couple(work, m)
            run.is_coupled = 1
        else:
            _fly(work, index, run.dt, False)


@kernel
def _list_whole(work: Integration) -> bool:
    """Start the lists afresh. If a few bodies attract each other, they and all jointed ones become
    one mechanism: return whether they have."""
    space, census, run = work.space, work.census, work.space.run[0]
    census.first, census.stop, census.members = 0, census.jointed, census.jointed_members
    if not run.has_mutual:
        return False
    for row in range(run.first_free_body, run.bodies):
        body = space.bodies[row]
        if body.role == Treatment.LONE and body.awake and feels_mutual(space, body):
            _add_member(work, row)
            if census.members > _FEW:
                break
    if not 0 < census.members <= _FEW:
        census.members = census.jointed_members
        return False
    census.first = census.stop
    _add_mechanism(work, 0, True)
    return True


@inlined
def _add_member(work: Integration, row: int) -> None:
    work.members[work.census.members].body = row
    work.census.members += 1


@inlined
def _add_mechanism(work: Integration, first_member: int, is_whole: bool) -> None:
    census, m = work.census, work.mechanisms[work.census.stop]
    m.first_member, m.stop_member, m.attracts = first_member, census.members, is_whole
    m.stop_link, m.stop_equation = (census.links, census.equations) if is_whole else (0, 0)
    census.stop += 1


@inlined
def _last_body(work: Integration, m: Mechanism) -> Body:
    return work.space.bodies[work.members[m.stop_member - 1].body]


@inlined
def _cost(m: Mechanism) -> float:
    members = float(m.stop_member - m.first_member)
    return members + (m.stop_link - m.first_link) + (members * members / 8.0 if m.attracts else 0.0)


@kernel
def _start(work: Integration, index: int, owed: float) -> None:
    space, m = work.space, work.mechanisms[index]
    load(space, members_of(work.members, m), owed)
    m.most_steps = min(max(_WORK // _cost(m), 1.0), _MOST_STEPS)
    m.spare_steps = int(_SPARE_WORK / _cost(m)) if m.most_steps == _MOST_STEPS else 0
    m.step = space.courses[work.members[m.stop_member - 1].body].step
    m.behind, m.longest, m.snaps = 0.5 * m.step, math.inf, 0
    if has_joints(m):
        work.joints.prepare(index)
    accelerate(work, index)


@kernel
def _fly(work: Integration, index: int, span: float, is_revised: bool) -> None:
    space, run, m = work.space, work.space.run[0], work.mechanisms[index]
    may_end = SMALL * _cost(m) <= _WORK and _last_body(work, m).strain < _MOST_REVISIONS
    if m.snap <= reach_of(run, m):
        _settle(work, index)
    flown = advance(work, index, span, may_end)
    for member in members_of(work.members, m):
        if member.inverse_mass > 0.0:
            fit_path(run, space.bodies[member.body], space.courses[member.body], member, flown)
    _set_out(work, index, flown, is_revised)
    row = int(work.members[m.stop_member - 1].body)
    if flown < span:
        revise_at(space, row, min(run.now + flown, run.end, space.courses[row].due))


@kernel
def _settle(work: Integration, index: int) -> None:
    m = work.mechanisms[index]
    work.joints.settle(index, reach_of(work.space.run[0], m))
    for member in members_of(work.members, m):
        member.first_vx, member.first_vy, member.first_w = member.vx, member.vy, member.w
    accelerate(work, index)


@outlined
def _set_out(work: Integration, index: int, span: float, is_revised: bool) -> None:
    """Send the bodies along their new paths, and see whether a joint breaks on the way."""
    space, run, m = work.space, work.space.run[0], work.mechanisms[index]
    for member in members_of(work.members, m):
        body, course = space.bodies[member.body], space.courses[member.body]
        if member.inverse_mass > 0.0:
            course.step = m.step
            if is_revised:
                _redirect(space, member.body)
            else:
                launch(space, body)
                course.due = math.inf
            if run.rolling > 0.0 and not body.resting and body.vx == 0.0 and body.vy == 0.0:
                log(space, Kind.REST.value, body, NOBODY)
                body.resting = 1
    due = work.joints.account(index, span) if has_joints(m) else math.inf
    if due <= run.end:
        revise_at(space, work.members[m.stop_member - 1].body, due)


@inlined
def _redirect(space: Space, row: int) -> None:
    """Without asking for another revision."""
    course = space.courses[row]
    course.due = space.run[0].now
    redirect(space, space.bodies[row], False)
    course.due = math.inf


@kernel
def _revise_body(work: Integration, row: int) -> None:
    space, census = work.space, work.census
    body, course, run = space.bodies[row], space.courses[row], space.run[0]
    if course.due != run.now:
        return
    course.due = math.inf
    if row < run.first_free_body:
        for index in range(census.jointed):
            for member in members_of(work.members, work.mechanisms[index]):
                if member.body == row:
                    _revise(work, index)
    elif body.alive:
        is_jointed = body.role == Treatment.JOINTED
        if (is_jointed or feels_mutual(space, body)) and _list_whole(work):
            _revise(work, census.first)
        elif is_jointed:
            _revise(work, course.mechanism)
        else:
            census.stop, census.members = census.jointed, census.jointed_members
            _add_member(work, row)
            _add_mechanism(work, census.members - 1, False)
            _revise(work, census.jointed)


@kernel
def _revise(work: Integration, index: int) -> None:
    """Midway, a path's own velocity is taken for the true one: the impact was worked out on it."""
    space, run, m = work.space, work.space.run[0], work.mechanisms[index]
    wake(space, work.members[m.stop_member - 1].body)
    last, touches, has_ended = _last_body(work, m), False, True
    for member in members_of(work.members, m):
        course = space.courses[member.body]
        if member.body >= run.first_free_body:
            touches |= course.touches != 0
            has_ended &= course.since + course.span <= run.now + _INSTANT * run.dt
    last.strain += 1
    is_small = SMALL * _cost(m) <= _WORK and last.strain <= 2 * _MOST_REVISIONS
    flies = is_small and not touches and run.end - run.now > _INSTANT * run.dt
    if not (flies or has_joints(m)):
        return
    _start(work, index, 1.0 if has_ended and not touches else 0.0)
    if has_joints(m):
        _settle(work, index)
    if flies:
        _fly(work, index, run.end - run.now, True)
        return
    for member in members_of(work.members, m):
        body, course = space.bodies[member.body], space.courses[member.body]
        if member.inverse_mass > 0.0:
            rebase(body, run.now)
            body.vx, body.vy, body.spin = member.vx, member.vy, member.w * DEGREES_PER_RADIAN
            if not touches:
                course.owed_x = course.owed_y = course.owed_w = course.span = course.step = 0.0
            _redirect(space, member.body)
