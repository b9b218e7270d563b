import pytest

from simcli.simulation.sonar.sonar import Sonar


@pytest.fixture(autouse=True)
def compiled(monkeypatch):
    """Whether a small scene runs as plain Python must not depend on the tests before it."""
    monkeypatch.setattr(Sonar, "_patience", 0.0)
