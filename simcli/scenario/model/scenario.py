"""A whole scenario."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, PrivateAttr, model_validator

from simcli.errors import KeyPath, Mistake, ScenarioError
from simcli.scenario import limits
from simcli.scenario.model.bodies import Ball, Body, Emitter, Fill
from simcli.scenario.model.camera import Camera, Effect
from simcli.scenario.model.choices import options
from simcli.scenario.model.deferred import Section, Tables
from simcli.scenario.model.forces import Force
from simcli.scenario.model.joints import Chain, Joint
from simcli.scenario.model.measures import Expect, Measure
from simcli.scenario.model.obstacles import Obstacle, Sensor
from simcli.scenario.model.picture import Render
from simcli.scenario.model.plots import Plot
from simcli.scenario.model.ranges import Range, bounds
from simcli.scenario.model.rules import Action, Rule
from simcli.scenario.model.selectors import TagWord
from simcli.scenario.model.settings import Log, Output, WorldSettings
from simcli.scenario.model.sounds import Sound
from simcli.scenario.model.sprites import Sprite
from simcli.scenario.model.values import WHOLE, Asset, Positive, Table, number
from simcli.scenario.model.waves import Ping, Receiver, Scanner, Waves
from simcli.scenario.parse.documents import LISTS, OBJECT_LISTS, plain, with_value, written_at
from simcli.scenario.source import Source

_RIGID_ACTIONS = ("friction", "spin", "stick")


class Scenario(Table):
    """A scene, how long it runs and what is recorded. `simcli.load` makes one."""

    version: Annotated[int, Field(strict=True, ge=1, le=limits.VERSION), WHOLE] = 1
    """The version of the scenario format."""
    extends: Asset | None = None
    """Another scenario file, from which this one [starts](#variants). Loading merges the two."""
    name: Annotated[str, Field(strict=True, max_length=1000)] = ""
    """A title for the log and the report; the file's stem if left out."""
    duration: Annotated[float, number(ge=limits.SMALLEST, le=limits.DURATION)] = 10.0
    """Simulated seconds."""
    seed: Annotated[int, Field(strict=True, ge=0, le=2**63 - 1), WHOLE] = 0
    """Decides every random draw."""
    sample_interval: Positive | None = None
    """Seconds between the samples of measures; a thousandth of `duration` if left out."""

    world: Section[WorldSettings] = Field(default_factory=WorldSettings)
    """The space, its forces and its solver."""
    render: Section[Render] = Field(default_factory=Render)
    """The frames."""
    camera: Section[Camera] = Field(default_factory=Camera)
    """Which part of the world the frames show."""
    output: Section[Output] = Field(default_factory=Output)
    """The files that a run writes."""
    log: Section[Log] = Field(default_factory=Log)
    """Which events are written."""

    ball: Tables[Ball] = ()
    """Discs that move."""
    body: Tables[Body] = ()
    """Rects and polygons that move."""
    fill: Tables[Fill] = ()
    """Groups of bodies that are there from the start."""
    chain: Tables[Chain] = ()
    """Rows of balls that are joined by rods."""
    emitter: Tables[Emitter] = ()
    """Groups of bodies that appear one by one."""
    joint: Tables[Joint] = ()
    """Rods, ropes, springs, pins, sliders and welds."""
    force: Tables[Force] = ()
    """Wind, attraction and drag."""
    obstacle: Tables[Obstacle] = ()
    """Shapes of infinite mass."""
    sensor: Tables[Sensor] = ()
    """Areas that count, remove or respawn bodies."""
    waves: Section[Waves] = Field(default_factory=Waves)
    """What all waves share."""
    ping: Tables[Ping] = ()
    """The starts of waves."""
    receiver: Tables[Receiver] = ()
    """Points that hear echoes."""
    scanner: Tables[Scanner] = ()
    """Fans of rays."""
    rule: Tables[Rule] = ()
    """What the scene does when something happens."""
    sprite: Tables[Sprite] = ()
    """Shapes, images and texts that are only seen."""
    effect: Tables[Effect] = ()
    """Shards, sparks, ripples and shakes that events set off."""
    sound: Annotated[Tables[Sound], Field(max_length=limits.SOUNDS)] = ()
    """What is heard when something happens."""
    measure: Tables[Measure] = ()
    """Numbers to be had from the run."""
    plot: Tables[Plot] = ()
    """Charts in the picture."""
    expect: Tables[Expect] = ()
    """Tests of the finished run."""

    _source: Source = PrivateAttr(default_factory=Source)

    @model_validator(mode="before")
    @classmethod
    def _name_the_unnamed(cls, document: Any) -> Any:
        if not isinstance(document, dict):
            return document
        named = dict(document)
        for key in LISTS:
            if isinstance(tables := document.get(key), list):
                named[key] = [
                    {"name": f"{key}-{index}", **table} if isinstance(table, dict) else table
                    for index, table in enumerate(tables)
                ]
        return named

    @property
    def source(self) -> Source:
        return self._source

    @property
    def stem(self) -> str:
        """The file's name without its suffix, or "scenario" for one made from a dict."""
        return self._source.stem

    @property
    def solver(self) -> Literal["exact", "contact"]:
        """The solver that runs it, with "auto" decided."""
        if self.world.solver != "auto":
            return self.world.solver
        return "contact" if any(self.contact_features()) else "exact"

    @property
    def has_sound(self) -> bool:
        return bool(self.sound or self.output.sound or self.output.music)

    def as_dict(self, paths: Mapping[Path, str] | None = None) -> dict[str, Any]:
        """A dict that `load` takes back, with the keys that the files and the overrides set.

        Ranges and choices stay as they were written. Each file is named as `paths` says, or else
        in full.
        """
        document = self._source.document
        for key, file in self.assets().items():
            written = Path((paths or {}).get(file, file)).as_posix()
            document = with_value(document, written_at(document, key), written)
        return {"version": self.version, "name": self.name, **plain(document)}

    def tables(self, kinds: Iterable[str] = OBJECT_LISTS) -> Iterator[tuple[str, int, Any]]:
        """The named tables of these kinds, each with its kind and its index."""
        for kind in kinds:
            if tables := getattr(self, kind):
                for index, table in enumerate(tables):
                    yield kind, index, table

    def contact_features(self) -> Iterator[KeyPath]:
        """The keys that ask for what only the contact solver can do."""
        for key in ("friction", "wall_friction", "rolling_resistance"):
            if getattr(self.world, key):
                yield ("world", key)
        for kind, index, table in self.tables(("ball", "body", "fill", "emitter", "obstacle")):
            keys = vars(table)  # Pydantic is slow to say that it has no such attribute.
            if kind != "obstacle" and any(options(keys.get("shape"))):
                yield (kind, index, "shape")
            for key in ("friction", "spin", "rolling_resistance", "surface_speed"):
                value: float | Range | None = keys.get(key)
                if value and any(bounds(value)):
                    yield (kind, index, key)
        for path, action in self.actions():
            yield from ((*path, key) for key in _RIGID_ACTIONS if getattr(action, key))
        yield from ((kind, index) for kind, index, _ in self.tables(("chain", "joint", "force")))

    def actions(self) -> Iterator[tuple[KeyPath, Action]]:
        """Those of all rules, each with its path."""
        for place, rule in enumerate(self.rule):
            for index, action in enumerate(rule.do):
                yield ("rule", place, "do", index), action

    def changes(self, key: str) -> bool:
        """Whether any rule's action has this key, such as "radius" or "stop"."""
        return any(getattr(action, key) is not None for _, action in self.actions())

    def scores(self) -> list[str]:
        return list({action.score: None for _, action in self.actions() if action.score})

    def assets(self) -> dict[KeyPath, Path]:
        """The image, font and sound files that it names, by the key that names each."""
        return {path: value for path, value in walk(self) if isinstance(value, Path)}

    def tags(self) -> list[str]:
        """Every tag that an object has or can be given."""
        return list({str(value): None for _, value in walk(self) if isinstance(value, TagWord)})

    def __repr__(self) -> str:
        tables = [f"{len(some)} [[{key}]]" for key in LISTS if (some := getattr(self, key))]
        facts = ", ".join([f"{self.duration:g} s", f"seed {self.seed}", *tables])
        return f"<Scenario {self.name!r}: {facts}>"

    def error(self, mistakes: Mistake | Iterable[Mistake]) -> ScenarioError:
        """The error to raise for mistakes that have a `path`, with file, line and key filled in."""
        return self._source.error([mistakes] if isinstance(mistakes, Mistake) else mistakes)


def walk(value: object) -> list[tuple[KeyPath, Any]]:
    """A value and all within it that the file sets, but for plain numbers, each with its path."""
    found: list[tuple[KeyPath, Any]] = []
    _visit(value, (), found)
    return found


def _visit(value: object, path: KeyPath, found: list[tuple[KeyPath, Any]]) -> None:
    found.append((path, value))
    if type(value) is tuple:
        for index, part in enumerate(value):
            if type(part) is not float:
                _visit(part, (*path, index), found)
    elif given := isinstance(value, Table) and value.model_fields_set:
        for key, part in vars(value).items():
            if key in given and type(part) is not float:
                _visit(part, (*path, key), found)
