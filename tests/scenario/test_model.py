import pickle
from pathlib import Path

import numpy as np
import pytest

from simcli.scenario.colors import parse_color
from simcli.scenario.fragments import load_body
from simcli.scenario.loading import load
from simcli.scenario.view import view_of
from tests.scenario.helpers import BALL, CIRCLE


def test_defaults_are_the_published_ones():
    scenario = load({"ball": [BALL], "scanner": [BALL], "ping": [BALL]})
    world, waves, (ball,), (scanner,) = (
        scenario.world,
        scenario.waves,
        scenario.ball,
        scenario.scanner,
    )
    assert (scenario.version, scenario.duration, scenario.seed) == (1, 10, 0)
    assert (world.size, world.walls, world.gravity) == ((800, 600), "all", (0, 0))
    assert (world.restitution, world.friction, world.rolling_friction) == (1, 0, 0)
    assert (world.tick_rate, world.max_events) == (240, 10**9)
    assert (scenario.render.fps, scenario.output.formats) == (30, ("gif", "mp4", "json"))
    assert (ball.radius, ball.mass, ball.velocity, ball.layer) == (10, 1, (0, 0), 0)
    assert (waves.speed, waves.lifetime, waves.start_radius, waves.echo_gain) == (200, 2, 1, 0.7)
    assert (waves.absorb, waves.echo, waves.targets) == ("wave", "center", "obstacles")
    assert (scanner.spread, scanner.beams, scanner.interval) == (0, 1, 0.1)
    assert (scenario.ping[0].time, scenario.ping[0].count) == (0, 1)


def test_the_unnamed_are_named_by_their_place():
    scenario = load({"ball": [{**BALL, "name": "cue"}, BALL], "obstacle": [CIRCLE]})
    assert [table.name for _, _, table in scenario.tables()] == ["cue", "ball-1", "obstacle-0"]


@pytest.mark.parametrize(
    ("document", "solver"),
    [
        ({"ball": [{**BALL, "friction": 0, "spin": 0}], "world": {"tick_rate": 60}}, "exact"),
        ({"obstacle": [{**CIRCLE, "motion": {"offsets": [[1, 5, 0]]}}]}, "exact"),
        ({"scanner": [{**BALL, "spin": 90}]}, "exact"),
        ({"fill": [{"count": 1, "spin": {"min": 0, "max": 0}}]}, "exact"),
        ({"fill": [{"count": 1, "spin": {"min": -1, "max": 0}}]}, "contact"),
        ({"fill": [{"count": 1, "shape": "rect", "size": [5, 5]}]}, "contact"),
        ({"body": [{**BALL, "shape": "rect", "size": [5, 5]}]}, "contact"),
        ({"obstacle": [{**CIRCLE, "spin": 1}]}, "contact"),
        ({"world": {"wall_friction": 0.1}}, "contact"),
        ({"world": {"solver": "contact"}}, "contact"),
    ],
)
def test_auto_takes_the_contact_solver_only_where_it_must(document, solver):
    assert load(document).solver == solver


@pytest.mark.parametrize(
    ("text", "color"),
    [
        ("Tomato", (255, 99, 71, 255)),
        ("transparent", (0, 0, 0, 0)),
        ("#F80", (255, 136, 0, 255)),
        ("#10203040", (16, 32, 48, 64)),
        ("RGB(1, 2, 3)", (1, 2, 3, 255)),
        ("rgba(1,2,3,0.5)", (1, 2, 3, 128)),
        ("rgb(100% 0% 20% / 100%)", (255, 0, 51, 255)),
        ("rgb(256, 0, 0)", None),
        ("#12345", None),
        ("", None),
    ],
)
def test_colors(text, color):
    assert parse_color(text) == color


@pytest.mark.parametrize(
    ("size", "render", "view"),
    [
        ([800, 300], {}, (800, 300, 1)),
        ([100, 50], {}, (100, 50, 1)),
        ([4096, 50], {}, (4096, 50, 1)),
        ([2, 1], {}, (800, 400, 400)),
        ([4000, 8000], {}, (400, 800, 0.1)),
        ([2, 1], {"scale": 1}, (2, 1, 1)),
        ([800, 301], {"width": 400}, (400, 151, 0.5)),
    ],
)
def test_the_size_of_the_picture(size, render, view):
    assert view_of(load({"world": {"size": size}, "render": render})) == view


def test_a_dict_may_hold_python_and_numpy_values():
    keys = {"position": np.array([1.5, 2]), "velocity": (np.int64(3), 4), "image": Path("a.png")}
    (ball,) = load({"ball": [{**keys, "color": None}]}).ball
    assert (ball.position, ball.velocity, ball.color) == ((1.5, 2), (3, 4), None)
    assert ball.image == Path.cwd() / "a.png"


def test_a_scenario_does_not_follow_later_changes_to_its_dict():
    document = {"ball": [{"position": [1, 2]}]}
    scenario = load(document)
    document["ball"][0]["position"][0] = 9
    assert load(scenario, {"seed": 1}).ball[0].position == (1, 2)


def test_a_pickled_scenario_keeps_its_source(tmp_path):
    (tmp_path / "pool.toml").write_text("[[fill]]\ncount = 1e2\nradius = { min = 1, max = 2 }")
    scenario = load(tmp_path / "pool.toml")
    copy = pickle.loads(pickle.dumps(scenario))
    assert copy == scenario
    assert (copy.stem, copy.name, load(copy, {"seed": 2}).fill[0].count) == ("pool", "pool", 100)


def test_a_lone_ball_is_left_unnamed():
    assert load_body("ball", BALL, load({})).name == ""
    assert load_body("ball", {**BALL, "name": "new"}, load({})).name == "new"


@pytest.mark.filterwarnings("error")
def test_a_plain_background_is_dumped_as_any_other_colour():
    render = load({"render": {"background": "red", "border": "red"}}).model_dump()["render"]
    assert render["background"] == render["border"] == "#ff0000"
