"""Which moments the frames show."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

FRAME_SLACK = 1e-9
"""A frame includes the events up to this many seconds after its time."""


@dataclass(frozen=True)
class Timeline:
    duration: float
    fps: float
    start: float = 0.0
    speed: float = 1.0

    @property
    def frames(self) -> int:
        exact = (self.duration - self.start) * self.fps / self.speed
        # Halves go up, also where rounding has left one a hair short.
        return max(1, math.floor(exact + 0.5 + 1e-9))

    def time(self, frame: int) -> float:
        return self.start + frame * self.speed / self.fps

    def frame_of(self, times: NDArray[np.float64]) -> NDArray[np.int64]:
        """The first frame that includes each time."""
        guess = np.ceil((times - FRAME_SLACK - self.start) * self.fps / self.speed)
        # The guess can round to a neighbour; settle it by the sum that the frame loop uses.
        guess -= self.start + (guess - 1) * self.speed / self.fps + FRAME_SLACK >= times
        guess += self.start + guess * self.speed / self.fps + FRAME_SLACK < times
        frames: NDArray[np.int64] = np.maximum(guess, 0).astype(np.int64)
        return frames
