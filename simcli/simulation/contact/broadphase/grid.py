"""Bounding boxes in a hierarchical spatial hash.

Mirtich, "Impulse-based Dynamic Simulation of Rigid Body Systems" (1996); the hash is after Teschner
et al., "Optimized Spatial Hashing for Collision Detection of Deformable Objects" (2003).

A box has room to spare, so most ticks leave it alone. It is filed under the cell of its top left
corner, on the first level whose cells are as large as it is.
"""

import math

from simcli.jit.marks import inlined, kernel, outlined
from simcli.simulation.contact.broadphase.boxes import (
    Box,
    boxes_overlap,
    leash_time,
    room_around,
    swept_box,
)
from simcli.simulation.contact.broadphase.layout import Proxy
from simcli.simulation.contact.broadphase.pairs import pair_up, pairs_of, partner, void_pairs
from simcli.simulation.contact.layout import LEVELS, NONE, SIDES, Body, Space
from simcli.simulation.contact.paths import pose_shape

CHAINS = 32
"""So many buckets are searched side by side."""

_LEAD = 10.0
"""A new box reaches this many ticks further along its shape's way, or by under half its width."""


@outlined
def fit(space: Space, index: int) -> float:
    """See that a shape's box holds it, and return the time until which it does."""
    run, shape, proxy = space.run[0], space.shapes[index], space.proxies[index]
    body = space.bodies[shape.body]
    pose_shape(body, shape, space.vertices, run.now)
    leash = leash_time(run, body, shape)
    span = min(run.end - run.now, leash)
    box = swept_box(body, shape, space.vertices, span)
    if proxy.bucket == NONE or shape.unpaired or room_around(proxy, box) < 0.0:
        shape.unpaired = 0
        unfile(space, proxy)
        across = 0.8 * (shape.radius + shape.reach) / shape.pace if shape.pace > 0.0 else math.inf
        span = min(span + min(_LEAD * run.dt, max(across, run.dt)), leash)
        left, top, right, bottom = swept_box(body, shape, space.vertices, span)
        proxy.left, proxy.top = left - shape.margin, top - shape.margin
        proxy.right, proxy.bottom = right + shape.margin, bottom + shape.margin
        _find_pairs(space, index)
        _file(space, index)
    shape.room = room_around(proxy, box)
    return run.now + leash


@kernel
def file_afresh(space: Space, body: Body) -> None:
    """Let a body be found at once. Its pairs, which take room, wait for its next `fit`."""
    index = int(body.first_shape)
    while index != NONE:
        shape, proxy = space.shapes[index], space.proxies[index]
        pose_shape(body, shape, space.vertices, space.run[0].now)
        box = swept_box(body, shape, space.vertices, 0.0)
        proxy.left, proxy.top, proxy.right, proxy.bottom = box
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
            for index in range(SIDES, run.shapes):
                count = _list_if_near(space, index, box, count)
            break
        for line in range(top, bottom + 1 if space.levels[level] else top):
            for column in range(left, right + 1):
                index = int(space.buckets[_bucket(column, line, level, run.buckets)])
                while index != NONE:
                    count = _list_if_near(space, index, box, count)
                    index = int(space.proxies[index].next_in_cell)
        width *= 2.0
    return count


@kernel
def _list_if_near(space: Space, index: int, box: Box, count: int) -> int:
    run, proxy, row = space.run[0], space.proxies[index], space.shapes[index].body
    body = space.bodies[row]
    meets = proxy.left <= box[2] and box[0] <= proxy.right
    meets = meets and proxy.top <= box[3] and box[1] <= proxy.bottom
    is_new = row >= run.first_free_body and body.alive and body.mark != run.stamp
    if not (is_new and (meets or proxy.bucket == NONE)):
        return count
    body.mark, space.state.nearby[count] = run.stamp, body.source
    return count + 1


@outlined
def withdraw(space: Space, body: Body) -> None:
    """Take a body's shapes out of the grid, and end their pairs and their plans."""
    index = int(body.first_shape)
    while index != NONE:
        shape = space.shapes[index]
        unfile(space, space.proxies[index])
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
    run, proxy = space.run[0], space.proxies[index]
    level, width = 0, run.cell
    while level < LEVELS - 1 and width < max(proxy.right - proxy.left, proxy.bottom - proxy.top):
        level, width = level + 1, 2.0 * width
    bucket = _bucket(_cell(proxy.left, width), _cell(proxy.top, width), level, run.buckets)
    head = space.buckets[bucket]
    proxy.bucket, proxy.level = bucket, level
    proxy.previous_in_cell, proxy.next_in_cell = NONE, head
    if head != NONE:
        space.proxies[head].previous_in_cell = index
    space.buckets[bucket] = index
    space.levels[level] += 1
    run.top_level = max(int(run.top_level), level)


@kernel
def unfile(space: Space, proxy: Proxy) -> None:
    if proxy.bucket == NONE:
        return
    if proxy.previous_in_cell == NONE:
        space.buckets[proxy.bucket] = proxy.next_in_cell
    else:
        space.proxies[proxy.previous_in_cell].next_in_cell = proxy.next_in_cell
    if proxy.next_in_cell != NONE:
        space.proxies[proxy.next_in_cell].previous_in_cell = proxy.previous_in_cell
    space.levels[proxy.level] -= 1
    proxy.bucket = NONE


@inlined
def _find_pairs(space: Space, index: int) -> None:
    run = space.run[0]
    run.stamp += 1
    for link in pairs_of(space, index):
        if space.proximities[link].play < math.inf:
            space.proxies[partner(space.proximities[link], index)].mark = run.stamp

    count = _list_boxes(space, space.proxies[index])
    for other in space.scratch[:count]:
        pair_up(space, index, other)


@inlined
def _list_boxes(space: Space, proxy: Proxy) -> int:
    """List in `space.scratch` the shapes whose boxes meet this one, and that bear no stamp."""
    run, count, chains, width = space.run[0], 0, 0, space.run[0].cell
    for side in range(SIDES):
        count = _consider(space, proxy, side, count)
    for level in range(run.top_level + 1):
        if space.levels[level] > 0:
            left, right = _cell(proxy.left - width, width), _cell(proxy.right, width)
            top, bottom = _cell(proxy.top - width, width), _cell(proxy.bottom, width)
            cells = (right - left + 1) * (bottom - top + 1)
            if cells > 16 + int(run.shapes) or level == LEVELS - 1:
                run.work += run.shapes // 16
                for other in range(SIDES, run.shapes):
                    if space.proxies[other].bucket != NONE:
                        count = _consider(space, proxy, other, count)
                break
            for line in range(top, bottom + 1):
                for column in range(left, right + 1):
                    first = space.buckets[_bucket(column, line, level, run.buckets)]
                    space.chains[chains] = first
                    chains += int(first != NONE)
                    if chains == CHAINS:
                        count, chains = _follow_chains(space, proxy, chains, count), 0
        width *= 2.0
    return _follow_chains(space, proxy, chains, count)


@kernel
def _follow_chains(space: Space, proxy: Proxy, chains: int, count: int) -> int:
    """A step along each in turn, so that the processor need not wait for one to find the next."""
    while chains > 0:
        longer = 0
        for other in space.chains[:chains]:
            count = _consider(space, proxy, other, count)
            space.chains[longer] = following = space.proxies[other].next_in_cell
            longer += int(following != NONE)
        chains = longer
    return count


@inlined
def _consider(space: Space, proxy: Proxy, other: int, count: int) -> int:
    """With no branch, since none could be foretold."""
    stamp, candidate = space.run[0].stamp, space.proxies[other]
    is_new = boxes_overlap(proxy, candidate) & (candidate.mark != stamp)
    candidate.mark, space.scratch[count] = stamp, other
    return count + int(is_new)
