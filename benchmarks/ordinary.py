"""A thousand ordinary scenes with the default settings: none may fail, lose a body or crawl."""

import statistics
import time

from benchmarks.harness import Row, at_most
from benchmarks.ordinary_scenes import COUNTS, CRUSH, fault, scene

SCENES = 1000


def timed(seed):
    scenario, start = scene(seed), time.process_time()
    return fault(scenario), time.process_time() - start


def rows():
    for seed in range(20):  # Loads the kernels.
        timed(seed)
    faults, times = zip(*map(timed, range(SCENES)), strict=True)
    notes = "; ".join(f"seed {seed}: {found}" for seed, found in enumerate(faults) if found)
    work = f"Of {SCENES:,} ordinary scenes, those that lose a body, or fail but by a true crush"
    yield Row(work, sum(found not in (None, CRUSH) for found in faults), at_most(0), notes, unit="")
    for place, count in enumerate(COUNTS):
        seeds = range(place, SCENES, len(COUNTS))
        median, slowest = (
            statistics.median(times[s] for s in seeds),
            max(seeds, key=times.__getitem__),
        )
        notes = f"seed {slowest}: {times[slowest]:.2f} s against {median:.3f} s"
        work = f"The slowest with {count} bodies, over the median"
        yield Row(work, times[slowest] / median, at_most(20), notes)
