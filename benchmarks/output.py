"""What the files cost: whole commands against the encoder alone, a script, and no log."""

import itertools
import json
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path

import av

import simcli as library
from benchmarks.harness import (
    SCENARIOS,
    Row,
    Target,
    at_least,
    at_most,
    in_turn,
    medians,
    python,
    simcli,
    until_clear,
)
from simcli.output.video.codecs import H264, VideoSettings
from simcli.records.snapshot import Frame
from simcli.running.playback import play
from simcli.scenario.view import view_of
from simcli.world.build import build_world

GAS = """
duration = 20

[world]
size = [1280, 720]

[render]
fps = 60

[[fill]]
name = "gas"
count = 1000
radius = 4
speed = 200
"""

_PEER = Path(__file__).with_name("output_peer.py")


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "gas.toml").write_text(GAS)
        work = "1,000 discs to MP4, 720p"
        yield _against_the_encoder(folder / "gas.toml", 20, work, at_most(1.25), folder)
        work = "`melody.toml` to MP4, with camera, sound and effects, 1080 × 1920"
        yield _against_the_encoder(SCENARIOS / "melody.toml", 16, work, at_most(1.3), folder)
        yield from _balls_to_gif(folder)
        yield from _million_events(folder)


def _against_the_encoder(file: Path, seconds: int, work: str, target: Target, folder: Path) -> Row:
    """The other side has every frame in memory, converted to YUV already: up to 3 GB."""
    scenario = library.load(file, {"duration": seconds})
    view = view_of(scenario)
    codec = H264(VideoSettings(view.width, view.height, scenario.render.fps, "medium"))
    playback = play(build_world(scenario), pixels=True)
    frames = [codec.frame(item.pixels) for item in playback if isinstance(item, Frame)]

    def encode_alone() -> None:
        with av.open(str(folder / "alone.mp4"), "w") as container:
            stream = codec.add_video(container)
            for index, frame in enumerate(frames):
                frame.pts = index
                container.mux(stream.encode(frame))
            container.mux(stream.encode(None))

    flags = "--format", "mp4", "--set", f"duration={seconds}", "-o", folder / "mp4"
    simcli("run", file, *flags, "--set", "duration=0.1")()  # So that nothing is left to compile.
    whole, alone = until_clear(in_turn(simcli("run", file, *flags), encode_alone), target)
    return Row(
        f"{work} at 60 fps for {seconds} s, against encoding those frames alone",
        whole / alone,
        target,
        f"{whole:.1f} s against {alone:.1f} s",
    )


def _balls_to_gif(folder: Path) -> Iterator[Row]:
    scenario = SCENARIOS / "balls.toml"
    command = simcli("run", scenario, "--format", "gif", "-o", folder / "gif")
    command()
    (folder / "balls.json").write_text(json.dumps(_scene_for_peer(scenario)))
    peer = python(_PEER, folder / "balls.json", folder / "peer.gif")
    target = at_least(10)
    theirs, ours = until_clear(in_turn(peer, command), target)
    yield Row(
        "`balls.toml` to GIF, against a Pymunk, Pillow and imageio script",
        theirs / ours,
        target,
        f"{ours:.2f} s against {theirs:.1f} s",
    )
    ours, theirs = ((folder / name).stat().st_size / 1e6 for name in ("gif/balls.gif", "peer.gif"))
    notes = f"{ours:.2f} MB against {theirs:.2f} MB"
    yield Row("The size of that GIF, against the script's", ours / theirs, at_most(1), notes)


def _scene_for_peer(file: Path) -> dict[str, object]:
    """The same balls with the same velocities, so that both files have as much motion to hold."""
    scenario = library.load(file)
    colors = tomllib.loads(file.read_text("utf-8"))["emitter"][0]["color"]
    roster = build_world(scenario).roster
    balls = [
        {
            "time": ball.due,
            "position": (ball.x, ball.y),
            "velocity": (ball.vx, ball.vy),
            "radius": ball.radius,
            "color": color,
        }
        for ball, color in zip(roster.starts(roster.body_ids()).rows, itertools.cycle(colors))
    ]
    size = [round(side) for side in scenario.world.size]
    return {"size": size, "duration": scenario.duration, "balls": balls}


def _million_events(folder: Path) -> Iterator[Row]:
    scenario = library.load(folder / "gas.toml", {"fill.gas.count": 4000, "duration": 25})
    out = folder / "log"
    logged, plain = medians(
        lambda: library.run(scenario, out, ["json"]),
        lambda: library.run(scenario, folder / "no", []),
    )
    events = json.loads((out / "summary.json").read_bytes())["metrics"]["events"]
    if events < 1_000_000:
        raise RuntimeError(f"the scene has only {events:,} events")
    size = (out / "collisions.json").stat().st_size / 1e6
    yield Row(
        "A million events to `collisions.json`, against the run with no log",
        logged / plain,
        at_most(4),
        f"{logged:.2f} s against {plain:.2f} s, no start-up; {events:,} events, {size:.0f} MB",
    )
