"""Mixing colours as integers, two channels to a word."""

from simcli.numerics.jit import inlined

EVEN_BYTES = 0x00FF00FF
HALVES = 0x00800080


@inlined
def clamp(value: float, low: float, high: float) -> float:
    """Like min and max, which take far longer to compile. NaN gives `low`."""
    value = value if value > low else low
    return value if value < high else high


@inlined
def clipped(position: float, limit: int) -> int:
    """The pixel that holds a position, kept within 0 to `limit`, however far out it is."""
    return int(clamp(position, 0.0, float(limit)))


@inlined
def blend(under: int, color: int, share: float, hard: bool) -> int:
    """`under` with a share of `color`, in 255ths, each channel rounded to the nearest."""
    opacity = int(share * 255.0 + 0.5) & 255
    if hard:
        opacity = 255 * (opacity >> 7)
    rest = 255 - opacity
    even = (color & EVEN_BYTES) * opacity + (under & EVEN_BYTES) * rest + HALVES
    green = (color >> 8 & 255) * opacity + (under >> 8 & 255) * rest + 128
    # (n + n // 256) // 256 is n // 255 for these n.
    even = (even + (even >> 8 & EVEN_BYTES)) >> 8 & EVEN_BYTES
    return even | (green + (green >> 8)) & 0xFF00 | 0xFF000000
