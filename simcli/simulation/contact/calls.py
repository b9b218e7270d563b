"""How the lifecycle and the commands look at the bodies, and tell of their changes."""

from simcli.jit.marks import entry_point, kernel
from simcli.simulation.contact.broadphase.grid import list_nearby
from simcli.simulation.contact.changes import (
    adopt_body,
    adopt_obstacle,
    adopt_prop,
    lacks_room,
    look_at,
    refilter,
    tells_pieces_apart,
    unfuse,
)
from simcli.simulation.contact.dynamics.integration.courses import revise_at
from simcli.simulation.contact.dynamics.integration.layout import Stage
from simcli.simulation.contact.layout import NONE, SIDES, ShapeKind, Space
from simcli.simulation.solver import EVERY_BODY, Update
from simcli.simulation.state.layout import Request


@entry_point("the contact solver")
def look(space: Space, slot: int, t: float) -> None:
    first, stop = (0, space.state.ledger.slots) if slot == EVERY_BODY else (slot, slot + 1)
    for row in space.rows[first:stop]:
        if row != NONE and space.bodies[row].alive:
            look_at(space, space.bodies[row], t)


@entry_point("the contact solver")
def gather(space: Space, x: float, y: float, radius: float) -> int:
    return list_nearby(space, (x - radius, y - radius, x + radius, y + radius))


@entry_point("the contact solver")
def update(space: Space, change: int, row: int) -> None:
    ledger = space.state.ledger
    space.run[0].now = ledger.now
    if space.run[0].fused_edges and tells_pieces_apart(space, change, row):
        unfuse(space)
    if change == Update.BODY:
        adopt_body(space, row)
    elif change == Update.BODY_FILTER:
        if space.rows[row] != NONE and space.bodies[space.rows[row]].alive:
            refilter(space, space.bodies[space.rows[row]])
            if space.run[0].has_forces:
                revise_at(space, space.rows[row], ledger.now)
    elif change == Update.PROP_FILTER:
        adopt_prop(space, row)
    elif change == Update.GRAVITY:
        adopt_gravity(space)
    elif change == Update.JOINTS:
        if not lacks_room(space):
            space.integrate(Stage.ANSWER.value, NONE)
    else:
        adopt_obstacle(space, row, change == Update.OBSTACLE_PLACED)
    if lacks_room(space) and ledger.request == Request.NOTHING:
        ledger.request = Request.ROOM.value


@kernel
def adopt_gravity(space: Space) -> None:
    """An open side lets nothing out while gravity points back in."""
    run, world = space.run[0], space.state.environment
    run.gx, run.gy, run.gravity = world.gx, world.gy, world.gravity
    for side in range(SIDES):
        normal = space.vertices[space.shapes[side].first_vertex]
        is_open = space.shapes[side].kind == ShapeKind.EXIT
        space.bodies[side].alive = not is_open or normal.nx * run.gx + normal.ny * run.gy <= 0.0
