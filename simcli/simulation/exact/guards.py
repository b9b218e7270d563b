"""Noticing a run that would never end. Each test counts impacts alone, so it always agrees."""

from simcli.numerics.jit import Row, inlined, kernel
from simcli.simulation.exact.paths import size
from simcli.simulation.exact.state import Fault, Stage

HEAP_WINDOW = 1 << 19
"""The rate of resting and collapsing contacts is measured over this many."""

HEAP_PATIENCE = 6 * HEAP_WINDOW
"""So many are always allowed, since a jam may clear."""

PINCHES = 20_000
PINCH_TRAVEL = 1e-3
"""An obstacle crushes a ball if it hits so often, in bursts, while it gains this share of the
ball's radius."""


@inlined
def watch_burst(
    stage: Stage, flight: Row, other_id: int, flown: float, settles: bool, restitution: float
) -> None:
    if flight.burst == 0 and not settles:
        stage.progress.stall = 0
    else:
        costly = settles or restitution < 1.0
        _watch_closely(stage, flight, other_id, flown, costly)


@kernel
def _watch_closely(stage: Stage, flight: Row, other_id: int, flown: float, costly: bool) -> None:
    rules, progress = stage.rules, stage.progress
    progress.stall = progress.stall + 1 if flown <= 0.01 * rules.touch else 0
    if progress.stall > rules.stall_budget or flight.burst > rules.burst_budget:
        _fail(progress, Fault.HEAP if costly else Fault.WEDGED, flight.id, other_id)
    if not costly:
        return
    progress.costly += 1
    if progress.costly % HEAP_WINDOW == 0:
        elapsed, progress.window_start = progress.now - progress.window_start, progress.now
        # At this rate, would the rest of the run pass the budget?
        too_many = HEAP_WINDOW * (rules.duration - progress.now) > rules.heap_budget * elapsed
        if too_many and progress.costly >= HEAP_PATIENCE:
            _fail(progress, Fault.HEAP, flight.id, other_id)


@kernel
def watch_pinch(stage: Stage, mover: Row, ball: Row, flight: Row, obstacle_id: int) -> None:
    """Called for each impact of an obstacle that advances on a ball."""
    if flight.burst < 8:
        return
    if (ball.t - mover.pinched) * size(mover.vx, mover.vy) > PINCH_TRAVEL * ball.radius:
        mover.pinched, mover.pinches = ball.t, 0
    mover.pinches += 1
    if mover.pinches > PINCHES:
        _fail(stage.progress, Fault.CRUSHED, flight.id, obstacle_id)


@kernel
def _fail(progress: Row, fault: int, victim: int, culprit: int) -> None:
    progress.fault, progress.victim, progress.culprit = fault, victim, culprit
