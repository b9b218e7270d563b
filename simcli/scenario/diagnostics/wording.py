"""Users' text: in messages, and across a locale that cannot spell it."""

import difflib
import itertools
import json
import os
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

from simcli.text import escaped

_LONGEST_SHOWN = 60
_MOST_COMPARED = 2000
_MOST_WEIGHED = 20


def shortened(text: str, length: int = _LONGEST_SHOWN) -> str:
    return text if len(text) <= length else text[: length - 3] + "..."


def shown(value: Any) -> str:
    """A value as TOML writes it, cut short if it is long."""
    if isinstance(value, bool | str):
        return escaped(shortened(json.dumps(value, ensure_ascii=False)))
    if isinstance(value, int) and abs(value) > 10**_LONGEST_SHOWN:
        return f"a number of over {_LONGEST_SHOWN} digits"
    if isinstance(value, list | tuple):
        return shortened(f"[{', '.join(map(shown, value[:_LONGEST_SHOWN]))}]")
    if isinstance(value, dict):
        pairs = (f"{escaped(key)} = {shown(part)}" for key, part in value.items())
        return shortened(f"{{ {', '.join(pairs)} }}")
    return escaped(shortened(str(value)))


def listed(words: Iterable[str], last: str = "or", most: int = 30) -> str:
    """Words as a phrase: "a, b or c"."""
    *others, final = words
    if len(others) >= most:
        return f"{', '.join(others[:most])}, ..."
    return f"{', '.join(others)} {last} {final}" if others else final


def folded(word: str) -> str:
    """A word without its letter case, width, or difference between "-", " " and "_"."""
    return re.sub("[- ]", "_", unicodedata.normalize("NFKC", word).strip().casefold())


def nearest(word: str, known: Iterable[str], likeness: float = 0.6) -> str | None:
    """The known word that this one is most likely a slip for, if it may be a slip at all."""
    word = folded(shortened(word))
    candidates = {folded(one): one for one in itertools.islice(known, _MOST_COMPARED)}
    alike = difflib.get_close_matches(word, candidates, _MOST_WEIGHED, likeness)
    return next((candidates[one] for one in alike if _is_slip(word, one)), None)


def _is_slip(word: str, known: str) -> bool:
    """Mistyped, cut short, or with a part more or less. "spring" is no slip for "ping"."""
    short, long = sorted((word, known), key=len)
    if long.startswith(short) or short in re.split("[_.]", long):
        return True
    blocks = difflib.SequenceMatcher(None, word, known).get_matching_blocks()
    wrong = len(long) - sum(block.size for block in blocks)
    # A short word with another first letter is another word: "wall" and "ball".
    return wrong <= 1 + len(long) // 8 and (word[0] == known[0] or len(short) > 4)


def suggestion(word: str, known: Iterable[str], likeness: float = 0.6) -> str:
    """A question that names the nearest known word, or "" if none is near."""
    guess = nearest(word, known, likeness)
    return f"Did you mean {shown(guess)}?" if guess else ""


def from_system(text: str) -> str:
    """A file name or an argument, read as UTF-8 where the locale could not read it."""
    if text.isascii():
        return text
    try:
        return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")
    except UnicodeEncodeError:
        return text.encode("utf-8", "replace").decode()


def to_system(text: str) -> str:
    """A file name that can be opened, taken to be UTF-8 where the locale cannot write it."""
    try:
        os.fsencode(text)
    except UnicodeEncodeError:
        return os.fsdecode(text.encode("utf-8", "replace"))
    return text
