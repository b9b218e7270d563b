"""The scenario format: frozen tables whose attributes are the keys of the file."""

from simcli.scenario.colors import Color
from simcli.scenario.model.bodies import Ball, Body, BodyGroup, Emitter, Fill, Single
from simcli.scenario.model.forces import Force
from simcli.scenario.model.joints import Chain, Joint
from simcli.scenario.model.obstacles import Follow, Motion, Obstacle, Repeat, Sensor
from simcli.scenario.model.picture import Render
from simcli.scenario.model.ranges import Range, bounds
from simcli.scenario.model.rules import Rule
from simcli.scenario.model.scenario import Scenario
from simcli.scenario.model.settings import FORMATS, SIDES, Format, Log, Output, WorldSettings
from simcli.scenario.model.sprites import Sprite
from simcli.scenario.model.values import Table
from simcli.scenario.model.waves import Ping, Receiver, Scanner, Waves
from simcli.scenario.parse.documents import LISTS

__all__ = [
    "FORMATS",
    "LISTS",
    "SIDES",
    "Ball",
    "Body",
    "BodyGroup",
    "Chain",
    "Color",
    "Emitter",
    "Fill",
    "Follow",
    "Force",
    "Format",
    "Joint",
    "Log",
    "Motion",
    "Obstacle",
    "Output",
    "Ping",
    "Range",
    "Receiver",
    "Render",
    "Repeat",
    "Rule",
    "Scanner",
    "Scenario",
    "Sensor",
    "Single",
    "Sprite",
    "Table",
    "Waves",
    "WorldSettings",
    "bounds",
]
