"""The pairs whose boxes overlap. Both shapes of each have a link to it."""

import math

from simcli.jit.lanes import LANES
from simcli.jit.marks import inlined, kernel, outlined
from simcli.jit.rows import Int32, Rows
from simcli.records.layout import NOBODY
from simcli.simulation.contact.broadphase.boxes import boxes_overlap
from simcli.simulation.contact.broadphase.layout import ContactState, Pair, Proximity
from simcli.simulation.contact.broadphase.strips import strip_of
from simcli.simulation.contact.dynamics.constraints import set_free
from simcli.simulation.contact.layout import NONE, NOT_QUEUED, Pairing, Shape, ShapeKind, Space
from simcli.simulation.contact.tolerances import usual_give
from simcli.simulation.lifecycle.sensors import place_around
from simcli.simulation.state.filters import collides

_SPARE_LINKS = 4


@inlined
def pairs_of(space: Space, index: int) -> Rows[Int32]:
    """The rows of a shape's pairs, of which some may be void."""
    shape = space.shapes[index]
    return space.links[shape.first_link : shape.first_link + shape.link_count]


@inlined
def partner(near: Proximity, shape: int) -> int:
    return int(near.b if near.a == shape else near.a)


@inlined
def is_lasting(near: Proximity) -> bool:
    return abs(near.play) < math.inf


@inlined
def may_pair(space: Space, free: int, other: int) -> bool:
    """The filter, for two rows of `bodies`. No body ignores an open side."""
    id = space.bodies[other].id
    return id == NOBODY or collides(space.state, space.bodies[free].id, id)


@outlined
def pair_up(space: Space, one: int, other: int) -> None:
    """Make a pair, unless the two cannot collide. Its `a` is the free body that came first."""
    run, shapes = space.run[0], space.shapes
    low, high = (one, other) if shapes[one].body < shapes[other].body else (other, one)
    first, second = shapes[low], shapes[high]
    if second.body < run.first_free_body or first.body == second.body:
        return
    unfit = Pairing.SOLIDS.value if first.kind >= ShapeKind.SENSOR else Pairing.ZONES.value
    if unfit in (first.task, second.task) or not may_pair(space, second.body, first.body):
        return
    in_order = space.bodies[first.body].id < space.bodies[second.body].id
    pair, near = space.pairs[run.pairs], space.proximities[run.pairs]
    pair.a, pair.b = (low, high) if in_order and first.body >= run.first_free_body else (high, low)
    pair.body_a, pair.body_b = shapes[pair.a].body, shapes[pair.b].body
    near.a, near.b, pair.row = pair.a, pair.b, run.pairs
    pair.face, pair.lane, pair.next_queued = NONE, NONE, NOT_QUEUED
    pair.sunk, pair.due, pair.struck = 0.0, math.inf, -math.inf
    set_free(space, pair)
    if first.kind == ShapeKind.SENSOR:
        slot, sensor = space.bodies[second.body].source, space.bodies[first.body].source
        if place_around(space.state, slot, sensor) != NONE:
            pair.state = ContactState.WITHIN.value
    pair.slop = min(first.slop, second.slop)
    pair.inner_radius = min(first.inner_radius, second.inner_radius)
    pair.give = usual_give(run, pair.slop)
    _link(space, run.pairs)
    run.pairs += 1


@inlined
def _link(space: Space, index: int) -> None:
    near = space.proximities[index]
    a, b = space.shapes[near.a], space.shapes[near.b]
    for shape in (a, b):
        if shape.link_count == shape.link_room:
            _give_room(space, shape, 2 * shape.link_count + 2 * _SPARE_LINKS)
        space.links[shape.first_link + shape.link_count] = index
        shape.link_count += 1
    a.scenery_pairs += b.body < space.run[0].first_free_body and b.kind < ShapeKind.SENSOR


@kernel
def _give_room(space: Space, shape: Shape, room: int) -> None:
    """Move a shape's links to the end of the table."""
    run = space.run[0]
    for n in range(shape.link_count):
        space.links[run.links + n] = space.links[shape.first_link + n]
    shape.first_link, shape.link_room = run.links, room
    run.links += room


def most_links(shapes: int, pairs: int) -> int:
    """A shape's rooms double, so all that it has had since the last tidying add up to less than
    twice its last. And each pair is linked twice."""
    return 2 * (4 * pairs + 2 * _SPARE_LINKS * shapes)


@kernel
def void_pair(space: Space, pair: Pair) -> None:
    set_free(space, pair)
    pair.state, pair.due = ContactState.VOID.value, math.inf
    space.proximities[pair.row].play = math.inf


@inlined
def void_pairs(space: Space, index: int) -> None:
    """End all the pairs of a shape."""
    for link in pairs_of(space, index):
        void_pair(space, space.pairs[link])
    space.shapes[index].link_count = space.shapes[index].scenery_pairs = 0


@outlined
def tidy_pairs(space: Space, sorts: bool) -> None:
    """Drop the pairs that have drifted apart."""
    run, shapes, kept = space.run[0], space.shapes, 0
    for shape in shapes[: run.shapes]:
        shape.link_count = shape.link_room = shape.scenery_pairs = 0
    for index in range(run.pairs):
        near = space.proximities[index]
        is_near = boxes_overlap(space.proxies[near.a], space.proxies[near.b])
        if near.play < math.inf and (is_near or space.pairs[index].state != ContactState.FREE):
            shapes[near.a].link_room += 1
            shapes[near.b].link_room += 1
            _move(space, index, kept)
            kept += 1
    run.pairs, run.tidy_at = kept, kept + kept // 4 + 16
    if run.strips > 1 and sorts:
        _sort_pairs(space)

    run.links, run.first_queued = 0, NONE
    for shape in shapes[: run.shapes]:
        _give_room(space, shape, shape.link_room + _SPARE_LINKS)
    for index in range(kept):
        _link(space, index)
        pair = space.pairs[index]
        pair.row = index
        if pair.lane != NONE:
            space.constraints[pair.lane // LANES].pair[pair.lane % LANES] = index
        if pair.next_queued != NOT_QUEUED:
            pair.next_queued, run.first_queued = run.first_queued, index


@inlined
def _sort_pairs(space: Space) -> None:
    """By their strips: a counting sort, whose cycles go through the spare row."""
    run, places, sources = space.run[0], space.scratch, space.doubts
    for strip in range(run.strips + 1):
        places[strip] = 0
    for near in space.proximities[: run.pairs]:
        places[_strip_of_pair(space, near) + 1] += 1
    for strip in range(run.strips):
        places[strip + 1] += places[strip]
    for index in range(run.pairs):
        strip = _strip_of_pair(space, space.proximities[index])
        sources[places[strip]] = index
        places[strip] += 1
    for first in range(run.pairs):
        if sources[first] == first:
            continue
        _move(space, first, run.pairs)
        goal = first
        while sources[goal] != first:
            source, sources[goal] = int(sources[goal]), goal
            _move(space, source, goal)
            goal = source
        sources[goal] = goal
        _move(space, run.pairs, goal)


@inlined
def _strip_of_pair(space: Space, near: Proximity) -> int:
    is_free = space.shapes[near.b].body >= space.run[0].first_free_body
    return min(strip_of(space, near.a), strip_of(space, near.b if is_free else near.a))


@kernel
def _move(space: Space, source: int, goal: int) -> None:
    space.pairs[goal], space.proximities[goal] = space.pairs[source], space.proximities[source]
