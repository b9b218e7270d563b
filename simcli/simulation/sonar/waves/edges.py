"""A shortcut for bisecting the time at which a piece comes out of a shadow, across its edge.

There the ring ends in a point, and the two touch once that point is past the piece's line or
circle. That test is far cheaper than the whole one, and stands in for it wherever rounding cannot
change the answer. With this floating-point filter a bisection takes the same steps as without it.
"""

import math
from typing import NamedTuple

from simcli.jit.marks import kernel
from simcli.jit.rows import Rows
from simcli.simulation.sonar.geometry import Face, Piece, holds, length, meetings, ring, surface_of
from simcli.simulation.sonar.waves.horizon import SLIVER, heading, hides, sectors_across, turns_of
from simcli.simulation.sonar.waves.layout import Sector

BLUR = 1e-14
"""Rounding moves a meeting and a direction by under half this share of the lengths in them."""


class ShadowEdge(NamedTuple):
    """The direction of a shadow's edge, and a factor for `past_edge`: 0 if there is none."""

    ux: float
    uy: float
    scale: float


@kernel
def no_edge() -> ShadowEdge:
    return ShadowEdge(0.0, 0.0, 0.0)


@kernel
def past_edge(edge: ShadowEdge, piece: Piece, radius: float) -> float:
    """Above 1, the ring touches the piece. Below −1, it does not."""
    x, y = radius * edge.ux, radius * edge.uy
    if piece.sweep == 0.0:
        dx, dy = piece.x1 - piece.x0, piece.y1 - piece.y0
        return edge.scale * ((x - piece.x0) * dy - (y - piece.y0) * dx)
    x, y = x - piece.x, y - piece.y
    return edge.scale * (x * x + y * y - piece.radius * piece.radius)


@kernel
def sole_edge(
    horizon: Rows[Sector], piece: Piece, radius: float, travel: float, swing: float
) -> ShadowEdge:
    """The edge that alone decides a touch, while ring and piece move by less than `travel`.

    The piece turns by less than `swing` radians. Each place where the two cross must stay a
    crossing, and all but one must stay in the dark.
    """
    edge, travel = no_edge(), travel + 4.0 * SLIVER * radius
    first, last = length(piece.x0, piece.y0), length(piece.x1, piece.y1)
    if piece.sweep < 360.0 and min(abs(first - radius), abs(last - radius)) <= travel:
        return no_edge()
    size = 2.0 * piece.radius
    if piece.sweep == 0.0:
        size = length(piece.x1 - piece.x0, piece.y1 - piece.y0)
    if min(size, radius) <= travel:
        return no_edge()
    bend = travel / radius + (swing if piece.sweep == 0.0 else travel / piece.radius)
    for spot in meetings(surface_of(piece), ring(radius)):
        # The gradient of what `past_edge` measures. Its length is `size`.
        nx, ny = piece.y1 - piece.y0, piece.x0 - piece.x1
        if piece.sweep != 0.0:
            nx, ny = 2.0 * (spot.x - piece.x), 2.0 * (spot.y - piece.y)
        sine = (spot.x * ny - spot.y * nx) / (size * radius)
        # A crossing slides by travel / sine, over which the two must bend too little to halve that.
        if spot.distance == math.inf or sine * sine < 8.0 * bend:
            return no_edge()
        turns = turns_of(spot.x, spot.y, 2.0 * travel / abs(sine) + travel)
        if not holds(piece, spot.x, spot.y) or hides(horizon, turns, radius - travel):
            continue
        row, count = sectors_across(horizon, turns)
        if edge.scale != 0.0 or count != 2 or turns[1] < turns[0]:
            return no_edge()
        before, after = horizon[row], horizon[row + 1]
        opens = after.face == Face.OPEN and before.far < radius - travel
        if not (opens or (before.face == Face.OPEN and after.far < radius - travel)):
            return no_edge()
        # As in `reaches`, the shadow is a sliver wider than its sector.
        ux, uy = heading(after.start + (SLIVER if opens else -SLIVER))
        sign = -1.0 if opens == (sine > 0.0) else 1.0
        edge = ShadowEdge(ux, uy, sign / (size * BLUR * (radius + size)))
    return edge
