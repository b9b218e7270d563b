import pytest

from simcli.sweep import coordinator
from tests.sweep.helpers import GAS


@pytest.fixture
def gas(tmp_path):
    path = tmp_path / "gas.toml"
    path.write_text(GAS)
    return path


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def in_process(monkeypatch):
    """Make runs in the test's own process, which saves a second for each worker's start."""

    class OwnProcess:
        def __init__(self):
            self.made = []
            self.before_run = lambda task: None

        def __call__(self, function, jobs, timeout):
            self.function = function
            return self

        def __enter__(self):
            self.made.clear()
            return self

        def __exit__(self, *_):
            pass

        def map(self, tasks):
            for task in tasks:
                self.before_run(task)
                self.made.append(task.run)
                yield task, self.function(task)

    pool = OwnProcess()
    monkeypatch.setattr(coordinator, "Pool", pool)
    return pool
