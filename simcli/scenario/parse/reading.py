"""From a file, however it was saved, to its text."""

import json
import os
import re
from pathlib import Path

from simcli.errors import Mistake, ScenarioError
from simcli.scenario import limits
from simcli.scenario.diagnostics.wording import from_system, nearest
from simcli.scenario.parse.bulk import USE_GROUPS
from simcli.text import escaped

_SIGNATURES = (
    (rb"\x89PNG", "a PNG image"),
    (rb"\xff\xd8\xff", "a JPEG image"),
    (rb"GIF8[79]a", "a GIF image"),
    (rb"\0...ftyp", "a video"),
    (rb"%PDF", "a PDF document"),
    (rb"PK\x03\x04", "a ZIP archive or an office document"),
    (rb"\x1f\x8b", "a gzip archive"),
    (rb"\{\\rtf", "a rich text (RTF) document"),
)
_ANY_SIGNATURE = re.compile(b"|".join(b"(%b)" % start for start, _ in _SIGNATURES), re.DOTALL)
_BLOCK = 1 << 16
_FIND_ONE = "Check the path, or write a bundled scenario out with `simcli examples NAME -o FILE`."
_GIVE_TOML = "Give a plain text file in TOML; `simcli examples` has some to start from."


def read_text(path: Path) -> str:
    """The text of a file in UTF-8, UTF-16 or UTF-32, with "\\n" for every kind of line end."""
    name = escaped(from_system(str(path)))
    content = _read_bytes(path, name)
    if signature := _ANY_SIGNATURE.match(content):
        _, kind = _SIGNATURES[signature.groups().index(signature[0])]
        raise ScenarioError(Mistake(f"is {kind}, not a text file", _GIVE_TOML, file=name))
    encoding = json.detect_encoding(content)
    try:
        text = content.decode(encoding)
    except UnicodeDecodeError as error:
        raise ScenarioError(_undecodable(content, error, name)) from None
    if "\0" in text:
        raise ScenarioError(Mistake("is a binary file, not text", _GIVE_TOML, file=name))
    # DOS tools end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").removesuffix("\x1a")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def _read_bytes(path: Path, name: str) -> bytes:
    content = bytearray()
    try:
        with path.open("rb") as file:
            # One read of the limit would set that much memory aside, even for a short file.
            while len(content) <= limits.FILE_BYTES and (block := file.read(_BLOCK)):
                content += block
    except FileNotFoundError:
        raise ScenarioError(
            Mistake("no such file", lookalike(path) or _FIND_ONE, file=name)
        ) from None
    except OSError as error:
        if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name that is too long)
            fix = "Name one of the .toml files in it."
            raise ScenarioError(Mistake("is a folder, not a file", fix, file=name)) from None
        raise ScenarioError(Mistake(f"cannot be read: {error.strerror}", file=name)) from None
    except ValueError:
        raise ScenarioError(Mistake("is not a possible file name", file=name)) from None
    if len(content) > limits.FILE_BYTES:
        problem = f"is too large: the limit is {limits.FILE_BYTES >> 20} MiB"
        raise ScenarioError(Mistake(problem, USE_GROUPS, file=name))
    return bytes(content)


def lookalike(path: Path) -> str:
    """A question that names the file which a missing one may be a slip for, or ""."""
    names = (name for name in _names_in(path.parent) if ".toml" in name.lower())
    near = nearest(f"{path.stem}.toml", names, 0.85)
    return f"Did you mean {escaped(from_system(str(path.parent / near)))}?" if near else ""


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))  # noqa: PTH208
    except OSError:
        return []


def _undecodable(content: bytes, error: UnicodeDecodeError, name: str) -> Mistake:
    if error.encoding != "utf-8":
        problem = f"is a binary file, or damaged {error.encoding.upper()}"
        return Mistake(problem, "If it is text, save it again as UTF-8.", file=name)
    if b"\0" in content:
        return Mistake("is a binary file, not text", _GIVE_TOML, file=name)
    return Mistake(
        "is not UTF-8: it seems to be in a legacy encoding, such as GBK or Windows-1252",
        "Save it again with the encoding UTF-8.",
        file=name,
        line=len(error.object[: error.start + 1].splitlines()),
    )
