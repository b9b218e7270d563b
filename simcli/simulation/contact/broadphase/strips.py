"""A large scene is cut across its longer side into strips, each small enough for the cache."""

from simcli.jit.marks import inlined, kernel
from simcli.simulation.contact.layout import Space

MOST_STRIPS = 1024
_SHAPES_IN_A_STRIP = 384


@inlined
def cut_strips(space: Space) -> None:
    """All lanes must be dealt again after this."""
    run = space.run[0]
    run.strips = min(run.shapes // _SHAPES_IN_A_STRIP, MOST_STRIPS) if run.is_large else 1


@kernel
def strip_of(space: Space, index: int) -> int:
    """That in which a shape's box begins."""
    run, proxy = space.run[0], space.proxies[index]
    share = proxy.left / run.width if run.width >= run.height else proxy.top / run.height
    return int(min(max(share * run.strips, 0.0), run.strips - 1.0))
