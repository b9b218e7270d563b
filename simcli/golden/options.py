"""What a baseline holds, and how strictly it is checked."""

import math
import re
from dataclasses import dataclass

from simcli.errors import Mistake, ScenarioError
from simcli.records.timeline import Timeline

DEFAULT_FRAMES = "0%,50%,100%"
MOST_KEY_FRAMES = 100

_PLACE = re.compile(r"(?P<frame>\d{1,12})|(?P<amount>\d{1,12}(\.\d*)?|\.\d+) ?(?P<unit>[s%])", re.A)
_FORMS = 'Give "none", or a comma list of frame numbers (45), times (1.5s) and shares (50%).'


@dataclass(frozen=True)
class Choices:
    """For recording. None keeps what the earlier baseline chose, or else takes the default."""

    frames: str | None = None
    text: bool | None = None

    def __post_init__(self) -> None:
        if self.frames is not None:
            _places(self.frames)


@dataclass(frozen=True)
class Leniency:
    """A key frame passes with up to `max_pixels` pixels that are off by more than `tolerance`."""

    tolerance: int = 0
    max_pixels: int = 0

    @property
    def exact(self) -> bool:
        return not (self.tolerance or self.max_pixels)


def key_frames(frames: str, timeline: Timeline) -> list[int]:
    """The numbers of the frames that a `--frames` list means, in order."""
    return sorted({_frame_at(place, timeline) for place in _places(frames)})


def still_fitting(frames: str, timeline: Timeline) -> str:
    """An earlier baseline's `--frames` list, or the default if the run no longer has them all."""
    try:
        key_frames(frames, timeline)
    except ScenarioError:
        return DEFAULT_FRAMES
    return frames


def _places(frames: str) -> list[re.Match[str]]:
    words = [word.strip().lower() for word in frames.split(",")]
    if words == ["none"]:
        return []
    if len(words) > MOST_KEY_FRAMES:
        problem = f"a baseline has at most {MOST_KEY_FRAMES} key frames"
        raise _refusal(problem, "Every frame is checked by its hash, key frame or not.")
    places = []
    for word in words:
        if not (place := _PLACE.fullmatch(word)):
            raise _refusal(f'"{word}" is not a frame', _FORMS)
        places.append(place)
    return places


def _frame_at(place: re.Match[str], timeline: Timeline) -> int:
    last = timeline.frames - 1
    if place["frame"]:
        exact, inside = float(place["frame"]), int(place["frame"]) <= last
    elif place["unit"] == "%":
        exact, inside = float(place["amount"]) * last / 100, float(place["amount"]) <= 100
    else:
        time = float(place["amount"])
        exact = (time - timeline.start) * timeline.fps / timeline.speed
        inside = timeline.start <= time <= timeline.duration
    if not inside:
        span = f"frames 0 to {last}, from {timeline.start:g} s to {timeline.duration:g} s"
        raise _refusal(f"{place[0]} is outside the run", f"Choose among its {span}.")
    return min(math.floor(exact + 0.5), last)


def _refusal(problem: str, fix: str) -> ScenarioError:
    return ScenarioError(Mistake(problem, fix, key="--frames"))
