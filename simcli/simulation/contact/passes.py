"""The order of a tick's passes over the bodies and their lasting contacts.

A large scene outgrows the cache, so each pass would fetch all of it anew. But a pass needs only
that the one before is done with the bodies which it touches. So all go through the strips together,
each a little behind the last, and a strip is fetched once. The bits are those of one pass after
another. This is the cache-aware Gauss–Seidel of Douglas et al., "Cache Optimization for Structured
and Unstructured Grid Multigrid" (2000).
"""

from simcli.jit.marks import inlined, outlined
from simcli.simulation.contact.dynamics.coarse_correction import (
    clear_sums,
    correct_velocities,
    sum_patterns,
)
from simcli.simulation.contact.dynamics.contact_solver import (
    move_bodies,
    relax_contacts,
    solve_contacts,
    start_bodies,
)
from simcli.simulation.contact.dynamics.integration.layout import Stage
from simcli.simulation.contact.dynamics.layout import Strip
from simcli.simulation.contact.dynamics.preparation import prepare_contacts, weigh_burden
from simcli.simulation.contact.dynamics.rolling import resist_rolling, warm_start_rolling
from simcli.simulation.contact.dynamics.solver_bodies import enlist_held, load_bodies
from simcli.simulation.contact.layout import NONE, Space
from simcli.simulation.contact.prefetching import prefetch_velocities
from simcli.simulation.contact.setting_out import set_out
from simcli.simulation.contact.tuning import SUBSTEPS

_PASSES = SUBSTEPS + 3
"""Loading and preparing come before the substeps, and one more after them."""


@outlined
def run_passes(space: Space) -> None:
    """Solve the lasting contacts, and set all bodies out on their paths for this tick."""
    run = space.run[0]
    enlist_held(space)
    # Joints, forces and moving obstacles tie distant strips together.
    if run.strips > 1 and not (run.integrates or run.movable):
        _all_together(space)
    else:
        _one_after_another(space)
    if run.victim == NONE:
        set_out(space, run.enlisted, run.bodies)
    run.enlisted = 0


@inlined
def _one_after_another(space: Space) -> None:
    run, strips = space.run[0], space.strips[: space.run[0].strips]
    for strip in strips:
        load_bodies(space, strip)
    if run.movable:
        weigh_burden(space)
    for strip in strips:
        _prepare(space, strip)
    if run.victim != NONE:
        return
    if run.integrates:
        space.integrate(Stage.BEGIN.value, NONE)
    for strip in strips:
        start_bodies(space, strip)
    for substep in range(SUBSTEPS):
        for strip in strips:
            _solve(space, strip, substep, 0)
        if run.is_coupled:
            space.integrate(Stage.SUBSTEP.value, substep)
        for strip in strips:
            move_bodies(space, strip, substep)
    if run.unsettled:
        for strip in strips:
            clear_sums(space, strip)
        for strip in strips:
            sum_patterns(space, strip)
        correct_velocities(space)
    unsettled = 0
    for strip in strips:
        unsettled |= relax_contacts(space, strip)
    run.unsettled = unsettled
    if run.is_coupled:
        space.integrate(Stage.FINISH.value, NONE)
    set_out(space, 0, run.enlisted)


@inlined
def _all_together(space: Space) -> None:
    """Pass n is n lags behind the front. After its constraints in a strip it takes the bodies
    there, which no later strip holds."""
    run, last, unsettled = space.run[0], space.run[0].strips - 1, 0
    for front in range(run.strips + (_PASSES - 1) * run.lag):
        bodies_to_come = space.strips[min(front + 1, last)]
        run.first_wanted, run.stop_wanted = bodies_to_come.first_body, bodies_to_come.stop_body
        rows_to_come = space.strips[min(max(front + 1 - run.lag, 0), last)].first
        for n in range(_PASSES):
            if not 0 <= front - n * run.lag <= last:
                continue
            strip, substep = space.strips[front - n * run.lag], n - 2
            if n == 0:
                load_bodies(space, strip)
            elif n == 1:
                _prepare(space, strip)
                start_bodies(space, strip)
            elif substep < SUBSTEPS:
                prefetch_velocities(space, strip)
                _solve(space, strip, substep, rows_to_come - strip.first)
                move_bodies(space, strip, substep)
                if substep == SUBSTEPS - 1 and run.unsettled:
                    clear_sums(space, strip)
            elif run.unsettled:
                sum_patterns(space, strip)
            else:
                unsettled |= _finish(space, strip)
    if run.unsettled:
        # The coarse correction has to have seen every strip before any is relaxed.
        correct_velocities(space)
        for strip in space.strips[: run.strips]:
            unsettled |= _finish(space, strip)
    run.unsettled = unsettled


@inlined
def _prepare(space: Space, strip: Strip) -> None:
    prepare_contacts(space, strip)
    if space.run[0].resists_rolling:
        warm_start_rolling(space, strip)


@inlined
def _solve(space: Space, strip: Strip, substep: int, ahead: int) -> None:
    solve_contacts(space, strip, substep, ahead)
    if space.run[0].resists_rolling:
        resist_rolling(space, strip, substep)


@inlined
def _finish(space: Space, strip: Strip) -> int:
    unsettled = relax_contacts(space, strip)
    set_out(space, strip.first_body, strip.stop_body)
    return unsettled
