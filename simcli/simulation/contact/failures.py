"""What to tell the user of a body that is crushed."""

import numpy as np

from simcli.errors import SimulationError
from simcli.records.objects import Objects
from simcli.simulation.contact.broadphase.layout import ContactState
from simcli.simulation.contact.layout import Space


def crush(space: Space, objects: Objects) -> SimulationError:
    run = space.run[0]

    def name(row: int) -> str:
        return f'"{objects.name(int(space.bodies[row].id))}"'

    if run.victim == run.culprit:
        return SimulationError(
            f"At t = {run.now:.6g} s the joints of {name(run.victim)} cannot hold it: they work "
            "against each other with forces too great for its mass. Lower a motor's max_force, "
            "remove a joint that it fights, or bring the masses closer together."
        )
    what = "is jammed against" if run.jammed else "is being squeezed into"
    problem = f"At t = {run.now:.6g} s {name(run.victim)} {what} {name(run.culprit)}"
    press = _press(space)
    if press is None:
        return SimulationError(
            f"{problem} and has no room left: its contacts cannot bear the weight or the blow. "
            f"Raise world.tick_rate from {run.tick_rate:g} to {4 * run.tick_rate:g} or more, or "
            "bring the masses closer together."
        )
    change, motor = "Shorten its path", ""
    if space.bodies[press].spin:
        change = "Move or shorten it"
        motor = ' Or make it a [[body]] on a "pin" joint with a motor, which gives way.'
    return SimulationError(
        f"{problem} and has no room left: {name(press)} closes on it, and an obstacle never gives "
        f"way. {change}, so that the bodies fit between it and the rest of the scenery.{motor}"
    )


def _press(space: Space) -> int | None:
    """The moving obstacle that is fewest contacts away from the victim."""
    run = space.run[0]
    pairs = space.pairs[: run.pairs]
    touch = (pairs["state"] == ContactState.LASTING) | (pairs["struck"] >= run.now - run.dt)
    a, b = pairs["body_a"][touch], pairs["body_b"][touch]
    is_free = b >= run.first_free_body
    reached, count = np.arange(run.bodies) == run.victim, 0
    while count < (count := int(reached.sum())):
        for row in b[reached[a] & ~is_free & (space.bodies["awake"][b] > 0)]:
            return int(row)
        joined = is_free & (reached[a] | reached[b])
        reached[a[joined]] = reached[b[joined]] = True
    return None
