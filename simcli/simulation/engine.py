"""The mechanics and the sonar as one stream of events, with its digest and its metrics."""

import copy
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from simcli.errors import SimulationError
from simcli.jit.rows import Rows, table
from simcli.records.layout import (
    ArcRow,
    Batch,
    BodyState,
    EventRow,
    LineRow,
    Look,
    MotionRow,
    ObstaclePose,
)
from simcli.records.snapshot import Scene, Snapshot
from simcli.records.tables import copied
from simcli.scenario.model.selectors import EventFilter
from simcli.simulation.digest import Digest
from simcli.simulation.mechanics import Mechanics
from simcli.simulation.merging import Merger, split
from simcli.simulation.metrics import Metrics, Totals
from simcli.simulation.rules.failures import runaway
from simcli.simulation.scouting import Scout
from simcli.simulation.state.joints import joint_states
from simcli.simulation.state.layout import Request
from simcli.simulation.state.reporting import obstacle_poses, present_poses_later
from simcli.simulation.state.slots import LiveSlots
from simcli.world.world import World

if TYPE_CHECKING:
    from simcli.simulation.measures.surveyor import Surveyor

_AT_ONCE = -math.inf
"""As a time to go on to: only the rules that have been set off act."""


class _FirstFailure:
    """Once a block has failed in it, every later one fails in the same way before it starts."""

    error: SimulationError | None = None

    def __enter__(self) -> None:
        if self.error is not None:
            raise self.error

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, SimulationError):
            self.error = error


class Engine:
    """Advances a world. With `motion`, batches also carry the paths of the bodies.

    `copy.deepcopy` gives one that goes on by itself to the same bits.
    """

    def __init__(self, world: World, *, motion: bool = False) -> None:
        self.world, self.roster = world, copy.deepcopy(world.roster)
        self.time = 0.0
        self.stopped_by: str | None = None
        """The rule that has ended the run."""
        self.is_halted = False
        """Whether the last `advance` ended early: by a rule, at a watched event, or on request."""
        self.must_halt = False
        self._merger = Merger(world, self.roster)
        self.mechanics = Mechanics(world, self.roster, motion or self._merger.needs_motion)
        self._totals, self._digest = Totals(world, self.mechanics.state), Digest()
        self.surveyor: Surveyor | None = None
        if world.scenario.measure:
            from simcli.simulation.measures import surveyor

            self.surveyor = surveyor.Surveyor(self.mechanics)
        self._events_allowed = world.scenario.world.max_events
        self._first_failure = _FirstFailure()
        self._looks, self._looks_changed = table(Look, 0), -1
        self._poses = table(ObstaclePose, 0)
        """Scenes share them for as long as no obstacle can move."""
        self._live = LiveSlots()
        self._wanted: EventFilter | None = None
        self._scout = Scout(world.scenario, self.roster)
        self._is_steered = self._has_pinged = self._is_early = False

    @property
    def failure(self) -> SimulationError | None:
        return self._first_failure.error

    @property
    def solver(self) -> str:
        return self.mechanics.solver.name

    def watch(self, wanted: EventFilter | None) -> None:
        """Have `advance` end after the first event that passes this filter, and its rules."""
        if wanted is not self._wanted:
            self.mechanics.watch(wanted)
            self._scout.watch(wanted)
            self._wanted = wanted

    def halt(self) -> None:
        """Until `resume`, have any `advance` end as soon as it has finished an instant."""
        self.must_halt = True

    def resume(self) -> None:
        self.must_halt = False

    def advance(self, until: float) -> Iterator[Batch]:
        """Yield every event up to and including `until`; after a failure, only fail again.

        After a command, advancing by no time leaves what it leads to for later: so a pause between
        two commands changes nothing.
        """
        self.is_halted = self.stopped_by is not None or self.must_halt
        with self._first_failure:
            if self.is_halted:
                return
            if until == self.time and self._is_steered:
                yield from self._report_pings()
                return
            self._is_steered = self._has_pinged = False
            if self._merger.sonar is None:
                yield from self.run_unscouted(until)
            else:
                yield from self._scout.lead(self, until)

    def settle(self) -> Iterator[Batch]:
        """After a command, yield its events and let the rules that they set off act."""
        self._is_steered = True
        with self._first_failure:
            yield from self.run_unscouted(_AT_ONCE)

    def set_velocity(self, slot: int, vx: float, vy: float) -> bool:
        """Returns whether it must `settle`."""
        self._is_steered = True
        return self.mechanics.set_velocity(slot, vx, vy)

    def ping(self, x: float, y: float) -> None:
        self._merger.started_sonar().ping(x, y, self.time)
        self._is_steered = self._has_pinged = True

    def bodies(self, time: float) -> Rows[BodyState]:
        """The live ones by rising id, at most FRAME_SLACK before the present."""
        self.mechanics.look(time)
        state = self.mechanics.state
        return copied(BodyState, state.bodies, self._live.of(state))

    def snapshot(self) -> Snapshot:
        time, state = self.time, self.mechanics.state
        self.mechanics.look(time)
        bodies = state.bodies.take(self._live.of(state))
        return Snapshot(time, bodies, present_poses_later(state, time), self.roster.objects)

    def scene(self, time: float | None = None) -> Scene:
        time, state, sonar = (
            self.time if time is None else time,
            self.mechanics.state,
            self._merger.sonar,
        )
        arcs, lines = sonar.marks(time) if sonar else (table(ArcRow, 0), table(LineRow, 0))
        if self._looks_changed != state.ledger.looks_changed:
            self._looks = copied(Look, state.props, slice(None))
            self._looks_changed = int(state.ledger.looks_changed)
        vertices = np.array(state.vertices[: state.ledger.vertices]).view(np.float64).reshape(-1, 2)
        if len(state.kinematics) > 1 or len(self._poses) < len(state.obstacles):
            self._poses = obstacle_poses(state, time)
        poses = self._poses
        is_plotted = any(plot.show for plot in self.world.scenario.plot)
        measures = self.surveyor.present(self.time)[1:] if self.surveyor and is_plotted else None
        scene = Scene(time, self.bodies(time), poses, arcs, lines, vertices, self._looks, measures)
        return replace(scene, joints=joint_states(state, poses)) if state.ledger.joints else scene

    def metrics(self) -> Metrics:
        measured = self.surveyor.metrics(self.time) if self.surveyor else {}
        return self._totals.metrics(self.mechanics, self.time) | measured

    def last_samples(self) -> Iterator[Batch]:
        """The sample that is still due if the run ends now."""
        if self.surveyor and self.surveyor.is_due(self.time):
            samples = self.surveyor.present(self.time)[None]
            yield Batch(table(EventRow, 0), table(MotionRow, 0), self.time, samples=samples)

    def digest(self) -> str:
        """A failed run has no final state: the solver may be a batch ahead of the failure."""
        state = self.mechanics.state
        if self.failure is not None:
            return self._digest.with_final(state.bodies, slice(0))
        self.mechanics.look(self.time)
        return self._digest.with_final(state.bodies, self._live.of(state))

    def run_unscouted(self, until: float) -> Iterator[Batch]:
        """Run the mechanics, meet their requests, and let the sonar follow."""
        mechanics = self.mechanics
        while True:
            request = (self.surveyor or mechanics).proceed(until)
            now = float(mechanics.state.ledger.now)
            if request == Request.NOTHING and until == now:
                yield from self._emit(now)
                return
            if request == Request.STOP:
                self.stopped_by = self.roster.objects.name(int(mechanics.state.ledger.stopped_by))
            is_last = request in (Request.STOP, Request.FAULT, Request.RUNAWAY)
            yield from self._emit(now if is_last else math.nextafter(now, -math.inf))
            if request == Request.FAULT:
                raise mechanics.failure()
            if request == Request.RUNAWAY:
                raise runaway(mechanics.prepare_rulebook().commands, self.roster.objects)
            if request in (Request.NOTHING, Request.STOP, Request.WATCHED):
                self.time, self.is_halted = now, request != Request.NOTHING
                return
            if request == Request.CONDITION:
                self._answer_condition(now)
            elif request == Request.SONAR:
                self._start_waves(now)
            if self.must_halt and until > now:
                until, self.is_halted = now, True

    def _report_pings(self) -> Iterator[Batch]:
        if self._has_pinged and not self._scout.listening(self.mechanics):
            yield from self.run_unscouted(_AT_ONCE)
            self._is_early, self._has_pinged = True, False
            yield from self._emit(self.time)
            self._is_early = False

    def _answer_condition(self, now: float) -> None:
        book = self.mechanics.book
        assert book
        condition = self.world.scenario.rule[book.waiting[0].rule].when
        assert condition
        name, surveyor = condition.metric, self.surveyor
        if surveyor and name in surveyor.numbers:
            value = surveyor.metrics(now, surveyor.numbers[name])[name]
        else:
            value = self._totals.metric(name, self.mechanics, now)
        book.progress.verdict = condition.holds(value)

    def _start_waves(self, now: float) -> None:
        assert self.mechanics.book
        commands = self.mechanics.book.commands
        for place in commands.pings[: commands.cursor.pings]:
            self._merger.started_sonar().ping(place.x, place.y, now)
        commands.cursor.pings = 0

    def _emit(self, until: float) -> Iterator[Batch]:
        try:
            for batch in self._merger.merged(self.mechanics.take_batch(until)):
                yield from self._count(self._with_tags(batch))
        except SimulationError as failure:
            pinging = [f'"{r.name}"' for r in self.world.scenario.rule if any(a.ping for a in r.do)]
            if pinging and self._events_allowed:
                raise SimulationError(
                    f"{failure} Waves are also started by {', '.join(pinging)}."
                ) from None
            raise

    def _with_tags(self, batch: Batch) -> Batch:
        """Those that the rules have not noted are taken as they now are."""
        if len(self.roster.tags) == 1 or not len(batch.events):
            return batch
        if batch.tags is not None and batch.tags.min() >= 0:
            return batch
        ids = np.column_stack((batch.events["a"], batch.events["b"]))
        tags = np.where(ids >= 0, self.mechanics.state.identities["tag"][np.maximum(ids, 0)], 0)
        return batch._replace(
            tags=tags if batch.tags is None else np.where(batch.tags < 0, tags, batch.tags)
        )

    def _count(self, batch: Batch) -> Iterator[Batch]:
        allowed = self._events_allowed
        if too_many := len(batch.events) > allowed:
            until = float(batch.events["t"][allowed])
            tags = None if batch.tags is None else batch.tags[:allowed]
            batch = Batch(batch.events[:allowed], split(batch.motion, until)[0], until, tags)
        if len(batch.events):
            self._events_allowed -= len(batch.events)
            self._digest.add(batch.events, early=self._is_early)
            self._totals.add(batch.events, self.mechanics.state)
        self.time = max(self.time, batch.until)
        yield self.surveyor.take(batch) if self.surveyor else batch
        if too_many:
            raise SimulationError(
                f"At t = {self.time:.6g} s the run passed world.max_events "
                f"({self.world.scenario.world.max_events:,}). Raise it, or shorten the run."
            )
