"""Which obstacle a place on a fused edge belongs to."""

from simcli.jit.marks import kernel
from simcli.simulation.contact.broadphase.layout import Pair
from simcli.simulation.contact.layout import Space


@kernel
def body_at(space: Space, pair: Pair, x: float, y: float) -> int:
    """The row of the pair's b or, if that is a lead, of the piece that is nearest to a point."""
    row = int(pair.body_b)
    low, high = 0, space.run[0].fused_edges * space.bodies[row].fused
    while low < high:
        middle = (low + high) // 2
        edge = space.fused_edges[middle]
        is_before = edge.lead < pair.b
        if edge.lead == pair.b:
            piece = space.shapes[edge.piece]
            owner, start = space.bodies[piece.body], space.vertices[piece.first_vertex]
            dx, dy = x - (owner.x + start.own_x), y - (owner.y + start.own_y)
            is_before = start.own_nx * dy - start.own_ny * dx >= 0.0
            row = int(piece.body) if is_before else row
        low, high = (middle + 1, high) if is_before else (low, middle)
    return row
