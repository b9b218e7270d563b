"""A plot's panel: its ground, grid and words, which are drawn anew only when an axis changes.

Where each part lies depends on the panel's size and on counts of characters, never on the font.
"""

from typing import NamedTuple

import numpy as np

from simcli.render.layers.hud import PlacedText, paste
from simcli.render.plots.axes import PlotAxis
from simcli.render.raster.canvas import Canvas
from simcli.render.raster.layout import Plane, Primitive
from simcli.render.raster.stamps import Floats, figure_of, new_stamps
from simcli.render.resources.lettering import Typeface
from simcli.render.theme import Theme, mixed
from simcli.scenario.colors import Color

_CHARACTER = 0.62
"""A digit's width, in font sizes."""
_LABEL_ROOM = 5
"""Characters that are kept for the labels at the side, so that the axes seldom have to move."""


class PixelBox(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    def of(self, pixels: Plane) -> Plane:
        return pixels[self.top : self.bottom, self.left : self.right]


class Captions(NamedTuple):
    title: str
    legend: list[tuple[str, Color]]
    across: str
    """What the horizontal axis is."""


class BarePanel(NamedTuple):
    """A bare panel, to be copied and drawn on."""

    pixels: Plane
    area: PixelBox
    """Between the axes."""
    across: PlotAxis
    up: PlotAxis

    def columns(self, values: Floats) -> Floats:
        return self.area.left + 0.5 + self.across.share(values) * (self.area.width - 1)

    def rows(self, values: Floats) -> Floats:
        """Far beyond the axis they are held at a distance, which keeps steep lines steep."""
        shares = np.clip(self.up.share(values), -1e3, 1e3)
        return self.area.bottom - 0.5 - shares * (self.area.height - 1)


def packed(color: Color) -> np.uint32:
    return np.uint32(int.from_bytes(bytes(color._replace(a=255)), "little"))


class Panel:
    def __init__(self, box: PixelBox, theme: Theme, words: Captions, face: Typeface | None) -> None:
        self.box, self._words, self._face = box, words, face
        self.size = max(int(2 * min(box.height / 14, box.width / 23)) / 2, 1.0)
        """Of the font, in pixels."""
        self.ground = mixed(theme.background, theme.ink, 0.07)._replace(a=255)
        self._grid, self._rule, self._dim, self._ink = (
            mixed(self.ground, theme.ink, share) for share in (0.1, 0.45, 0.72, 1)
        )
        self.colors = [self.ground, self._grid, self._rule, self._dim, self._ink]
        self._header = (1.6 if words.title else 0) + 2.3
        self._chart: BarePanel | None = None
        if face:
            face.check(words.title + "".join(text for text, _ in words.legend))

    @property
    def steps(self) -> tuple[int, int]:
        """The most that fit along the horizontal axis, and along the other."""
        across, up = self.box.width / self.size - 5, self.box.height / self.size - self._header - 3
        return min(max(int(across / 3), 2), 10), min(max(int(up / 1.3), 2), 8)

    def chart(self, across: PlotAxis, up: PlotAxis) -> BarePanel:
        if not self._chart or (self._chart.across, self._chart.up) != (across, up):
            self._chart = self._drawn(across, up)
        return self._chart

    def lay(self, pixels: Plane, own: Plane, canvas: Canvas) -> None:
        """Put the finished panel into the picture, with its corners rounded."""
        left, top, right, bottom = self.box
        inset = min(round(0.6 * self.size), self.box.width // 2, self.box.height // 2)
        x, y = [left + inset, right - inset] * 2, [top + inset] * 2 + [bottom - inset] * 2
        corners = new_stamps(4, self.ground, primitive=Primitive.DISC, x=x, y=y, radius=inset)
        canvas.paint(pixels, figure_of(corners))
        under, (height, width) = self.box.of(pixels), own.shape
        under[inset : height - inset] = own[inset : height - inset]
        under[:, inset : width - inset] = own[:, inset : width - inset]

    def _drawn(self, across: PlotAxis, up: PlotAxis) -> BarePanel:
        size, width, height = self.size, self.box.width, self.box.height
        longest = max([_LABEL_ROOM, *map(len, up.labels)])
        left = min(round((0.8 + _CHARACTER * longest) * size), width // 2)
        top = min(round(self._header * size), height // 2)
        overhang = max(1.5, 0.6 + 0.5 * _CHARACTER * max(map(len, across.labels), default=0))
        right, bottom = round(width - overhang * size), round(height - 3.1 * size)
        area = PixelBox(left, top, max(right, left + 1), max(bottom, top + 1))
        chart = BarePanel(np.full((height, width), packed(self.ground)), area, across, up)

        columns = chart.columns(np.array(across.ticks)).astype(np.intp)
        rows = chart.rows(np.array(up.ticks)).astype(np.intp)
        base = int(chart.rows(np.clip(0.0, [up.low], up.high))[0])
        for thickness in range(max(round(size / 14), 1)):
            lines = chart.pixels[thickness:, thickness:]
            lines[area.top : area.bottom, columns] = packed(self._grid)
            lines[rows, area.left : area.right] = packed(self._grid)
            lines[area.top : area.bottom, area.left] = packed(self._rule)
            lines[base, area.left : area.right] = packed(self._rule)
        if self._face:
            for piece in self._pieces(self._face, chart, columns.tolist(), rows.tolist()):
                paste(chart.pixels, [piece])
        return chart

    def _pieces(
        self, face: Typeface, chart: BarePanel, columns: list[int], rows: list[int]
    ) -> list[PlacedText]:
        size, area, words, small = self.size, chart.area, self._words, 0.92 * self.size
        margin, room = 0.9 * size, max(self.box.width - 1.8 * size, 1)
        pieces = []
        for label, x in zip(chart.across.labels, columns, strict=True):
            pieces.append(
                PlacedText(face.letters(label, small), x, area.bottom + 0.9 * size, self._dim)
            )
        for label, y in zip(chart.up.labels, rows, strict=True):
            letters = face.letters(label, small, "right")
            pieces.append(PlacedText(letters, area.left - 0.4 * size, y, self._dim))
        caption = face.letters(f"{words.across} {chart.across.factor}".rstrip(), small)
        pieces.append(
            PlacedText(caption, area.left + area.width / 2, area.bottom + 2.1 * size, self._dim)
        )
        if words.title:
            title = face.letters(
                words.title, face.fitted(words.title, 1.1 * size, room, 2 * size), "left"
            )
            pieces.append(PlacedText(title, margin, 1.25 * size, self._ink))

        legend = [(chart.up.factor, self._dim)] * bool(chart.up.factor) + words.legend
        own = face.fitted("    ".join(text for text, _ in legend), size, room, 2 * size)
        pen = margin
        for text, color in legend:
            letters = face.letters(text, own, "left")
            pieces.append(PlacedText(letters, pen, area.top - 1.3 * size, color))
            pen += letters.image.width + own
        return pieces
