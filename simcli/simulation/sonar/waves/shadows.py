"""What the targets that a ring is passing over do to it: they shade it, and it lights them."""

from simcli.jit.marks import kernel
from simcli.jit.rows import Rows
from simcli.simulation.sonar.glow import light_swept
from simcli.simulation.sonar.layout import Absorb, Halt, Medium, Usage
from simcli.simulation.sonar.storage import reserve
from simcli.simulation.sonar.targets.layout import TargetRow, Targets, cells_of, pieces_of
from simcli.simulation.sonar.targets.poses import placed, pose_of, row_of, seen_from
from simcli.simulation.sonar.waves.candidates import PIECE_WORK
from simcli.simulation.sonar.waves.growth import radius_at, time_at
from simcli.simulation.sonar.waves.horizon import window
from simcli.simulation.sonar.waves.layout import (
    Candidate,
    Scratch,
    Sector,
    Silhouette,
    WaveRow,
    WaveTables,
    rows_of,
)
from simcli.simulation.sonar.waves.visibility import (
    add_shadow,
    begin_draft,
    merge_closed,
    reopen,
    shift_rows,
)

UNTIDY = 4
"""Sectors that a horizon gains before it is tidied again."""


@kernel
def add_silhouette(
    medium: Medium,
    usage: Usage,
    targets: Targets,
    waves: WaveTables,
    wave: WaveRow,
    hit: Candidate,
    scratch: Scratch,
) -> int:
    """Keep a target as it stands when it is hit, and cast its shadow. Returns a Halt."""
    target, block = targets.rows[hit.row], wave.silhouettes
    shades = medium.absorb == Absorb.SHADOW and not target.listens
    if not (shades or target.cell_count):
        return Halt.DONE.value
    if not reserve(waves.silhouettes, usage.silhouettes, block, block.count + 1):
        return Halt.NEEDS_ARENA.value

    new = waves.silhouettes[block.first + block.count]
    pose = seen_from(targets, target, hit.t, wave.x, wave.y)[1]
    new.x, new.y, new.cos, new.sin, new.scale = pose
    new.t, new.target, new.removed = hit.t, target.id, 0
    new.inner = _untouched_from(medium, wave, target, hit.t)
    far = radius_at(medium, wave, hit.t) + 2.0 * target.reach * pose.scale + medium.margin
    new.until = max(hit.t, min(wave.end, time_at(medium, wave, far)))
    if shades:
        horizon = waves.sectors[rows_of(wave.sectors)]
        first, end = window(horizon, (hit.first_turn, hit.last_turn))
        rows = begin_draft(horizon[first:end], scratch.draft)
        rows = _shade(medium, usage, targets, target, new, scratch, rows)
        halt = _adopt_draft(usage, waves, wave, first, end, scratch.draft[:rows])
        if halt != Halt.DONE:
            return halt
    block.count += 1
    target.needed = max(target.needed, new.until)
    return Halt.DONE.value


@kernel
def _untouched_from(medium: Medium, wave: WaveRow, target: TargetRow, t: float) -> float:
    """The radius from which a target that is hit at this time stands in the ring's way."""
    radius = wave.radius
    if medium.tick != 0.0:
        radius = max(radius, radius_at(medium, wave, t) - medium.stride)
    elif target.moves:
        radius = radius_at(medium, wave, t)
    return max(radius - medium.touch, medium.touch)


@kernel
def _shade(
    medium: Medium,
    usage: Usage,
    targets: Targets,
    target: TargetRow,
    silhouette: Silhouette,
    scratch: Scratch,
    rows: int,
) -> int:
    """Cut a shadow into the draft's `rows`. Returns their new number; 0 if out of room."""
    pieces, pose = targets.pieces[pieces_of(target)], pose_of(silhouette)
    for k in range(len(pieces)):
        if rows:
            rows = add_shadow(
                placed(pieces[k], pose), silhouette.inner, medium.touch, scratch, rows
            )
            usage.work += 10.0 * PIECE_WORK + rows
    return rows


@kernel
def _adopt_draft(
    usage: Usage, waves: WaveTables, wave: WaveRow, first: int, end: int, draft: Rows[Sector]
) -> int:
    """Put a draft in place of the sectors from `first` to `end`. An empty one ran out of room."""
    if len(draft) == 0:
        return Halt.NEEDS_DRAFT.value
    block, shift = wave.sectors, len(draft) - (end - first)
    if not reserve(waves.sectors, usage.sectors, block, block.count + shift):
        return Halt.NEEDS_ARENA.value
    horizon = waves.sectors[block.first :]
    shift_rows(horizon, end, block.count, shift)
    block.count += shift
    for row in range(len(draft)):
        horizon[first + row] = draft[row]
    return Halt.DONE.value


@kernel
def drop_silhouettes(
    medium: Medium,
    usage: Usage,
    targets: Targets,
    waves: WaveTables,
    wave: WaveRow,
    now: float,
    scratch: Scratch,
) -> int:
    """Forget those that the ring has passed, and those of removed obstacles. Returns a Halt.

    Where the ring has yet to reach a removed obstacle, it goes on to whatever else is there.
    """
    silhouettes, lifts = waves.silhouettes[rows_of(wave.silhouettes)], False
    for k in range(len(silhouettes)):
        lifts = lifts or (silhouettes[k].removed != 0 and silhouettes[k].until >= now)
    if lifts and medium.absorb == Absorb.SHADOW:
        radius = radius_at(medium, wave, now) - medium.touch
        rows = reopen(waves.sectors[rows_of(wave.sectors)], radius, scratch)
        for k in range(len(silhouettes)):
            if _stands(silhouettes[k], now):
                target = targets.rows[row_of(targets, silhouettes[k].target)]
                rows = _shade(medium, usage, targets, target, silhouettes[k], scratch, rows)
        halt = _adopt_draft(usage, waves, wave, 0, wave.sectors.count, scratch.draft[:rows])
        if halt != Halt.DONE:
            return halt
    kept = 0
    for k in range(len(silhouettes)):
        if _stands(silhouettes[k], now):
            silhouettes[kept] = silhouettes[k]
            kept += 1
    wave.silhouettes.count = kept
    return Halt.DONE.value


@kernel
def _stands(silhouette: Silhouette, now: float) -> bool:
    return silhouette.until >= now and not silhouette.removed


@kernel
def tidy_horizon(
    medium: Medium, targets: Targets, waves: WaveTables, wave: WaveRow, now: float
) -> None:
    """Now and then, forget where the ring was stopped, which keeps the horizon short.

    Only a tick and a glow ask about what is behind the ring.
    """
    if wave.sectors.count >= wave.tidied + UNTIDY and medium.tick == 0.0 and not len(targets.cells):
        radius = radius_at(medium, wave, now) - medium.margin
        wave.tidied = wave.sectors.count = merge_closed(
            waves.sectors[rows_of(wave.sectors)], radius
        )


@kernel
def light_silhouettes(
    medium: Medium,
    usage: Usage,
    targets: Targets,
    waves: WaveTables,
    wave: WaveRow,
    span: tuple[float, float],
) -> None:
    silhouettes, horizon = (
        waves.silhouettes[rows_of(wave.silhouettes)],
        waves.sectors[rows_of(wave.sectors)],
    )
    for k in range(len(silhouettes) if len(targets.cells) else 0):
        cells = targets.cells[cells_of(targets.rows[row_of(targets, silhouettes[k].target)])]
        light_swept(medium, wave, horizon, silhouettes[k], cells, span)
        usage.work += len(cells)
