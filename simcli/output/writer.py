"""The one protocol of all writers."""

from pathlib import Path

from simcli.records.layout import Batch
from simcli.records.snapshot import Frame, Scene


class Writer:
    """Takes a run as it goes, and writes `name` in a folder that nobody else sees yet.

    Nothing that it holds in memory may grow with the events or the frames.
    """

    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        self.path = folder / name

    def shows(self, index: int) -> bool:
        """Whether it will look at the pixels of this frame."""
        return False

    def batch(self, batch: Batch) -> None:
        """Take the next events, unfiltered."""

    def frame(self, frame: Frame) -> None:
        """Take the next frame. Nobody changes its arrays afterwards."""

    def close(self, final: Scene | None) -> None:
        """Make what it has readable, and let go of files and threads even if that fails.

        It is called once, after a failure too. `final` is None if the run stopped early.
        """

    def files(self) -> list[str]:
        """The files that are whole after `close`, relative to the folder."""
        return []
