"""The coverage of polygons, and of lines through points."""

import math

import numpy as np
from numpy.typing import NDArray

from simcli.numerics.jit import Row, Table, inlined, kernel
from simcli.render.blending import OPAQUE, blend, clamp, clipped, level
from simcli.render.layout import Form, Plane, Surface


@inlined
def _placed(stamp: Row, point: Row) -> tuple[float, float]:
    x, y = point.x * stamp.scale_x, point.y * stamp.scale_y
    return stamp.x + (x * stamp.cos - y * stamp.sin), stamp.y + (x * stamp.sin + y * stamp.cos)


@kernel
def paint_polygon(surface: Surface, points: Table, stamp: Row) -> None:
    """Exact areas. Each edge adds what lies to its right, signed by whether it goes up or down."""
    pixels, areas = surface.pixels, surface.areas
    height, width = pixels.shape
    first, stop = int(stamp.first_point), int(stamp.first_point) + int(stamp.point_count)
    low_x = low_y = math.inf
    high_x = high_y = -math.inf
    for corner in range(first, stop):
        x0, y0 = _placed(stamp, points[corner])
        low_x, high_x = clamp(x0, -math.inf, low_x), clamp(x0, high_x, math.inf)
        low_y, high_y = clamp(y0, -math.inf, low_y), clamp(y0, high_y, math.inf)
    left, right = clipped(low_x - 1.0, width), clipped(high_x + 2.0, width)
    color, opacity, band = int(stamp.color), stamp.opacity, areas.shape[0]
    for top in range(clipped(low_y, height), clipped(high_y + 1.0, height), band):
        rows = clipped(clamp(high_y + 1.0, 0.0, float(height)) - top, band)
        x0, y0 = _placed(stamp, points[stop - 1])
        for corner in range(first, stop):
            x1, y1 = _placed(stamp, points[corner])
            _add_edge(areas, rows, x0, y0 - top, x1, y1 - top)
            x0, y0 = x1, y1
        for row in range(rows):
            y, covered = top + row, 0.0
            for x in range(left, right):
                covered += areas[row, x]
                areas[row, x] = 0.0
                share = abs(covered) * opacity
                if share > 0.999:
                    pixels[y, x] = color | OPAQUE
                elif share > 0.001:
                    share = clamp(share, 0.0, opacity)
                    pixels[y, x] = blend(int(pixels[y, x]), color, level(share, surface.hard))
            areas[row, right] = 0.0


@kernel
def _add_edge(
    areas: NDArray[np.float64], rows: int, x0: float, y0: float, x1: float, y1: float
) -> None:
    if abs(y1 - y0) < 1e-9:
        return
    width, slope = areas.shape[1] - 1, (x1 - x0) / (y1 - y0)
    top, bottom = (y0, y1) if y0 < y1 else (y1, y0)
    least, most = (x0, x1) if x0 < x1 else (x1, x0)
    for row in range(clipped(top, rows), clipped(bottom + 1.0, rows)):
        entry, end = clamp(y0, float(row), row + 1.0), clamp(y1, float(row), row + 1.0)
        left = clamp(x0 + (entry - y0) * slope, least, most)
        right = clamp(x0 + (end - y0) * slope, least, most)
        left, right = (left, right) if left < right else (right, left)
        if right <= 0.0:
            areas[row, 0] += end - entry
        elif left < width:
            # An upright edge is given a hair of width, so that one formula serves.
            right += 1e-7
            density = (end - entry) / (right - left)
            areas[row, 0] += density * clamp(-left, 0.0, math.inf)
            for x in range(clipped(left, width), clipped(right + 1.0, width)):
                start, finish = clamp(left - x, 0.0, 1.0), clamp(right - x, 0.0, 1.0)
                part, middle = density * (finish - start), 0.5 * (start + finish)
                areas[row, x] += part * (1.0 - middle)
                areas[row, x + 1] += part * middle


@kernel
def paint_line(surface: Surface, points: Table, stamp: Row) -> None:
    """Gather the most that any segment gives each pixel, then paint it once."""
    pixels, ink, inked = surface.pixels, surface.ink, surface.inked
    first, count = int(stamp.first_point), int(stamp.point_count)
    inked[0] = 0
    for n in range(count if stamp.form == Form.OUTLINE else count - 1):
        _ink_segment(ink, inked, stamp, points[first + n], points[first + (n + 1) % count])
    for n in range(int(inked[0])):
        y, x = int(inked[n + 1]) >> 16, int(inked[n + 1]) & 0xFFFF
        opacity = level(ink[y, x] * (1.0 / 255.0), surface.hard)
        pixels[y, x] = blend(int(pixels[y, x]), int(stamp.color), opacity)
        ink[y, x] = 0


@kernel
def _ink_segment(ink: NDArray[np.uint8], inked: Plane, stamp: Row, start: Row, end: Row) -> None:
    height, width = ink.shape
    x0, y0 = _placed(stamp, start)
    x1, y1 = _placed(stamp, end)
    dx, dy = x1 - x0, y1 - y0
    per_square = 1.0 / (dx * dx + dy * dy + 1e-18)
    per_drop = 1.0 / (dy if abs(dy) > 1e-9 else 1e-9)
    thin, widening = stamp.width * start.width, stamp.width * (end.width - start.width)
    faint, gain = stamp.opacity * start.opacity, stamp.opacity * (end.opacity - start.opacity)
    reach = 0.5 * (thin + clamp(widening, 0.0, math.inf)) + 0.5
    top, bottom = (y0, y1) if y0 < y1 else (y1, y0)
    for y in range(clipped(top - reach + 0.5, height), clipped(bottom + reach + 0.5, height)):
        down = y + 0.5 - y0
        # Only the stretch of the segment within `reach` of this row can cover any of it.
        left = x0 + dx * clamp((down - reach) * per_drop, 0.0, 1.0)
        right = x0 + dx * clamp((down + reach) * per_drop, 0.0, 1.0)
        left, right = (left, right) if left < right else (right, left)
        for x in range(clipped(left - reach + 0.5, width), clipped(right + reach + 0.5, width)):
            across = x + 0.5 - x0
            along = clamp((across * dx + down * dy) * per_square, 0.0, 1.0)
            off_x, off_y = across - along * dx, down - along * dy
            thickness = thin + along * widening
            depth = 0.5 * thickness + 0.5 - math.sqrt(off_x * off_x + off_y * off_y)
            coverage = clamp(depth, 0.0, clamp(thickness, 0.0, 1.0))
            opacity = int(coverage * (faint + along * gain) * 255.0 + 0.5)
            if opacity > ink[y, x]:
                if ink[y, x] == 0:
                    inked[0] += 1
                    inked[inked[0]] = y << 16 | x
                ink[y, x] = opacity
