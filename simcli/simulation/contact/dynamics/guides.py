"""A body that fits exactly between two parallel faces of the scenery can only slide along them.

Taken one by one, its impacts with the two would never end. Together they are a prismatic joint, so
an impact finds the body with no freedom across them, nor to turn if they hold it at both ends.
"""

import math

from simcli.jit.marks import kernel, outlined
from simcli.simulation.contact.broadphase.layout import ContactState
from simcli.simulation.contact.broadphase.pairs import pairs_of
from simcli.simulation.contact.dynamics.layout import Party
from simcli.simulation.contact.layout import ShapeKind, Space
from simcli.simulation.contact.narrowphase.manifold import measure
from simcli.simulation.contact.tuning import SINK

_PARALLEL = 1.0 - 1e-9


@outlined
def confine(space: Space, index: int, party: Party, nx: float, ny: float) -> bool:
    """Take from a shape's body the freedom that guides deny it, before an impact along this normal.
    Return whether it is guided across that normal, which no rebound can get out of."""
    for link in pairs_of(space, index):
        count = _touches(space, link)
        if count == 0:
            continue
        across_x, across_y = space.points[0].nx, space.points[0].ny
        is_guided, is_locked = _held_across(space, index, across_x, across_y)
        if not is_guided:
            continue
        if abs(nx * across_x + ny * across_y) > _PARALLEL:
            return True
        inverse_mass = party.xx
        party.xx, party.yy = inverse_mass * across_y * across_y, inverse_mass * across_x * across_x
        party.xy = -inverse_mass * across_x * across_y
        party.inverse_inertia *= not is_locked
        break
    return False


@kernel
def _touches(space: Space, link: int) -> int:
    """Measure a pair with scenery, and count its points if it is closed."""
    run, pair = space.run[0], space.pairs[link]
    if pair.body_b >= run.first_free_body or pair.state > ContactState.LASTING:
        return 0
    clearance = space.proximities[link].clearance
    is_clear = pair.state == ContactState.FREE and clearance > SINK * pair.slop
    if is_clear or space.shapes[pair.b].kind >= ShapeKind.SENSOR:
        return 0
    count, gap, _, _, _ = measure(space, pair, run.now)
    return count if gap <= SINK * pair.slop and not space.points[0].is_round else 0


@kernel
def _held_across(space: Space, index: int, nx: float, ny: float) -> tuple[bool, bool]:
    """Whether faces hold a shape from both sides of this line, and keep it from turning too."""
    # The lever arms at which it is held: from the side of the normal, and from the other.
    low = far_low = math.inf
    high = far_high = -math.inf
    tight = SINK * space.shapes[index].slop
    for link in pairs_of(space, index):
        for n in range(_touches(space, link)):
            point = space.points[n]
            alignment = point.nx * nx + point.ny * ny
            if point.gap <= tight and alignment > _PARALLEL:
                low, high = min(low, point.an), max(high, point.an)
            elif point.gap <= tight and alignment < -_PARALLEL:
                far_low, far_high = min(far_low, -point.an), max(far_high, -point.an)
    return low <= high and far_low <= far_high, min(high - far_low, far_high - low) > tight
