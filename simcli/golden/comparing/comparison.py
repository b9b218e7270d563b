"""A scenario run against its baseline: whether it differs, how, and what may have caused that."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass

from simcli.errors import ScenarioError, SimulationError
from simcli.golden.baseline.capture import asset_hashes, capture
from simcli.golden.baseline.format import Baseline, Header
from simcli.golden.comparing.physics import changed_metrics, first_departure
from simcli.golden.comparing.pictures import FrameComparison
from simcli.golden.findings import Finding, Mismatch, Picture, changed_pairs, in_full
from simcli.golden.options import Leniency
from simcli.records.snapshot import Frame, Pixels
from simcli.revisions import software
from simcli.running.playback import play
from simcli.scenario.diagnostics.comparing import differences, flat_keys
from simcli.scenario.diagnostics.wording import listed
from simcli.scenario.loading import load_text
from simcli.scenario.model import Scenario
from simcli.scenario.model.conditions import is_own_metric
from simcli.text import counted
from simcli.world.build import build_world


@dataclass
class Comparison:
    actual: Baseline
    headline: str
    """What changed, in a few words; empty if the run matches."""
    findings: list[Finding]
    pictures: list[Picture]
    unchecked: int = 0
    """The frames that changed, and that a tolerance lets through without measuring them."""


def compare(
    scenario: Scenario, expected: Baseline, leniency: Leniency, *, frames: str = "none"
) -> Comparison:
    """Run the scenario as the baseline was run, keeping the key frames that `frames` chooses."""
    old = expected.header
    pictures = FrameComparison(expected, leniency, _Redrawing(expected, scenario))
    actual, checkpoints = capture(
        scenario,
        source=old.source,
        frames=frames,
        text=old.text,
        also_at=[checkpoint.time for checkpoint in old.checkpoints],
        watcher=pictures.see,
    )
    new = actual.header
    departure = first_departure(expected, actual, checkpoints)
    reframing = _reframing(old, new)
    # The built-in metrics follow from the physics, and runs of two lengths differ in any.
    judged = list(filter(is_own_metric, new.metrics)) if old.duration == new.duration else []
    metrics = changed_metrics(expected, actual, new.metrics if departure else judged)
    if not (departure or reframing or metrics) and pictures.passed:
        notes = [note] if (note := pictures.finding()) else []
        return Comparison(actual, "", notes, [], pictures.unmeasured)

    # The digest knows objects by their numbers, and the baseline's hashes know them by name.
    renamed = departure is not None and (old.digest, old.altered_hash) == (
        new.digest,
        new.altered_hash,
    )
    subjects = ["names" if renamed else "physics"] * bool(departure) + list(reframing)
    if metrics and not departure:
        subjects.append("metrics")
    if not pictures.passed and "physics" not in subjects and "size" not in subjects:
        subjects.append("picture")
    headline = f"{'' if 'physics' in subjects else 'only '}the {listed(subjects, 'and')} changed"

    findings: list[Finding | None] = [*reframing.values(), *causes(scenario, expected, subjects)]
    findings.append(departure or _same_physics(old, new))
    findings.append(metrics)
    if "size" not in subjects:
        findings.append(pictures.finding() or _same_frames(pictures.compared, bool(reframing)))
    return Comparison(actual, headline, list(filter(None, findings)), pictures.pictures)


def causes(scenario: Scenario, expected: Baseline, subjects: list[str]) -> list[Finding]:
    """What differs in the scenario, in its files and in the software, or else that nothing does.

    `subjects` are what has changed, such as "physics".
    """
    findings = []
    recorded = _recorded_scenario(expected, scenario)
    if recorded is None:
        findings.append(Finding("This release cannot read the scenario as it was recorded."))
    elif edits := differences(flat_keys(recorded), flat_keys(scenario)):
        pairs = (Mismatch(edit.key, _written(edit.old), _written(edit.new)) for edit in edits)
        findings.append(Finding("Scenario keys that differ:", [pair.abridged() for pair in pairs]))
    was, now = expected.header.assets, asset_hashes(scenario)
    if files := [key for key in was if now.get(key, was[key]) != was[key]]:
        findings.append(Finding(f"The file behind {listed(files, 'and')} has other content."))

    versions = changed_pairs(expected.header.software, software())
    revised = [
        f"the {subject} revision, which was {pair.expected} and is {pair.actual} in this simcli"
        for subject in subjects
        for pair in versions
        if pair.label == f"{subject}_revision"
    ]
    if not findings:
        cause = f" The cause is {listed(revised, 'and')}." if revised else ""
        findings.append(Finding(f"No key of the scenario differs.{cause}"))
    elif revised:
        findings.append(Finding(f"Another cause may be {listed(revised, 'and')}."))
    if versions:
        findings.append(Finding("Revisions and versions that differ:", versions))
    return findings


def _reframing(old: Header, new: Header) -> dict[str, Finding]:
    """Changes in which frames there are, each by its name."""
    aspects = {
        "size": ["{} x {} pixels".format(*run.size) for run in (old, new)],
        "length": [f"{run.duration:.15g} s" for run in (old, new)],
        "frame rate": [f"{run.fps:.15g} fps" for run in (old, new)],
        "first frame's time": [f"{run.start:.15g} s" for run in (old, new)],
        "playing speed": [f"{run.speed:.15g}" for run in (old, new)],
    }
    counts = old.timeline.frames, new.timeline.frames
    frames = f" ({counted(counts[1], 'frame')}, not {counts[0]:,})" * (counts[0] != counts[1])
    return {
        name: Finding(f"The {name} was {was} and is now {now}{frames * (name != 'size')}.")
        for name, (was, now) in aspects.items()
        if was != now
    }


def _same_physics(old: Header, new: Header) -> Finding:
    if old.duration == new.duration:
        return Finding(
            f"The physics is the same: {counted(old.events, 'event')} and the end state."
        )
    return Finding("The events are the same as far as both runs can be compared.")


def _same_frames(compared: int, reframed: bool) -> Finding:
    if not reframed:
        return Finding("No frame differs.")
    return Finding(f"No frame differs among the {compared:,} that both runs have at one time.")


def _recorded_scenario(expected: Baseline, scenario: Scenario) -> Scenario | None:
    try:
        return load_text(expected.scenario, scenario.stem, scenario.source.folder)
    except ScenarioError:
        return None


class _Redrawing:
    """Gives frames of the scenario as it was recorded, by rising index, from one more run of it.

    Only its hash can tell whether a frame is the baseline's.
    """

    def __init__(self, expected: Baseline, scenario: Scenario) -> None:
        self._wanted = 0
        self._frames = self._play(expected, scenario)

    def __call__(self, index: int) -> Pixels | None:
        self._wanted = index
        return next((frame.pixels for frame in self._frames if frame.index == index), None)

    def _play(self, expected: Baseline, scenario: Scenario) -> Iterator[Frame]:
        recorded = _recorded_scenario(expected, scenario)
        if recorded is None or flat_keys(recorded) == flat_keys(scenario):
            return
        with contextlib.suppress(ScenarioError, SimulationError):
            playback = play(build_world(recorded), pixels=True, text=expected.header.text)
            playback.needs_pixels = lambda index: index == self._wanted
            yield from (step for step in playback if isinstance(step, Frame))


def _written(value: object) -> str:
    return "(a table)" if value == {} else in_full(value)
