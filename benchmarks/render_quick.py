"""The ways to try a look quickly, and a clip for a data set."""

import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import (
    SCENARIOS,
    Row,
    at_least,
    at_most,
    in_turn,
    medians,
    python,
    simcli,
    until_clear,
)

SMALL = """
duration = 3
[world]
size = [640, 360]
[[fill]]
count = 20
speed = {speed}
"""
CLIP = """
import statistics, sys, tempfile, time
import numpy as np
from PIL import Image
import simcli

def scene(seed):
    return {
        "duration": 2, "seed": seed, "world": {"size": [256, 256]}, "render": {"fps": 32},
        "fill": [{"count": 10, "radius": 12, "speed": 100}],
    }

def in_memory(seed):
    clip = []
    keep = lambda frame: clip.append((np.asarray(frame.image), frame.mask, frame.boxes))
    simcli.run(scene(seed), on_frame=keep)
    return clip

def through_files(seed):
    with tempfile.TemporaryDirectory() as out:
        simcli.run(scene(seed), out, formats=["png", "masks"])
        read = lambda kind, n: np.asarray(Image.open(f"{out}/{kind}/{n:06}.png"))
        clip = [(read("frames", n), read("masks", n)) for n in range(64)]
    return [(image, mask, boxes(mask)) for image, mask in clip]

def boxes(mask):
    y, x = np.nonzero(mask)
    values = mask[y, x]
    own = {value: (x[values == value], y[values == value]) for value in np.unique(values)}
    return {value: (x.min(), y.min(), x.max() + 1, y.max() + 1) for value, (x, y) in own.items()}

def seconds(seed):
    start = time.perf_counter()
    assert len(globals()[sys.argv[1]](seed)) == 64
    return time.perf_counter() - start

print(statistics.median([seconds(seed) for seed in range(12)][1:]))
"""


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        yield _draft(Path(scratch))
        yield _watch(Path(scratch))
    yield _clip()


def _draft(folder: Path) -> Row:
    run = ("run", SCENARIOS / "melody.toml", "--format", "mp4", "-o", folder / "melody")
    whole, draft, target = simcli(*run), simcli(*run, "--draft"), at_least(5)
    draft()  # So that nothing is left to compile.
    whole, draft = until_clear(in_turn(whole, draft), target)
    return Row(
        "`melody.toml` to MP4, 1080 × 1920 at 60 fps, against its `--draft`",
        whole / draft,
        target,
        f"{whole:.1f} s against {draft:.1f} s",
    )


def _watch(folder: Path) -> Row:
    file = folder / "small.toml"
    file.write_text(SMALL.format(speed=100))
    command = simcli("run", file, "--watch", "-o", folder / "watched")
    with command.start(stderr=subprocess.PIPE) as process:

        def written() -> None:
            next(line for line in process.stderr if line.startswith("Watching"))

        def save() -> None:
            file.write_text(SMALL.format(speed=100 + time.monotonic() % 1))
            written()

        try:
            written()
            (wait,) = medians(save)
        finally:
            process.send_signal(signal.SIGINT)
    notes = "20 balls for 3 s, to GIF, MP4 and JSON"
    return Row("With `--watch`, from a save to the new files", wait, at_most(1.2), notes, "s")


def _clip() -> Row:
    now = float(python("-c", CLIP, "in_memory")())
    then = float(python("-c", CLIP, "through_files").in_release()())
    return Row(
        "A clip of 64 images, masks and boxes in memory, against release 0.1.0 through files",
        now / then,
        at_most(1 / 3),
        f"{1000 * now:.0f} ms against {1000 * then:.0f} ms",
    )
