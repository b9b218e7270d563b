"""All that a page needs to know of a log, in memory that does not grow with it."""

from collections import defaultdict
from itertools import compress, count

import numpy as np
from numpy.typing import NDArray

from simcli.records.layout import Kind
from simcli.report.log import Event

BINS = 480
MOST_LISTED = 20_000
MOST_DOTS = 3000
IMPACTS = (Kind.COLLISION, Kind.WAVE_HIT, Kind.RAY_HIT)

_KINDS = {kind.name.lower(): int(kind) for kind in Kind}
_CELLS = 120
_GOLDEN_RATIO = 0.6180339887498949

Integers = NDArray[np.int64]


class Tally:
    """Exact counts by time and by place, and a sample of the events themselves."""

    def __init__(self, span: float, size: tuple[float, float]) -> None:
        self.span, self.size = span, size
        self.by_time = np.zeros((len(Kind), BINS), np.int64)
        columns, rows = (max(1, round(_CELLS * side / max(size))) for side in size)
        self.by_place = np.zeros((rows, columns), np.int64)
        self.dots = np.empty((0, 2))
        """Where the impacts were, while there are few."""
        self.impacts = 0
        self.sample = Sample()

    @property
    def events(self) -> int:
        return int(self.by_time.sum())

    def add(self, events: list[Event]) -> None:
        if not events:
            return
        kinds = np.array([_KINDS[event["kind"]] for event in events])
        bins = _cells(np.array([event["t"] for event in events], float), self.span, BINS)
        impacts = compress(events, np.isin(kinds, IMPACTS).tolist())
        points = np.array([event["point"] for event in impacts], float).reshape(-1, 2)
        self.sample.add(events, kinds)
        np.add.at(self.by_time, (kinds, bins), 1)
        self._add_impacts(points)

    def _add_impacts(self, points: NDArray[np.float64]) -> None:
        self.impacts += len(points)
        if self.impacts <= MOST_DOTS:
            self.dots = np.concatenate((self.dots, points))
        # An impact on a wall can round to just outside; one beyond an open side is far outside.
        inside = (np.abs(points / self.size - 0.5) < 0.5 + 1e-6).all(axis=1)
        (x, y), (rows, columns) = points[inside].T, self.by_place.shape
        cells = _cells(y, self.size[1], rows), _cells(x, self.size[0], columns)
        np.add.at(self.by_place, cells, 1)


class Sample:
    """At most MOST_LISTED events, thinned where they are common and whole where they are rare.

    An event's class is its kind with the group of one of its parties, whichever has fewer events.
    With n events in its class and a ticket u in (0, 1), it stays while u n ≤ quota. The quota
    only falls and n only rises, so each event is there at the end with the chance quota / n.
    """

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.groups: defaultdict[str, int] = defaultdict(count().__next__)
        self._quota = np.inf
        self._seen = 0
        self._sizes = np.zeros(0, np.int64)
        self._tickets = np.zeros(0)
        self._classes = np.zeros((2, 0), np.int64)

    def add(self, events: list[Event], kinds: Integers) -> None:
        groups = self.groups
        parties = [[groups[(e[side] or "").partition(".")[0]] for e in events] for side in "ab"]
        classes = np.array(parties) * len(Kind) + kinds
        sizes = np.bincount(classes.ravel(), minlength=len(self._sizes))
        sizes[: len(self._sizes)] += self._sizes
        self._sizes = sizes
        # Multiples of the golden ratio spread evenly over any stretch or stride of the log.
        tickets = (np.arange(1, len(events) + 1) + self._seen) * _GOLDEN_RATIO % 1
        self._seen += len(events)
        wanted = tickets * sizes[classes].min(axis=0) <= self._quota
        self.events += compress(events, wanted.tolist())
        self._tickets = np.concatenate((self._tickets, tickets[wanted]))
        self._classes = np.concatenate((self._classes, classes[:, wanted]), axis=1)
        if len(self.events) > 2 * MOST_LISTED:
            self._thin()

    def weighted(self) -> tuple[list[Event], NDArray[np.float64]]:
        """The events in order, and how many of the log's each stands for."""
        self._thin()
        return self.events, np.maximum(1.0, self._class_sizes() / self._quota)

    def thinned(self) -> dict[str, list[Kind]]:
        """By group, the kinds of which the sample may lack some of that group's events."""
        names, kinds = list(self.groups), defaultdict(list)
        for number in np.flatnonzero(self._sizes > self._quota).tolist():
            kinds[names[number // len(Kind)]].append(Kind(number % len(Kind)))
        return kinds

    def _class_sizes(self) -> Integers:
        sizes: Integers = self._sizes[self._classes].min(axis=0)
        return sizes

    def _thin(self) -> None:
        scores = self._tickets * self._class_sizes()
        if len(scores) > MOST_LISTED:
            self._quota = min(self._quota, np.partition(scores, MOST_LISTED - 1)[MOST_LISTED - 1])
        kept = scores <= self._quota
        self.events = list(compress(self.events, kept.tolist()))
        self._tickets, self._classes = self._tickets[kept], self._classes[:, kept]


def _cells(values: NDArray[np.float64], extent: float, cells: int) -> Integers:
    return np.clip(values * (cells / extent), 0, cells - 1).astype(np.int64)
