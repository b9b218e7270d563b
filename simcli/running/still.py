"""One picture of a scenario."""

import math
from collections.abc import Callable

from simcli.errors import Mistake, ScenarioError
from simcli.records.snapshot import Pixels
from simcli.records.timeline import FRAME_SLACK
from simcli.running.playback import play
from simcli.scenario.model import Scenario
from simcli.world.build import build_world


def still(scenario: Scenario, time: float, progress: Callable[[float], object]) -> Pixels:
    """The pixels that a frame at this time has."""
    if not (math.isfinite(time) and 0 <= time <= scenario.duration):
        problem = f"the time {time:g} is outside the run, which is from 0 to {scenario.duration:g}"
        raise ScenarioError(Mistake(problem, "Choose another, or --set a longer duration."))
    playback = play(build_world(scenario), pixels=True)
    for batch in playback.advance(min(time + FRAME_SLACK, scenario.duration)):
        progress(batch.until)
    return playback.picture(time)
