"""Asking for a large scene's constraints before they are needed. None of this changes a result."""

from simcli.jit.hints import prefetch, prefetch_line
from simcli.jit.marks import inlined
from simcli.simulation.contact.dynamics.layout import Constraint, Form
from simcli.simulation.contact.layout import Space

_CENTRAL_LINES = 13
"""Those of a ConstraintPoint that two circles use."""


@inlined
def prefetch_ahead(space: Space, row: int) -> None:
    """For a pass that comes to the rows a few from now. They are taken to be like this one."""
    c = space.constraints[row]
    prefetch(space.constraints, row + 4)
    prefetch(space.limits, row + 4)
    for line in range(_CENTRAL_LINES):
        prefetch_line(space.constraint_points, c.first_point + 4 * c.points, line)


@inlined
def prefetch_share(space: Space, c: Constraint, row: int, ahead: int, share: int) -> None:
    """One of ten shares of a row that is so far ahead. The substeps work in the cache, so the
    memory is free to deliver the next strip meanwhile."""
    run = space.run[0]
    if run.prefetched < run.wanted and row & 1:
        body = space.enlisted[run.prefetched]
        prefetch(space.bodies, body)
        prefetch(space.solver_bodies, body)
        prefetch(space.poses, body)
        run.prefetched += 1
    prefetch_line(space.constraints, row + ahead, share)
    prefetch_line(space.limits, row + ahead, share)
    point = c.first_point + ahead * c.points
    if c.form == Form.CENTRAL:
        prefetch_line(space.constraint_points, point, min(2 * share, _CENTRAL_LINES - 1))
        prefetch_line(space.constraint_points, point, min(2 * share + 1, _CENTRAL_LINES - 1))
        return
    prefetch_line(space.manifolds, row + ahead, share)
    prefetch_line(space.anchors, point, share)
    for line in range(2 * c.points):
        prefetch_line(space.constraint_points, point, 2 * c.points * share + line)
