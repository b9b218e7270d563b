"""Keeps the targets up to date, from the pieces of motion alone."""

from collections.abc import Callable

import numpy as np

from simcli.geometry.nearby import Flags, Indices, expand
from simcli.jit.rows import Column, Rows, table
from simcli.records.layout import NOBODY, MotionRow
from simcli.records.tables import joined
from simcli.simulation.sonar.targets.cells import cut_into_cells
from simcli.simulation.sonar.targets.index import build_index
from simcli.simulation.sonar.targets.layout import GlowCell, Leg, Targets
from simcli.simulation.sonar.targets.shapes import (
    TargetShapes,
    body_shapes,
    both,
    obstacle_shapes,
    receiver_shapes,
)
from simcli.simulation.sonar.waves.layout import Silhouette
from simcli.world.obstacles import driven
from simcli.world.roster import Roster
from simcli.world.world import World

_MOTION = ("t", "x", "y", "vx", "vy", "ax", "ay", "angle", "spin", "id", "present")
_DRIFT = 1.3
"""The index is built anew once its girth has grown by this factor."""


class Tracker:
    """Its `targets` hold for the stretch of time that it was last told to `follow`.

    A body is a target from its first piece until its path ends.
    """

    def __init__(self, world: World, roster: Roster, with_bodies: bool, start: float) -> None:
        self._roster, self._with_bodies = roster, with_bodies
        rows, bounds, pieces = both(obstacle_shapes(world), receiver_shapes(world))
        self._scenery_ids = rows["id"].copy()
        self._is_steady = self._any_moves = False
        """Steady targets have only their latest legs, and none waits to be let go."""
        self._girth: float | None = None
        """Of the index when it was built; None if the rows have changed since."""

        # What has never moved shares leg 0, which stays at the origin.
        resting = table(Leg, 1)
        resting["end"], resting["scale"], rows["leg_count"] = np.inf, 1.0, 1
        self.targets = Targets(
            rows, bounds, pieces, resting, table(GlowCell, 0), build_index(bounds[:0]), len(rows)
        )

        movers = np.flatnonzero(driven(world.obstacles) | (world.obstacles["spin"] != 0))
        self._latest = latest = resting.take(np.zeros_like(movers))
        """The last leg of each target that moves and is present, by rising id."""
        latest["t"], latest["id"], latest["present"] = start, rows["id"][movers], 1
        latest["x"], latest["y"] = bounds["x"][movers], bounds["y"][movers]
        self._unfix(movers)
        self.cell_length, cells = cut_into_cells(world, rows, pieces)
        self.targets = self.targets._replace(cells=cells)

    def scenery_rows(self, ids: Column) -> Indices:
        """The row of each obstacle or receiver, and NOBODY for anything else."""
        if not len(self._scenery_ids):
            return np.full(len(ids), NOBODY)
        rows = self._scenery_ids.searchsorted(ids)
        return np.where(self._scenery_ids.take(rows, mode="clip") == ids, rows, NOBODY)

    def upsets(self, motion: Rows[MotionRow]) -> Flags:
        """The pieces that remove an obstacle, or move one that has been fixed so far."""
        rows = self.scenery_rows(motion["id"])
        upsets: Flags = (rows != NOBODY) & (motion["present"] == 0)
        fixed = np.flatnonzero(rows != NOBODY)
        fixed = fixed[self.targets.rows["moves"][rows[fixed]] == 0]
        if len(fixed):
            pieces, bounds = motion.take(fixed), self.targets.bounds.take(rows[fixed])
            moved = [pieces[field] != 0 for field in ("vx", "vy", "ax", "ay", "angle", "spin")]
            moved += [pieces[field] != bounds[field] for field in "xy"]
            upsets[fixed] |= np.any(moved, axis=0)
        return upsets

    def upset(self, pieces: Rows[MotionRow], silhouettes: Rows[Silhouette]) -> None:
        """Prepare the obstacles of such pieces, and the waves that are passing over them."""
        targets, rows = self.targets, self.scenery_rows(pieces["id"])
        fixed = np.unique(rows[targets.rows["moves"][rows] == 0])
        owners = self.scenery_rows(silhouettes["target"])
        shifted = np.flatnonzero(np.isin(owners, fixed))
        for axis in "xy":
            silhouettes[axis][shifted] += targets.bounds[axis][owners[shifted]]
        self._unfix(fixed)

        removed = rows[pieces["present"] == 0]
        silhouettes["removed"] |= np.isin(owners, removed)
        targets.cells["dark"][self._parts(removed, "cell")[1]] = 0.0

    def follow(self, motion: Rows[MotionRow], start: float) -> None:
        """Take the pieces of the next stretch. Any `upsets` among them have been prepared."""
        legs, new = self._latest, self._legs_of(motion)
        if self._is_steady and not len(new):
            return
        if len(new):
            legs = joined((legs, new))
            legs = legs.take(np.argsort(legs["id"], kind="stable"))
            last, present = np.diff(legs["id"], append=NOBODY) != 0, legs["present"] != 0
            legs["end"] = np.where(last, np.inf, np.roll(legs["t"], -1))
            self._latest = legs.compress(last & present)
            legs = legs.compress(present & (legs["end"] > np.maximum(legs["t"], start)))
        self._set_legs(joined((self.targets.legs[:1], legs)), start)
        bodies = self.targets.rows[self.targets.first_body :]
        self._is_steady = len(legs) == len(self._latest) and bool(bodies["leg_count"].all())

    def refit(self, fit: Callable[[Targets], float]) -> None:
        """Bring the bounds and the index up to the stretch. `fit` is `index.refit` for that."""
        if self._girth is not None and not self._any_moves:
            return
        if fit(self.targets) > _DRIFT * (self._girth or 0.0) or self._girth is None:
            self.targets = self.targets._replace(tree=build_index(self.targets.bounds))
            self._girth = fit(self.targets)

    def _legs_of(self, motion: Rows[MotionRow]) -> Rows[Leg]:
        if not len(motion):
            return self._latest[:0]
        rows = self.scenery_rows(motion["id"])
        wanted = np.full(len(motion), self._with_bodies)
        wanted[rows != NOBODY] = self.targets.rows["moves"][rows[rows != NOBODY]]
        motion = motion.compress(wanted)
        legs = table(Leg, len(motion))
        for field in _MOTION:
            legs[field] = motion[field]
        legs["scale"] = motion["radius"]
        return legs

    def _set_legs(self, all_legs: Rows[Leg], start: float) -> None:
        legs = all_legs[1:]
        firsts = np.flatnonzero(np.diff(legs["id"], prepend=NOBODY))
        ids, counts = legs["id"][firsts], np.diff(firsts, append=len(legs))
        rows = self.scenery_rows(ids)
        bodies = rows == NOBODY
        rows[bodies] = self._body_rows(ids[bodies], start)
        self.targets = self.targets._replace(legs=all_legs)
        targets = self.targets.rows

        # A disc's turning counts only if its outline can glow.
        is_disc = targets["is_disc"][rows] != 0
        turns = np.repeat(~is_disc | (targets["cell_count"][rows] > 0), counts)
        legs["angle"] *= turns
        legs["spin"] *= turns
        legs["scale"][~np.repeat(is_disc & bodies, counts)] = 1.0

        movers = targets["moves"] != 0
        targets["leg_count"][movers], self._any_moves = 0, bool(movers.any())
        targets["first_leg"][rows], targets["leg_count"][rows] = 1 + firsts, counts

    def _body_rows(self, ids: Column, start: float) -> Indices:
        """Take in those of these bodies that are new, and let go of those that nothing needs."""
        old, first = self.targets, self.targets.first_body
        known = old.rows["id"][first:]
        if not np.array_equal(known, ids):
            new = ids[~np.isin(ids, known)]
            kept = np.isin(known, ids) | (old.rows["needed"][first:] >= start)
            if len(new) or not kept.all():
                order = np.flatnonzero(np.append(kept, np.ones(len(new), bool)))
                order = first + order[np.argsort(np.append(known, new)[order])]
                self._rearrange(body_shapes(self._roster.starts(new)), order)
        return first + self.targets.rows["id"][first:].searchsorted(ids)

    def _rearrange(self, more: TargetShapes, bodies: Indices) -> None:
        """Add shapes after the targets, and then keep these rows of bodies, in this order."""
        old = self.targets
        rows, bounds, pieces = both(TargetShapes(old.rows, old.bounds, old.pieces), more)
        order = np.append(np.arange(old.first_body), bodies)
        rows = rows.take(order)
        counts = rows["piece_count"].astype(np.intp)
        pieces = pieces.take(expand(rows["first_piece"].astype(np.intp), counts)[1])
        rows["first_piece"] = np.cumsum(counts) - counts
        self.targets = Targets(
            rows,
            bounds.take(order),
            pieces,
            old.legs,
            old.cells,
            build_index(bounds[:0]),
            old.first_body,
        )
        self._girth = None

    def _unfix(self, rows: Indices) -> None:
        """Make fixed obstacles movable, by placing their outlines relative to their pivots."""
        targets = self.targets
        targets.rows["moves"][rows] = 1
        (owners, pieces), (cell_owners, cells) = (
            self._parts(rows, "piece"),
            self._parts(rows, "cell"),
        )
        for axis in "xy":
            pivots = targets.bounds[axis][rows]
            targets.cells[axis][cells] -= pivots[cell_owners]
            for field in (axis, f"{axis}0", f"{axis}1"):
                targets.pieces[field][pieces] -= pivots[owners]

    def _parts(self, rows: Indices, part: str) -> tuple[Indices, Indices]:
        """For each piece or cell of these targets: its target's place in `rows`, and its row."""
        targets = self.targets.rows.take(rows)
        return expand(targets[f"first_{part}"].astype(np.intp), targets[f"{part}_count"])
