"""How the members of each group of bodies are painted, as a table with a row for each group."""

from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import cast

import numpy as np

from simcli.jit.rows import Int32, Row, Rows, UInt32, table
from simcli.records.layout import BodyState, Changed
from simcli.records.objects import ObjectGroup
from simcli.records.tables import grown
from simcli.render.context import Context
from simcli.render.history.events import Hits
from simcli.render.looks import in_force, recolor
from simcli.render.own_colors import body_colors
from simcli.render.raster.layout import Stamp
from simcli.render.raster.stamps import Colors, Floats, colors_of, new_stamps, set_colors
from simcli.render.theme import UNSEEN
from simcli.scenario.colors import Color
from simcli.scenario.model.looks import BodyLook, ColorBy, GroupLook

_SAMPLED_MEMBERS = 256
"""Of each group, for the GIF's palette."""


class Style(Row):
    shine: float
    stroke_width: float
    stroke: UInt32
    hit_color: UInt32
    first_id: Int32
    first_color: Int32
    color_count: Int32
    """Its members take so many colours in turn."""
    layer: Int32
    ramp: Int32
    image: Int32
    """Numbers among the `ramps` and the `images`, from 1; 0 for none."""


class Ramp:
    """The colours that the members of a group take by their speed, age or hits."""

    def __init__(self, context: Context, setting: ColorBy) -> None:
        self._quantity = setting.quantity
        self._low, self._high = setting.range or (0.0, self._usual_high(context))
        self._stops = np.array(setting.colors or context.theme.heat, np.float64)

    def _usual_high(self, context: Context) -> float:
        if self._quantity == "speed":
            return context.top_speed
        return context.world.timeline.duration if self._quantity == "age" else 10.0

    def shares(self, states: Rows[BodyState], time: float | Floats, hits: Rows[Hits]) -> Floats:
        """How far along it each body is."""
        if self._quantity == "speed":
            values = np.sqrt(states["vx"] * states["vx"] + states["vy"] * states["vy"])
        elif self._quantity == "age":
            values = time - states["born"]
        else:
            values = hits["collisions"]
        return np.asarray((values - self._low) / (self._high - self._low)).clip(0, 1)

    def at(self, shares: Floats) -> Colors:
        place = shares * (len(self._stops) - 1)
        stop = np.minimum(place.astype(np.intp), len(self._stops) - 2)
        low, high = self._stops[stop], self._stops[stop + 1]
        colors: Colors = low + (high - low) * (place - stop)[:, None]
        return colors


class BodyStyles:
    """A ball that is added to the run adds one row."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.layers: set[int] = set()
        self.ramps: dict[ColorBy, tuple[int, Ramp]] = {}
        self.images: dict[Path, int] = {}
        self.any_shine = self.any_hit_color = False
        self.widest_stroke = 0.0
        self._rows = table(Style, 0)
        self._words: Rows[int] = cast(Rows[int], np.zeros(0, np.uint32))
        self._known = self._tables = self._word_count = 0
        self.keep_up()

    def of(self, states: Rows[BodyState]) -> Rows[Style]:
        self.keep_up()
        return self._rows.take(states["group"])

    def painted(self, states: Rows[BodyState], styles: Rows[Style]) -> Rows[Stamp]:
        """A stamp for each body, in its layer and in its own colour."""
        turn = (states["id"] - styles["first_id"]) % styles["color_count"]
        words = np.asarray(self._words).take(styles["first_color"] + turn)
        stamps = new_stamps(
            len(words), color=words & 0xFFFFFF, opacity=(words >> 24) / 255, layer=styles["layer"]
        )
        if states["changed"].any():
            recolor(stamps, states)
        return stamps

    def color_by(
        self,
        stamps: Rows[Stamp],
        states: Rows[BodyState],
        styles: Rows[Style],
        time: float | Floats,
        hits: Rows[Hits],
    ) -> None:
        """Give the stamps of bodies with a `color_by` the colours that they have at this time."""
        colors, ramp_of = colors_of(stamps), styles["ramp"] * ~in_force(states, Changed.COLOR)
        for number, ramp in self.ramps.values():
            rows = np.flatnonzero(ramp_of == number)
            colors[rows] = ramp.at(ramp.shares(states, time, hits)[rows])
        set_colors(stamps, colors)

    @cached_property
    def sample(self) -> tuple[Rows[BodyState], Floats]:
        """The first members of every group, as they start, and their vertices."""
        groups = zip(self._context.roster.objects.groups, self._rows["color_count"], strict=False)
        runs = (group.ids[: max(count, _SAMPLED_MEMBERS)] for group, count in groups if count)
        return self._context.first_states(np.fromiter(chain.from_iterable(runs), np.int32))

    def keep_up(self) -> None:
        """Take in the bodies that have been added to the run."""
        groups, tables = self._context.roster.objects.groups, self._context.roster.declarations
        if self._known < len(groups):
            self._rows = grown(self._rows, len(groups))
            for number in range(self._known, len(groups)):
                group, look = groups[number], tables[number]
                if group.type in ("ball", "body") and isinstance(look, BodyLook | GroupLook):
                    np.asarray(self._rows)[number] = self._describe(group, look)
                    self._tables += number not in self._context.roster.empty_variants
            self._known = len(groups)

    def _describe(self, group: ObjectGroup, look: BodyLook | GroupLook) -> tuple[float, ...]:
        """The fields of its Style."""
        stroke, stroke_width = self._context.theme.stroke(look)
        self.layers.add(look.layer)
        self.any_shine |= look.shine > 0
        self.widest_stroke = max(self.widest_stroke, stroke_width)
        self.any_hit_color |= look.hit_color is not None
        own = body_colors(look, self._tables, self._context.world.scenario, self._context.theme)
        words = [_word(color) for color in own]
        first, self._word_count = self._word_count, self._word_count + len(words)
        self._words = grown(self._words, self._word_count)
        np.asarray(self._words)[first : self._word_count] = words
        image = self.images.setdefault(look.image, len(self.images) + 1) if look.image else 0
        paints = look.shine, stroke_width, _word(stroke), _word(look.hit_color or UNSEEN)
        return *paints, group.first, first, len(words), look.layer, self._ramp(look), image

    def _ramp(self, look: BodyLook | GroupLook) -> int:
        setting = look.color_by
        if setting is None:
            return 0
        if isinstance(setting, str):
            setting = ColorBy.model_construct(quantity=setting)
        if setting not in self.ramps:
            self.ramps[setting] = len(self.ramps) + 1, Ramp(self._context, setting)
        return self.ramps[setting][0]


def _word(color: Color) -> int:
    return int.from_bytes(color, "little")
