"""Hints that fetch whole rows early, once a scene has outgrown the processor's cache."""

from simcli.numerics.jit import Table, inlined
from simcli.numerics.machine import prefetch
from simcli.simulation.contact.layout import BUNDLE, PART, Space

_LARGE = 3000
"""In parts."""
_LINE, _PART, _BUNDLE = 64, PART.itemsize, BUNDLE.itemsize


@inlined
def preload_parts(space: Space, index: int) -> None:
    """Those of a pair a little further on than this one."""
    run = space.run[0]
    if run.parts > _LARGE and index + 8 < run.pairs:
        pair = space.pairs[index + 8]
        _preload(space.part_bytes, int(pair.a) * _PART, _PART)
        _preload(space.part_bytes, int(pair.b) * _PART, _PART)


@inlined
def preload_bundle(space: Space, index: int) -> None:
    """The one after this."""
    if space.run[0].parts > _LARGE:
        _preload(space.bundle_bytes, (index + 1) * _BUNDLE, _BUNDLE)


@inlined
def _preload(memory: Table, start: int, size: int) -> None:
    for line in range(size // _LINE + 1):
        prefetch(memory, start + line * _LINE)
