import numpy as np

from simcli.numerics.draws import Draws


def test_draws_are_uniform():
    count = 100_000
    values = np.sort(Draws(0, "gas", "speed").uniform(count, 2, 5))
    # Kolmogorov and Smirnov's bound, which chance passes once in a thousand.
    assert np.abs((values - 2) / 3 - np.arange(count) / count).max() < 1.95 / np.sqrt(count)


def test_a_member_does_not_depend_on_how_many_there_are():
    assert Draws(7, "a").uniform(3).tolist() == Draws(7, "a").uniform(50)[:3].tolist()


def test_each_seed_and_label_has_its_own_stream():
    names = [(0, "a", "b"), (1, "a", "b"), (0, "ab"), (0, "a", "c"), (0, "b", "a")]
    assert len({Draws(*name).uniform(1)[0] for name in names}) == len(names)
