"""The shortcuts at a shadow's edge, held against doing without them."""

import inspect
import math

import numpy as np
import pytest

from simcli.simulation.sonar.sonar import Sonar
from simcli.simulation.sonar.waves import clearance, edges, touching
from tests.sonar.listening import Listener, circle, rect, scene, segment


def peeping(seed, start):
    """Two dozen moving things, each partly behind a post as seen from the ping."""
    rng, things, legs = np.random.default_rng(seed), [], []
    for n in range(24):
        toward = np.exp(2j * np.pi * n / 24)
        post, place = (400 + 300j + toward * complex(*at) for at in ((50, 0), (100, (-1) ** n * 4)))
        x, y, name = place.real, place.imag, f"{n}"
        shapes = [
            circle(name, x, y, 5),
            rect(name, x, y, 9, 7),
            segment(name, (x - 4, y - 4), (x + 4, y + 4), thickness=4),
        ]
        things += [circle(f"post{n}", post.real, post.imag, 2.5), shapes[n % 3]]
        vx, vy, ay, spin = rng.uniform(-1, 1, 4) * (3, 3, 9, 900)
        motion = {"x": x, "y": y, "vx": vx, "vy": vy, "ay": ay, "spin": spin}
        legs.append({"name": name, "t": start, **motion})
    ping = [{"position": [400, 300], "time": start}]
    return scene(*things, ping=ping, duration=start + 1, waves={"absorb": "shadow"}), legs


@pytest.fixture
def plain(monkeypatch):
    """Compiled kernels would not see a function replaced."""
    monkeypatch.setattr(Sonar, "_call", lambda _, entry, *given: inspect.unwrap(entry)(*given))


def hits_and_calls(monkeypatch, counted, *scene):
    calls, function = [], getattr(touching, counted)
    with monkeypatch.context() as patch:
        patch.setattr(touching, counted, lambda *given: calls.append(1) or function(*given))
        return Listener(*scene).advance().rows.tobytes(), len(calls)


# By the latest start, the ring grows by more than the filter's doubt from one float to the next.
@pytest.mark.parametrize(("seed", "start"), [(0, 0), (1, 3), (2, 5000)])
def test_the_filter_spares_most_of_a_bisection_and_changes_no_bit(plain, monkeypatch, seed, start):
    filtered, few = hits_and_calls(monkeypatch, "_touch", *peeping(seed, start))
    monkeypatch.setattr(touching, "sole_edge", lambda *_: edges.no_edge())
    whole, many = hits_and_calls(monkeypatch, "_touch", *peeping(seed, start))
    assert filtered == whole
    assert few < many / 2


@pytest.mark.parametrize("seed", range(2))
def test_parting_lines_spare_steps_and_change_no_bit(plain, monkeypatch, seed):
    parted, few = hits_and_calls(monkeypatch, "clearance", *peeping(seed, 0))
    monkeypatch.setattr(clearance, "_beyond", lambda *_: -math.inf)
    whole, many = hits_and_calls(monkeypatch, "clearance", *peeping(seed, 0))
    assert parted == whole
    assert few < many
