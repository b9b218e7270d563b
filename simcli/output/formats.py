"""Which writers a list of formats asks for. A codec is loaded only if it is needed."""

import logging
import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from simcli.errors import Mistake, ScenarioError
from simcli.output.names import COCO, FRAMES, MASKS, SERIES, file_stem
from simcli.scenario.diagnostics.wording import shown, suggestion
from simcli.scenario.model import FORMATS, Format, Scenario
from simcli.scenario.model.settings import MASK_FORMATS
from simcli.scenario.view import view_of

if TYPE_CHECKING:
    from simcli.output.writer import Subject, Writer
    from simcli.world.world import World

MOST_MASKED_OBJECTS = 65_535
_LONGEST_WAV = 6 * 3600
"""Seconds. Its header cannot count past 4 GB."""
_LONGEST_WEBP_SIDE = 16_383

_log = logging.getLogger("simcli")


def parse_formats(formats: str | Iterable[str]) -> tuple[Format, ...]:
    """Read a list, a comma list or "none"; raise ScenarioError for a format that is not known."""
    listed = formats.split(",") if isinstance(formats, str) else formats
    words = [word for item in listed if (word := str(item).strip().lower())]
    if words == ["none"]:
        return ()
    if mistakes := [_unknown(word) for word in words if word not in FORMATS]:
        raise ScenarioError(mistakes)
    return tuple(format for format in FORMATS if format in words)


def _unknown(word: str) -> Mistake:
    if word == "none":
        return Mistake('the format "none" cannot stand beside others', "Remove it, or the others.")
    fix = f"{suggestion(word, FORMATS)} The formats are {', '.join(FORMATS)}, or none."
    return Mistake(f"there is no format {shown(word)}", fix.lstrip())


def check_formats(formats: tuple[Format, ...], world: "World") -> None:
    """Refuse a format that cannot hold this world, and warn of one that may disappoint."""
    scenario, view = world.scenario, view_of(world.scenario)
    if MASK_FORMATS.intersection(formats):
        check_masked(len(world.objects))
    if "webp" in formats and max(view.width, view.height) > _LONGEST_WEBP_SIDE:
        problem = f"a side of a WebP picture has at most {_LONGEST_WEBP_SIDE:,} pixels"
        raise ScenarioError(Mistake(problem, "Make the picture smaller."))
    if "wav" in formats and world.timeline.frames / world.timeline.fps > _LONGEST_WAV:
        problem = f"a WAV file holds at most {_LONGEST_WAV // 3600} hours"
        raise ScenarioError(Mistake(problem, "Shorten duration, or raise render.speed."))
    if "mp4" in formats:
        _warn_of_mp4(scenario)
    if "series" in formats and not scenario.measure:
        _log.warning(f"{SERIES} will have no rows, since the scenario has no [[measure]].")


def check_masked(objects: int) -> None:
    if objects > MOST_MASKED_OBJECTS:
        problem = f"masks can tell {MOST_MASKED_OBJECTS:,} objects apart, not {objects:,}"
        fix = 'Use fewer objects, or leave out the formats "masks" and "coco".'
        raise ScenarioError(Mistake(problem, fix))


def _warn_of_mp4(scenario: Scenario) -> None:
    if scenario.render.transparent:
        _log.warning(
            "MP4 has no transparency, so its background is black."
            " The formats webm, mov, webp, gif and png keep it."
        )
    view, fps = view_of(scenario), scenario.render.fps
    # H.264 counts blocks of 16 × 16 pixels: in a frame, along a side, and in a second (Annex A).
    columns, rows = math.ceil(view.width / 16), math.ceil(view.height / 16)
    if max(columns * rows, max(columns, rows) ** 2 / 8) > 36_864 or columns * rows * fps > 983_040:
        _log.warning(
            f"An MP4 of {view.width} × {view.height} pixels at {fps:g} fps is beyond H.264 level"
            " 5.1 (4K at 30 fps, 1080p at 120). Some phones, browsers and sites will not play it."
        )


def open_writers(
    formats: tuple[Format, ...], subject: "Subject", folder: Path
) -> "Iterator[Writer]":
    """The writers, one at a time, so that the caller can close them if a later one fails."""
    stem = file_stem(subject.world.scenario.stem)
    if "gif" in formats:
        from simcli.output.video.gif import GifWriter

        yield GifWriter(folder, f"{stem}.gif", subject)
    if "webp" in formats:
        from simcli.output.video.webp import WebpWriter

        yield WebpWriter(folder, f"{stem}.webp", subject)
    for movie in ("mp4", "webm", "mov"):
        if movie in formats:
            from simcli.output.video.codecs import CODECS
            from simcli.output.video.movies import MovieWriter

            yield MovieWriter(folder, f"{stem}.{movie}", subject, CODECS[movie])
    if "wav" in formats:
        from simcli.output.audio.wav import WavWriter

        yield WavWriter(folder, f"{stem}.wav", subject)
    if "json" in formats:
        from simcli.output.data.logs import JsonWriter

        yield JsonWriter(folder, "collisions.json", subject)
    if "jsonl" in formats:
        from simcli.output.data.logs import JsonLinesWriter

        yield JsonLinesWriter(folder, "collisions.jsonl", subject)
    if "csv" in formats:
        from simcli.output.data.logs import CsvWriter

        yield CsvWriter(folder, "collisions.csv", subject)
    if "png" in formats or "coco" in formats:
        from simcli.output.video.images import PngWriter

        yield PngWriter(folder, FRAMES, subject)
    if "masks" in formats:
        from simcli.output.video.images import MaskWriter

        yield MaskWriter(folder, MASKS, subject)
    if "coco" in formats:
        from simcli.output.data.coco import CocoWriter

        yield CocoWriter(folder, COCO, subject)
    if "series" in formats or (formats and any(p.show for p in subject.world.scenario.plot)):
        from simcli.output.data.series import SeriesWriter

        yield SeriesWriter(folder, SERIES, subject)
    if "npz" in formats:
        from simcli.output.data.states import StatesWriter

        yield StatesWriter(folder, "states.npz", subject)
    if {"jsonl", "csv", "masks", "coco", "npz"}.intersection(formats):
        from simcli.output.data.logs import ObjectsWriter

        yield ObjectsWriter(folder, "objects.json", subject)
