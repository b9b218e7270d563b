"""Finding the circles that meet, in time linear in their number."""

import math
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Flags = NDArray[np.bool_]
Pairs = tuple[Indices, Indices]
Period = tuple[float, float] | None
"""The width and height of a world that wraps."""

CHUNK = 1 << 15
"""Work comes in pieces of about this many rows, which fit in the processor's cache."""
_FEW_PAIRS = 1 << 14
_MOST_CELLS_ACROSS = 1 << 19


class Circles(NamedTuple):
    x: Floats
    y: Floats
    radius: Floats

    def take(self, rows: Indices | Flags | slice) -> "Circles":
        return Circles(self.x[rows], self.y[rows], self.radius[rows])


def expand(starts: Indices, counts: Indices) -> Pairs:
    """For runs of consecutive numbers: the run that each number is in, and the number."""
    run = np.repeat(np.arange(len(counts)), counts)
    return run, np.arange(len(run)) + (starts + counts - np.cumsum(counts))[run]


def expand_in_chunks(starts: Indices, counts: Indices) -> Iterator[Pairs]:
    ends = np.cumsum(counts)
    first = 0
    while first < len(counts):
        limit = ends[first] - counts[first] + CHUNK
        stop = max(first + 1, int(np.searchsorted(ends, limit, "right")))
        run, number = expand(starts[first:stop], counts[first:stop])
        yield run + first, number
        first = stop


def joined(chunks: Iterator[Pairs]) -> Pairs:
    nothing = np.empty(0, np.intp)
    firsts, seconds = zip((nothing, nothing), *chunks, strict=True)
    return np.concatenate(firsts), np.concatenate(seconds)


def total(values: Floats) -> float:
    """A sum from first to last; the order of `np.sum` depends on the machine."""
    return float(np.cumsum(values)[-1]) if len(values) else 0.0


def shortest(dx: Floats, dy: Floats, period: Period) -> tuple[Floats, Floats]:
    """The same displacement by the shortest way round."""
    if period is None:
        return dx, dy
    width, height = period
    return dx - width * np.rint(dx / width), dy - height * np.rint(dy / height)


def wrapped(values: Floats, length: float) -> Floats:
    """The same places, from 0 up to but not including `length`."""
    inside = values - length * np.floor(values / length)
    return np.where((inside < 0) | (inside >= length), 0.0, inside)


def size_classes(radius: Floats) -> Indices:
    """0 for radii above half the largest, 1 for those above a quarter, and so on."""
    return np.array(np.frexp(radius.max() / radius)[1] - 1, np.intp)


class CircleIndex:
    """A grid for each size class, so that one giant does not coarsen the grid of the rest."""

    def __init__(self, circles: Circles, period: Period = None) -> None:
        self._circles, self._period = circles, period

    def meeting(self, others: Circles) -> Iterator[Pairs]:
        """Rows of `others`, and the rows of the indexed circles that they overlap or touch."""
        if len(others.x) * len(self._circles.x) <= _FEW_PAIRS:
            yield self._all_pairs(others)
            return
        order = _down_the_page(others.y)
        for first in range(0, len(order), CHUNK):
            asking = order[first : first + CHUNK]
            chunk = others.take(asking)
            for grid in self._grids:
                rows, images = _images(chunk, grid.largest, self._period)
                rows = asking[rows]
                for image, own in grid.meeting(images):
                    yield rows[image], own

    def _all_pairs(self, others: Circles) -> Pairs:
        own = self._circles
        dx, dy = shortest(others.x[:, None] - own.x, others.y[:, None] - own.y, self._period)
        reach = others.radius[:, None] + own.radius
        rows, columns = np.nonzero(dx * dx + dy * dy <= reach * reach)
        return rows, columns

    @cached_property
    def _grids(self) -> list["_Grid"]:
        classes = size_classes(self._circles.radius)
        present = np.flatnonzero(np.bincount(classes))
        return [_Grid(self._circles, np.flatnonzero(classes == size)) for size in present]


def meeting_each_other(circles: Circles, period: Period = None) -> Iterator[Pairs]:
    return each_pair_once(CircleIndex(circles, period).meeting(circles))


def each_pair_once(chunks: Iterator[Pairs]) -> Iterator[Pairs]:
    """Of pairs of rows of one table, those with the later row first."""
    for later, earlier in chunks:
        once = np.flatnonzero(later > earlier)
        yield later[once], earlier[once]


def _down_the_page(y: Floats) -> Indices:
    """Rows in bands from top to bottom, so that a large grid is read in the order it is stored."""
    if len(y) <= CHUNK:
        return np.arange(len(y))
    band = (y - y.min()) * (255 / (np.ptp(y) or 1.0))
    return np.argsort(band.astype(np.uint8), kind="stable")


def _images(circles: Circles, reach: float, period: Period) -> tuple[Indices, Circles]:
    """The circles, and a copy across the wrap of each that comes within `reach` of an edge."""
    rows = np.arange(len(circles.x))
    for axis, length in enumerate(period or ()):
        along, margin = circles[axis], circles.radius + reach
        low, high = np.flatnonzero(along < margin), np.flatnonzero(along > length - margin)
        copies = np.concatenate((np.arange(len(rows)), low, high))
        rows, circles = rows[copies], circles.take(copies)
        circles[axis][len(along) :] = np.concatenate((along[low] + length, along[high] - length))
    return rows, circles


class _Grid:
    """Circles of like size, sorted by cell, so that a stretch of a row of cells is one slice."""

    def __init__(self, circles: Circles, rows: Indices) -> None:
        x, y, radius = circles if len(rows) == len(circles.x) else circles.take(rows)
        self.largest = float(radius.max())
        self._left, self._top = float(x.min()), float(y.min())
        self._spans = float(x.max()) - self._left, float(y.max()) - self._top

        # About two cells for each circle, unless clusters crowd those: then cells as small as the
        # circles, too many to list, which are found by bisection.
        count = len(rows)
        roomy = math.sqrt(self._spans[0] * self._spans[1] / (2 * count))
        cells = self._divide(x, y, max(2 * self.largest, roomy, max(self._spans) / count))
        occupancy = np.bincount(cells, minlength=self._columns * self._lines)
        self._starts: Indices | None = np.concatenate(([0], np.cumsum(occupancy)))
        if self._cell > 2 * self.largest and (occupancy * occupancy).sum() > 16 * count:
            finest = max(self._spans) / min(_MOST_CELLS_ACROSS, 16 * count)
            cells, self._starts = self._divide(x, y, max(2 * self.largest, finest)), None

        # With the row in its low bits no two keys tie, so every sort gives the same order.
        bits = count.bit_length()
        keys = np.sort(cells << bits | np.arange(count))
        order = keys & ((1 << bits) - 1)
        self._cells = keys >> bits
        self._rows, self._circles = rows[order], Circles(x[order], y[order], radius[order])

    def _divide(self, x: Floats, y: Floats, cell: float) -> Indices:
        self._cell = cell
        self._columns, self._lines = (int(span / cell) + 1 for span in self._spans)
        column = ((x - self._left) / cell).astype(np.intp)
        return ((y - self._top) / cell).astype(np.intp) * self._columns + column

    def meeting(self, others: Circles) -> Iterator[Pairs]:
        reach = others.radius + self.largest
        left, right = self._cells_between(others.x - self._left, reach, self._columns)
        top, bottom = self._cells_between(others.y - self._top, reach, self._lines)
        own = self._circles
        for asker, line in expand_in_chunks(top, (bottom - top) * (right > left)):
            line *= self._columns
            starts = self._circles_before(line + left[asker])
            stops = self._circles_before(line + right[asker])
            for stretch, slot in expand_in_chunks(starts, stops - starts):
                other = asker[stretch]
                dx, dy = others.x[other] - own.x[slot], others.y[other] - own.y[slot]
                touch = others.radius[other] + own.radius[slot]
                met = np.flatnonzero(dx * dx + dy * dy <= touch * touch)
                yield other[met], self._rows[slot[met]]

    def _cells_between(self, centre: Floats, reach: Floats, cells: int) -> Pairs:
        first = np.clip((centre - reach) / self._cell, 0, cells)
        stop = np.clip((centre + reach) / self._cell + 1, 0, cells)
        return first.astype(np.intp), stop.astype(np.intp)

    def _circles_before(self, cells: Indices) -> Indices:
        return np.searchsorted(self._cells, cells) if self._starts is None else self._starts[cells]
