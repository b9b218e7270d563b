"""Replacing one run's files with another's, by renames alone.

The earlier summary leaves first and the new one arrives last, so a folder with a summary always
holds what that summary lists. A failure undoes every step. After a kill, doing it again ends it.
"""

import contextlib
import filecmp
import itertools
import logging
import os
from collections.abc import Collection
from pathlib import Path

from simcli.output.names import SUBFOLDERS, SUMMARY
from simcli.output.summary import read_record

_log = logging.getLogger("simcli")


class _Moves:
    """Renames that can be undone. Paths are kept as text, since there is one for each frame."""

    def __init__(self) -> None:
        self._done: list[tuple[str, str]] = []
        self.set_aside: list[tuple[Path, Path]] = []

    def move(self, source: Path, destination: Path) -> None:
        try:
            source.replace(destination)
        except FileNotFoundError:
            destination.parent.mkdir(parents=True, exist_ok=True)
            source.replace(destination)
        self._done.append((str(source), str(destination)))

    def spare(self, path: Path) -> None:
        """Give another name to something in the way that is not ours to remove."""
        names = (path.with_name(f"{path.name}.bak{n or ''}") for n in itertools.count())
        free = next(name for name in names if not os.path.lexists(name))
        self.move(path, free)
        self.set_aside.append((path, free))

    def undo(self) -> None:
        for source, destination in reversed(self._done):
            with contextlib.suppress(OSError):
                Path(destination).replace(source)


def install(
    files: list[str],
    staging: Path,
    target: Path,
    displaced: Path,
    precious: Collection[str],
    *,
    nested: bool,
) -> None:
    """Move `files` from `staging` to `target`, and the earlier run's from there to `displaced`.

    A `precious` file is never taken for the earlier run's. A `nested` target is one that simcli
    names, so a link in its place is not followed.
    """
    displaced.mkdir(exist_ok=True)
    arriving = [name for name in files if name != SUMMARY and (staging / name).exists()]
    moves = _Moves()
    try:
        folders = [target / name for name in SUBFOLDERS if (staging / name).exists()]
        for folder in [target, *folders] if nested else folders:
            if os.path.lexists(folder) and not _is_real_folder(folder):
                moves.spare(folder)

        earlier = read_record(displaced / SUMMARY)[1] or read_record(target / SUMMARY)[1]
        staying = set(files).difference(arriving, [SUMMARY]).union(precious)
        for name in _present(target, sorted(set(earlier) - staying, key=SUMMARY.__ne__)):
            moves.move(target / name, displaced / name)

        for name in [*arriving, SUMMARY]:
            if os.path.lexists(target / name) and not _same(staging / name, target / name):
                moves.spare(target / name)
            moves.move(staging / name, target / name)
    except OSError:
        moves.undo()
        raise
    _remove_empty_folders(target, earlier)
    if moves.set_aside:
        (old, new), *others = moves.set_aside
        more = f", and {len(others):,} more likewise" if others else ""
        _log.warning("%s was in the way. It is now %s%s.", old, new.name, more)


def remove_run(folder: Path) -> None:
    """Remove what the folder's summary lists, and then the folder if nothing else is in it."""
    if not _is_real_folder(folder):
        return
    files = read_record(folder / SUMMARY)[1]
    with contextlib.suppress(OSError):
        for name in _present(folder, files):
            (folder / name).unlink()
        _remove_empty_folders(folder, files)
        if files:
            folder.rmdir()


def _present(folder: Path, names: list[str]) -> list[str]:
    """Those that are plain files in the folder itself, with no link on the way."""
    inside = {"", *(name for name in SUBFOLDERS if _is_real_folder(folder / name))}
    return [
        name
        for name in names
        if name.rpartition("/")[0] in inside
        and os.path.isfile(folder / name)  # noqa: PTH113 (it also says no to a name too long)
        and not (folder / name).is_symlink()
    ]


def _remove_empty_folders(folder: Path, files: list[str]) -> None:
    for name in {name.rpartition("/")[0] for name in files}.intersection(SUBFOLDERS):
        with contextlib.suppress(OSError):
            (folder / name).rmdir()


def _is_real_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _same(new: Path, old: Path) -> bool:
    return old.is_file() and not old.is_symlink() and filecmp.cmp(new, old, shallow=False)
