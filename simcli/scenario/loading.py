"""From a file or a dict to a checked scenario."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomli
from pydantic import ValidationError

from simcli.errors import Mistake
from simcli.scenario.model import Scenario
from simcli.scenario.source import Source


def load(
    scenario: str | os.PathLike[str] | Mapping[str, Any],
    overrides: Mapping[str, Any] | None = None,
) -> Scenario:
    """Read and check a scenario file, or a dict of the same form."""
    if isinstance(scenario, Mapping):
        source = Source(dict(scenario), Path.cwd())
    else:
        path = Path(scenario)
        text = path.read_text("utf-8")
        source = Source(tomli.loads(text), path.absolute().parent, path.stem, str(path), text)
    document = {"name": source.stem, **source.document}
    try:
        loaded = Scenario.model_validate(document, context=source.folder)
    except ValidationError as error:
        raise source.error(Mistake(e["msg"], path=e["loc"]) for e in error.errors()) from None
    loaded._source = source
    return loaded
