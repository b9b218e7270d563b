"""Adding a joint from Python, and reading its force."""

from collections.abc import Iterator

from simcli.errors import ScenarioError
from simcli.records.layout import Batch
from simcli.records.tables import grown
from simcli.scenario import limits
from simcli.scenario.model import Joint
from simcli.simulation.commands.joints import pose_of
from simcli.simulation.engine import Engine
from simcli.simulation.lookup import body_slot, check_removable, joint_row
from simcli.simulation.solver import Update
from simcli.simulation.state.joints import as_joints, attach, force_at
from simcli.simulation.state.layout import NONE, Category
from simcli.simulation.steering import use_contact_solver
from simcli.world.joints import GROUND, PartyPose, blank_joints, write_joint


def add_joint(engine: Engine, declared: Joint) -> Iterator[Batch]:
    """Join two things as they now lie. The joint must have a name that is free."""
    roster, mechanics, rows = engine.roster, engine.mechanics, blank_joints(1)
    slot = body_slot(engine, declared.a)
    a = pose_of(mechanics.controls, mechanics.state.bodies[slot].id)
    write_joint(rows[0], declared, a, _other_end(engine, declared.b), engine.world.extent, ())
    if mechanics.state.joints["present"].sum() >= limits.JOINTS:
        raise ScenarioError(f"There are {limits.JOINTS:,} joints, which is the limit.")
    use_contact_solver(engine, "a joint")

    rows["id"] = id = roster.declare(declared.name, "joint", declared).first
    rows["group"] = len(roster.declarations) - 1
    mechanics.prepare_commands(selective=not declared.collides, ignoring=False)
    state, row = mechanics.state, int(mechanics.state.ledger.joints)
    state = state._replace(
        identities=grown(state.identities, id + 1), joints=grown(state.joints, row + 1)
    )
    state.identities[id].category, state.identities[id].ignores = Category.JOINT, NONE
    state.joints[row] = as_joints(rows)[0]
    state.ledger.joints += 1
    attach(state, row)
    mechanics.link(state)
    for update, subject in ((Update.BODY_FILTER, slot), (Update.JOINTS, NONE)):
        mechanics.controls.solver.update(update, subject)
        yield from engine.settle()


def tension(engine: Engine, name: str) -> float:
    return float(force_at(engine.mechanics.state.joints[joint_row(engine, name)], engine.time))


def _other_end(engine: Engine, end: str | tuple[float, float] | None) -> PartyPose:
    if not isinstance(end, str):
        return GROUND
    objects = engine.roster.objects
    if (id := objects.find(end)) is not None and objects.group_of(id).type == "obstacle":
        check_removable(engine, end)
        return pose_of(engine.mechanics.controls, id)
    body = engine.mechanics.state.bodies[body_slot(engine, end)]
    return pose_of(engine.mechanics.controls, body.id)
