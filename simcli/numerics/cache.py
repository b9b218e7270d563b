"""Where compiled kernels are kept.

Numba's own cache misses a change in a function that is called from another file. Here the
folder's name is a hash of every source that a module can reach, so stale code is never found.
"""

import atexit
import functools
import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

_PACKAGE_PARENT = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from (simcli[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def cache_folder(module: str) -> Path:
    """A writable folder for the machine code of this module as it now reads."""
    sources: dict[str, bytes] = {}
    _collect(module, sources)
    fingerprint = hashlib.sha256(b"".join(sources[name] for name in sorted(sources)))
    folder = _root() / f"{module.removeprefix('simcli.')}-{fingerprint.hexdigest()[:16]}"
    folder.mkdir(exist_ok=True)
    return folder


def _collect(module: str, sources: dict[str, bytes]) -> None:
    path = _PACKAGE_PARENT.joinpath(*module.split(".")).with_suffix(".py")
    if module in sources or not path.is_file():
        return
    sources[module] = path.read_bytes()
    for origin, names in _IMPORT.findall(sources[module]):
        _collect(origin.decode(), sources)
        for name in re.findall(rb"\w+", names):
            _collect((origin + b"." + name).decode(), sources)


@functools.cache
def _root() -> Path:
    for folder in _candidates():
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
        except OSError:
            continue
        return folder
    folder = Path(tempfile.mkdtemp(prefix="simcli-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _candidates() -> Iterator[Path]:
    from platformdirs import user_cache_path

    if chosen := os.environ.get("SIMCLI_CACHE_DIR"):
        yield Path(chosen)
    yield user_cache_path("simcli", appauthor=False)

    # Cached code is run, so a folder in a shared place is trusted only if it is this user's.
    user = os.getuid() if hasattr(os, "getuid") else 0
    shared = Path(tempfile.gettempdir()) / f"simcli-cache-{user}"
    try:
        shared.mkdir(mode=0o700, exist_ok=True)
        if shared.lstat().st_uid == user:
            yield shared
    except OSError:
        return
