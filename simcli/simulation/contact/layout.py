"""The contact solver's bodies and shapes, and the tuple of all its tables."""

from enum import IntEnum
from typing import NamedTuple

from simcli.jit.marks import Bound
from simcli.jit.rows import Int32, Int64, Row, Rows
from simcli.numerics.heap import Entry
from simcli.simulation.contact.broadphase.layout import Pair, Proximity, Proxy, Sweep
from simcli.simulation.contact.dynamics.integration.layout import Course
from simcli.simulation.contact.dynamics.layout import (
    Anchors,
    Constraint,
    ConstraintPoint,
    Limits,
    Manifold,
    Party,
    ShockContact,
    SolverBody,
    StartPose,
    Strip,
)
from simcli.simulation.contact.narrowphase.layout import ContactPoint
from simcli.simulation.contact.scenery.layout import FusedEdge
from simcli.simulation.state.layout import State

NONE = -1
"""The end of a linked list."""

NOT_QUEUED = -2

SIDES = 4
"""The first bodies, and the first shapes, are the world's sides."""

LEVELS = 48
"""Each level of the grid has cells twice as wide as the one before."""


class ShapeKind(IntEnum):
    CIRCLE = 0
    POLYGON = 1
    """Convex. An obstacle's edge is one with two vertices."""
    WALL = 2
    RING_INSIDE = 3
    """One face of a ring. Its ends are separate shapes."""
    RING_OUTSIDE = 4
    SENSOR = 5
    EXIT = 6


class Pairing(IntEnum):
    """What a shape pairs with."""

    ALL = 0
    SOLIDS = 1
    """It is a convex part of a concave body."""
    ZONES = 2
    """It is the circle round such a body, which meets the sensors and open sides for all of it."""


class JobKind(IntEnum):
    TICK = 0
    REPLAN = 1
    MEET = 2
    REVISE = 3
    PLAN = 4
    """The second half of a tick's start: new boxes, and then a look at every pair."""


class Body(Row):
    """What moves as one: a side, an obstacle, a sensor or a free body, in that order.

    Only free bodies have an inverse mass. The others are the scenery.
    """

    px: float
    """This and the next six are the path at the time `posed`. A `fixed` body is posed once."""
    py: float
    cos: float
    sin: float
    pvx: float
    pvy: float
    w: float
    """In radians a second."""
    inverse_mass: float
    inverse_inertia: float
    posed: float
    poses: Int64
    """How often it has been posed."""

    t: float
    """The path is a parabola from this time on, and so is its angle, in degrees."""
    x: float
    y: float
    vx: float
    vy: float
    ax: float
    ay: float
    angle: float
    spin: float
    spin_up: float
    stop: float
    """When rolling friction halts it."""

    anchor: float
    """An angle that it had lately, with its cosine and sine."""
    anchor_cos: float
    anchor_sin: float
    outer_radius: float

    first_shape: Int32
    fixed: Int32
    has_heading: Int32
    """Whether `cos` and `sin` matter, as they do not for a circle."""
    held: Int32
    """How many lanes it has."""
    enlisted: Int32
    alive: Int32
    awake: Int32
    supported: Int32
    """Contacts have shaped its path in this tick."""
    lands: Int32
    """The substeps have seen an open contact point of it close."""
    resting: Int32
    calm: Int32
    """For how many ticks it has been still."""
    strain: Int32
    """The impacts that it has taken in this tick."""
    role: Int32
    """Whether the integrator gives it its paths. An obstacle that holds a joint is JOINTED."""
    fused: Int32
    """Whether an edge of this obstacle is fused with others."""
    id: Int32
    source: Int32
    """Its slot in the state, or its row among the obstacles or the sensors."""
    mark: Int64


class Shape(Row):
    """A convex part of a body. Those of one body never collide with each other."""

    pace: float
    """No point of its surface is faster than this in the rest of the tick."""
    due: float
    """It stays in its box at least until then, or until the tick's end."""
    room: float
    """How much further it can go in its box, after that end."""
    radius: float
    """Of a circle or a ring; or half the thickness of an obstacle's edge."""
    reach: float
    """How far a vertex lies from its body's centre."""
    inner_radius: float
    """Of a circle within it; infinite for scenery."""
    kind: Int32
    body: Int32
    first_vertex: Int32
    vertex_count: Int32
    next_shape: Int32
    """Of the same body, or the next that is spare."""
    first_link: Int32
    link_count: Int32
    link_room: Int32
    """These three give its stretch of `links`."""
    poses: Int64
    """Its body's, when its vertices were last posed."""
    slop: float
    margin: float
    """The room to spare in its box."""
    restitution: float
    friction: float
    rolling_resistance: float
    belt: float
    """How fast its surface runs along the tangent of any pair whose b it is."""
    span: float
    """A ring spans the directions whose cosine with its one vertex's normal is at least this."""
    scenery_pairs: Int32
    """At least as many as it has."""
    task: Int32
    vertex_room: Int32
    """The rows of vertices that it keeps when it is reused."""
    next_to_fit: Int32
    unpaired: Int32
    """It must look for pairs, even if its box still holds it."""


class Collider(NamedTuple):
    """One party to a pair. Compiled code can pass one down, but cannot return one."""

    body: Body
    shape: Shape


class Vertex(Row):
    """A corner and the outward normal of the edge that starts there: as posed, and at angle 0."""

    x: float
    y: float
    nx: float
    ny: float
    own_x: float
    own_y: float
    own_nx: float
    own_ny: float


class Job(Entry):
    kind: Int32
    subject: Int32


class ContactRun(Row):
    """A field that is named after a table counts its rows in use."""

    now: float
    origin: float
    """When the first tick begins."""
    end: float
    """Of the present tick."""
    ticks: float
    tick_rate: float
    dt: float
    gx: float
    gy: float
    gravity: float
    rolling: float
    restitution: float
    friction: float
    rolling_resistance: float
    width: float
    height: float
    touch: float
    """A smaller gap counts as closed at the start."""
    precision: float
    """A smaller gap is closed."""
    cell: float
    spent: float
    """Of the reserve of bounces for shocks, since the start; it comes back with the ticks."""
    burden: float
    """The weight of all bodies that are held, with the pull of the fastest spinning obstacle."""
    joints_seen: Int64
    """The ledger's `joints_changed` when the mechanisms were assembled."""
    serial: Int64
    stamp: Int64
    """The last number that was used as a `mark`."""
    bodies: Int32
    first_free_body: Int32
    shapes: Int32
    spare_shape: Int32
    vertices: Int32
    pairs: Int32
    tidy_at: Int32
    fused_edges: Int32
    jobs: Int32
    buckets: Int32
    top_level: Int32
    movable: Int32
    """The obstacles that can move."""
    enlisted: Int32
    constraints: Int32
    constraint_points: Int32
    first_wanted: Int32
    stop_wanted: Int32
    """The enlisted bodies that are yet to be prefetched."""
    strips: Int32
    lag: Int32
    """No constraint holds a body that is more strips than this beyond its own."""
    first_queued: Int32
    links: Int32
    doubts: Int32
    first_new_pair: Int32
    is_large: Int32
    """The tables outgrow the processor's cache, so it pays to prefetch rows."""
    first_to_fit: Int32
    """Of the shapes that need a new box for this tick."""
    dealt: Int32
    """How many lanes have been taken or given up since the last repacking."""
    unsettled: Int32
    has_belts: Int32
    resists_rolling: Int32
    integrates: Int32
    """Whether there have been joints or forces."""
    has_forces: Int32
    has_mutual: Int32
    is_coupled: Int32
    """Whether the integrator takes part in this tick's substeps."""
    work: Int32
    may_sleep: Int32
    victim: Int32
    culprit: Int32
    jammed: Int32
    refiling: Int32
    """Set from a tick's start until every shape that has left the grid is in it again."""


class Space(NamedTuple):
    """Everything that the kernels work on."""

    state: State
    run: Rows[ContactRun]
    rows: Rows[Int32]
    """For each of the state's slots, its row in `bodies`, or NONE."""
    bodies: Rows[Body]
    shapes: Rows[Shape]
    proxies: Rows[Proxy]
    sweeps: Rows[Sweep]
    vertices: Rows[Vertex]
    fused_edges: Rows[FusedEdge]
    pairs: Rows[Pair]
    proximities: Rows[Proximity]
    links: Rows[Int32]
    """The pairs of each shape, side by side."""
    doubts: Rows[Int32]
    """The pairs that may meet in this tick."""
    points: Rows[ContactPoint]
    """Room for those of two pairs."""
    strips: Rows[Strip]
    homes: Rows[Int32]
    """For each body that has lanes, 1 + the strip in which it took the first; for others, 0."""
    constraints: Rows[Constraint]
    limits: Rows[Limits]
    manifolds: Rows[Manifold]
    constraint_points: Rows[ConstraintPoint]
    anchors: Rows[Anchors]
    solver_bodies: Rows[SolverBody]
    poses: Rows[StartPose]
    enlisted: Rows[Int32]
    """The bodies that take part in this tick's substeps, and then the rest; or, between ticks,
    those in a shock."""
    islands: Rows[Int32]
    """For each of those, another of its island, as the coarse correction finds them."""
    parties: Rows[Party]
    shock_contacts: Rows[ShockContact]
    shock_points: Rows[ContactPoint]
    jobs: Rows[Job]
    buckets: Rows[Int32]
    """The first shape in each bucket of the grid."""
    chains: Rows[Int32]
    """The next shape in each of the buckets that are being searched."""
    levels: Rows[Int32]
    """How many shapes each level of the grid holds."""
    scratch: Rows[Int32]
    """A number for each shape, for whoever needs a list."""
    courses: Rows[Course]
    """For each body, if the run `integrates`."""
    integrate: Bound[[int, int], None]
    """Do a Stage. This and the next are compiled only for a scene that needs them."""
    strike_jointed: Bound[[int, float, float, float], bool]
