"""Numbers written over the picture."""

import functools
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageChops

from simcli.render.context import Context
from simcli.render.history.moment import Metrics
from simcli.render.looks import label_of
from simcli.render.raster.blending import OPAQUE
from simcli.render.raster.layout import Plane
from simcli.render.raster.stamps import Colors
from simcli.render.resources.lettering import Letters, Typeface
from simcli.render.theme import faded, mixed
from simcli.scenario.colors import Color
from simcli.scenario.model.conditions import metric_in
from simcli.scenario.model.overlays import Hud, Readout

_RESERVED = "000,000"
"""The panel keeps room for this, so that it does not twitch as the numbers change."""


class PlacedText(NamedTuple):
    letters: Letters
    x: float
    y: float
    color: Color

    @property
    def corner(self) -> tuple[int, int]:
        """The pixel at its top left."""
        image, x, y, _ = self.letters
        left, top = round(x - image.width / 2), round(y - image.height / 2)
        return round(self.x) + left, round(self.y) + top


def paste(pixels: Plane, pieces: list[PlacedText]) -> None:
    """Within the first piece's box. Pillow does it, so that a hud adds nothing to compile."""
    (x, y), (width, height) = pieces[0].corner, pieces[0].letters.image.size
    left, top = max(x, 0), max(y, 0)
    under = pixels[top : max(y + height, 0), left : max(x + width, 0)]
    if not under.size:
        return
    patch, opaque = (
        Image.frombytes("RGBA", under.shape[::-1], under.tobytes()),
        under.min() >= OPAQUE,
    )
    for piece in pieces:
        (x, y), stencil, color = piece.corner, piece.letters.image, piece.color
        if color.a < 255:
            stencil = ImageChops.multiply(stencil, ImageChops.constant(stencil, color.a))
        if opaque:
            patch.paste((*color[:3], 255), (x - left, y - top), stencil)
        else:
            # Pasting mixes alpha as one more channel, which is right only over what is opaque.
            ink = Image.new("RGB", stencil.size, color[:3])
            ink.putalpha(stencil)
            patch.alpha_composite(ink, (x - left, y - top))
        if piece.letters.emoji:
            patch.alpha_composite(piece.letters.emoji, (x - left, y - top))
    under[:] = np.frombuffer(patch.tobytes(), np.uint32).reshape(under.shape)


def written(readout: Readout, time: float, metrics: Metrics) -> str:
    """Counts in full, and other numbers to four figures, unless `digits` says otherwise."""
    is_time = readout.metric == "time"
    value = metric_in(metrics, time, readout.metric)
    digits = 2 if is_time and readout.digits is None else readout.digits
    if isinstance(value, str):
        return f"{value} {readout.unit or ''}".rstrip()
    if value is None:
        text = "–"
    elif digits is not None:
        text = f"{value:z,.{digits}f}"
    elif isinstance(value, int | np.integer) or value == 0 or 999.95 <= abs(value) < 1e10:
        text = f"{value:z,.0f}"
    else:
        text = f"{value:#.4g}"
    unit = "s" if is_time and readout.unit is None else readout.unit
    return f"{text.replace('-', '−')} {unit or ''}".rstrip()


def _label(readout: Readout) -> str:
    if readout.label is not None or readout.position:
        return readout.label or ""
    family, _, name = readout.metric.partition(".")
    if family == "sensor" and name:
        return name
    words = name if family in ("score", "rule") and name else f"{family} {name}".rstrip()
    return words.replace("_", " ")


class HudPanel:
    def __init__(self, context: Context, setting: Hud, face: Typeface) -> None:
        self._context, self._face, self._corner = context, face, setting.corner
        readouts = setting.readouts
        self._rows = [readout for readout in readouts if not readout.position]
        self._scores = [readout for readout in readouts if readout.position]
        theme = context.theme
        self._ink = setting.color or theme.ink
        self._size = self._fitted(self._rows, theme.pixels(setting.size, 15))
        self._row_sizes = [
            self._fitted([row], theme.pixels(row.size, 15) if row.size else self._size)
            for row in self._rows
        ]
        self._score_sizes = [self._fitted([s], theme.pixels(s.size, 32), "0") for s in self._scores]
        self._ground = faded(mixed(theme.background, self._ink, 0.1), 0.93)
        face.check("0123456789" + "".join(_label(r) + (r.unit or "") for r in readouts))

    def _fitted(self, readouts: list[Readout], size: float, number: str = _RESERVED * 2) -> float:
        """Text too large for the picture is made smaller. The panel's padding counts as digits."""
        lines = "\n".join(f"{_label(each)} {number}{each.unit or ''}" for each in readouts)
        return self._face.fitted(lines, size, self._context.view.width, self._context.view.height)

    def paint(self, pixels: Plane, time: float, metrics: Metrics) -> None:
        metrics = {name: self._labelled(value) for name, value in metrics.items()}
        if self._rows:
            paste(pixels, self._panel(time, metrics))
        for readout, size in zip(self._scores, self._score_sizes, strict=True):
            paste(pixels, [self._score(readout, size, time, metrics)])

    def _labelled(self, value: float | str | None) -> float | str | None:
        """A measure that names an object shows its label."""
        roster = self._context.roster
        id = roster.objects.find(value) if isinstance(value, str) else None
        return value if id is None else label_of(roster, id)

    def _score(self, readout: Readout, size: float, time: float, metrics: Metrics) -> PlacedText:
        text = f"{_label(readout)} {written(readout, time, metrics)}".lstrip()
        x, y = self._context.framing.uncropped.place(*readout.position or (0, 0))
        return PlacedText(
            self._face.letters(text, size), float(x), float(y), readout.color or self._ink
        )

    def _panel(self, time: float, metrics: Metrics) -> list[PlacedText]:
        """Its ground, and its rows: labels to the left, numbers to the right."""
        letters, size, sizes = self._face.letters, self._size, self._row_sizes
        labels = [letters(_label(row), size, "left") for row in self._rows]
        values = [
            letters(written(row, time, metrics), own, "right")
            for row, own in zip(self._rows, sizes, strict=True)
        ]
        widest = max(each.image.width for each in (*values, letters(_RESERVED, size, "right")))
        pad = round(0.7 * size)
        width = max(each.image.width for each in labels) + widest + 3 * pad
        heights = [round(1.4 * max(own, size)) for own in sizes]
        height = sum(heights) + pad
        left = self._context.view.width - pad - width if "right" in self._corner else pad
        top = self._context.view.height - pad - height if "bottom" in self._corner else pad
        ground = _rounded(width, height, 0.5 * size)
        pieces, y = [PlacedText(ground, left, top, self._ground)], top + pad // 2
        for row, label, value, own in zip(self._rows, labels, values, heights, strict=True):
            pieces.append(PlacedText(label, left + pad, y + own // 2, faded(self._ink, 0.62)))
            pieces.append(
                PlacedText(value, left + width - pad, y + own // 2, row.color or self._ink)
            )
            y += own
        return pieces

    def colors(self) -> Colors:
        chosen = [readout.color for readout in (*self._rows, *self._scores) if readout.color]
        return np.array([self._ground, self._ink, *chosen], np.float64)


@functools.lru_cache(8)
def _rounded(width: int, height: int, radius: float) -> Letters:
    """The stencil of a rect with round corners, set by its top left corner."""
    x, y = (np.abs(np.arange(side) + 0.5 - side / 2) - side / 2 for side in (width, height))
    x, y = np.maximum(x + radius, 0), np.maximum(y + radius, 0)[:, None]
    cover = np.clip(radius + 0.5 - np.sqrt(x * x + y * y), 0, 1)
    return Letters(Image.fromarray((255 * cover + 0.5).astype(np.uint8)), width / 2, height / 2)
