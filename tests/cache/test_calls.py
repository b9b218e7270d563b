"""What entry points take and give, and bound entry points."""

import copy
import pickle
from typing import NamedTuple

import numpy as np
import pytest
from numpy.typing import NDArray

from simcli.jit.marks import UNBOUND, Bound, entry_point, kernel
from simcli.jit.rows import Array2D, Int32, Row, Rows, floats, int32s, table


class Weight(Row):
    mass: float
    count: Int32


class Point(NamedTuple):
    x: float
    y: float


class Shelf(NamedTuple):
    weights: Rows[Weight]
    picks: Rows[Int32]


class Store(NamedTuple):
    open: bool
    shelf: Shelf
    total: Weight
    corner: Point
    grid: Array2D[np.uint8]
    line: NDArray[np.float64]


class Counter(NamedTuple):
    add: Bound[[float, int, bool], float]
    spare: Bound[[], None]


@kernel
def _mass(weights: Rows[Weight], scale: float = 1.0) -> float:
    mass = 0.0
    for weight in weights:
        mass += scale * weight.mass
    return mass


@entry_point("a test")
def survey(store: Store, first: int, others: Rows[float]) -> tuple[float, int, bool, float]:
    weights, picks = store.shelf.weights, store.shelf.picks
    store.total.mass = _mass(weights[first:], scale=10.0) + _mass(weights[:-2])
    picks[0] = weights[picks[-1]].count
    store.grid[1, 2] = store.grid.shape[1]
    corner = store.corner if store.open else Point(0.0, 0.0)
    return corner.y, len(weights[1:99]), store.open, others[1] + store.line[-1]


@entry_point("a test")
def add(total: Rows[float], amount: float, times: int, negated: bool) -> float:
    total[0] += (-amount if negated else amount) * times
    return total[0]


@entry_point("a test")
def count_up(counter: Counter, step: int) -> float:
    if step < 0:
        counter.spare()
    for _ in range(0, 6, step):
        counter.add(1, 2, False)
    return counter.add(0.5, 1, True)


@entry_point("a test")
def tour(store: Store, start: int, stop: int, step: int) -> int:
    """Every number that its loops come by, and every element that they pick, counts."""
    picks, trail = store.shelf.picks, 0
    for number in range(start, stop, step):
        trail = 7 * trail + number
    for number in range(start, stop):
        trail = 7 * trail + int(store.grid[number % 2 - 1, number]) + int(store.line[number // 2])
        store.grid[-1, number] = 9
    for place, pick in enumerate(picks[max(start, 0) :]):
        for number in range(pick):
            trail = 7 * trail + place + number
    return trail


def a_store():
    weights = table(Weight, 3)
    weights["mass"], weights["count"] = [1, 2, 4], [7, 8, 9]
    shelf, grid = Shelf(weights, int32s([0, 2])), np.zeros((2, 5), np.uint8)
    return Store(True, shelf, table(Weight, 2)[1], Point(3.0, 4.0), grid, np.arange(3.0))


@pytest.mark.parametrize("run", [survey, survey.__wrapped__, lambda s, *a: survey.bound(s)(*a)])
def test_every_kind_of_argument_arrives(run):
    store = a_store()
    assert run(store, 1, floats([0, 0.5])) == (4.0, 2, True, 2.5)
    assert store.total.mass == 61
    assert store.shelf.picks.tolist() == [9, 2]
    assert store.grid.tolist() == [[0] * 5, [0, 0, 5, 0, 0]]


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"line": np.arange(3)}, "line: expected an array of float64"),
        ({"line": np.arange(6.0)[::2]}, "line: expected a contiguous"),
        ({"line": np.zeros(17, np.uint8)[1:].view(float)}, "aligned"),
        ({"line": [1.0]}, "line: expected an array, not list"),
        ({"grid": np.zeros(9, np.uint8)}, "grid: has the shape"),
        ({"total": table(Weight, 1)}, "total: expected a row"),
        ({"shelf": Point(0.0, 0.0)}, "shelf: expected Shelf"),
        ({"shelf": Shelf(floats([1]), int32s([0]))}, "shelf: weights: expected an array of"),
        ({"corner": Point("a", 0.0)}, "float"),
    ],
)
def test_a_wrong_table_is_refused_by_name(change, complaint):
    with pytest.raises(TypeError, match=complaint):
        survey(a_store()._replace(**change), 1, floats([0, 0]))


@pytest.mark.parametrize("numbers", [(1.0, 1), (1.0, 1, True, 1), (1.0, 1.5, True), ("", 1, True)])
def test_wrong_numbers_are_refused(numbers):
    with pytest.raises(TypeError):
        add.bound(floats([0]))(*numbers)


@pytest.mark.parametrize("span", [(0, 5, 1), (-4, 3, 2), (4, -3, -3), (2, 2, 1), (1, 0, 1)])
def test_loops_and_indices_go_as_in_python(span):
    compiled, plain = a_store(), a_store()
    compiled.grid[:] = plain.grid[:] = np.arange(10).reshape(2, 5)
    assert tour(compiled, *span) == tour.__wrapped__(plain, *span)
    assert (compiled.grid == plain.grid).all()


def test_a_kernel_calls_a_bound_entry_point():
    counter = Counter(add.bound(floats([100])), UNBOUND)
    assert count_up(counter, 2) == 105.5
    assert count_up.__wrapped__(counter, 2) == 111
    assert counter.add(1.0, 1, False) == 112


def test_a_bound_entry_point_of_another_signature_is_refused():
    with pytest.raises(TypeError, match="spare: add does not fit"):
        count_up(Counter(UNBOUND, add.bound(floats([0]))), 1)


@pytest.mark.parametrize("step", [0, -1])
def test_a_kernel_that_raises_or_calls_nothing_does_not_crash(step):
    with pytest.raises(RuntimeError):
        count_up(Counter(add.bound(floats([0])), UNBOUND), step)


@pytest.mark.parametrize("twin_of", [copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))])
def test_a_copy_is_bound_to_the_copy_of_its_tables(twin_of):
    total = floats([0])
    run = count_up.bound(Counter(add.bound(total), UNBOUND))
    assert run(6) == 1.5
    twin_total, twin = twin_of((total, run))
    assert twin(6) == 3
    assert (total[0], twin_total[0]) == (1.5, 3)
