"""Following one wave through a span of time: what it reaches, in order, and what that does to it.

Waves do not act on each other, so each is followed alone, and its arrivals wait in the queue.
A look that runs out of room has changed nothing that doing it again would not skip.
"""

import math

from simcli.jit.hints import prefetch
from simcli.jit.marks import kernel
from simcli.jit.rows import Rows
from simcli.records.layout import NOBODY
from simcli.simulation.sonar.geometry import Spot
from simcli.simulation.sonar.glow import WAVE_PATCH, light_patch
from simcli.simulation.sonar.layout import Absorb, Halt, Medium, SonarTask, TaskKind, Usage
from simcli.simulation.sonar.storage import reserve
from simcli.simulation.sonar.targets.layout import Targets, cells_of
from simcli.simulation.sonar.targets.poses import seen_from
from simcli.simulation.sonar.tasks import SPARE_TASKS, schedule
from simcli.simulation.sonar.waves.candidates import (
    PIECE_WORK,
    extremes,
    gather,
    solve,
    visit_of,
)
from simcli.simulation.sonar.waves.growth import last_tick, radius_at, strength_at, tick_time
from simcli.simulation.sonar.waves.horizon import overlap
from simcli.simulation.sonar.waves.layout import Candidate, Scratch, WaveRow, WaveTables, rows_of
from simcli.simulation.sonar.waves.shadows import (
    add_silhouette,
    drop_silhouettes,
    light_silhouettes,
    tidy_horizon,
)


@kernel
def look_ahead(
    medium: Medium,
    usage: Usage,
    queue: Rows[SonarTask],
    targets: Targets,
    waves: WaveTables,
    slot: int,
    span: tuple[float, float],
    scratch: Scratch,
) -> int:
    """Schedule a wave's arrivals within `span`. Returns a Halt."""
    wave = waves.slots[slot]
    halt = drop_silhouettes(medium, usage, targets, waves, wave, span[0], scratch)
    if halt != Halt.DONE:
        return halt
    tidy_horizon(medium, targets, waves, wave, span[0])
    count = gather(medium, targets, waves, wave, span, scratch.candidates)
    usage.work += PIECE_WORK * (math.sqrt(len(targets.rows)) + count + 1)
    if usage.tasks + count + SPARE_TASKS > len(queue):
        return Halt.NEEDS_QUEUE.value
    if not reserve(waves.visits, usage.visits, wave.visits, wave.visits.count + count):
        return Halt.NEEDS_ARENA.value

    candidates = scratch.candidates[:count]
    if span[0] == wave.born:
        candidates = candidates[: _spare(medium, targets, waves, wave, candidates)]
    # What a wave reaches just as it ends is not hit, whichever way the two times have rounded.
    early = medium.touch / medium.speed if medium.tick == 0.0 else 0.0
    while len(candidates):
        row = _soonest(medium, candidates, span[1])
        if row == NOBODY or (not candidates[row].stale and candidates[row].t >= wave.end - early):
            break
        candidate = candidates[row]
        if candidate.stale:
            horizon = waves.sectors[rows_of(wave.sectors)]
            usage.work += solve(medium, wave, horizon, targets, candidate, span, scratch)
            continue
        usage.work += len(candidates)
        halt = add_silhouette(medium, usage, targets, waves, wave, candidate, scratch)
        if halt != Halt.DONE:
            return halt
        if medium.absorb == Absorb.SHADOW and not targets.rows[candidate.row].listens:
            _outdate(candidates, (candidate.first_turn, candidate.last_turn))
        _arrive(medium, usage, queue, targets, waves, slot, candidate)
        if medium.absorb == Absorb.WAVE and not targets.rows[candidate.row].listens:
            _absorb(medium, usage, queue, targets, waves, slot, candidates, row)
        # The rest keep their order, which is that of the targets.
        for later in range(row + 1, len(candidates)):
            candidates[later - 1] = candidates[later]
        candidates = candidates[: len(candidates) - 1]
    light_silhouettes(medium, usage, targets, waves, wave, span)
    return Halt.DONE.value


@kernel
def prefetch_wave(waves: WaveTables, wave: WaveRow) -> None:
    """Among many waves, the rows of each have left the processor's cache by its next turn."""
    for row in range(min(wave.sectors.count, 256)):
        prefetch(waves.sectors, wave.sectors.first + row)
    for row in range(0, min(wave.visits.count, 256) + 16, 16):
        prefetch(waves.visits, wave.visits.first + row)
    for row in range(min(wave.silhouettes.count, 4) + 1):
        prefetch(waves.silhouettes, wave.silhouettes.first + row)


@kernel
def _outdate(candidates: Rows[Candidate], shaded: tuple[float, float]) -> None:
    for row in range(len(candidates)):
        candidate = candidates[row]
        if overlap((candidate.first_turn, candidate.last_turn), shaded):
            candidate.stale = 1


@kernel
def _add_visit(waves: WaveTables, wave: WaveRow, id: int) -> None:
    """A visit is never forgotten, since any target may yet be moved ahead of the ring."""
    wave.visits.count += 1
    visits = waves.visits[rows_of(wave.visits)]
    place = visit_of(visits[: len(visits) - 1], id)
    for row in range(len(visits) - 1, place, -1):
        visits[row] = visits[row - 1]
    visits[place] = id


@kernel
def _spare(
    medium: Medium, targets: Targets, waves: WaveTables, wave: WaveRow, candidates: Rows[Candidate]
) -> int:
    """Leave out what is inside the starting ring, and what an exact echo touches as it starts."""
    kept = 0
    for row in range(len(candidates)):
        candidate = candidates[row]
        target = targets.rows[candidate.row]
        near, far = extremes(wave, targets, target, wave.born)
        if target.listens:
            spared = far < wave.radius - medium.touch
        elif wave.is_echo and medium.tick == 0.0:
            spared = near.distance <= wave.radius + medium.touch
        else:
            spared = far <= wave.radius + medium.touch
        if spared:
            _add_visit(waves, wave, target.id)
        else:
            candidates[kept] = candidate
            kept += 1
    return kept


@kernel
def _soonest(medium: Medium, candidates: Rows[Candidate], stop: float) -> int:
    """The candidate to take next, or to solve again; NOBODY if none can be due by `stop`.

    A new shadow can only delay an arrival, so a stale time is a lower bound, but for rounding.
    """
    best, soonest, doubt = NOBODY, stop, medium.margin / medium.speed
    for row in range(len(candidates)):
        candidate = candidates[row]
        if candidate.t == -math.inf:
            return row
        t = candidate.t - doubt if candidate.stale else candidate.t
        if t < soonest or (t == soonest and (best == NOBODY or _wins(candidate, candidates[best]))):
            best, soonest = row, t
    return best


@kernel
def _wins(one: Candidate, other: Candidate) -> bool:
    if one.stale != other.stale:
        return one.stale != 0
    return one.distance < other.distance


@kernel
def _arrive(
    medium: Medium,
    usage: Usage,
    queue: Rows[SonarTask],
    targets: Targets,
    waves: WaveTables,
    slot: int,
    hit: Candidate,
) -> None:
    wave, target = waves.slots[slot], targets.rows[hit.row]
    task = schedule(usage, queue, TaskKind.ARRIVAL.value, hit.t, slot, wave.number, wave.arrivals)
    task.target, task.x, task.y = target.id, hit.x, hit.y
    task.radius = radius_at(medium, wave, hit.t)
    if medium.tick == 0.0 and not target.moves:
        task.radius = max(hit.distance, wave.radius)
    wave.arrivals += 1
    wave.latest = hit.t
    _add_visit(waves, wave, target.id)

    if target.cell_count and medium.absorb == Absorb.WAVE:
        pose = seen_from(targets, target, hit.t, wave.x, wave.y)[1]
        spot, strength = Spot(hit.distance, hit.x, hit.y), strength_at(medium, wave, hit.t)
        light_patch(
            medium, targets.cells[cells_of(target)], pose, spot, hit.t, strength, WAVE_PATCH
        )


@kernel
def _absorb(
    medium: Medium,
    usage: Usage,
    queue: Rows[SonarTask],
    targets: Targets,
    waves: WaveTables,
    slot: int,
    candidates: Rows[Candidate],
    first: int,
) -> None:
    """End a wave at its first hit, but not before all else that it touches at that instant."""
    wave, t = waves.slots[slot], candidates[first].t
    if medium.tick != 0.0:
        wave.end = min(
            wave.end, tick_time(medium, max(last_tick(medium, t), wave.first_tick) + 1.0)
        )
        return
    wave.end, radius = t, radius_at(medium, wave, t)
    for row in range(len(candidates)):
        other = candidates[row]
        near, far = extremes(wave, targets, targets.rows[other.row], t)
        touches = near.distance <= radius + medium.touch and far >= radius - medium.touch
        if row != first and touches:
            other.t, other.distance, other.x, other.y = t, near.distance, near.x, near.y
            _arrive(medium, usage, queue, targets, waves, slot, other)
