"""Times that repeat."""

import math
from fractions import Fraction


def beat(start: float, step: float) -> tuple[float, float, float]:
    """Whole numbers (a, b, c) such that (a + n × b) / c is the n-th time, if small ones exist.

    The third step of 0.1 is then 0.3, as a user means it, and not 0.30000000000000004.
    """
    first, each = (Fraction(x).limit_denominator(1_000_000) for x in (start, step))
    scale = math.lcm(first.denominator, each.denominator)
    if (float(first), float(each)) != (start, step) or scale * (start + step) > 1e12:
        return start, step, 1.0
    return float(first * scale), float(each * scale), float(scale)
