"""Making and editing stamps, many at a time."""

from collections.abc import Iterable, Sequence
from typing import cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from simcli.jit.rows import Column, Rows, table
from simcli.numerics.trig import cos_sin
from simcli.render.raster.layout import Figure, Plane, Point, Primitive, Stamp, Texture

Floats = NDArray[np.float64]
Colors = NDArray[np.float64]
"""Red, green, blue and opacity along the last axis, each from 0 to 255."""
Textures = tuple[Rows[Texture], Plane]

_BLANK = np.zeros(1, Stamp.dtype)
_BLANK[["cos", "scale_x", "scale_y", "end_cos", "opacity"]] = (1, 1, 1, -1, 1)
_RAW = np.dtype((np.void, Stamp.dtype.itemsize))
"""As plain bytes, rows are copied many times faster than field by field."""


def _raw(stamps: Rows[Stamp]) -> Column:
    return np.asarray(stamps).view(_RAW)


def _typed(raw: Column) -> Rows[Stamp]:
    return cast("Rows[Stamp]", raw.view(Stamp.dtype))


def new_stamps(count: int, paint: ArrayLike | None = None, **columns: ArrayLike) -> Rows[Stamp]:
    """Stamps that are upright, unscaled and opaque, but for the columns given."""
    stamps = _typed(_BLANK.view(_RAW).repeat(count))
    for name, values in columns.items():
        stamps[name] = values
    if paint is not None:
        set_colors(stamps, paint)
    return stamps


def new_points(
    x: ArrayLike, y: ArrayLike, width: ArrayLike = 1, opacity: ArrayLike = 1
) -> Rows[Point]:
    points = table(Point, np.size(x))
    points["x"], points["y"] = np.ravel(x), np.ravel(y)
    points["width"], points["opacity"] = width, opacity
    return points


NO_POINTS = new_points([], [])
NO_TEXTURES: Textures = table(Texture, 0), np.zeros(0, np.uint32)
SQUARE = new_points([-1, 1, 1, -1], [-1, -1, 1, 1])


def figure_of(
    stamps: Rows[Stamp], points: Rows[Point] = NO_POINTS, textures: Textures = NO_TEXTURES
) -> Figure:
    return Figure(stamps, points, *textures)


NOTHING = figure_of(new_stamps(0))


def set_colors(stamps: Rows[Stamp], colors: ArrayLike) -> None:
    levels = np.asarray(colors, np.float64)
    whole = (levels + 0.5).astype(np.int32)
    stamps["color"] = whole[..., 0] | whole[..., 1] << 8 | whole[..., 2] << 16
    stamps["opacity"] = levels[..., 3] / 255


def colors_of(stamps: Rows[Stamp]) -> Colors:
    packed = stamps["color"]
    return np.stack((packed & 255, packed >> 8 & 255, packed >> 16, stamps["opacity"] * 255), -1)


def distinct_colors(stamps: Rows[Stamp]) -> Colors:
    """Of the stamps that are not clear."""
    shown = np.flatnonzero(stamps["opacity"])
    _, first = np.unique(stamps["color"][shown], return_index=True)
    return colors_of(stamps.take(shown[first]))


def unpacked(words: Column) -> Colors:
    """From 0xAABBGGRR."""
    return np.ascontiguousarray(words, "<u4").view(np.uint8).reshape(-1, 4).astype(np.float64)


def set_arcs(stamps: Rows[Stamp], start: ArrayLike, sweep: ArrayLike) -> None:
    half = np.minimum(sweep, 360.0) / 2
    stamps["cos"], stamps["sin"] = cos_sin(np.add(start, half))
    stamps["end_cos"], stamps["end_sin"] = cos_sin(half)


def turn(stamps: Rows[Stamp], cos: ArrayLike, sin: ArrayLike) -> None:
    """Turn each stamp further about its origin."""
    old_cos, old_sin = stamps["cos"], stamps["sin"]
    stamps["cos"], stamps["sin"] = old_cos * cos - old_sin * sin, old_cos * sin + old_sin * cos


def outlines(fills: Rows[Stamp], colors: ArrayLike, widths: ArrayLike) -> Rows[Stamp]:
    """The strokes around discs and polygons."""
    strokes = copied(fills)
    set_colors(strokes, colors)
    is_disc = fills["primitive"] == Primitive.DISC
    strokes["primitive"] = np.where(is_disc, Primitive.ARC, Primitive.OUTLINE)
    strokes["width"], strokes["label"] = widths, 0
    return strokes


def copied(stamps: Rows[Stamp]) -> Rows[Stamp]:
    return _typed(_raw(stamps).copy())


def interleaved(slots: Sequence[Rows[Stamp]]) -> Rows[Stamp]:
    """The first stamp of every slot, then the second of every slot, and so on."""
    if len(slots) == 1:
        return slots[0]
    return _typed(np.stack([_raw(slot) for slot in slots], axis=1).ravel())


def end_to_end(parts: Iterable[Rows[Stamp]]) -> Rows[Stamp]:
    return _typed(np.concatenate([_raw(part) for part in parts]))


def by_layer(stamps: Rows[Stamp]) -> Rows[Stamp]:
    """From the lowest layer up, and otherwise in the order given."""
    layers = stamps["layer"]
    if (layers[1:] >= layers[:-1]).all():
        return stamps
    return stamps.take(np.argsort(layers, kind="stable"))
