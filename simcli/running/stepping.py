"""A run that a user's own code advances, looks at and steers."""

import contextlib
import io
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, NoReturn, Self

from PIL import Image

from simcli.errors import Mistake, ScenarioError, SimulationError
from simcli.output.summary import PublicMetrics
from simcli.records.events import Events
from simcli.records.layout import NO_EVENTS, Batch
from simcli.records.snapshot import Frame, Snapshot
from simcli.records.tables import joined
from simcli.running.arguments import event_filter, number, selection, vector
from simcli.running.frames import to_image
from simcli.running.interrupts import DeferredInterrupt
from simcli.running.starts import start_of
from simcli.scenario.fragments import load_action, load_body, load_joint
from simcli.scenario.loading import load
from simcli.scenario.model import Scenario
from simcli.simulation import joining, steering
from simcli.simulation.lookup import body_slot, check_removable

Selector = str | Iterable[str]

_FUTILE_CALLS = 1000


class Simulation:
    """A scenario at t = 0, to be advanced step by step. Pausing and looking change no event.

    A bad argument raises ScenarioError and changes nothing. Threads that share one take turns.
    """

    def __init__(self, scenario: Scenario | str | os.PathLike[str] | Mapping[str, Any]) -> None:
        self.scenario: Scenario = scenario if isinstance(scenario, Scenario) else load(scenario)
        self._playback, self._unreported = start_of(self.scenario)
        self._engine = self._playback.engine
        self._lock = threading.RLock()
        self._record: Callable[[Batch | Frame], None] | None = None
        self._futile = (0.0, 0)
        """The time that was last asked for after a stop, and how often on end."""

    @property
    def time(self) -> float:
        """The simulated time, in seconds."""
        with self._lock:
            return float(self._engine.time)

    @property
    def stopped(self) -> bool:
        """Whether a rule has ended the run. Time then goes no further."""
        with self._lock:
            return self._engine.stopped_by is not None

    def advance(self, until: float, stop_at: str | Mapping[str, object] | None = None) -> Events:
        """Run to the time `until`, and return all events that no earlier call has returned.

        `stop_at` is a kind of event or an event filter: the call returns at the first match.
        After a SimulationError, `advance(sim.time)` returns the events that led up to it.
        """
        until, engine = number(until, "the time"), self._engine
        with self._lock:
            if until < engine.time:
                problem = f"cannot go back from t = {self.time!r} to {until!r}"
                fix = "advance() takes the time to reach. For a step, pass sim.time + step."
                raise ScenarioError(Mistake(problem, fix))
            if engine.stopped_by is not None and until > engine.time:
                self._refuse_endless_loop(until)
            elif until > engine.time or engine.failure is None:
                engine.watch(None if stop_at is None else event_filter(engine, stop_at))
                self._take(self._playback.play_to(until))
            batches, self._unreported = self._unreported, []
        parts = [batch.events for batch in batches] or [NO_EVENTS]
        events = parts[0] if len(parts) == 1 else joined(parts)
        return Events(events, engine.roster.objects, engine.world.timeline)

    def snapshot(self) -> Snapshot:
        """The bodies that are there now."""
        with self._lock:
            return self._engine.snapshot()

    def metrics(self) -> PublicMetrics:
        """The summary's metrics, as they stand now."""
        with self._lock:
            return dict(self._engine.metrics())

    def digest(self) -> str:
        """The digest of all so far. At `duration`, and unsteered, it is that of `simcli.run`."""
        with self._lock:
            return self._engine.digest()

    def draw(self) -> Image.Image:
        """The picture of the present moment."""
        with self._lock:
            return to_image(self._playback.picture(self.time), self.scenario)

    @contextlib.contextmanager
    def record(
        self, out: str | os.PathLike[str], formats: str | Iterable[str] | None = None
    ) -> Iterator[None]:
        """Write in the folder `out` what `run` would, for the time that passes in the block.

        If the block raises, what there was is kept in `out/incomplete`.
        """
        from simcli.running.live_take import recorded

        with contextlib.ExitStack() as stack:
            with self._lock:
                if self._record:
                    problem = "this simulation is already being recorded"
                    raise ScenarioError(Mistake(problem, "Give one record() all the formats."))
                stack.callback(setattr, self, "_record", None)
                self._record = stack.enter_context(
                    recorded(self._playback, Path(out), formats, self._unreported, self._lock)
                )
            yield

    def set_velocity(self, name: str, velocity: Iterable[float]) -> None:
        """Give a body this velocity, now."""
        vx, vy = vector(velocity, "the velocity")
        with self._lock:
            if self._engine.set_velocity(body_slot(self._engine, name), vx, vy):
                self._command(self._engine.settle())

    def set(self, selector: Selector, **keys: object) -> None:
        """Change the selected objects now, as a rule's `set` with these keys would."""
        if names := selection(selector):
            self._perform({**keys, "set": names})

    def remove(self, name: Selector) -> None:
        """Take the selected bodies, obstacles and joints out, now."""
        with self._lock:
            if isinstance(name, str):
                check_removable(self._engine, name)
            if names := selection(name):
                self._perform({"remove": names})

    def spawn(self, emitter: str, count: int = 1, at: Iterable[float] | None = None) -> None:
        """Make members of an `on_demand` emitter, each at the free place nearest to `at`."""
        place = None if at is None else vector(at, "the place")
        self._perform({"spawn": emitter, "count": count, "at": place})

    def set_gravity(self, gravity: Iterable[float]) -> None:
        """Change the world's gravity, now."""
        self._perform({"gravity": vector(gravity, "gravity")})

    def apply_impulse(
        self, name: str, impulse: Iterable[float], point: Iterable[float] | None = None
    ) -> None:
        """Strike a body now, at a point of the world or else at its centre."""
        blow = vector(impulse, "the impulse")
        place = None if point is None else vector(point, "the point")
        with self._lock:
            action = steering.impulse_action(self._engine, name, blow, place)
            self._command(steering.perform(self._engine, action))

    def add_ball(self, position: Iterable[float], **keys: Any) -> str:
        """Add a ball in a free place, with any keys of a `[[ball]]` table. Return its name."""
        return self._add("ball", position, keys)

    def add_body(self, position: Iterable[float], **keys: object) -> str:
        """Add a body in a free place, with any keys of a `[[body]]` table. Return its name."""
        return self._add("body", position, keys)

    def add_joint(
        self, type: str, a: str, b: str | Iterable[float] | None = None, **keys: object
    ) -> str:
        """Join two things as they lie, with any keys of a `[[joint]]` table. Return its name."""
        end = b if b is None or isinstance(b, str) else vector(b, "b")
        keys = {**keys, "type": type, "a": a, "b": end}
        declared = load_joint({k: v for k, v in keys.items() if v is not None}, self.scenario)
        with self._lock:
            declared = steering.named(self._engine, declared)
            self._command(joining.add_joint(self._engine, declared))
        return declared.name

    def tension(self, name: str) -> float:
        """The size of the force in a joint, now; 0 once it has gone."""
        with self._lock:
            return joining.tension(self._engine, name)

    def ping(self, position: Iterable[float]) -> None:
        """Start a wave here, now."""
        with self._lock:
            self._engine.ping(*vector(position, "the position"))

    def copy(self) -> Self:
        """An independent simulation that goes on to the same bits. It is not being recorded."""
        with self._lock:
            twin = object.__new__(type(self))
            vars(twin).update(vars(self), _lock=threading.RLock(), _record=None)
            twin._playback = self._playback.copy()
            twin._engine, twin._unreported = twin._playback.engine, list(self._unreported)
            return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        return self.copy()

    def __reduce__(self) -> NoReturn:
        raise TypeError("A Simulation cannot be pickled: send its scenario, or use copy().")

    def __repr__(self) -> str:
        return f"<Simulation of {self.scenario.name!r} at t = {self.time:g}>"

    def _repr_png_(self) -> bytes:
        """Jupyter shows this."""
        self.draw().save(file := io.BytesIO(), "PNG")
        return file.getvalue()

    def _perform(self, keys: Mapping[str, object]) -> None:
        action = load_action({key: value for key, value in keys.items() if value is not None})
        with self._lock:
            self._command(steering.perform(self._engine, action))

    def _add(self, kind: str, position: Iterable[float], keys: Mapping[str, object]) -> str:
        keys = {**keys, "position": vector(position, "the position")}
        declared = load_body(kind, keys, self.scenario)
        if declared.image:
            from simcli.render.resources.assets import check_assets

            check_assets(load({"ball": [{"position": [0, 0], "image": declared.image}]}))
        with self._lock:
            declared = steering.named(self._engine, declared)
            self._command(steering.add(self._engine, declared))
        return declared.name

    def _command(self, batches: Iterator[Batch]) -> None:
        self._engine.watch(None)
        self._take(self._playback.observed(batches))

    def _take(self, items: Iterator[Batch | Frame]) -> None:
        """Ctrl-C takes effect only when an instant is finished, and its events are kept."""
        self._engine.resume()
        with DeferredInterrupt(self._engine.halt):
            for item in items:
                if isinstance(item, Batch) and len(item.events):
                    self._unreported.append(item)
                if self._record:
                    self._record(item)

    def _refuse_endless_loop(self, until: float) -> None:
        """`while sim.time < 10: sim.advance(10)` would never end."""
        last, calls = self._futile
        self._futile = until, calls + 1 if until == last else 1
        if calls >= _FUTILE_CALLS and until == last:
            raise SimulationError(
                f'The rule "{self._engine.stopped_by}" ended the run at t = {self.time:g} s, so it '
                f"will never reach {until:g} s. Leave the loop when sim.stopped is true."
            )
