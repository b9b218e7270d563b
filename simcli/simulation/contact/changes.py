"""Keeping the solver's bodies and the state's in step, as they come, go and are changed."""

from simcli.geometry.parabola import position, velocity
from simcli.jit.marks import inlined, kernel, outlined
from simcli.records.layout import NOBODY, Kind
from simcli.simulation.contact.bodies import (
    create_body,
    most_parts,
    release_shapes,
    set_inner_radius,
)
from simcli.simulation.contact.broadphase.grid import file_afresh, unfile, withdraw
from simcli.simulation.contact.broadphase.layout import ContactState, Pair
from simcli.simulation.contact.broadphase.pairs import may_pair, pairs_of, void_pair, void_pairs
from simcli.simulation.contact.dynamics.constraints import is_held, remeasure
from simcli.simulation.contact.dynamics.integration.courses import (
    add_owed,
    begin_afresh,
    forgive,
    row_of,
)
from simcli.simulation.contact.dynamics.islands import wake, wake_partners
from simcli.simulation.contact.jobs import replan_at
from simcli.simulation.contact.layout import NONE, SIDES, Body, Collider, ShapeKind, Space
from simcli.simulation.contact.narrowphase.crossings import depth
from simcli.simulation.contact.narrowphase.manifold import measure
from simcli.simulation.contact.paths import forget_pose, launch, rebase, redirect
from simcli.simulation.lifecycle.sensors import (
    enter_sensor,
    leave_sensor,
    remove_body,
    sensor_around,
    sensor_depth,
)
from simcli.simulation.solver import Update
from simcli.simulation.state.joints import next_joint
from simcli.simulation.state.reporting import offset_at


@inlined
def lacks_room(space: Space) -> bool:
    """A step can pair one shape with all others, or plan for every shape and every pair. A tick
    that runs out of constraints tries again. Joints are assembled in Python."""
    run, parts = space.run[0], most_parts(space.state)
    return (
        run.pairs + run.shapes > len(space.pairs)
        or run.jobs + run.pairs + 4 * run.shapes + parts + 3 > len(space.jobs)
        or run.shapes + parts > len(space.shapes)
        or run.vertices + 3 * parts > len(space.vertices)
        or run.joints_seen != space.state.ledger.joints_changed
        or run.constraints == len(space.constraints)
    )


@kernel
def look_at(space: Space, body: Body, t: float) -> None:
    """Write a free body's motion at a time into the state. Posing it would change later bits."""
    seen, age = space.state.bodies[body.source], t - body.t
    seen.x, seen.y = (
        position(body.x, body.vx, body.ax, age),
        position(body.y, body.vy, body.ay, age),
    )
    seen.vx, seen.vy = velocity(body.vx, body.ax, age), velocity(body.vy, body.ay, age)
    seen.angle = position(body.angle, body.spin, body.spin_up, age)
    seen.spin, seen.resting = velocity(body.spin, body.spin_up, age), body.resting
    seen.ax, seen.ay = body.ax, body.ay
    if body.role and body.awake:
        add_owed(space.courses[row_of(space, body)], seen, t)


@outlined
def cross(space: Space, pair: Pair) -> None:
    """Act on a body that has crossed into or out of a sensor, or out of the world."""
    state, now, body = space.state, space.run[0].now, space.bodies[pair.body_a]
    zone = Collider(space.bodies[pair.body_b], space.shapes[pair.b])
    visitor = Collider(body, space.shapes[pair.a])
    within = depth(visitor, zone, space.vertices, state.sensors, now) >= 0.0
    if within == (pair.state == ContactState.WITHIN):
        return
    pair.state = ContactState.WITHIN.value if within else ContactState.FREE.value
    look_at(space, body, now)
    if zone.shape.kind == ShapeKind.EXIT:
        remove_body(state, body.source, now, Kind.EXIT.value, NOBODY)
    elif within:
        enter_sensor(state, body.source, zone.body.source, now)
    else:
        leave_sensor(state, body.source, zone.body.source, now)
    if not state.bodies[body.source].present:
        _take_out(space, body)


@kernel
def adopt_body(space: Space, slot: int) -> None:
    run, seen = space.run[0], space.state.bodies[slot]
    if space.rows[slot] == NONE:
        space.rows[slot] = run.bodies
        run.bodies += 1
    row = int(space.rows[slot])
    body = space.bodies[row]
    if body.alive:
        wake(space, row)
        rebase(body, space.run[0].now)
        jumps = body.x != seen.x or body.y != seen.y or body.outer_radius != seen.radius
        if seen.present and not jumps:
            _alter(space, body)
            return
        _take_out(space, body)
    if seen.present:
        create_body(space, row, slot)
        body.role = max(int(body.role), int(run.has_forces))
        if body.role:
            begin_afresh(space.courses[row])
        _leave_sensors(space, slot)
        forget_pose(body)
        redirect(space, body)
        file_afresh(space, body)


@kernel
def adopt_obstacle(space: Space, row: int, jumps: bool) -> None:
    state, run, body = space.state, space.run[0], space.bodies[SIDES + row]
    obstacle, kinematic = state.obstacles[row], state.kinematics[state.props[row].kinematic]
    is_same = body.vx == kinematic.vx and body.vy == kinematic.vy and body.spin == kinematic.spin
    if is_same and not jumps:
        return
    if body.fused:
        unfuse(space)
    if jumps:
        _let_fall(space, body)
        withdraw(space, body)
    dx, dy, body.angle = offset_at(kinematic, run.now)
    body.t, body.x, body.y, body.fixed = run.now, obstacle.x + dx, obstacle.y + dy, 0
    body.vx, body.vy, body.spin = kinematic.vx, kinematic.vy, kinematic.spin
    body.awake = body.vx != 0.0 or body.vy != 0.0 or body.spin != 0.0
    forget_pose(body)
    if body.awake:
        wake_partners(space, body)
    redirect(space, body)


@kernel
def adopt_prop(space: Space, row: int) -> None:
    """Take in the material and the filter of an obstacle, a wall or a sensor."""
    state, prop, world = space.state, space.state.props[row], space.state.environment
    own = SIDES + row
    if prop.id >= world.first_sensor:
        own -= world.first_sensor - world.first_wall
    elif prop.id >= world.first_wall:
        own = 0
        while space.bodies[own].id != prop.id:
            own += 1
    body = space.bodies[own]
    if body.fused:
        unfuse(space)
    _set_material(space, body, prop.restitution, prop.friction)
    wake_partners(space, body)
    if not prop.present:
        _let_fall(space, body)
        withdraw(space, body)
        body.alive = body.awake = 0
    elif own >= SIDES and state.environment.ignoring:
        refilter(space, body)


@kernel
def tells_pieces_apart(space: Space, change: int, slot: int) -> bool:
    """After a change, may a body collide with one fused obstacle and not with the next?"""
    state = space.state
    link = int(state.bodies[slot].first_joint) if change == Update.BODY_FILTER else NONE
    while link != NONE:
        joint = state.joints[link]
        row = SIDES + joint.b - state.environment.first_prop
        if SIDES <= row < SIDES + len(state.obstacles) and space.bodies[row].fused:
            return True
        link = next_joint(joint, state.bodies[slot].id)
    return state.environment.ignoring != 0 or state.ledger.passes != 0


@kernel
def unfuse(space: Space) -> None:
    """Give every obstacle its own edges again, for the rest of the run."""
    run = space.run[0]
    for edge in space.fused_edges[: run.fused_edges]:
        shape = space.shapes[edge.piece]
        body, end = space.bodies[shape.body], space.vertices[shape.first_vertex + 1]
        if edge.piece == edge.lead:
            _let_fall(space, body)
            unfile(space, space.proxies[edge.piece])
            void_pairs(space, edge.piece)
            end.own_x, end.own_y, shape.reach, shape.poses = edge.x, edge.y, edge.reach, NONE
        body.fused = 0
        replan_at(run, space.jobs, shape, edge.piece, run.now)
    run.fused_edges = 0


@kernel
def refilter(space: Space, body: Body) -> None:
    """End the pairs that the filter no longer lets pass, and look for those that it now does."""
    run, index = space.run[0], int(body.first_shape)
    while index != NONE:
        shape = space.shapes[index]
        for link in pairs_of(space, index):
            pair = space.pairs[link]
            is_live = pair.state != ContactState.VOID and pair.state != ContactState.WITHIN
            if is_live and not may_pair(space, pair.body_a, pair.body_b):
                _release(space, pair, int(pair.body_a))
                _release(space, pair, int(pair.body_b))
                void_pair(space, pair)
        shape.unpaired = 1
        replan_at(run, space.jobs, shape, index, run.now)
        index = int(shape.next_shape)


@inlined
def _alter(space: Space, body: Body) -> None:
    run, seen = space.run[0], space.state.bodies[body.source]
    body.vx, body.vy, body.spin, body.calm = seen.vx, seen.vy, seen.spin, 0
    body.inverse_mass, body.inverse_inertia = 1.0 / seen.mass, 1.0 / seen.inertia
    _set_material(space, body, seen.restitution, seen.friction)
    if run.rolling > 0.0:
        body.resting = body.vx == 0.0 and body.vy == 0.0
    if body.role:
        forgive(space.courses[row_of(space, body)])
    elif not body.supported:
        body.ax, body.ay = run.gx, run.gy
    redirect(space, body)


@kernel
def _set_material(space: Space, body: Body, restitution: float, friction: float) -> None:
    index = int(body.first_shape)
    while index != NONE:
        shape = space.shapes[index]
        shape.restitution, shape.friction = restitution, friction
        if body.inverse_mass > 0.0:
            set_inner_radius(space.run[0], shape, shape.inner_radius)  # For the present gravity.
        for link in pairs_of(space, index):
            remeasure(space, space.pairs[link])
        index = int(shape.next_shape)


@outlined
def _take_out(space: Space, body: Body) -> None:
    _let_fall(space, body)
    rebase(body, space.run[0].now)
    withdraw(space, body)
    body.alive = body.awake = 0
    if not space.state.bodies[body.source].present:
        launch(space, body)
    release_shapes(space, body)


@inlined
def _leave_sensors(space: Space, slot: int) -> None:
    """A body that has jumped may have no pair left that would notice."""
    state, seen = space.state, space.state.bodies[slot]
    for n in range(seen.sensors_around - 1, -1, -1):
        sensor = sensor_around(state, slot, n)
        if sensor_depth(state.sensors[sensor], seen.x, seen.y) < 0.0:
            leave_sensor(state, slot, sensor, space.run[0].now)


@outlined
def _let_fall(space: Space, body: Body) -> None:
    """All that a body holds, because it is about to go."""
    index = int(body.first_shape)
    while index != NONE:
        for link in pairs_of(space, index):
            pair = space.pairs[link]
            _release(space, pair, int(pair.body_b if pair.a == index else pair.body_a))
        index = int(space.shapes[index].next_shape)


@kernel
def _release(space: Space, pair: Pair, row: int) -> None:
    """Wake one party to a pair that ends. If it lay on the other, it falls from this instant."""
    run, body = space.run[0], space.bodies[row]
    if not is_held(pair) or row < run.first_free_body:
        return
    wake(space, row)
    count, point = measure(space, pair, run.now)[0], space.points[0]
    borne = (point.nx * run.gx + point.ny * run.gy) * (1.0 if row == pair.body_a else -1.0)
    if count > 0 and body.supported and not body.role and borne > 0.1 * run.gravity:
        rebase(body, space.run[0].now)
        body.ax, body.ay, body.spin_up, body.supported = run.gx, run.gy, 0.0, 0
        redirect(space, body)
