"""Vector lanes give what one float after another would."""

import math

import numpy as np
import pytest

from simcli.jit import lanes
from simcli.jit.lanes import LANES, Floats, Indices, load, store
from simcli.jit.marks import entry_point
from simcli.jit.rows import Int64, Row, Rows, table


class Thing(Row):
    before: Int64
    x: float
    y: float
    z: float
    w: float
    after: float


class Work(Row):
    rows: Indices
    number: Floats


PLACE = lanes.quad(Thing, "x", "y", "z", "w")


@entry_point("a test")
def mix(things: Rows[Thing], works: Rows[Work]) -> int:
    work = works[0]
    x, y, z, w = lanes.gather(things, work.rows, PLACE)
    number = load(work.number)
    store(work.number, lanes.where((x < y) & (z > 0.0), 1.0 / x, -w))
    results = x * y + number, lanes.sqrt(abs(y)), lanes.maximum(z, w), lanes.minimum(w - z, 0.5)
    lanes.scatter(things, work.rows, PLACE, results)
    return lanes.bits((x > 0.0) | (y > 0.0))


@pytest.mark.parametrize("function", [mix, mix.__wrapped__], ids=["compiled", "plain"])
def test_each_lane_is_rounded_as_a_float_is(function):
    random, things, works = np.random.default_rng(0), table(Thing, 40), table(Work, 1)
    for field in ("x", "y", "z", "w", "after"):
        things[field] = random.normal(size=40)
    works["rows"], works["number"] = random.permutation(40)[:LANES], random.normal(size=LANES)
    rows, numbers, mask = things.tolist(), [], 0
    for lane, (row, number) in enumerate(zip(works[0].rows, works[0].number, strict=True)):
        before, x, y, z, w, after = rows[row]
        rows[row] = before, x * y + number, math.sqrt(abs(y)), max(z, w), min(w - z, 0.5), after
        numbers.append(1 / x if x < y and z > 0 else -w)
        mask |= (x > 0 or y > 0) << lane

    assert function(things, works) == mask
    assert things.tolist() == rows
    assert works[0].number.tolist() == numbers


@entry_point("a test")
def blend(things: Rows[Thing], row: int) -> None:
    one, other = lanes.fetch(things, row, PLACE), lanes.fetch(things, 0, PLACE)
    lanes.put(things, row, PLACE, (one - other) * lanes.four(0.1, 0.2, 0.3, 0.0) + one)


@pytest.mark.parametrize("function", [blend, blend.__wrapped__], ids=["compiled", "plain"])
def test_so_is_each_of_one_rows_four(function):
    things = table(Thing, 3)
    for field in ("x", "y", "z", "w", "after"):
        things[field] = np.random.default_rng(ord(field[0])).normal(size=3)
    first, middle, (before, *own, after) = things.tolist()
    parts = zip(own, first[1:5], (0.1, 0.2, 0.3, 0.0), strict=True)
    function(things, 2)
    assert things.tolist() == [
        first,
        middle,
        (before, *((x - y) * k + x for x, y, k in parts), after),
    ]


def test_a_quad_must_lie_side_by_side():
    with pytest.raises(TypeError, match="side by side"):
        lanes.quad(Thing, "x", "y", "w", "after")
