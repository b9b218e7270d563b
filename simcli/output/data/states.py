"""states.npz: every body and obstacle at every frame.

What is there at each frame is spooled to disk, and laid out in full only at the end, when the
numbers of frames and of bodies are known.
"""

import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

import numpy as np
from numpy.lib import format as npy

from simcli.jit.rows import Column, Rows
from simcli.output.writer import Ending, Subject, Writer
from simcli.records.layout import BodyState, ObstaclePose
from simcli.records.objects import ObjectGroup
from simcli.records.snapshot import Frame
from simcli.world.roster import Ids

_Arrays = dict[str, tuple[str, ...]]
"""For each array, the fields that it holds."""

_BODY_ARRAYS: _Arrays = {
    "position": ("x", "y"),
    "velocity": ("vx", "vy"),
    "angle": ("angle",),
    "spin": ("spin",),
    "radii": ("radius",),
    "masses": ("mass",),
}
_OBSTACLE_ARRAYS: _Arrays = {"obstacle_position": ("x", "y"), "obstacle_angle": ("angle",)}
_AT_ONCE = 1 << 14


class _Spool:
    """A hidden file that holds, for each frame, an array of any length."""

    def __init__(self, path: Path, dtype: str) -> None:
        self._path, self._dtype = path, np.dtype(dtype)
        self._file = path.open("w+b")

    def append(self, values: Column) -> None:
        self._file.write(np.int64(values.size).tobytes() + values.astype(self._dtype).tobytes())

    def read(self, frames: int) -> Iterator[Column]:
        self._file.seek(0)
        for _ in range(frames):
            size = int(np.frombuffer(self._file.read(8), np.int64)[0])
            yield np.frombuffer(self._file.read(size * self._dtype.itemsize), self._dtype)

    def discard(self) -> None:
        # Closing what lies beneath the buffer drops it, where a flush could fail on a full disk.
        self._file.raw.close()
        self._path.unlink(missing_ok=True)


class StatesWriter(Writer):
    def __init__(self, folder: Path, name: str, subject: Subject) -> None:
        super().__init__(folder, name, subject)
        self._frames = 0
        self._whole = False
        floats = ("time", *_BODY_ARRAYS, *_OBSTACLE_ARRAYS)
        dtypes = dict.fromkeys(floats, "<f8") | dict.fromkeys(("bodies", "obstacles"), "<i4")
        self._spools = {key: _Spool(folder / f".{key}", dtype) for key, dtype in dtypes.items()}

    def frame(self, frame: Frame) -> None:
        self._spools["time"].append(np.array(frame.scene.time))
        self._spool("bodies", frame.scene.bodies, _BODY_ARRAYS)
        self._spool("obstacles", frame.scene.present_obstacles(), _OBSTACLE_ARRAYS)
        self._frames += 1

    def close(self, ending: Ending | None) -> None:
        try:
            with zipfile.ZipFile(self.path, "w") as archive:
                self._pack(archive)
        finally:
            for spool in self._spools.values():
                spool.discard()
        self._whole = True

    def files(self) -> list[str]:
        return [self.name] if self._whole else []

    def _spool(self, ids: str, rows: Rows[BodyState] | Rows[ObstaclePose], arrays: _Arrays) -> None:
        columns = np.asarray(rows)
        self._spools[ids].append(columns["id"])
        for key, fields in arrays.items():
            self._spools[key].append(np.column_stack([columns[field] for field in fields]))

    def _pack(self, archive: zipfile.ZipFile) -> None:
        roster = self.subject.roster
        groups = [group for group in roster.objects.groups if group.count]
        bodies, obstacles = roster.body_ids(), np.array(roster.objects.of_type("obstacle"), int)
        _pack_names(archive, "names", [group for group in groups if group.type in ("ball", "body")])
        for key in ("radius", "mass"):
            with _member(archive, key, "<f8", (len(bodies),)) as member:
                for start in range(0, len(bodies), _AT_ONCE):
                    rows = roster.starts(bodies[start : start + _AT_ONCE]).rows
                    member.write(rows[key].astype("<f8").tobytes())
        with _member(archive, "time", "<f8", (self._frames,)) as member:
            member.writelines(time.tobytes() for time in self._spools["time"].read(self._frames))
        self._pack_frames(archive, "bodies", bodies, _BODY_ARRAYS)
        with _member(archive, "mask_value", "<i8", (len(bodies),)) as member:
            member.write((bodies.astype("<i8") + 1).data)
        _pack_names(archive, "obstacle_names", [g for g in groups if g.type == "obstacle"])
        self._pack_frames(archive, "obstacles", obstacles, _OBSTACLE_ARRAYS)

    def _pack_frames(self, archive: zipfile.ZipFile, ids: str, every: Ids, arrays: _Arrays) -> None:
        for key, fields in arrays.items():
            shape = (len(every), 2)[: len(fields)]
            values = np.full((len(every), len(fields)), np.nan, "<f8")
            spooled = (self._spools[name].read(self._frames) for name in (ids, key))
            with _member(archive, key, "<f8", (self._frames, *shape)) as member:
                for present, own in zip(*spooled, strict=True):
                    complete = len(present) == len(every)
                    places = slice(None) if complete else every.searchsorted(present)
                    values[places] = own.reshape(-1, len(fields))
                    member.write(values.reshape(-1).data)
                    values[places] = np.nan
            self._spools[key].discard()


def _pack_names(archive: zipfile.ZipFile, key: str, groups: Sequence[ObjectGroup]) -> None:
    lengths = (len(g.name) + g.numbered * len(f".{g.count - 1}") for g in groups)
    dtype = f"<U{max(lengths, default=1)}"
    with _member(archive, key, dtype, (sum(group.count for group in groups),)) as member:
        for group in groups:
            for start in range(0, group.count, _AT_ONCE):
                numbers = np.arange(start, min(start + _AT_ONCE, group.count))
                names = np.array([group.name])
                if group.numbered:
                    names = np.strings.add(f"{group.name}.", numbers.astype(str))
                member.write(names.astype(dtype).tobytes())


def _member(archive: zipfile.ZipFile, key: str, dtype: str, shape: tuple[int, ...]) -> IO[bytes]:
    """An open .npy file, ready for its data. Its date is fixed, so that its bytes are too."""
    member = archive.open(zipfile.ZipInfo(f"{key}.npy"), "w", force_zip64=True)
    header = {"descr": dtype, "fortran_order": False, "shape": shape}
    try:
        npy.write_array_header_1_0(member, header)  # type: ignore[no-untyped-call, unused-ignore]
    except BaseException:
        member.close()
        raise
    return member
