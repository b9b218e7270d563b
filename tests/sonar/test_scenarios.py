"""The classic demo frame by frame, and what each bundled scenario promises."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import simcli

ROOT = Path(__file__).parents[2]
SCENARIOS = ROOT / "scenarios"


def grey_frames(path, folder, **overrides):
    frames = []

    def keep(frame):
        frames.append(np.asarray(frame.image.getchannel("G")))

    simcli.run(simcli.load(path, overrides=overrides), folder, formats=[], on_frame=keep)
    return frames


def events_of(name):
    simulation = simcli.Simulation(SCENARIOS / f"{name}.toml")
    return simulation.advance(simulation.scenario.duration)


@pytest.fixture(scope="module")
def classic(tmp_path_factory):
    path = ROOT / "tests/cases/core/sonar-classic.toml"
    return grey_frames(path, tmp_path_factory.mktemp("classic"), duration=1.5)


@pytest.mark.parametrize(
    ("frame", "centre", "radius", "grey"),
    [
        *((n, (200, 160), 1 + 10 * n, 255 - 20 * n) for n in range(1, 8)),
        *((8 + n, (100, 100), 50 + 10 * n, 255 - 20 * n) for n in range(13)),
    ],
)
def test_a_classic_frame_is_one_ring_and_nothing_else(classic, frame, centre, radius, grey):
    y, x = np.nonzero(classic[frame])
    light = classic[frame][y, x].astype(float)
    dx, dy = x + 0.5 - centre[0], y + 0.5 - centre[1]
    off = np.hypot(dx, dy) - radius
    assert np.abs(off).max() < 1.25
    assert abs(np.average(off, weights=light)) < 0.05
    assert grey * 0.9 <= light.max() <= grey
    # Anti-aliasing spreads a 1 px line and keeps its light. This quarter is always in view.
    assert light[(dx > 0) & (dy > 0)].sum() / (np.pi / 2 * radius) == pytest.approx(grey, rel=0.02)


def test_the_classic_echo_is_gone_by_frame_21(classic):
    assert len(classic) == 30
    assert not np.any(classic[21:])


def test_sonar_moves_from_the_first_frame_to_the_last(tmp_path):
    frames = grey_frames(SCENARIOS / "sonar.toml", tmp_path)
    assert len(frames) == 200
    assert all(frame.any() for frame in frames)
    assert not any(map(np.array_equal, frames, frames[1:]))


def test_sonar_has_echoes_from_both_stones_and_a_miss():
    events = events_of("sonar")
    echoes = {(event.point, event.radius) for event in events[events.kind == "echo"]}
    assert echoes == {((100, 100), 50), ((400, 300), 100)}
    assert set(events.a[events.kind == "ping"]) - set(events.a[events.kind == "wave_hit"])


def test_the_physics_of_sonar_needs_no_compiler(tmp_path):
    script = (
        "import sys, simcli; from simcli.simulation.sonar.sonar import Sonar;"
        "Sonar._patience = 1e9;"
        "simcli.run(simcli.load(sys.argv[1]), sys.argv[2], formats=['json']);"
        "sys.exit('numba' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, SCENARIOS / "sonar.toml", tmp_path], check=True)


def test_the_submarine_finds_every_fish_late_in_its_voyage():
    events = events_of("submarine")
    fish = [e for e in events[events.kind == "wave_hit"] if e.b.startswith("fish.")]
    assert len({hit.b for hit in fish}) == 9
    assert fish[0].t > 7


def test_the_radar_sees_the_trawler_only_once_it_has_left_the_island():
    events = events_of("radar")
    assert set(events.kind) == {"ray_hit"}
    assert set(events.t[events.b == "ferry"] // 4) == {0, 1, 2}
    assert set(events.t[events.b == "trawler"] // 4) == {2}
