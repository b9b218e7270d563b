"""The names of a run's files. None of them can lead out of its folder."""

import os
import re

SUMMARY = "summary.json"
SCENARIO = "scenario.toml"
INCOMPLETE = "incomplete"
SUBFOLDERS = ("frames", "masks", "assets")

_FORBIDDEN = r'\x00-\x1f\x7f-\x9f/\\:*?"<>|'
_LONGEST_STEM = 200
"""In bytes; file systems stop at 255, and a suffix is still to come."""
_OUTPUT = re.compile(
    r"summary\.json|scenario\.toml|objects\.json|states\.npz|collisions\.(json|jsonl|csv)"
    r"|(frames|masks)/[0-9]{6,12}\.png"
    rf"|[^{_FORBIDDEN}]+\.(gif|mp4)"
    r"|assets/[\w-]*-[0-9a-f]{8}\.?\w*"
)


def file_stem(text: str) -> str:
    """The text as one part of a path, on any system."""
    stem = re.sub(f"[{_FORBIDDEN}]", "_", text)[:_LONGEST_STEM]
    while len(os.fsencode(stem)) > _LONGEST_STEM:
        stem = stem[:-1]
    return stem if stem.strip(". ") else "scenario"


def is_output(name: object) -> bool:
    """Whether simcli could have written a file of this name."""
    return isinstance(name, str) and _OUTPUT.fullmatch(name) is not None


def as_text(file_name: str) -> str:
    """What a file's name spells in UTF-8. It differs from the name only in a legacy locale."""
    return os.fsencode(file_name).decode("utf-8", "surrogateescape")


def as_file_name(text: str) -> str:
    """The inverse of `as_text`."""
    return os.fsdecode(text.encode("utf-8", "surrogateescape"))
