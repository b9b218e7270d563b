"""Where the physics of a run first departs from its baseline."""

from collections.abc import Iterable, Mapping
from itertools import zip_longest
from typing import cast

from simcli.golden.baseline.format import Baseline, Checkpoint, Fields
from simcli.golden.findings import Finding, Mismatch, changed_pairs, in_full
from simcli.text import counted


def first_departure(
    expected: Baseline, actual: Baseline, checkpoints: Mapping[float, Checkpoint]
) -> Finding | None:
    """None if they agree for as long as both last. `checkpoints` are the actual run's."""
    return (
        _among_stored_events(expected, actual)
        or _between_checkpoints(expected, checkpoints)
        or _at_the_end(expected, actual)
    )


def changed_metrics(expected: Baseline, actual: Baseline, names: Iterable[str]) -> Finding | None:
    """Of these of the actual run's metrics. One that the baseline lacks is new, and no change."""
    old, new = expected.header.metrics, actual.header.metrics
    shared = [name for name in names if name in old]
    pairs = changed_pairs(*({name: run[name] for name in shared} for run in (old, new)))
    return Finding("Metrics that differ:", pairs) if pairs else None


def _among_stored_events(expected: Baseline, actual: Baseline) -> Finding | None:
    end = min(expected.header.duration, actual.header.duration)
    old, new = (
        [event for event in run.events if _time(event) <= end] for run in (expected, actual)
    )
    for number, (was, now) in enumerate(zip_longest(old, new), 1):
        if len(expected.events) < min(number, expected.header.events):
            break  # The baseline has it, but not whole.
        rows = _side_by_side(was, now)
        if rows or _told(was) != _told(now):
            text = f"Event {number:,} is the first that differs."
            return Finding(f"{text}\nExpected: {_told(was)}\nActual: {_told(now)}", rows)
    return None


def _time(event: Fields) -> float:
    return cast(float, event["t"])


def _side_by_side(was: Fields | None, now: Fields | None) -> list[Mismatch]:
    if was is None or now is None or any(was[key] != now[key] for key in ("kind", "a", "b")):
        return []
    # By the baseline's fields, so that a release which logs one more does not fail every check.
    return changed_pairs(was, {key: now.get(key) for key in was})


def _told(event: Fields | None) -> str:
    if event is None:
        return "no more events"
    names = " and ".join(str(event[side]) for side in "ab" if event.get(side) is not None)
    return f"{event['kind']} of {names} at t = {in_full(event['t'])} s"


def _between_checkpoints(
    expected: Baseline, checkpoints: Mapping[float, Checkpoint]
) -> Finding | None:
    stored = expected.events
    agreed_time, agreed = _time(stored[-1]) if stored else 0.0, len(stored)
    for was in expected.header.checkpoints:
        if (now := checkpoints.get(was.time)) is None:
            break  # The run is shorter than it was.
        if now != was:
            text = (
                f"The first event that differs is between t = {agreed_time:.9g} s and"
                f" t = {was.time:.9g} s, after {counted(agreed, 'event')} that agree."
            )
            total = Mismatch(
                f"events up to t = {was.time:.9g} s", f"{was.events:,}", f"{now.events:,}"
            )
            return Finding(text, [total])
        agreed_time, agreed = was.time, was.events
    return None


def _at_the_end(expected: Baseline, actual: Baseline) -> Finding | None:
    old, new = expected.header, actual.header
    is_same = (old.final_hash, old.altered_hash) == (new.final_hash, new.altered_hash)
    if is_same or old.duration != new.duration:
        return None
    text = "No event differs, but the bodies' state at the end does"
    for name in old.final | new.final:
        was, now = old.final.get(name), new.final.get(name)
        if was is None or now is None:
            return Finding(f"{text}: {name} is {'new' if was is None else 'gone'}.")
        if rows := changed_pairs(was, now):
            return Finding(f"{text}, first for {name}:", rows)
    return Finding(f"{text}.")
