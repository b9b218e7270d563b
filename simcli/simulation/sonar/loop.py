"""The sonar's one loop: take the earliest task, do it, log it."""

import math

from simcli.jit.hints import prefetch
from simcli.jit.marks import entry_point, kernel
from simcli.jit.rows import Rows
from simcli.numerics.trig import cos_sin
from simcli.records.layout import FIRST_WAVE, NOBODY, EventRow, Kind, write_event
from simcli.simulation.sonar.geometry import Spot
from simcli.simulation.sonar.glow import RAY_PATCH, light_patch
from simcli.simulation.sonar.layout import (
    MOST_WAVES,
    Echo,
    Halt,
    Medium,
    PingRow,
    ScannerRow,
    SonarTask,
    Sources,
    TaskKind,
    Usage,
)
from simcli.simulation.sonar.rays import first_in_line, ray_direction, ray_time
from simcli.simulation.sonar.targets.layout import Targets, cells_of
from simcli.simulation.sonar.targets.poses import placed, row_of, seen_from
from simcli.simulation.sonar.tasks import SPARE_TASKS, drop_first, is_due, schedule
from simcli.simulation.sonar.waves.candidates import PIECE_WORK
from simcli.simulation.sonar.waves.growth import last_tick, radius_at, set_lifespan, tick_time
from simcli.simulation.sonar.waves.layout import Scratch, WaveRow, WaveTables
from simcli.simulation.sonar.waves.lookahead import look_ahead, prefetch_wave


@entry_point("the sonar")
def work_through(
    medium: Medium,
    usage: Usage,
    queue: Rows[SonarTask],
    events: Rows[EventRow],
    targets: Targets,
    waves: WaveTables,
    sources: Sources,
    scratch: Scratch,
    until: float,
    budget: float,
) -> int:
    """Do the tasks up to `until`, or until `usage.work` passes `budget`. Returns a Halt.

    A task stays first in the queue until it is done, so after any Halt the loop can go on.
    """
    while is_due(usage, queue, until):
        task = queue[0]
        if usage.work > budget or usage.events == len(events):
            return Halt.PAUSED.value
        if usage.tasks + SPARE_TASKS > len(queue):
            return Halt.NEEDS_QUEUE.value
        usage.work += PIECE_WORK
        halt = Halt.DONE.value
        if task.kind == TaskKind.PING or task.kind == TaskKind.ECHO:
            halt = _start(medium, usage, queue, events, targets, waves.slots, sources.pings)
        elif task.kind == TaskKind.LAUNCH or task.kind == TaskKind.LOOK:
            halt = _look(medium, usage, queue, targets, waves, scratch, until)
        elif task.kind == TaskKind.ARRIVAL:
            _log_arrival(medium, usage, queue, events, targets, waves.slots[task.owner])
        elif task.kind == TaskKind.RAY:
            _cast(medium, usage, queue, events, targets, sources)
        else:
            wave = waves.slots[task.owner]
            wave.alive, wave.next_free, usage.free_slot = 0, usage.free_slot, task.owner
            usage.live -= 1
            drop_first(usage, queue)
        if halt != Halt.DONE:
            return halt
    return Halt.DONE.value


@kernel
def _log(
    usage: Usage, events: Rows[EventRow], kind: int, t: float, a: int, b: int, x: float, y: float
) -> EventRow:
    event = events[usage.events]
    usage.events += 1
    write_event(event, t, kind, a, b, x, y)
    return event


@kernel
def _start(
    medium: Medium,
    usage: Usage,
    queue: Rows[SonarTask],
    events: Rows[EventRow],
    targets: Targets,
    slots: Rows[WaveRow],
    pings: Rows[PingRow],
) -> int:
    """Start the wave of a ping or an echo."""
    task = queue[0]
    is_echo, present = task.kind == TaskKind.ECHO, True
    if task.target != NOBODY and (not is_echo or task.radius > 0.0):
        present = _centre_on_source(targets, task) or is_echo
    if present:
        if usage.live == MOST_WAVES:
            return Halt.TOO_MANY_WAVES.value
        if usage.live == len(slots):
            return Halt.NEEDS_SLOTS.value
        slot = _new_wave(medium, usage, slots, task)
        wave = slots[slot]
        if is_echo:
            kind, cause = Kind.ECHO.value, task.target
        else:
            kind, cause = Kind.PING.value, NOBODY if task.owner == NOBODY else pings[task.owner].id
        event = _log(usage, events, kind, task.t, FIRST_WAVE - wave.number, cause, wave.x, wave.y)
        event.distance = wave.radius
        if is_echo:
            event.origin = FIRST_WAVE - task.owner
        schedule(usage, queue, TaskKind.LAUNCH.value, task.t, slot, wave.number, 0)

    owner, done = task.owner, task.order + 1
    drop_first(usage, queue)
    if not is_echo and owner != NOBODY and done < pings[owner].count:
        schedule_ping(medium, usage, queue, pings[owner], owner, done)
    return Halt.DONE.value


@kernel
def _centre_on_source(targets: Targets, task: SonarTask) -> bool:
    row = row_of(targets, task.target)
    if row == NOBODY:
        return False
    target = targets.rows[row]
    present, pose = seen_from(targets, target, task.t, 0.0, 0.0)
    if present and target.moves:
        task.x, task.y = pose.x, pose.y
    return present


@kernel
def _new_wave(medium: Medium, usage: Usage, slots: Rows[WaveRow], task: SonarTask) -> int:
    slot = usage.free_slot
    if slot == NOBODY:
        slot = usage.slots
        usage.slots += 1
    else:
        usage.free_slot = slots[slot].next_free
    wave = slots[slot]
    wave.number, wave.source, wave.is_echo = (
        usage.waves_made,
        task.target,
        task.kind == TaskKind.ECHO,
    )
    wave.x, wave.y, wave.radius, wave.strength = task.x, task.y, task.radius, task.strength
    wave.born, wave.latest, wave.pinged = task.t, task.t, task.pinged
    wave.alive, wave.arrivals = 1, 0
    wave.visits.count = wave.silhouettes.count = wave.sectors.count = wave.tidied = 0
    set_lifespan(medium, wave)
    usage.waves_made += 1
    usage.live += 1
    return slot


@kernel
def schedule_ping(
    medium: Medium, usage: Usage, queue: Rows[SonarTask], ping: PingRow, row: int, n: int
) -> None:
    t = (ping.start + n * ping.step) / ping.scale
    task = schedule(usage, queue, TaskKind.PING.value, t, row, row, n)
    task.target, task.x, task.y = ping.source, ping.x, ping.y
    task.radius, task.strength, task.pinged = medium.start_radius, 1.0, t


@kernel
def _look(
    medium: Medium,
    usage: Usage,
    queue: Rows[SonarTask],
    targets: Targets,
    waves: WaveTables,
    scratch: Scratch,
    until: float,
) -> int:
    """Follow a wave a little further. A short look keeps its candidates and the queue few."""
    now, slot = queue[0].t, queue[0].owner
    wave = waves.slots[slot]
    growth = max(
        medium.look_ahead, medium.stride, (radius_at(medium, wave, now) - medium.extent) / 4.0
    )
    stop = min(until, wave.end, max(now + growth / medium.speed, now * (1.0 + 1e-14)))
    # What is found may be due at this very instant, and must not displace this task.
    drop_first(usage, queue)
    if usage.tasks and queue[0].kind == TaskKind.LOOK:
        prefetch_wave(waves, waves.slots[queue[0].owner])
        for after_next in range(1, 3):
            prefetch(waves.slots, queue[after_next].owner)
    halt = look_ahead(medium, usage, queue, targets, waves, slot, (now, stop), scratch)
    kind, t = TaskKind.LOOK.value, stop
    if halt != Halt.DONE:
        kind, t = TaskKind.LAUNCH.value, now
    elif wave.end <= stop:
        kind, t = TaskKind.END.value, wave.end
    schedule(usage, queue, kind, t, slot, wave.number, 0)
    return halt


@kernel
def _log_arrival(
    medium: Medium,
    usage: Usage,
    queue: Rows[SonarTask],
    events: Rows[EventRow],
    targets: Targets,
    wave: WaveRow,
) -> None:
    task = queue[0]
    t, row, name = task.t, row_of(targets, task.target), FIRST_WAVE - wave.number
    target, x, y = targets.rows[row], wave.x + task.x, wave.y + task.y
    if target.listens:
        event = _log(usage, events, Kind.HEARD.value, t, name, target.id, 0.0, 0.0)
        event.distance = medium.speed * (t - wave.pinged) / 2.0
        event.origin = wave.source
    else:
        _log(usage, events, Kind.WAVE_HIT.value, t, name, target.id, x, y).distance = task.radius
    drop_first(usage, queue)
    if not target.listens and medium.echo != Echo.NONE and medium.gain * wave.strength > 0.0:
        _schedule_echo(medium, usage, queue, targets, wave, row, t, x, y)


@kernel
def _schedule_echo(
    medium: Medium,
    usage: Usage,
    queue: Rows[SonarTask],
    targets: Targets,
    parent: WaveRow,
    row: int,
    t: float,
    x: float,
    y: float,
) -> None:
    target, start = targets.rows[row], t
    if medium.tick != 0.0:
        start = tick_time(medium, max(last_tick(medium, t), parent.first_tick) + 1.0)
        if target.echoed == start:
            return
        target.echoed, target.needed = start, max(target.needed, start)
    # The order of the rows, in numbers that outlast them.
    place = row if row < targets.first_body else targets.first_body + int(target.id)
    task = schedule(usage, queue, TaskKind.ECHO.value, start, parent.number, parent.number, place)
    task.target, task.x, task.y, task.radius = target.id, x, y, 0.0
    task.strength, task.pinged = medium.gain * parent.strength, parent.pinged
    if target.is_disc and medium.echo == Echo.CENTER:
        disc = placed(
            targets.pieces[target.first_piece], seen_from(targets, target, t, 0.0, 0.0)[1]
        )
        task.x, task.y, task.radius = disc.x, disc.y, disc.radius


@kernel
def _cast(
    medium: Medium,
    usage: Usage,
    queue: Rows[SonarTask],
    events: Rows[EventRow],
    targets: Targets,
    sources: Sources,
) -> None:
    t, owner, number = queue[0].t, queue[0].owner, queue[0].order
    scanner = sources.scanners[owner]
    direction = ray_direction(scanner, float(number))
    ux, uy = cos_sin(direction)
    row, distance = first_in_line(medium, targets, scanner, t, ux, uy)
    usage.work += len(targets.pieces)

    ray = sources.rays[usage.rays_cast % len(sources.rays)]
    usage.rays_cast += 1
    ray.t, ray.scanner, ray.hit = t, owner, row != NOBODY
    ray.x, ray.y = scanner.x + distance * ux, scanner.y + distance * uy
    if row != NOBODY:
        target = targets.rows[row]
        event = _log(usage, events, Kind.RAY_HIT.value, t, scanner.id, target.id, ray.x, ray.y)
        event.distance, event.direction = distance, direction
        pose, spot = seen_from(targets, target, t, 0.0, 0.0)[1], Spot(math.inf, ray.x, ray.y)
        light_patch(medium, targets.cells[cells_of(target)], pose, spot, t, 1.0, RAY_PATCH)
        usage.work += target.cell_count
    drop_first(usage, queue)
    schedule_ray(usage, queue, scanner, owner, number + 1)


@kernel
def schedule_ray(
    usage: Usage, queue: Rows[SonarTask], scanner: ScannerRow, row: int, n: int
) -> None:
    schedule(usage, queue, TaskKind.RAY.value, ray_time(scanner, float(n)), row, row, n)
