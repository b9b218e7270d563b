"""The plots of a picture: curves against time, and histograms."""

from collections.abc import Iterable, Iterator
from itertools import cycle, islice

import numpy as np

from simcli.render.context import Context
from simcli.render.history.moment import Moment
from simcli.render.own_colors import own_colors
from simcli.render.plots import distributions
from simcli.render.plots.axes import axis_around, axis_between
from simcli.render.plots.panel import BarePanel, Captions, Panel, PixelBox, packed
from simcli.render.raster.canvas import Canvas
from simcli.render.raster.layout import Plane, Primitive
from simcli.render.raster.stamps import Colors, Floats, figure_of, new_points, new_stamps
from simcli.render.resources.lettering import Typeface
from simcli.render.theme import mixed
from simcli.scenario.colors import Color
from simcli.scenario.model.overlays import Hud
from simcli.scenario.model.plots import Plot
from simcli.world.selectors import Selection

_USUAL_SIZE, _GAP = (300, 190), 10
_CURVE_POINTS = 128


class Drawn:
    """What the two kinds share. It is painted on a copy of its panel, which so clips it."""

    def __init__(self, panel: Panel, inks: list[Color]) -> None:
        self._panel, self._inks = panel, inks
        self._canvas = Canvas(panel.box.width, panel.box.height)

    def paint(self, pixels: Plane, moment: Moment) -> None:
        self._panel.lay(pixels, self._draw(moment), self._canvas)

    def colors(self) -> Colors:
        return np.array([*self._panel.colors, *self._inks], np.float64)

    def _draw(self, moment: Moment) -> Plane:
        raise NotImplementedError

    def _trace(self, own: Plane, chart: BarePanel, x: Floats, y: Floats, color: Color) -> None:
        """A line through these values, with gaps at NaN. What passes the axes is cut off."""
        known = np.isfinite(y)
        firsts, stops = np.flatnonzero(np.diff(known, prepend=False, append=False)).reshape(-1, 2).T
        width = max(0.16 * self._panel.size, 1.0)
        points = new_points(chart.columns(x), chart.rows(np.where(known, y, 0.0)))
        lines = new_stamps(len(firsts), color, primitive=Primitive.PATH, width=width)
        lines["first_point"], lines["point_count"] = firsts, stops - firsts
        lines["radius"] = self._panel.box.width + self._panel.box.height
        self._canvas.paint(own, figure_of(lines, points))
        top, bottom = max(chart.area.top - round(width), 0), chart.area.bottom + round(width)
        own[:top], own[bottom:] = chart.pixels[:top], chart.pixels[bottom:]


class Curves(Drawn):
    def __init__(self, context: Context, plot: Plot, box: PixelBox, face: Typeface | None) -> None:
        measures, names = context.world.scenario.measure, plot.show or ()
        self._numbers = [[measure.name for measure in measures].index(name) for name in names]
        self._range = plot.range
        self._whole = all(measures[number].is_whole for number in self._numbers)
        inks = _inks(context, plot, [measures[number].of for number in self._numbers])
        legend = [(name.replace("_", " "), ink) for name, ink in zip(names, inks, strict=True)]
        words = Captions(plot.title or "", legend, "time (s)")
        super().__init__(Panel(box, context.theme, words, face), inks)

    def _draw(self, moment: Moment) -> Plane:
        traces, now, present = moment.history.traces, moment.scene.time, moment.scene.measures
        assert traces and present is not None
        (steps_across, steps_up), window, curves = self._panel.steps, traces.window(now), []
        for number in self._numbers if now >= window[0] else ():
            times, values = traces.curve(number)
            curves.append((np.append(times, now), np.append(values, present[number])))
        if self._range:
            up = axis_between(*self._range, steps_up)
        else:
            values = np.concatenate([[0.0], *(values[np.isfinite(values)] for _, values in curves)])
            up = axis_around(values.min(), values.max(), steps_up, whole=self._whole)
        chart = self._panel.chart(axis_between(*window, steps_across), up)
        own = chart.pixels.copy()
        for (times, values), ink in zip(curves, self._inks, strict=False):
            self._trace(own, chart, times, values, ink)
        if curves:
            self._mark_tips(own, chart, now, np.array([values[-1] for _, values in curves]))
        return own

    def _mark_tips(self, own: Plane, chart: BarePanel, now: float, values: Floats) -> None:
        x, y, radius = chart.columns(np.array([now])), chart.rows(values), self._panel.size / 4
        tips = new_stamps(len(y), self._inks, primitive=Primitive.DISC, x=x, y=y, radius=radius)
        on_the_axis = np.abs(chart.up.share(values) - 0.5) < 0.501
        self._canvas.paint(own, figure_of(tips.compress(on_the_axis)))


class Histogram(Drawn):
    def __init__(self, context: Context, plot: Plot, box: PixelBox, face: Typeface | None) -> None:
        assert plot.histogram
        self._plot, self._quantity = plot, plot.histogram
        self._selection = plot.of and Selection(context.roster, plot.of)
        (bars,), curve = _inks(context, plot, [plot.of]), context.theme.ink
        legend = [(", ".join(plot.of or ["bodies"]), bars)] + [("Maxwell", curve)] * bool(
            plot.theory
        )
        panel = Panel(box, context.theme, Captions(plot.title or "", legend, self._quantity), face)
        super().__init__(panel, [mixed(panel.ground, bars, 0.85 * bars.a / 255), bars, curve])

        steps, _ = panel.steps
        sides = {"x": (0.0, context.world.width), "y": (0.0, context.world.height)}
        if given := plot.range or sides.get(self._quantity):
            self._across = axis_between(*given, steps)
        else:
            top = context.top_speed
            reach = (0.0, 1.25 * top) if self._quantity == "speed" else (-top, top)
            self._across = axis_around(*reach, steps)

    def _draw(self, moment: Moment) -> Plane:
        bodies, bins = np.asarray(moment.scene.bodies), self._plot.bins
        if self._selection:
            bodies = bodies.compress(self._selection.matches(bodies["id"], bodies["tag"]))
        low, high = self._across.low, self._across.high
        counts = distributions.counts(bodies, self._quantity, low, high, bins)
        # Room for the bars of a settled gas, so that the axis stays put while they waver.
        tallest = max(counts.max(), min(3 / bins, 1) * len(bodies))
        up = axis_around(0, tallest, self._panel.steps[1], whole=True)
        chart = self._panel.chart(self._across, up)
        own = chart.pixels.copy()
        self._bars(chart.area.of(own), up.share(counts))
        if self._plot.theory:
            at = low + (high - low) * np.arange(_CURVE_POINTS + 1) / _CURVE_POINTS
            density = distributions.maxwell(bodies, self._quantity, at)
            self._trace(own, chart, at, density * (high - low) / bins, self._inks[-1])
        return own

    def _bars(self, area: Plane, shares: Floats) -> None:
        """On whole pixels, with a gap between them where there is room for one."""
        height, width = area.shape
        bar = np.arange(width) * len(shares) // width
        heights = np.ceil(shares * (height - 1))[bar]
        if width >= 4 * len(shares):
            heights[np.diff(bar, prepend=-1) != 0] = 0
        above_the_axis = np.arange(height - 1, 0, -1)[:, None]
        np.copyto(area[:-1], packed(self._inks[0]), where=above_the_axis <= heights)


def plots(context: Context, face: Typeface | None) -> list[Drawn]:
    declared = context.world.scenario.plot
    return [
        (Curves if plot.show else Histogram)(context, plot, box, face)
        for plot, box in zip(declared, _boxes(context, declared), strict=True)
    ]


def _boxes(context: Context, declared: Iterable[Plot]) -> Iterator[PixelBox]:
    """Those with no `position` fill columns from the right, and keep clear of a hud there."""
    theme, view, hud = context.theme, context.view, context.render.overlay("hud", Hud)
    gap, rising = round(_GAP * theme.unit), hud is not None and hud.corner == "top-right"
    right, used, widest = view.width - gap, gap, 0
    for plot in declared:
        sides = zip(plot.size or (None, None), _USUAL_SIZE, (view.width, view.height), strict=True)
        width, height = (min(max(round(theme.pixels(a, b)), 1), most) for a, b, most in sides)
        if plot.position:
            x, y = (place * theme.resolution for place in plot.position)
            left, top = round(x - width / 2), round(y - height / 2)
        else:
            if widest and used + height > view.height:
                right, used, widest = right - widest - gap, gap, 0
            left, top = right - width, view.height - used - height if rising else used
            used, widest = used + height + gap, max(widest, width)
        left, top = min(max(left, 0), view.width - width), min(max(top, 0), view.height - height)
        yield PixelBox(left, top, left + width, top + height)


def _inks(context: Context, plot: Plot, subjects: list[tuple[str, ...] | None]) -> list[Color]:
    """What is of one body, or of one group, has its colour. The rest take the theme's others."""
    if plot.color:
        return list(islice(cycle(plot.color), len(subjects)))
    groups, palettes = (
        context.roster.objects.groups,
        own_colors(context.world.scenario, context.roster),
    )
    worn: dict[tuple[str, ...], Color] = {
        (group.name,): colors[0]._replace(a=255)
        for group, colors in zip(groups, palettes, strict=True)
        if len(colors) == 1 and group.type in ("ball", "body")
    }
    chosen = [worn.get(subject or ()) for subject in subjects]
    chosen = [None if ink in chosen[:place] else ink for place, ink in enumerate(chosen)]
    theme = context.theme
    choices = [theme.ink] * any(chosen) + list(theme.bodies)
    spare = (ink for ink in choices if ink not in chosen)
    return [ink or next(spare) for ink in chosen]
