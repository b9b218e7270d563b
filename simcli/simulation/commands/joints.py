"""Welding two things as they lie, and taking a joint out."""

import math

from simcli.jit.marks import kernel
from simcli.records.layout import NOBODY, JointType
from simcli.simulation.commands.passing import let_pass
from simcli.simulation.solver import Controls, Update
from simcli.simulation.state.filters import is_passing, prop_of
from simcli.simulation.state.joints import attach, detach, is_body, next_joint
from simcli.simulation.state.layout import NONE, Category, State
from simcli.simulation.state.reporting import offset_at
from simcli.world.joints import PartyPose, fasten


@kernel
def pose_of(controls: Controls, id: int) -> PartyPose:
    """Of a body, an obstacle or a wall, now."""
    state = controls.state
    if is_body(state, id):
        controls.solver.look(state.identities[id].slot, state.ledger.now)
        body = state.bodies[state.identities[id].slot]
        return PartyPose(id, body.x, body.y, body.angle)
    if state.identities[id].category != Category.OBSTACLE:
        return PartyPose(id, 0.0, 0.0, 0.0)
    obstacle = state.obstacles[id - state.environment.first_prop]
    dx, dy, angle = offset_at(state.kinematics[prop_of(state, id).kinematic], state.ledger.now)
    return PartyPose(id, obstacle.x + dx, obstacle.y + dy, angle)


@kernel
def stick(controls: Controls, one: int, other: int) -> None:
    """Weld a body to a body, an obstacle or a wall, unless it already is. A row must be free."""
    state, ledger = controls.state, controls.state.ledger
    a, b = (one, other) if is_body(state, one) else (other, one)
    if not is_body(state, a) or state.identities[b].category > Category.WALL:
        return
    slot = int(state.identities[a].slot)
    row = int(state.bodies[slot].first_joint)
    while row != NONE:
        joint = state.joints[row]
        if joint.type == JointType.WELD and (joint.b if joint.a == a else joint.a) == b:
            return
        row = next_joint(joint, a)

    row = int(ledger.free_joint)
    if row == NONE:
        row = int(ledger.joints)
        ledger.joints += 1
    else:
        ledger.free_joint = state.joints[row].next_a
    joint, pose = state.joints[row], pose_of(controls, a)
    joint.id, joint.type, joint.break_force = NOBODY, JointType.WELD.value, math.inf
    fasten(joint, pose, pose_of(controls, b), pose.x, pose.y, pose.x, pose.y)
    attach(state, row)
    controls.solver.update(Update.BODY_FILTER.value, slot)


@kernel
def take_out_joint(state: State, row: int) -> None:
    """Two that it kept from colliding pass through each other until they have parted."""
    joint = state.joints[row]
    detach(state, row)
    if not joint.collide and joint.b >= 0 and not is_passing(state, joint.a, joint.b):
        let_pass(state, state.identities[joint.a].slot, joint.b)
