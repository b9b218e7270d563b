"""Random scenes, and a reference that knows them only as finely sampled lines.

Points are complex numbers. Nothing here is shared with the sonar.
"""

import numpy as np

from tests.sonar.listening import circle, rect, segment

CHORDS = 180
ROUGHNESS = 0.02
"""The most by which a sampled outline departs from the true one."""


class Thing:
    def __init__(self, keys, outline, pivot):
        self.keys, self.name = keys, keys["name"]
        self._outline, self._pivot, self.legs = outline - pivot, pivot, []

    def wander(self, random, duration):
        """Give it a few legs, some of them faster than the waves."""
        self.keys["spin"] = 1
        place, angle = self._pivot, 0.0
        starts = [0.0, *np.sort(random.uniform(0, duration, 3))]
        for t, end in zip(starts, [*starts[1:], duration], strict=True):
            v, a = (complex(*random.normal(0, size, 2)) for size in (90, 60))
            spin = random.normal(0, 100)
            leg = {"t": t, "x": place.real, "y": place.imag, "vx": v.real, "vy": v.imag}
            leg |= {"ax": a.real, "ay": a.imag, "angle": angle, "spin": spin, "name": self.name}
            self.legs.append(leg)
            place += v * (end - t) + a * (end - t) ** 2 / 2
            angle += spin * (end - t)

    def at(self, times):
        """The outline's points, a row for each time."""
        times = np.atleast_1d(times)
        place, angle = np.full(len(times), self._pivot), np.zeros(len(times))
        for leg in self.legs:
            dt = times - leg["t"]
            x = leg["x"] + leg["vx"] * dt + leg["ax"] * dt**2 / 2
            y = leg["y"] + leg["vy"] * dt + leg["ay"] * dt**2 / 2
            place = np.where(dt >= 0, x + 1j * y, place)
            angle = np.where(dt >= 0, leg["angle"] + leg["spin"] * dt, angle)
        return place[:, None] + np.exp(1j * np.radians(angle))[:, None] * self._outline


def random_things(random, count):
    """Every shape, large enough to cross and to hide each other."""
    makers = (_circle, _ring, _rect, _star, _chain)
    places = random.uniform(100, 700, count) + 1j * random.uniform(50, 550, count)
    return [makers[n % 5](f"thing{n}", place, random) for n, place in enumerate(places)]


def aligned_things(random, count):
    """Shapes on a coarse grid, which share corners, edges, tangents, centres and distances."""
    things = []
    for n in range(count):
        name, (x, y) = f"thing{n}", (50 * random.integers(3, 10, 2)).tolist()
        place, (a, b) = complex(x, y), (50 * random.integers(1, 3, 2)).tolist()
        if n % 4 == 0:
            keys, outline = circle(name, x, y, a / 2), _arc(place, a / 2, 0, 360)
        elif n % 4 == 1:
            start = 90 * int(random.integers(4))
            keys = circle(name, x, y, a, shape="ring", gap=[start - 180, start])
            outline = _arc(place, a, start, 180)
        elif n % 4 == 2:
            keys, outline = rect(name, x, y, a, b), _through(place + _corners(a, b))
        else:
            ends = place + np.array([-a, a]) * random.choice([1, 1j, 1 + 1j])
            keys, outline = segment(name, *_pairs(ends)), _through(ends)
        things.append(Thing(keys, outline, place))
    return things


def _corners(width, height):
    return (np.array([-1, 1, 1, -1, -1]) * width + 1j * np.array([-1, -1, 1, 1, -1]) * height) / 2


def _arc(place, radius, start, sweep):
    return place + radius * np.exp(1j * np.radians(start + np.linspace(0, sweep, CHORDS + 1)))


def _through(corners):
    steps = np.linspace(0, len(corners) - 1, CHORDS // 6 * (len(corners) - 1) + 1)
    return np.interp(steps, np.arange(len(corners)), corners)


def _pairs(points):
    return [[point.real, point.imag] for point in points.tolist()]


def _circle(name, place, random):
    radius = random.uniform(5, 80)
    return Thing(circle(name, place.real, place.imag, radius), _arc(place, radius, 0, 360), place)


def _ring(name, place, random):
    radius, start, gap = random.uniform(30, 120), random.uniform(0, 360), random.uniform(20, 300)
    keys = circle(name, place.real, place.imag, radius, shape="ring", gap=[start - gap, start])
    return Thing(keys, _arc(place, radius, start, 360 - gap), place)


def _rect(name, place, random):
    width, height, angle = random.uniform(5, 150, 3).tolist()
    outline = _through(place + _corners(width, height) * np.exp(1j * np.radians(angle)))
    return Thing(rect(name, place.real, place.imag, width, height, angle=angle), outline, place)


def _star(name, place, random):
    half = random.uniform(15, 90, 4) * np.exp(1j * np.pi * (np.arange(4) + random.uniform()) / 4)
    corners = place + np.concatenate((half, -half))
    keys = {"name": name, "shape": "polygon", "points": _pairs(corners)}
    return Thing(keys, _through(np.append(corners, corners[0])), place)


def _chain(name, place, random):
    corners = place + random.uniform(-90, 90, 4) + 1j * random.uniform(-90, 90, 4)
    x, y = corners.real, corners.imag
    middle = complex(x.min() + x.max(), y.min() + y.max()) / 2
    return Thing(segment(name, *_pairs(corners)), _through(corners), middle)


def ray_lengths(directions, outline, beyond=0.0):
    """How far each unit direction goes from the origin to a sampled outline."""
    turned = outline[None, :] / directions[:, None]
    a, b = turned[:, :-1], turned[:, 1:]
    crosses = (a.imag > 0) != (b.imag > 0)
    along = a.real + (b.real - a.real) * a.imag / np.where(crosses, a.imag - b.imag, 1)
    return np.where(crosses & (along > beyond), along, np.inf).min(axis=1, initial=np.inf)


def distance_to(point, outline):
    a, step = outline[:-1], np.diff(outline)
    return np.abs(a + np.clip(((point - a) / step).real, 0, 1) * step - point).min()


class Shadows:
    """Outlines about the origin, each of which blocks from some radius on."""

    def __init__(self):
        self._casters = []

    def add(self, outline, beyond):
        self._casters.append((outline, beyond))

    def surely_lit(self, points):
        return self._lit(points, 1).all(axis=0)

    def maybe_lit(self, points):
        return self._lit(points, -1).any(axis=0)

    def _lit(self, points, care):
        """For each point and one a little to either side: does a ray get there?"""
        distance = np.abs(points)
        lit = np.ones((3, len(points)), bool)
        for row, aside in zip(lit, (0, -0.1, 0.1), strict=True):
            directions = points / distance * np.exp(1j * aside / distance)
            for outline, beyond in self._casters:
                open_ = np.flatnonzero(row)
                lengths = ray_lengths(directions[open_], outline, beyond - care * 0.1)
                row[open_] = lengths > distance[open_] + care * 0.1
        return lit


def crossings(outlines, radii):
    """Each row of outlines that a ring about the origin clearly crosses, and about where."""
    beyond = np.abs(outlines) - radii[:, None]
    clear = (beyond.min(axis=1) < -ROUGHNESS) & (beyond.max(axis=1) > ROUGHNESS)
    row, k = np.nonzero(((beyond[:, :-1] > 0) != (beyond[:, 1:] > 0)) & clear[:, None])
    share = beyond[row, k] / (beyond[row, k] - beyond[row, k + 1])
    return row, outlines[row, k] + share * (outlines[row, k + 1] - outlines[row, k])
