"""A scenario's frames in time, for those that need them without building the world."""

from simcli.records.timeline import Timeline
from simcli.scenario.model import Scenario


def timeline_of(scenario: Scenario) -> Timeline:
    render = scenario.render
    return Timeline(scenario.duration, render.fps, render.start, render.speed)
