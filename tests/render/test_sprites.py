"""Sprites, keyframes and the background."""

import math

import numpy as np
import pytest
import shapely

from tests.render.staging import Staged, centroid, exact_cover

DOT = {"shape": "circle", "radius": 5, "color": "white"}


def sprite(**keys):
    return Staged(sprite=[{"color": "white", **keys}])


@pytest.mark.parametrize(
    ("ease", "shares"),
    [
        ("linear", [1 / 4, 1 / 2, 3 / 4]),
        ("in", [1 / 16, 1 / 4, 9 / 16]),
        ("out", [7 / 16, 3 / 4, 15 / 16]),
        ("in_out", [5 / 32, 1 / 2, 27 / 32]),
        ("step", [0, 0, 0]),
    ],
)
def test_easing(ease, shares):
    keyframes = [{"time": 4, "position": [90, 50], "ease": ease}]
    staged = sprite(**DOT, position=[10, 50], keyframes=keyframes)
    seen = [centroid(staged.cover(time))[0] for time in (0, 1, 2, 3, 4, 9)]
    assert seen == pytest.approx([10 + 80 * share for share in (0, *shares, 1, 1)], abs=0.01)


def test_smooth_keyframes_on_a_parabola_follow_it():
    def thrown(time):
        return [10 + 20 * time, 90 - 70 * time + 17.5 * time**2]

    keyframes = [{"time": t, "position": thrown(t), "ease": "smooth"} for t in (0, 0.5, 2.7, 4)]
    staged = sprite(**DOT, keyframes=keyframes)
    for time in np.linspace(0, 4, 11).tolist():
        assert centroid(staged.cover(time)) == pytest.approx(thrown(time), abs=0.04)


def test_each_key_moves_between_the_keyframes_that_set_it():
    keyframes = [
        {"time": 1, "radius": 15},
        {"time": 2, "color": "black"},
        {"time": 3, "radius": 5},
        {"time": 4, "position": [70, 30]},
    ]
    cover = sprite(**DOT, position=[30, 70], keyframes=keyframes).cover(1.5)
    assert cover.max() == 64 / 255
    assert cover.sum() / cover.max() == pytest.approx(math.pi * 12.5**2, rel=0.003)
    assert centroid(cover) == pytest.approx([45, 55], abs=0.02)


def test_size_scale_and_angle_together():
    keyframes = [{"time": 2, "size": [40, 6], "scale": 2, "angle": 60}]
    cover = sprite(shape="rect", size=[20, 10], keyframes=keyframes).cover(1)
    box = shapely.box(50 - 22.5, 50 - 6, 50 + 22.5, 50 + 6)
    assert np.abs(cover - exact_cover(shapely.affinity.rotate(box, 30))).max() <= 0.51 / 255


def test_opacity_fades_the_fill_and_the_stroke():
    keys = {"shape": "rect", "size": 40, "color": "red", "stroke": "blue", "stroke_width": 6}
    staged = sprite(**keys, keyframes=[{"time": 1, "opacity": 0}])
    assert staged.draw(0.8)[50, [28, 50]].tolist() == [[0, 0, 51], [51, 0, 0]]
    assert not staged.draw(1).any()


def test_a_loop_starts_again_after_its_last_keyframe():
    keyframes = [{"time": 0.3, "position": [70, 50]}]
    staged = sprite(**DOT, position=[10, 50], keyframes=keyframes, loop=True)
    seen = [centroid(staged.cover(time))[0] for time in (0.1, 0.4, 0.9, 3.2)]
    assert seen == pytest.approx([30, 30, 10, 50], abs=0.01)


@pytest.mark.parametrize("size", [(80, 30), (9, 6)])
def test_an_ellipse_covers_its_area(size):
    cover = sprite(shape="ellipse", size=size, angle=20).cover()
    assert cover.sum() == pytest.approx(math.pi * size[0] * size[1] / 4, rel=0.003)


def test_points_are_about_the_position_or_else_in_the_world():
    corners = np.array([(0, 0), (30, 0), (0, 30)])
    about = sprite(shape="polygon", points=corners.tolist(), position=[20, 40]).cover()
    placed = np.add(corners, (20, 40)).tolist()
    assert np.array_equal(about, sprite(shape="polygon", points=placed).cover())
    assert centroid(about) == pytest.approx([30, 50], abs=0.02)


def test_a_blurred_circle_fades_from_its_core_to_its_radius():
    row = sprite(shape="circle", radius=40, blur=0.5, position=[50.5, 50.5]).cover()[50, 50:]
    assert (row[:21] == 1).all()
    assert (np.diff(row[20:38]) < 0).all()
    assert not row[40:].any()


@pytest.mark.parametrize("keys", [DOT, {"shape": "rect", "size": 9}, {"text": "A"}])
def test_a_sprite_of_no_size_is_unseen(keys):
    assert not sprite(**keys, scale=0, stroke="red").draw().any()


def test_the_background_follows_its_keyframes_and_its_gradient():
    keys = [
        {"time": 1, "color": "black"},
        {"time": 3, "color": "rgb(200, 0, 0)", "bottom": "rgb(0, 0, 200)"},
    ]
    staged, depth = Staged(render={"background": keys}), (np.arange(100) + 0.5) / 100
    assert not staged.draw(0.5).any()
    for time, level in ((2, 100), (5, 200)):
        wanted = np.column_stack((1 - depth, 0 * depth, depth))[:, None] * level
        assert np.abs(staged.draw(time) - wanted).max() <= 0.5 + 1e-9
