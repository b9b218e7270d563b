"""What the narrow phase finds."""

from simcli.jit.rows import Int64, Row


class ContactPoint(Row):
    """A point at which a pair is close. The tangent is (−ny, nx)."""

    x: float
    y: float
    nx: float
    ny: float
    an: float
    """The lever arm, in a, of an impulse along the normal."""
    at: float
    bn: float
    bt: float
    gap: float
    rate: float
    curve: float
    """With `rate`, the gap's first two derivatives if neither body accelerates."""
    allowance: float
    """How far the two can slide with the same features in touch; negative if that is unknown."""
    is_round: Int64
    """Neither of those is a face."""
    belt: float
    normal_mass: float
    tangent_mass: float
    twist: float
    """The slip that a unit normal impulse causes."""
    normal_impulse: float
    tangent_impulse: float
    """Both act on b."""
    least_impulse: float
