"""Painting figures on frames."""

from itertools import pairwise

import numpy as np

from simcli.numerics.jit import Table
from simcli.render.layout import Figure, Form, Plane, Surface
from simcli.render.painting import paint_shapes
from simcli.render.sampling import paint_images
from simcli.render.stamps import picked
from simcli.world.nearby import expand

_BAND = 16
_MOST_IMAGES = 16
"""Of one stamp along each axis of a periodic world."""


class Canvas:
    """The scratch space for frames of one size."""

    def __init__(self, width: int, height: int) -> None:
        self._scratch = (
            np.zeros((_BAND, width + 1)),
            np.zeros((height, width), np.uint8),
            np.zeros(height * width + 1, np.uint32),
        )

    def paint(self, pixels: Plane, figure: Figure, *, hard: bool = False) -> None:
        stamps = figure.stamps
        if not len(stamps):
            return
        surface, points = Surface(pixels, hard, *self._scratch), figure.points.view(np.recarray)
        if not len(figure.textures):
            paint_shapes(surface, stamps.view(np.recarray), points)
            return
        textures, is_image = figure.textures.view(np.recarray), stamps["form"] == Form.IMAGE
        changes = np.flatnonzero(is_image[1:] != is_image[:-1]) + 1
        stamps = stamps.view(np.recarray)
        for start, stop in pairwise([0, *changes.tolist(), len(stamps)]):
            if is_image[start]:
                paint_images(pixels, hard, stamps[start:stop], textures, figure.texels)
            else:
                paint_shapes(surface, stamps[start:stop], points)


def wrapped(stamps: Table, period_x: float, period_y: float) -> Table:
    """Each stamp at every place where a periodic world shows some of it."""
    reach = stamps["radius"] + stamps["width"] + 1
    spans = []
    for axis, period in (("x", period_x), ("y", period_y)):
        first = np.ceil((-reach - stamps[axis]) / period)
        count = np.floor((period + reach - stamps[axis]) / period) - first + 1
        surplus = np.maximum(count - _MOST_IMAGES, 0)
        spans.append((first + surplus // 2, (count - surplus).astype(np.intp)))
    (first_x, columns), (first_y, rows) = spans
    stamp, image = expand(np.zeros_like(rows), rows * columns)
    images = picked(stamps, stamp)
    images["x"] += (first_x[stamp] + image % columns[stamp]) * period_x
    images["y"] += (first_y[stamp] + image // columns[stamp]) * period_y
    return images
