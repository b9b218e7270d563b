"""Numbers written over the picture."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from simcli.numerics.trig import cos_sin
from simcli.render.atlas import Atlas
from simcli.render.layout import Figure, Form
from simcli.render.lettering import Letters, Typeface
from simcli.render.stage import Stage
from simcli.render.stamps import Colors, Floats, end_to_end, figure_of, new_points, new_stamps
from simcli.render.theme import faded, mixed
from simcli.scenario.colors import Color
from simcli.scenario.model.overlays import Hud, Readout

Metrics = Mapping[str, float]

_CORNER = np.array(cos_sin(np.arange(7) * 15.0))
_RESERVED = "000,000"
"""The panel keeps room for this, so that it does not twitch as the numbers change."""


class Piece(NamedTuple):
    letters: Letters
    x: float
    y: float
    color: Color


def written(readout: Readout, time: float, metrics: Metrics) -> str:
    """Counts in full, and other numbers to four figures, unless `digits` says otherwise."""
    is_time = readout.metric == "time"
    value = (
        time
        if is_time
        else metrics.get({"energy": "energy_end"}.get(readout.metric, readout.metric))
    )
    digits = 2 if is_time and readout.digits is None else readout.digits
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
    if readout.metric.startswith("sensor."):
        return readout.metric.removeprefix("sensor.")
    return readout.metric.replace("_", " ")


class HudPanel:
    def __init__(self, stage: Stage, setting: Hud, face: Typeface) -> None:
        self._stage, self._face, self._corner = stage, face, setting.corner
        readouts = [
            Readout.model_construct(metric=item) if isinstance(item, str) else item
            for item in setting.show
        ]
        self._rows = [readout for readout in readouts if not readout.position]
        self._scores = [readout for readout in readouts if readout.position]
        self.needs_metrics = any(readout.metric != "time" for readout in readouts)
        theme = stage.theme
        self._size, self._ink = theme.pixels(setting.size, 15), setting.color or theme.ink
        self._ground = faded(mixed(theme.background, theme.ink, 0.07), 0.85)
        face.check("0123456789" + "".join(_label(r) + (r.unit or "") for r in readouts))

    def figure(self, time: float, metrics: Metrics) -> Figure:
        pieces = [self._score(readout, time, metrics) for readout in self._scores]
        outline, rows = self._panel(time, metrics) if self._rows else (np.zeros((2, 0)), [])
        pieces += rows
        atlas, (width, height, _) = Atlas(), self._stage.view
        panel = new_stamps(
            2, (self._ground, faded(self._ink, 0.14)), radius=width + height, width=1
        )
        panel["form"], panel["point_count"] = (Form.POLYGON, Form.OUTLINE), outline.shape[1]
        texts = new_stamps(
            len(pieces),
            np.reshape([piece.color for piece in pieces], (-1, 4)),
            form=Form.IMAGE,
            texture=[atlas.add(piece.letters.image) for piece in pieces],
            x=[np.rint(piece.x) + piece.letters.x for piece in pieces],
            y=[np.rint(piece.y) + piece.letters.y for piece in pieces],
            scale_x=[piece.letters.image.width / 2 for piece in pieces],
            scale_y=[piece.letters.image.height / 2 for piece in pieces],
        )
        stamps = end_to_end((panel, texts)) if rows else texts
        return figure_of(stamps, new_points(*outline), atlas.tables())

    def _score(self, readout: Readout, time: float, metrics: Metrics) -> Piece:
        text = f"{_label(readout)} {written(readout, time, metrics)}".lstrip()
        x, y = np.multiply(readout.position or (0, 0), self._stage.scale)
        letters = self._face.letters(text, self._stage.theme.pixels(readout.size, 32))
        return Piece(letters, x, y, readout.color or self._ink)

    def _panel(self, time: float, metrics: Metrics) -> tuple[Floats, list[Piece]]:
        """Its outline, and its rows: labels to the left, numbers to the right."""
        letters, size = self._face.letters, self._size
        sizes = [row.size or size for row in self._rows]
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
        left = self._stage.view.width - pad - width if "right" in self._corner else pad
        top = self._stage.view.height - pad - height if "bottom" in self._corner else pad
        pieces, y = [], top + pad / 2
        for row, label, value, own in zip(self._rows, labels, values, heights, strict=True):
            pieces.append(Piece(label, left + pad, y + own / 2, faded(self._ink, 0.62)))
            pieces.append(Piece(value, left + width - pad, y + own / 2, row.color or self._ink))
            y += own
        return _rounded(left + 0.5, top + 0.5, width - 1, height - 1, 0.45 * size), pieces

    def colors(self) -> Colors:
        chosen = [readout.color for readout in (*self._rows, *self._scores) if readout.color]
        return np.array([self._ground, self._ink, *chosen], np.float64)


def _rounded(left: float, top: float, width: float, height: float, radius: float) -> Floats:
    """The x and the y of points around a rect with round corners."""
    cos, sin = _CORNER * radius
    x0, x1, y0, y1 = left + radius, left + width - radius, top + radius, top + height - radius
    x = np.concatenate((x1 + cos, x0 - sin, x0 - cos, x1 + sin))
    return np.array((x, np.concatenate((y1 + sin, y1 + cos, y0 - sin, y0 - cos))))
