"""Rules that waves or rays set off, which must act before the solver has gone past them.

The sonar runs behind the solver. So a copy of the run goes ahead to find the first such event, and
the run itself stops there.
"""

import contextlib
import copy
import math
from collections.abc import Iterator
from typing import Protocol

import numpy as np

from simcli.errors import SimulationError
from simcli.jit.rows import Rows
from simcli.records.layout import SONAR_KINDS, Batch, EventRow, Kind
from simcli.scenario.model import Rule, Scenario
from simcli.scenario.model.selectors import EventFilter
from simcli.simulation.mechanics import Mechanics
from simcli.world.roster import Roster
from simcli.world.selectors import EventMatcher

_STRETCHES = 64
"""The sonar is let fall behind by no more than this share of a run."""


class Scouted(Protocol):
    """What a scout needs of an Engine."""

    time: float
    stopped_by: str | None
    is_halted: bool
    must_halt: bool
    mechanics: Mechanics

    def run_unscouted(self, until: float) -> Iterator[Batch]: ...


class Scout:
    def __init__(self, scenario: Scenario, roster: Roster) -> None:
        self._roster, self._duration = roster, scenario.duration
        self._stride = scenario.duration / _STRETCHES
        self._rules = {
            number: EventMatcher(roster, rule)
            for number, rule in enumerate(scenario.rule)
            if _waits_for_sonar(rule)
        }
        self._watched: list[EventMatcher] = []

    def watch(self, wanted: EventFilter | None) -> None:
        self._watched = []
        if wanted and _waits_for_sonar(wanted):
            self._watched = [EventMatcher(self._roster, wanted)]

    def listening(self, mechanics: Mechanics) -> list[EventMatcher]:
        """The rules that can still fire, and any `stop_at`, that the sonar's events can set off."""
        book = mechanics.book
        return self._watched + [
            matcher
            for rule, matcher in self._rules.items()
            if book and book.rules[rule].fired < book.rules[rule].most
        ]

    def lead(self, engine: Scouted, until: float) -> Iterator[Batch]:
        """Advance an engine in strides, each of which ends at the first event that is heeded."""
        longest = max(self._duration, until - engine.time) / _STRETCHES
        goal, mechanics = engine.time, engine.mechanics
        if mechanics.book:
            mechanics.book.progress.has_sonar = 1
        while True:
            heard: list[Rows[EventRow]] = []
            for batch in engine.run_unscouted(goal):
                heard += [rows] if len(rows := self._heeded(mechanics, batch)) else []
                yield batch
            if heard and engine.stopped_by is None:
                mechanics.hear(heard)
                self._stride = max(0.5 * self._stride, 1e-3 * longest)
                continue
            if engine.is_halted or goal == until:
                return
            if engine.must_halt:
                engine.is_halted = True
                return
            self._stride = min(2.0 * self._stride, longest)
            now = engine.time
            goal = min(until, max(now + self._stride, math.nextafter(now, math.inf)))
            goal = self._first_heeded(engine, goal) if self.listening(mechanics) else goal

    def _first_heeded(self, engine: Scouted, goal: float) -> float:
        ahead = copy.deepcopy(engine)
        with contextlib.suppress(SimulationError):
            for batch in ahead.run_unscouted(goal):
                if len(events := self._heeded(ahead.mechanics, batch)):
                    return float(events[0].t)
        return goal

    def _heeded(self, mechanics: Mechanics, batch: Batch) -> Rows[EventRow]:
        """Those of the sonar's events that a rule or `stop_at` is waiting for."""
        rows = [matcher.match(batch).rows for matcher in self.listening(mechanics)]
        return batch.events[np.unique(np.concatenate(rows)) if rows else slice(0)]


def _waits_for_sonar(wanted: Rule | EventFilter) -> bool:
    return wanted.on != "time" and Kind[wanted.on.upper()] in SONAR_KINDS
