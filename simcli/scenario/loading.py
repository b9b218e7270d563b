"""From a file, a text or a dict to a checked scenario."""

import contextlib
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import Any

from simcli.errors import Mistake, ScenarioError
from simcli.scenario import limits
from simcli.scenario.diagnostics.wording import from_system, shortened, shown, to_system
from simcli.scenario.merging import merged, moved
from simcli.scenario.model import Scenario
from simcli.scenario.overrides import overridden
from simcli.scenario.parse.bulk import too_many_tables
from simcli.scenario.parse.documents import LISTS, Document, plain, with_value
from simcli.scenario.parse.reading import lookalike, read_text
from simcli.scenario.parse.syntax import parse
from simcli.scenario.source import Source
from simcli.scenario.validating import validate
from simcli.text import escaped

EXTENDS = ("extends",)


def load(
    scenario: str | os.PathLike[str] | Mapping[str, Any] | Scenario,
    overrides: Mapping[str, Any] | None = None,
) -> Scenario:
    """Read and check a scenario file, or a dict of the same form, or change a loaded scenario.

    `overrides` maps dotted keys, such as "ball.cue.velocity.0", to values; None unsets a key.
    Raises ScenarioError, with all the mistakes found.
    """
    if isinstance(scenario, Scenario):
        source = scenario.source
    elif not isinstance(scenario, Mapping | str | os.PathLike):
        kind = type(scenario).__name__
        fix = "Pass sim.scenario, or write its files with sim.record(out)."
        problem = f"a scenario is a file's path, a dict or a Scenario, and this is a {kind}"
        raise ScenarioError(Mistake(problem, fix if kind == "Simulation" else ""))
    else:
        if isinstance(scenario, Mapping):
            source, home = _with_document(Source(folder=Path.cwd()), scenario), Path()
        else:
            path = Path(scenario)
            source, home = _from_file(path), path.parent
        if overrides and "extends" in overrides:
            overrides = dict(overrides)
            document = with_value(source.document, EXTENDS, plain(overrides.pop("extends")))
            source = replace(source, document=document, overridden=(EXTENDS,))
        source = _whole(source, home)
    return validate(*overridden(source, overrides)) if overrides else validate(source)


def load_text(text: str, stem: str = "scenario", folder: Path | None = None) -> Scenario:
    """The scenario in a TOML text, whose paths are relative to `folder`."""
    text = text.replace("\r\n", "\n")
    source = Source(folder=(folder or Path()).absolute(), stem=stem)
    source = replace(_with_document(source, parse(text)), text=text)
    return validate(_whole(source, folder or Path()))


def files_behind(path: Path) -> list[Path]:
    """A scenario file and those that it extends, as far as they can be told if one is broken."""
    files = [path.absolute()]
    with contextlib.suppress(ScenarioError):
        while len(files) <= limits.BASES and (base := _base_of(_from_file(files[-1]))):
            files.append(files[-1].parent / base)
    return list(dict.fromkeys(files))


def _whole(source: Source, home: Path) -> Source:
    """The source merged with all that it extends. `home` is its folder, as the user wrote it."""
    chain, folders = [source], [PurePosixPath()]
    while base := _base_of(chain[-1]):
        path = home / folders[-1] / base
        if refusal := _unusable(path, chain):
            raise chain[-1].error([refusal])
        chain.append(_from_file(path))
        folders.append((folders[-1] / base).parent)
    if len(chain) == 1:
        return source

    document: Document = {}
    for depth in reversed(range(len(chain))):
        own = with_value(chain[depth].document, EXTENDS, None)
        document, places = merged(document, moved(own, folders[depth]) if depth else own)
        chain[depth] = replace(chain[depth], document={}, places=places)
    whole = replace(chain[0], document=document, bases=tuple(chain[1:]))
    _check_tables(whole, document)
    return whole


def _base_of(source: Source) -> str | None:
    base = source.document.get("extends")
    if base is None:
        return None
    if not isinstance(base, str) or not base or "\0" in base:
        problem = f"must be the path of one file, not {shown(base)}"
        raise source.error([Mistake(problem, 'Write it like extends = "table.toml".', EXTENDS)])
    return to_system(base.replace("\\", "/"))


def _unusable(path: Path, chain: list[Source]) -> Mistake | None:
    """Why the last of a chain of sources cannot extend this file."""
    name = escaped(from_system(str(path)))
    # Reading a pipe or a device could wait for ever.
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
        fix = lookalike(path) or "The path is relative to the folder of the file that holds it."
        return Mistake(f"there is no file {shortened(name, limits.TEXT_LENGTH)}", fix, EXTENDS)
    for depth, source in enumerate(chain):
        if source.path and path.samefile(source.path):
            circle = " extends ".join([*(link.file for link in chain[depth:]), name])
            return Mistake(f"goes in a circle: {circle}", "Take out one `extends`.", EXTENDS)
    if len(chain) > limits.BASES:
        return Mistake(f"goes through too many files: the limit is {limits.BASES}", "", EXTENDS)
    return None


def _from_file(path: Path) -> Source:
    text = read_text(path)
    file = escaped(from_system(str(path)))
    document = parse(text, file)
    if not document:
        fix = "Add a [[ball]], or start from one of `simcli examples`."
        raise ScenarioError(Mistake("is empty: it sets no keys", fix, file=file))
    whole = path.absolute()
    source = Source(folder=whole.parent, stem=path.stem, path=whole, file=file)
    # The text is kept only once its nesting is known to be shallow enough to search.
    return replace(_with_document(source, document), text=text)


def _check_tables(source: Source, data: Mapping[str, Any]) -> None:
    lists = (data[key] for key in LISTS if key in data)
    tables = sum(len(value) for value in lists if isinstance(value, list | tuple))
    if refusal := too_many_tables(tables):
        raise source.error([refusal])


def _with_document(source: Source, data: Mapping[str, Any]) -> Source:
    _check_tables(source, data)
    try:
        return replace(source, document=plain(data))
    except ScenarioError as error:
        raise source.error(error.mistakes) from None
