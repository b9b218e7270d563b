"""Asking for the rows of a large scene before they are needed. None of this changes a result."""

from simcli.jit.hints import prefetch, prefetch_line
from simcli.jit.marks import inlined, kernel
from simcli.simulation.contact.broadphase.layout import Pair
from simcli.simulation.contact.broadphase.pairs import pairs_of
from simcli.simulation.contact.dynamics.layout import Constraint, ConstraintPoint, Form, Strip
from simcli.simulation.contact.dynamics.solver_bodies import bodies_of
from simcli.simulation.contact.layout import Space

_POINT_LINES = ConstraintPoint.dtype.itemsize // 64
_CENTRAL_LINES = _POINT_LINES - 4
"""Two circles leave out its last four fields."""


@kernel
def prefetch_parties(space: Space, pair: Pair) -> None:
    """All at once, where the narrow phase would wait for one row after another."""
    for body, shape in ((pair.body_a, pair.a), (pair.body_b, pair.b)):
        prefetch(space.bodies, body)
        prefetch(space.shapes, shape)
        prefetch(space.sweeps, shape)


@inlined
def prefetch_pairs(space: Space, shape: int) -> None:
    for link in pairs_of(space, shape):
        prefetch(space.proximities, link)
        prefetch_line(space.pairs, link, 0)


@inlined
def prefetch_fit(space: Space, shape: int) -> None:
    """For the next shape to be fitted, and the one after it."""
    following = space.shapes[shape]
    prefetch(space.bodies, following.body)
    prefetch(space.links, following.first_link)
    prefetch(space.shapes, following.next_to_fit)


@inlined
def prefetch_bodies(space: Space, n: int) -> None:
    """For a pass that has come to this place in `enlisted`. While things move, many boxes will be
    searched next."""
    run, last = space.run[0], space.run[0].bodies - 1
    far, near = space.enlisted[min(n + 12, last)], space.enlisted[min(n + 6, last)]
    shape = space.bodies[near].first_shape
    prefetch(space.bodies, far)
    prefetch(space.solver_bodies, far)
    prefetch_line(space.shapes, shape, 0)
    prefetch_line(space.shapes, shape, 1)
    prefetch(space.sweeps, shape)
    if run.unsettled:
        prefetch(space.proxies, shape)


@kernel
def prefetch_constraints(space: Space, row: int) -> None:
    """For a pass over the constraints that has come to this row. The next are taken to be alike."""
    c = space.constraints[row]
    prefetch(space.constraints, row + 4)
    prefetch(space.limits, row + 4)
    for line in range(_lines_of(c)):
        prefetch_line(space.constraint_points, c.first_point + 4 * c.points, line)


@inlined
def prefetch_next_strip(space: Space, row: int, ahead: int, substep: int) -> None:
    """The substeps work in the cache, which leaves the memory free to deliver the next strip. Each
    asks for a tenth of the constraint that is so many rows ahead, and every other row for a body.
    """
    run, c = space.run[0], space.constraints[row]
    if run.first_wanted < run.stop_wanted and row & 1:
        body = space.enlisted[run.first_wanted]
        prefetch(space.bodies, body)
        prefetch(space.solver_bodies, body)
        prefetch(space.poses, body)
        run.first_wanted += 1
    prefetch_line(space.constraints, row + ahead, substep)
    prefetch_line(space.limits, row + ahead, substep)
    points, point, last = (
        space.constraint_points,
        c.first_point + ahead * c.points,
        _lines_of(c) - 1,
    )
    prefetch_line(points, point, min(2 * substep, last))
    prefetch_line(points, point, min(2 * substep + 1, last))
    if c.form != Form.CENTRAL:
        prefetch_line(points, point, last - 2 * substep)
        prefetch_line(points, point, last - 2 * substep - 1)
        prefetch_line(space.manifolds, row + ahead, substep)
        prefetch_line(space.anchors, point, substep)


@inlined
def prefetch_velocities(space: Space, strip: Strip) -> None:
    """The other passes have pushed them out of the nearest caches."""
    for row in bodies_of(space, strip):
        prefetch_line(space.solver_bodies, row, 0)


@inlined
def _lines_of(c: Constraint) -> int:
    """Of a constraint's points."""
    return _CENTRAL_LINES if c.form == Form.CENTRAL else _POINT_LINES * int(c.points)
