"""From a frame's colours to the patch of palette indices that a GIF needs for it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcli.numerics.jit import entry_point, kernel

CLEAR = 255
"""The index of a pixel that keeps the colour which it had."""
WEIGHTS = (3, 4, 2)
"""Of red, green and blue in the squared distance between colours: the eye is keenest for green."""

Words = NDArray[np.uint32]
"""Pixels with red in the lowest byte."""
Indices = NDArray[np.uint8]


class Screen(NamedTuple):
    """What a viewer shows, and how colours get there."""

    palette: NDArray[np.int32]
    nearest: Indices
    """For each 24-bit colour, its index + 1; 0 until it is first met."""
    shown: Indices
    changed: NDArray[np.bool_]
    patch: Indices


@entry_point("the GIF writer")
def update(screen: Screen, pixels: Words, earlier: Words, first: bool) -> tuple[int, int, int, int]:
    """Show `pixels` in place of `earlier`. Return the box (x, y, width, height) that changed.

    Its rows are left one after another in `screen.patch`.
    """
    height, width = pixels.shape
    left, top, right, bottom = width, height, 0, 0
    for y in range(height):
        start, stop = _update_row(screen, pixels[y], earlier[y], y, first)
        if start < stop:
            left, top, right, bottom = min(left, start), min(top, y), max(right, stop), y + 1
    if top == height:
        screen.patch[0] = CLEAR
        return 0, 0, 1, 1
    for y in range(top, bottom):
        patch = screen.patch[(y - top) * (right - left) :]
        _patch_row(screen.shown[y, left:right], screen.changed[y, left:right], patch)
    return left, top, right - left, bottom - top


@kernel
def _update_row(screen: Screen, row: Words, earlier: Words, y: int, first: bool) -> tuple[int, int]:
    shown, changed = screen.shown[y], screen.changed[y]
    differs = first
    for x in range(len(row)):
        changed[x] = row[x] != earlier[x]
        differs |= changed[x]
    start, stop = len(row), 0
    if differs:
        for x in range(len(row)):
            if changed[x] or first:
                index = _index_of(screen, np.int64(row[x]) & 0xFFFFFF)
                changed[x] = index != shown[x]
                if changed[x]:
                    shown[x] = index
                    start, stop = min(start, x), x + 1
    return start, stop


@kernel
def _patch_row(shown: Indices, changed: NDArray[np.bool_], patch: Indices) -> None:
    for x in range(len(shown)):
        patch[x] = shown[x] if changed[x] else CLEAR


@kernel
def _index_of(screen: Screen, color: np.int64) -> int:
    if not screen.nearest[color]:
        least = 1 << 30
        for index in range(len(screen.palette)):
            red = screen.palette[index, 0] - (color & 255)
            green = screen.palette[index, 1] - (color >> 8 & 255)
            blue = screen.palette[index, 2] - (color >> 16)
            distance = (
                WEIGHTS[0] * red * red + WEIGHTS[1] * green * green + WEIGHTS[2] * blue * blue
            )
            if distance < least:
                least, screen.nearest[color] = distance, index + 1
    return int(screen.nearest[color]) - 1
