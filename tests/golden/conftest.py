import pytest

from tests.golden.project import TABLE, Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Project(tmp_path)


@pytest.fixture
def table(project):
    """A project with table.toml and its baseline."""
    project.write("table.toml", TABLE)
    project.record()
    return project
