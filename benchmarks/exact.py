"""The exact solver alone: against its peers, the last release, and itself as a scene grows."""

from collections.abc import Iterator
from functools import partial

from benchmarks.gases import (
    RADIUS,
    SPEED,
    Outcome,
    advanced,
    billiard_table,
    gas,
    pymunk_space,
    solve,
    step_pymunk,
)
from benchmarks.harness import Row, Staged, at_least, at_most, medians, python
from benchmarks.pairing import paired
from simcli.scenario.loading import load
from simcli.simulation.engine import Engine
from simcli.world.build import build_world
from simcli.world.world import World


def rows() -> Iterator[Row]:
    yield from _against_pymunk(1000, hashed=False, targets={60: 4, 600: 15})
    yield from _against_pymunk(10_000, hashed=True, targets={60: 4, 600: 30})
    yield _against_billiards()
    yield _against_the_release(10_000, 0.7, seconds=0.5, target=2)
    yield _against_the_release(10_000, 0.3, seconds=3, target=1.2)
    yield _against_the_release(1000, 0.3, seconds=30, target=1.2)
    yield _against_the_release(1000, None, seconds=200, target=0.95)
    yield _many_pegs()
    yield _one_giant()
    yield from _a_million()


def _against_pymunk(count: int, *, hashed: bool, targets: dict[int, int]) -> Iterator[Row]:
    """Our time includes building the grid; Pymunk's leaves out building its space."""
    world, spaces = gas(count), {}

    def stepped(rate: int) -> Staged:
        def prepare() -> object:
            spaces[rate] = pymunk_space(world, hashed=hashed)
            return spaces[rate]

        return Staged(prepare, partial(step_pymunk, seconds=10, rate=rate))

    exact = Outcome.of_engine(solve(world, 10))
    contenders = partial(solve, world, 10), *map(stepped, targets)
    ours, *theirs = medians(*contenders, runs=3 if hashed else 5, warm_up=False)
    for (rate, target), time in zip(targets.items(), theirs, strict=True):
        peer = f"Pymunk{' with its spatial hash' * hashed} at {rate} Hz"
        outcome = Outcome.of_pymunk(world, spaces[rate])
        notes = f"{ours * 1e3:.0f} ms ({exact}) against {time:.2f} s ({outcome})"
        yield Row(f"Gas of {count:,} discs, against {peer}", time / ours, at_least(target), notes)


def _against_billiards() -> Row:
    world, long, short = gas(1000, 0.3), 20.0, 0.02
    counts = []

    def evolve(table: object) -> None:
        counts.append(len(table.evolve(short)))

    peer = Staged(partial(billiard_table, world), evolve)
    ours, theirs = medians(partial(solve, world, long), peer, runs=3, warm_up=False)
    engine = solve(world, long)
    our_rate, their_rate = engine.metrics()["collisions"] / ours, counts[-1] / theirs
    return Row(
        "Collisions a second at packing 0.3, against `billiards`",
        our_rate / their_rate,
        at_least(5000),
        f"{our_rate:,.0f} ({Outcome.of_engine(engine)}) against {their_rate:.0f}",
    )


# It runs in the release too, whose own copy of benchmarks.gases has these names.
_TIMED = """
import sys, time
from benchmarks.gases import gas, solve
world = gas({count}, {packing})
for _ in sys.stdin:
    start = time.process_time()
    engine = solve(world, {seconds})
    taken = time.process_time() - start
    print(taken / engine.metrics()["collisions"], engine.digest(), flush=True)
"""


def _against_the_release(
    count: int, packing: float | None, *, seconds: float, target: float
) -> Row:
    command = python("-c", _TIMED.format(count=count, packing=packing, seconds=seconds))
    ours, theirs = paired(command, command.in_release())
    work = f"{count:,} discs {f'at packing {packing}' if packing else 'in a thin gas'}"
    notes = f"{ours * 1e9:.0f} ns for a collision against {theirs * 1e9:.0f} ns; the same digest"
    return Row(f"{work}, against release 0.1.0", theirs / ours, at_least(target), notes)


def _collision_costs(*runs: tuple[World, float]) -> list[float]:
    """Nanoseconds for a collision, in stretches of these lengths after one to warm up."""
    engines, counted = [Engine(world) for world, _ in runs], [[] for _ in runs]

    def stretch(engine: Engine, seconds: float, counts: list[int]) -> Staged:
        def prepare() -> None:
            counts.append(engine.metrics()["collisions"])

        return Staged(prepare, lambda _: advanced(engine, engine.time + seconds))

    times = medians(*map(stretch, engines, [seconds for _, seconds in runs], counted))
    return [
        1e9 * time * (len(counts) - 1) / (engine.metrics()["collisions"] - counts[1])
        for time, engine, counts in zip(times, engines, counted, strict=True)
    ]


def _pegs(side: int) -> World:
    """The same lattice and the same share of balls, in a larger box."""
    peg = {"shape": "circle", "position": [20, 20], "radius": 10}
    repeat = {"count": [side, side], "step": [40, 40]}
    fill = {"count": side * side // 5, "radius": RADIUS, "speed": SPEED}
    world = {"size": [40 * side, 40 * side]}
    return build_world(
        load({"world": world, "obstacle": [peg | {"repeat": repeat}], "fill": [fill]})
    )


def _many_pegs() -> Row:
    few, many = _collision_costs((_pegs(10), 2000), (_pegs(100), 20))
    notes = f"{many:.0f} ns against {few:.0f} ns"
    return Row("An event among 10,000 pegs, against 100", many / few, at_most(2), notes)


def _one_giant() -> Row:
    small = gas(20_000)
    middle = [small.width / 2, small.height / 2]
    giant = {"position": middle, "radius": 150 * RADIUS, "mass": 1000, "velocity": [100, 60]}
    both = gas(20_000, ball=[giant])
    alone, beside = medians(partial(solve, small, 5), partial(solve, both, 5))
    return Row(
        "20,000 discs with one 150 times as wide, against without it",
        beside / alone,
        at_most(3),
        f"{beside:.2f} s against {alone:.2f} s",
    )


def _a_million() -> Iterator[Row]:
    few, many = _collision_costs((gas(10_000, 0.3), 3), (gas(1_000_000, 0.3), 0.03))
    notes = f"{many:.0f} ns against {few:.0f} ns, at packing 0.3"
    yield Row("A collision among 1,000,000 discs, against 10,000", many / few, at_most(2.5), notes)
    scenario = {
        "duration": 0.02,
        "world": {"size": [17_000, 10_000]},
        "fill": [{"count": 1_000_000, "radius": RADIUS, "speed": SPEED}],
    }
    script = (
        "import simcli, tempfile\n"
        "with tempfile.TemporaryDirectory() as folder:\n"
        f"    simcli.run(simcli.load({scenario}), folder, formats=[])"
    )
    peak = python("-c", script).peak_megabytes()
    yield Row("A whole run of 1,000,000 discs: peak memory", peak, at_most(1000), unit="MB")
