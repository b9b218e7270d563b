"""scenario.toml, with the images and fonts that it needs to run again from its folder."""

import hashlib
import re
from pathlib import Path

from simcli.output.names import SCENARIO
from simcli.scenario.model import Scenario
from simcli.scenario.saving import to_toml

_FINGERPRINT = re.compile(r"-[0-9a-f]{8}$")


def write_scenario(scenario: Scenario, folder: Path) -> list[str]:
    """Write them, and return their names."""
    names = {asset: _copy(asset, folder) for asset in dict.fromkeys(scenario.assets().values())}
    (folder / SCENARIO).write_bytes(to_toml(scenario, paths=names).encode())
    return [*dict.fromkeys(names.values()), SCENARIO]


def _copy(asset: Path, folder: Path) -> str:
    """The name comes from the content, so two files never share one and a copy keeps its own."""
    content = asset.read_bytes()
    stem = re.sub(r"[^A-Za-z0-9_-]", "", _FINGERPRINT.sub("", asset.stem))[:40] or "file"
    suffix = asset.suffix if re.fullmatch(r"\.[A-Za-z0-9]{1,8}", asset.suffix) else ""
    name = f"assets/{stem}-{hashlib.sha256(content).hexdigest()[:8]}{suffix}"
    (folder / "assets").mkdir(exist_ok=True)
    (folder / name).write_bytes(content)
    return name
