"""The end of a tick's passes: each body that is awake gets its path, and its travel a bound."""

from simcli.jit.marks import kernel, outlined
from simcli.numerics.trig import DEGREES_PER_RADIAN
from simcli.simulation.contact.dynamics.islands import TICKS_BETWEEN_LULLS, look_for_rest
from simcli.simulation.contact.dynamics.solver_bodies import take_path
from simcli.simulation.contact.layout import Body, Space
from simcli.simulation.contact.paths import launch, rebase
from simcli.simulation.contact.planning import bound_travel
from simcli.simulation.contact.prefetching import prefetch_bodies


@outlined
def set_out(space: Space, first: int, stop: int) -> None:
    """For this stretch of `enlisted`."""
    run = space.run[0]
    checks_boxes = run.ticks % TICKS_BETWEEN_LULLS == 0.0
    for n in range(first, stop):
        if run.is_large:
            prefetch_bodies(space, n)
        row = int(space.enlisted[n])
        body = space.bodies[row]
        if body.awake:
            if row >= run.first_free_body:
                take_path(space, row)
                if body.supported and not body.resting:
                    look_for_rest(space, row)
                if run.rolling > 0.0 and body.spin != 0.0 and not body.role:
                    _slow_spin(space, body)
            bound_travel(space, body, checks_boxes)
        body.strain = body.enlisted = 0


@kernel
def _slow_spin(space: Space, body: Body) -> None:
    """Rolling friction slows the outermost points as it does the centre."""
    run = space.run[0]
    rebase(body, run.now)
    loss = run.rolling * run.dt / body.outer_radius * DEGREES_PER_RADIAN
    body.spin -= min(max(body.spin, -loss), loss)
    launch(space, body)
