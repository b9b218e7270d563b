"""Waves, shadows, glowing outlines, beams and blips."""

import math
from pathlib import Path

import numpy as np
import pytest

import simcli
from simcli.records.layout import Role
from tests.render.staging import WAVE, Staged, centroid, picture_at, polar

CLASSIC = Path(__file__).parents[1] / "cases" / "core" / "sonar-classic.toml"
DARK = {"world": {"size": [200, 200]}, "render": {"background": "black"}}
STONE = {"shape": "circle", "position": [150, 100], "radius": 25, "color": "red"}


def test_the_classic_rings_have_their_radius_and_grey_level():
    sim = simcli.Simulation(CLASSIC)
    rings = {1: (200, 160, 11, 235), 7: (200, 160, 71, 115), 8: (100, 100, 50, 255)}
    for frame, (x, y, radius, grey) in {**rings, 20: (100, 100, 170, 15)}.items():
        sim.advance(frame / 20)
        levels = np.asarray(sim.draw())[..., 0]
        distance, angle = polar(levels.shape, x, y)
        assert np.abs(distance[levels > 0] - radius).max() < 1
        # The quarter to the lower right is in the picture for all of them.
        assert levels[angle < 90].sum() / (math.pi / 2 * radius) == pytest.approx(grey, rel=0.02)
    sim.advance(21 / 20)
    assert not np.asarray(sim.draw()).any()


@pytest.mark.parametrize(("start", "sweep"), [(0, 90), (350, 40), (100, 300), (200, 3)])
def test_an_arc_has_the_length_and_the_centroid_of_its_sweep(start, sweep):
    staged = Staged(waves={"stroke_width": 2})
    arc = {**WAVE, "x": 50, "y": 50, "radius": 40, "start": start, "sweep": sweep}
    cover = staged.cover(scene=staged.scene(arcs=[arc]))
    assert cover.sum() == pytest.approx(2 * 40 * math.radians(sweep) + math.pi, rel=0.005, abs=0.5)
    half, middle = math.radians(sweep / 2) + math.pi / 160, math.radians(start + sweep / 2)
    away = 40 * math.sin(half) / half * np.array([math.cos(middle), math.sin(middle)])
    assert centroid(cover) == pytest.approx(50 + away, abs=0.15)


def test_a_stone_cuts_its_shadow_out_of_the_ring():
    waves = {"absorb": "shadow", "echo": "none", "speed": 100, "lifetime": 100, "start_radius": 0}
    scene = {**DARK, "obstacle": [STONE], "waves": waves, "ping": [{"position": [100, 100]}]}
    ring = picture_at(scene, 0.9)[..., 2]
    _, angle = polar(ring.shape, 100, 100)
    # The stone's radius is half its distance, so it hides 30° to either side.
    assert angle[ring > 64].min() == pytest.approx(30, abs=0.7)
    assert angle[ring > 64].max() == pytest.approx(330, abs=0.7)


def test_only_the_side_that_a_wave_has_touched_glows_and_then_it_fades():
    waves = {"absorb": "shadow", "echo": "none", "speed": 1000, "lifetime": 9, "afterglow": 4}
    scene = {
        **DARK,
        "obstacle": [{**STONE, "visible": "on_hit"}],
        "waves": waves,
        "ping": [{"position": [100, 100]}],
    }
    early, late, gone = (picture_at(scene, time)[..., 0] for time in (1, 3, 4.1))
    distance, angle = polar(early.shape, 150, 100)
    lit = early > 128
    assert np.abs(distance[lit] - 25).max() < 1.5
    # Tangents from the ping touch the stone 60° to either side of its nearest point.
    assert [angle[lit].min(), angle[lit].max()] == pytest.approx([120, 240], abs=4)
    assert late.max() / early.max() == pytest.approx(1 / 3, abs=0.04)
    assert not gone.any()


def test_a_beam_ends_in_a_blip_which_stays_behind_as_the_beam_turns():
    scanner = {"position": [100.5, 100.5], "spin": 90, "interval": 1, "range": 80, "color": "lime"}
    scene = {**DARK, "obstacle": [STONE], "scanner": [scanner]}
    first, second, third = (picture_at(scene, time)[..., 1] for time in (0, 1, 2))
    assert first[100, 110:124].all()
    assert not first[100, 135:].any()
    assert not first[110:].any()
    assert second[110:180, 100].all()
    assert not second[183:].any()
    assert not second[100, 110:115].any()
    assert centroid(second[90:111, 115:135]) == pytest.approx([10, 10.5], abs=0.1)
    assert first[100, 125] == 255 > second[100, 125] > third[100, 125] == 0


def test_a_scanner_can_hide_its_beams_or_all_of_its_marks():
    def marks(**keys):
        staged = Staged(scanner=[{"position": [10, 50.5], "color": "white", **keys}])
        ray = {"y0": 50.5, "x1": 80, "y1": 50.5, "strength": 1}
        ray["owner"] = staged.world.objects.find("scanner-0")
        lines = [{**ray, "x0": 10, "role": Role.BEAM}, {**ray, "x0": 80, "role": Role.BLIP}]
        return (staged.cover(scene=staged.scene(lines=lines))[50, [10, 40, 80]] > 0).tolist()

    assert marks() == [True, True, True]
    assert marks(stroke_width=0) == [True, False, True]
    assert marks(visible=False) == [False, False, False]
