"""One take of a run: its files and its summary, however it ends."""

import contextlib
import functools
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from simcli.errors import ScenarioError, SimulationError
from simcli.jit.marks import in_a_hurry
from simcli.output.folder import claim
from simcli.output.formats import check_formats
from simcli.output.summary import RunStatus, Summary
from simcli.output.writer import Ending, Palette
from simcli.records.layout import Batch
from simcli.records.snapshot import Frame
from simcli.revisions import software
from simcli.running.interrupts import Interrupts
from simcli.running.playback import Playback
from simcli.running.recording import Recording, subject_of
from simcli.scenario.model import Format
from simcli.scenario.model.measures import unmet
from simcli.world.roster import Roster
from simcli.world.world import World

_software = functools.cache(software)


class Take:
    """With no folder nothing is written, and there is only the summary."""

    summary: Summary
    """Once it has ended well."""

    def __init__(
        self, world: World, out: Path | None, formats: tuple[Format, ...], first_frame: int = 0
    ) -> None:
        check_formats(formats, world)
        self._world, self._out, self.formats = world, out, formats
        self._first_frame, self._frames = first_frame, 0
        self._recording: Recording | None = None
        self._interrupts = Interrupts()
        self.playback: Playback | None = None
        """What is recorded. It is set from the run's start to its end."""
        self.time, self.events = 0.0, 0
        """How far it has come."""

    @contextlib.contextmanager
    def under_way(self, roster: Roster) -> Iterator[None]:
        """Whatever goes wrong in the block, what the take had is kept in `incomplete`."""
        with self._interrupts as interrupts, contextlib.ExitStack() as stack:
            stack.callback(self._let_go)
            if self._out is not None:
                with interrupts.held():
                    folder = stack.enter_context(claim(self._out, self._world.scenario))
                self._recording = Recording(folder)
            try:
                if self._recording:
                    with interrupts.held():
                        subject = subject_of(self._world, roster, self._palette, self._first_frame)
                        self._recording.open(self.formats, subject)
                yield
                summary = self._finish()
            except BaseException as error:
                is_interrupt = isinstance(error, KeyboardInterrupt)
                with interrupts.held(), in_a_hurry() if is_interrupt else contextlib.nullcontext():
                    self._salvage(error)
                    stack.close()
                    interrupts.acknowledge()
                raise
            with interrupts.held(), stack:
                self.summary = self._recording.publish(summary) if self._recording else summary

    def shows(self, index: int) -> bool:
        """Whether any writer will look at the pixels of this frame."""
        return self._recording is not None and self._recording.shows(index)

    def add(self, item: Batch | Frame) -> None:
        with self._interrupts.held():
            if self._recording:
                self._recording.take(item)
            if isinstance(item, Batch):
                self.time = max(self.time, float(item.until))
                self.events += len(item.events)
            else:
                self._frames += 1

    def _let_go(self) -> None:
        """Both refer back to the take, so their tables would wait for the garbage collector."""
        self.playback = self._recording = None

    def _finish(self) -> Summary:
        assert self.playback
        engine = self.playback.engine
        self.time = float(engine.time)
        summary = self._summary("ok", None)
        if failures := unmet(self._world.scenario.expect, summary.metrics, self.time):
            summary = replace(summary, status="unmet", error=failures)
        if self._recording:
            ending = Ending(engine.scene(), engine.solver) if "json" in self.formats else None
            with self._interrupts.held():
                if failure := self._recording.close(ending):
                    raise failure
        self._interrupts.deliver()
        return summary

    def _palette(self) -> Palette:
        assert self.playback and self.playback.renderer
        return self.playback.renderer.palette()

    def _salvage(self, error: BaseException) -> None:
        if not self._recording:
            return
        self._recording.close(None)
        if isinstance(error, ScenarioError) and not self.playback:
            return
        if isinstance(error, KeyboardInterrupt):
            summary = self._summary("interrupted", "interrupted")
        else:
            known = isinstance(error, SimulationError)
            summary = self._summary("failed", str(error) if known else repr(error))
        error.add_note(self._recording.salvage(summary))

    def _summary(self, status: RunStatus, error: str | None) -> Summary:
        playback, scenario = self.playback, self._world.scenario
        digest, metrics = "", {}
        # An engine that was stopped in mid-step may be unable to say.
        with contextlib.nullcontext() if status == "ok" else contextlib.suppress(Exception):
            if playback:
                metrics = dict(playback.engine.metrics())
                digest = playback.engine.digest()
        frames = self._frames
        if playback and status == "ok":
            frames = max(1, playback.frames - self._first_frame)
        return Summary(
            name=scenario.name,
            status=status,
            error=error,
            end_time=self.time,
            solver=playback.engine.solver if playback else scenario.solver,
            handover=playback.engine.mechanics.handover if playback else None,
            frames=frames,
            digest=digest,
            metrics=metrics,
            software=dict(_software()),
        )
