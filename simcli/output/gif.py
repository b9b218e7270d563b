"""An endlessly looping GIF with one palette, written a changed rectangle at a time."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

from simcli.output.background import Background, queue_depth
from simcli.output.indexing import CLEAR, Screen, update
from simcli.output.stream import Stream
from simcli.output.writer import Writer
from simcli.records.snapshot import Frame, Scene
from simcli.scenario.view import view_of
from simcli.world.world import World

_SHORTEST_DELAY, _LONGEST_DELAY = 2, 65_535
"""In centiseconds. Browsers play a delay of 1 as if it were 10."""


def start_of(index: int, fps: float, frames: int) -> int:
    """When a frame appears, in centiseconds; for `frames`, when the last one ends.

    The running total is rounded, so errors never add up. Above 50 fps each slot of 2 cs shows the
    frame that is nearest to it, and the others last no time.
    """
    end = max(_SHORTEST_DELAY, math.floor(frames * 100 / fps + 0.5))
    if index >= frames:
        return end
    if fps <= 100 / _SHORTEST_DELAY:
        return math.floor(index * 100 / fps + 0.5)
    slot = max(0, math.ceil((index - 0.5) * 100 / fps / _SHORTEST_DELAY))
    return slot * _SHORTEST_DELAY if (slot + 1) * _SHORTEST_DELAY <= end else end


class GifWriter(Writer):
    def __init__(
        self, folder: Path, name: str, world: World, palette: Callable[[], NDArray[np.uint8]]
    ) -> None:
        super().__init__(folder, name)
        self._fps, self._frames = world.timeline.fps, world.timeline.frames
        self._palette = palette
        self._screen: Screen | None = None
        self._earlier: NDArray[np.uint32] | None = None
        self._has_frames = False
        view = view_of(world.scenario)
        self._stream = Stream(self.path)
        self._encoder = Background(self._encode, queue_depth(4 * view.width * view.height))

    def shows(self, index: int) -> bool:
        return self._delay(index) > 0

    def frame(self, frame: Frame) -> None:
        if self.shows(frame.index):
            self._encoder.put(frame)

    def close(self, final: Scene | None) -> None:
        try:
            self._encoder.finish()
        finally:
            self._stream.close(b";")

    def files(self) -> list[str]:
        return [self.name] if self._stream.readable and self._has_frames else []

    def _delay(self, index: int) -> int:
        start, end = (start_of(n, self._fps, self._frames) for n in (index, index + 1))
        return end - start

    def _begin(self, height: int, width: int) -> Screen:
        colors = self._palette()
        blank = Image.new("P", (width, height))
        blank.putpalette(colors.tobytes().ljust(3 * 256, b"\0"))
        header, _ = GifImagePlugin.getheader(blank, info={"loop": 0, "optimize": False})
        self._stream.append(b"".join(header))
        return Screen(
            palette=np.array(colors, np.int32, order="C"),
            nearest=np.zeros(1 << 24, np.uint8),
            shown=np.full((height, width), CLEAR, np.uint8),
            changed=np.zeros((height, width), np.bool_),
            patch=np.empty(height * width, np.uint8),
        )

    def _encode(self, frame: Frame) -> None:
        assert frame.pixels is not None
        pixels = frame.pixels.view("<u4")[..., 0]
        screen = self._screen = self._screen or self._begin(*pixels.shape)
        earlier = pixels if self._earlier is None else self._earlier
        x, y, width, height = update(screen, pixels, earlier, self._earlier is None)
        self._earlier = pixels
        patch = Image.frombuffer("P", (width, height), screen.patch, "raw", "P", 0, 1)
        delay = min(self._delay(frame.index), _LONGEST_DELAY)
        pieces = GifImagePlugin.getdata(
            patch, (x, y), duration=10 * delay, disposal=1, transparency=CLEAR
        )
        self._stream.append(b"".join(pieces))
        pieces.clear()
        self._has_frames = True
