"""Axes with round numbers: steps of 1, 2 or 5 times a power of ten (Heckbert, 1990)."""

import functools
import math
from decimal import Decimal
from typing import NamedTuple

from simcli.render.raster.stamps import Floats

_SLACK = 1e-6
"""A value that passes a tick by this share of a step, as rounding may make it, is on the tick."""
_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class PlotAxis(NamedTuple):
    low: float
    high: float
    ticks: tuple[float, ...]
    labels: tuple[str, ...]
    factor: str
    """Such as "×10⁶", if the labels must be multiplied by it."""

    def share(self, values: Floats) -> Floats:
        """From 0 at the low end to 1 at the high end."""
        return (values - self.low) / (self.high - self.low)


def axis_around(low: float, high: float, steps: int, *, whole: bool = False) -> PlotAxis:
    """It holds these values and zero, and ends on ticks. `whole` is for counts."""
    low, high = min(low, 0.0), max(high, 0.0)
    if high - low < 1e-200:
        high = 1.0
    step = _step(high - low, steps, whole)
    first, last = math.floor(low / float(step) + _SLACK), math.ceil(high / float(step) - _SLACK)
    return _axis(float(first * step), float(last * step), step)


def axis_between(low: float, high: float, steps: int) -> PlotAxis:
    return _axis(low, high, _step(high - low, steps, False))


def _step(span: float, steps: int, whole: bool) -> Decimal:
    """The least round one of which so many cover the span."""
    least = Decimal(max(span / steps, float(whole)) * (1 - _SLACK))
    choices = (Decimal(digit).scaleb(least.adjusted()) for digit in (1, 2, 5, 10))
    return next(step for step in choices if step >= least).normalize()


@functools.lru_cache(64)
def _axis(low: float, high: float, step: Decimal) -> PlotAxis:
    first, last = math.ceil(low / float(step) - _SLACK), math.floor(high / float(step) + _SLACK)
    power = Decimal(max(abs(low), abs(high))).adjusted()
    power = 0 if -3 <= power < 5 else 3 * (power // 3)
    digits = max(power - step.adjusted(), 0)
    ticks = [n * step for n in range(first, last + 1)]
    labels = (f"{t.scaleb(-power):,.{digits if t else 0}f}".replace("-", "−") for t in ticks)
    factor = f"×10{str(power).translate(_RAISED)}" if power else ""
    return PlotAxis(low, high, tuple(map(float, ticks)), tuple(labels), factor)
