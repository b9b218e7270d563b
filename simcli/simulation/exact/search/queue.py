"""A tournament tree: each leaf holds one pending event, and each node the earlier of two.

It is the complete binary tree of Marín and Cordero, Comput. Phys. Commun. 92 (1995).
"""

from simcli.jit.marks import inlined, outlined
from simcli.jit.rows import Rows, aligned_table
from simcli.numerics.roots import NEVER
from simcli.simulation.exact.event_keys import NO_KEY
from simcli.simulation.exact.search.layout import Node

ROOT = 1


def empty_queue(count: int) -> Rows[Node]:
    """Node n has the children 2n and 2n + 1; the leaves fill the second half."""
    tree = aligned_table(Node, 2 << max(count - 1, 0).bit_length())
    tree["time"], tree["key"] = NEVER, NO_KEY
    return tree


@inlined
def either(flag: bool, yes: int, no: int) -> int:
    """For a choice that is a coin toss: it is made with a mask, and not with a branch."""
    return no ^ ((no ^ yes) & -int(flag))


@inlined
def enqueue(tree: Rows[Node], leaf: int, time: float, key: int) -> None:
    """Replace a leaf's event and replay its matches."""
    node = leaf
    while node > ROOT:
        tree[node].time, tree[node].key = time, key
        time, key = _winner(time, key, tree[node ^ 1])
        node >>= 1
    tree[ROOT].time, tree[ROOT].key = time, key


@outlined
def enqueue_two(
    tree: Rows[Node], leaf: int, time: float, key: int, other: int, its_time: float, its_key: int
) -> None:
    """The same for two leaves, in step. Where their ways have joined, both write the same.

    In the event loop it would find no registers to spare, and every match would go through memory.
    """
    while leaf > ROOT:
        tree[leaf].time, tree[leaf].key = time, key
        tree[other].time, tree[other].key = its_time, its_key
        time, key = _winner(time, key, tree[leaf ^ 1])
        its_time, its_key = _winner(its_time, its_key, tree[other ^ 1])
        leaf, other = leaf >> 1, other >> 1
    tree[ROOT].time, tree[ROOT].key = time, key


@inlined
def _winner(time: float, key: int, rival: Node) -> tuple[float, int]:
    # Both are read first, or the compiler makes a branch to spare one of the loads.
    rival_time, rival_key = rival.time, rival.key
    if rival_time == time:
        return time, min(key, rival_key)
    return min(time, rival_time), either(rival_time < time, rival_key, key)
