"""Bounding boxes in a hierarchical spatial hash.

Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems" (1996); the hash is after Teschner
et al., "Optimized Spatial Hashing for Collision Detection of Deformable Objects" (2003).

A box has room to spare, so most ticks leave it alone. It is filed under the cell of its top left
corner, on the first level whose cells are as large as it is.
"""

import math

from simcli.jit.marks import inlined, kernel
from simcli.simulation.contact.broadphase.boxes import (
    Box,
    boxes_overlap,
    leash_time,
    room_around,
    swept_box,
)
from simcli.simulation.contact.broadphase.pairs import next_pair, pair_up, partner, void_pairs
from simcli.simulation.contact.layout import LEVELS, NONE, SIDES, Body, Shape, Space
from simcli.simulation.contact.paths import pose_shape

_LEAD = 10.0
"""A new box reaches this many ticks further along its shape's way, or by under half its width."""


@kernel
def fit(space: Space, index: int) -> float:
    """See that a shape's box holds it, and return the time until which it does."""
    run, shape = space.run[0], space.shapes[index]
    body = space.bodies[shape.body]
    pose_shape(body, shape, space.vertices, run.now)
    leash = leash_time(run, body, shape)
    span = min(run.end - run.now, leash)
    box = swept_box(body, shape, space.vertices, span)
    if shape.bucket == NONE or shape.unpaired or room_around(shape, box) < 0.0:
        shape.unpaired = 0
        unfile(space, shape)
        across = 0.8 * (shape.radius + shape.reach) / shape.pace if shape.pace > 0.0 else math.inf
        span = min(span + min(_LEAD * run.dt, max(across, run.dt)), leash)
        left, top, right, bottom = swept_box(body, shape, space.vertices, span)
        shape.left, shape.top = left - shape.margin, top - shape.margin
        shape.right, shape.bottom = right + shape.margin, bottom + shape.margin
        _find_pairs(space, index)
        _file(space, index)
    shape.room = room_around(shape, box)
    return run.now + leash


@kernel
def file_afresh(space: Space, body: Body) -> None:
    """Let a body be found at once. Its pairs, which take room, wait for its next `fit`."""
    index = int(body.first_shape)
    while index != NONE:
        shape = space.shapes[index]
        pose_shape(body, shape, space.vertices, space.run[0].now)
        shape.left, shape.top, shape.right, shape.bottom = swept_box(
            body, shape, space.vertices, 0.0
        )
        shape.unpaired = 1
        _file(space, index)
        index = int(shape.next_shape)


@kernel
def list_nearby(space: Space, box: Box) -> int:
    """List in the state's `nearby` the slots of the free bodies whose boxes meet this one."""
    run, count, width = space.run[0], 0, space.run[0].cell
    run.stamp += 1
    for level in range(run.top_level + 1):
        left, right = _cell(box[0] - width, width), _cell(box[2], width)
        top, bottom = _cell(box[1] - width, width), _cell(box[3], width)
        if run.refiling or (right - left + 1) * (bottom - top + 1) > 16 + int(run.shapes):
            for shape in space.shapes[SIDES : run.shapes]:
                count = _list_if_near(space, shape, box, count)
            break
        for line in range(top, bottom + 1 if space.levels[level] else top):
            for column in range(left, right + 1):
                index = int(space.buckets[_bucket(column, line, level, run.buckets)])
                while index != NONE:
                    count = _list_if_near(space, space.shapes[index], box, count)
                    index = int(space.shapes[index].next_in_cell)
        width *= 2.0
    return count


@kernel
def _list_if_near(space: Space, shape: Shape, box: Box, count: int) -> int:
    run, body = space.run[0], space.bodies[shape.body]
    meets = shape.left <= box[2] and box[0] <= shape.right
    meets = meets and shape.top <= box[3] and box[1] <= shape.bottom
    is_new = shape.body >= run.first_free_body and body.alive and body.mark != run.stamp
    if not (is_new and (meets or shape.bucket == NONE)):
        return count
    body.mark, space.state.nearby[count] = run.stamp, body.source
    return count + 1


@kernel
def withdraw(space: Space, body: Body) -> None:
    """Take a body's shapes out of the grid, and end their pairs and their plans."""
    index = int(body.first_shape)
    while index != NONE:
        shape = space.shapes[index]
        unfile(space, shape)
        void_pairs(space, index)
        shape.due, shape.unpaired = math.inf, 0
        index = int(shape.next_shape)


@inlined
def _cell(coordinate: float, width: float) -> int:
    return math.floor(min(max(coordinate / width, -1e9), 1e9))


@inlined
def _bucket(column: int, line: int, level: int, buckets: int) -> int:
    return (column + line * 19349663 + level * 83492791) & (int(buckets) - 1)


@inlined
def _file(space: Space, index: int) -> None:
    run, shape = space.run[0], space.shapes[index]
    level, width = 0, run.cell
    while level < LEVELS - 1 and width < max(shape.right - shape.left, shape.bottom - shape.top):
        level, width = level + 1, 2.0 * width
    bucket = _bucket(_cell(shape.left, width), _cell(shape.top, width), level, run.buckets)
    head = space.buckets[bucket]
    shape.bucket, shape.level = bucket, level
    shape.previous_in_cell, shape.next_in_cell = NONE, head
    if head != NONE:
        space.shapes[head].previous_in_cell = index
    space.buckets[bucket] = index
    space.levels[level] += 1
    run.top_level = max(int(run.top_level), level)


@kernel
def unfile(space: Space, shape: Shape) -> None:
    if shape.bucket == NONE:
        return
    if shape.previous_in_cell == NONE:
        space.buckets[shape.bucket] = shape.next_in_cell
    else:
        space.shapes[shape.previous_in_cell].next_in_cell = shape.next_in_cell
    if shape.next_in_cell != NONE:
        space.shapes[shape.next_in_cell].previous_in_cell = shape.previous_in_cell
    space.levels[shape.level] -= 1
    shape.bucket = NONE


@inlined
def _find_pairs(space: Space, index: int) -> None:
    run, shapes = space.run[0], space.shapes
    shape = shapes[index]
    run.stamp += 1
    link = int(shape.first_pair)
    while link != NONE:
        if space.proximities[link].play < math.inf:
            shapes[partner(space.proximities[link], index)].mark = run.stamp
        link = next_pair(space, link, index)

    count = _list_boxes(space, shape)
    for other in space.scratch[:count]:
        pair_up(space, index, other)


@inlined
def _list_boxes(space: Space, shape: Shape) -> int:
    """List in `space.scratch` the shapes whose boxes meet this one's, and that bear no stamp."""
    run, shapes, count, width = space.run[0], space.shapes, 0, space.run[0].cell
    for side in range(SIDES):
        count = _consider(space, shape, side, count)
    for level in range(run.top_level + 1):
        if space.levels[level] > 0:
            left, right = _cell(shape.left - width, width), _cell(shape.right, width)
            top, bottom = _cell(shape.top - width, width), _cell(shape.bottom, width)
            cells = (right - left + 1) * (bottom - top + 1)
            if cells > 16 + int(run.shapes) or level == LEVELS - 1:
                run.work += run.shapes // 16
                for other in range(SIDES, run.shapes):
                    if shapes[other].bucket != NONE:
                        count = _consider(space, shape, other, count)
                break
            for line in range(top, bottom + 1):
                for column in range(left, right + 1):
                    other = int(space.buckets[_bucket(column, line, level, run.buckets)])
                    while other != NONE:
                        count = _consider(space, shape, other, count)
                        other = int(shapes[other].next_in_cell)
        width *= 2.0
    return count


@inlined
def _consider(space: Space, shape: Shape, other: int, count: int) -> int:
    """With no branch, since none could be foretold."""
    stamp, candidate = space.run[0].stamp, space.shapes[other]
    is_new = boxes_overlap(shape, candidate) & (candidate.mark != stamp)
    candidate.mark, space.scratch[count] = stamp, other
    return count + int(is_new)
