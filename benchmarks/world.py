"""Building a world: placing bodies at random, and checking that none overlap."""

import math
from collections.abc import Callable, Iterator

from benchmarks.harness import Row, at_most, medians, python
from simcli.scenario.loading import load
from simcli.world.build import build_world


def building(count: int, packing: float) -> Callable[[], object]:
    side = math.sqrt(count * math.pi / packing)
    fill = {"count": count, "radius": 1, "speed": 1}
    scenario = load({"duration": 1, "world": {"size": [side, side]}, "fill": [fill]})
    return lambda: build_world(scenario)


def rows() -> Iterator[Row]:
    few, many = medians(building(10_000, 0.4), building(1_000_000, 0.4), runs=3, warm_up=False)
    yield Row(
        "Set-up at packing 0.4: cost for each disc of 1,000,000, against 10,000",
        many / few / 100,
        at_most(2),
        f"{many:.1f} s against {few * 1e3:.0f} ms",
    )
    script = "from benchmarks.world import building; building(1_000_000, 0.4)()"
    peak = python("-c", script).peak_megabytes()
    yield Row("Set-up of 1,000,000 discs: peak memory", peak, at_most(1000), unit="MB")
    (dense,) = medians(building(10_000, 0.7), runs=3)
    yield Row("Set-up of 10,000 discs at random at packing 0.7", dense, unit="s")
