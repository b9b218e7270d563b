"""All that a frame depends on."""

import copy
import math
from collections.abc import Mapping
from typing import NamedTuple, Self

from simcli.numerics.draws import Draws
from simcli.records.layout import Batch
from simcli.records.snapshot import Scene
from simcli.render.history.events import HitLog, RecentEvents
from simcli.render.history.paths import Departed, Paths
from simcli.render.history.samples import Pursuit, StrobeLog
from simcli.render.history.traces import Traces
from simcli.render.raster.viewport import Viewport
from simcli.scenario.model.camera import Effect
from simcli.scenario.model.overlays import Flashes, Strobe, Trails
from simcli.scenario.model.selectors import EventFilter
from simcli.world.roster import Roster
from simcli.world.selectors import EventMatcher
from simcli.world.world import World

Metrics = Mapping[str, float | str | None]

_FLASH_SECONDS = 0.3
_MOST_FLASHES = 4000
_EFFECTS = {"shatter": (1.1, 400), "sparks": (0.5, 1000), "ripple": (0.7, 300), "shake": (0.4, 16)}
"""The seconds of video that each lasts, and the most events that show at once."""
_MOST_PARTICLES = 40_000


class History:
    """What looks, overlays, effects, plots and the camera need of the past, and no more."""

    def __init__(self, world: World, roster: Roster) -> None:
        scenario, render = world.scenario, world.scenario.render
        self.hits = HitLog(roster)
        trails, strobe = render.overlay("trails", Trails), render.overlay("strobe", Strobe)
        self.paths = Paths(world, roster, trails) if trails else None
        self.departed = Departed()
        self.strobe = strobe and StrobeLog(roster, strobe, render.start)
        self.pursuit = Pursuit(world, roster) if scenario.camera.follows else None
        self.effects = [_recent_for(effect, world, roster) for effect in scenario.effect]
        self.traces = Traces(scenario) if any(plot.show for plot in scenario.plot) else None
        self.impacts: RecentEvents | None = None
        if flashes := render.overlay("flashes", Flashes):
            matcher = EventMatcher(roster, EventFilter.model_construct(a=flashes.of))
            seconds = flashes.seconds or _FLASH_SECONDS * render.speed
            self.impacts = RecentEvents(matcher, seconds, _MOST_FLASHES, reorder=False)

    def observe(self, batch: Batch) -> None:
        records = self.hits, self.paths, self.departed, self.impacts, self.traces
        for record in (*records, *self.effects):
            if record:
                record.observe(batch)

    @property
    def due(self) -> float:
        """The next time at which it must be given the scene."""
        camera = self.pursuit.due if self.pursuit else math.inf
        return min(camera, self.strobe.due) if self.strobe else camera

    def sample(self, scene: Scene) -> None:
        if self.pursuit and self.pursuit.due <= scene.time:
            self.pursuit.sample(scene)
        if self.strobe and self.strobe.due <= scene.time:
            self.strobe.sample(scene, self.hits)

    def frozen(self) -> Self:
        """A copy that the run's going on does not change. It shares all that is never written."""
        twin = copy.copy(self)
        vars(twin).update({name: copy.copy(record) for name, record in vars(self).items()})
        twin.effects = list(map(copy.copy, self.effects))
        return twin


def _recent_for(effect: Effect, world: World, roster: Roster) -> RecentEvents:
    seconds, most = _EFFECTS[effect.type]
    return RecentEvents(
        EventMatcher(roster, effect),
        effect.seconds or seconds * world.timeline.speed,
        min(most, _MOST_PARTICLES // (effect.count or 1)),
        salt=int(Draws(world.scenario.seed, effect.name).uniform(1)[0] * 2**53),
        reorder=True,
    )


class Moment(NamedTuple):
    scene: Scene
    history: History
    viewport: Viewport
