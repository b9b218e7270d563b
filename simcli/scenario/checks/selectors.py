"""Each word of a selector names something that could exist, and no tag is an object's name."""

from collections.abc import Collection, Iterable, Iterator
from itertools import islice

from simcli.errors import KeyPath, Mistake
from simcli.scenario.checks.names import Declared, declared_tables, is_wave, unknown_name
from simcli.scenario.diagnostics.wording import shown
from simcli.scenario.model import Scenario
from simcli.scenario.model.selectors import ANY_BODY, ANY_OBSTACLE, TagWord, Words
from simcli.scenario.source import MOST_MISTAKES

_NAMING = Words, TagWord


def selector_mistakes(scenario: Scenario, parts: list[tuple[KeyPath, object]]) -> Iterator[Mistake]:
    """`parts` are those that a `walk` of the scenario finds."""
    found = [(path, value) for path, value in parts if isinstance(value, _NAMING)]
    if not found:
        return
    declared = declared_tables(scenario)
    tags = {value: None for _, value in found if isinstance(value, TagWord)}

    def each() -> Iterator[Mistake]:
        for path, value in found:
            if isinstance(value, Words):
                yield from unknown_words(value, scenario, declared, tags, path)
                if path[-1] == "ignores":
                    yield from ignored_waves(value, path)
            elif value in declared:
                problem = f"{shown(value)} is the name of a [[{declared[value][0]}]]"
                yield Mistake(problem, "A tag needs a word of its own.", path)

    yield from islice(each(), MOST_MISTAKES + 1)


def ignored_waves(words: Iterable[str], path: KeyPath) -> Iterator[Mistake]:
    if any(word == "wave" or is_wave(word) for word in words):
        yield Mistake("a wave cannot be ignored", "See waves.targets and waves.absorb.", path)


def unknown_words(
    words: Iterable[str],
    scenario: Scenario,
    declared: Declared,
    tags: Collection[str],
    path: KeyPath,
) -> Iterator[Mistake]:
    walls = [f"wall.{side}" for side in scenario.world.sides]
    built_in = [*walls, *(["wall"] if walls else []), "wave", ANY_BODY, ANY_OBSTACLE]
    for word in words:
        if word in built_in or word in tags or is_wave(word):
            continue
        if word.partition(".")[0] == "wall" and len(walls) < 4:
            yield Mistake(f"the world has no {shown(word)}", "See world.walls.", path)
        else:
            yield from unknown_name(word, declared, path, [*built_in, *tags])
