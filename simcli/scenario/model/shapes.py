"""Which keys go with which `shape`."""

from collections.abc import Iterator, Mapping

from simcli.errors import Mistake
from simcli.scenario.model.values import EXAMPLES, Table

ShapeKeys = Mapping[str, tuple[tuple[str, ...], tuple[str, ...]]]
"""For each shape, the keys that it needs and the keys that it may also have."""


def shape_mistakes(table: Table, shape: str, keys: ShapeKeys) -> Iterator[Mistake]:
    """Keys that this shape lacks, and keys that belong to the other shapes."""
    needed, optional = keys[shape]
    for key in needed:
        if not table.given(key):
            example = f", such as {key} = {EXAMPLES[key]}" if key in EXAMPLES else ""
            yield Mistake(f"is missing: a {shape} needs it", f"Add it{example}.", (key,))
    own = needed + optional
    for key in dict.fromkeys(key for pair in keys.values() for key in pair[0] + pair[1]):
        if table.given(key) and key not in own:
            owners = " or a ".join(other for other, pair in keys.items() if key in sum(pair, ()))
            fix = f"It belongs to a {owners}. A {shape} takes {', '.join(own)}."
            yield Mistake(f"has no meaning for a {shape}", fix, (key,))
    points = getattr(table, "points", None)
    if shape == "polygon" and points is not None and len(points) < 3:
        yield Mistake("a polygon needs at least 3 points", "Add a corner.", ("points",))
