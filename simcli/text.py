"""Users' text, made safe to show."""

import re

# Control codes but the line feed, the marks that reorder text, and what is not text at all.
_UNSAFE = re.compile(
    "[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def printable(text: object) -> str:
    """The text with anything that a terminal would obey, or XML refuse, spelt out: `\\x1b`."""
    return _UNSAFE.sub(lambda found: ascii(found[0])[1:-1], str(text))


def counted(number: int, noun: str) -> str:
    """Such as "1 frame" and "1,200 frames"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
