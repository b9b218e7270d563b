"""Colours, as CSS writes them."""

import re
from typing import NamedTuple


class Color(NamedTuple):
    r: int
    g: int
    b: int
    a: int = 255

    def __str__(self) -> str:
        return "#" + bytes(self if self.a < 255 else self[:3]).hex()


_HEX = re.compile(r"#([0-9a-f]{3,4}|[0-9a-f]{6}|[0-9a-f]{8})")
_PART = r"(\d{1,3}(?:\.\d*)?|\.\d+)(%?)"
_RGB = re.compile(rf"rgba?\( ?{_PART}[, ]+{_PART}[, ]+{_PART}(?:[, /]+{_PART})? ?\)", re.ASCII)


def color_names() -> list[str]:
    from PIL.ImageColor import colormap

    return [*colormap, "transparent"]


def parse_color(text: str) -> Color | None:
    """The colour that a CSS name, #rgb, #rrggbb[aa] or rgb(…) stands for, in any letter case."""
    text = " ".join(text.lower().split())
    if match := _HEX.fullmatch(text):
        digits = match[1] if len(match[1]) > 4 else "".join(2 * digit for digit in match[1])
        return Color(*bytes.fromhex(digits))
    if match := _RGB.fullmatch(text):
        return _from_parts(match)
    if text == "transparent":
        return Color(0, 0, 0, 0)
    from PIL.ImageColor import colormap, getrgb

    return Color(*getrgb(text)) if text in colormap else None


def _from_parts(match: re.Match[str]) -> Color | None:
    levels = []
    for number, percent, full in zip(
        match.groups()[::2], match.groups()[1::2], (255, 255, 255, 1), strict=True
    ):
        if number is not None:
            levels.append(float(number) * 255 / (100 if percent else full))
    return Color(*(int(level + 0.5) for level in levels)) if max(levels) <= 255 else None
