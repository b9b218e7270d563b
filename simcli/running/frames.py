"""Frames as a user's code sees them."""

from functools import cached_property

from PIL import Image

from simcli.records.snapshot import Frame, Pixels, Snapshot
from simcli.world.world import World


def to_image(pixels: Pixels) -> Image.Image:
    """An RGB copy."""
    height, width, _ = pixels.shape
    return Image.frombytes("RGB", (width, height), pixels.data, "raw", "RGBX")


class RenderedFrame:
    """What `on_frame` is called with. It is the caller's to keep."""

    def __init__(self, frame: Frame, world: World) -> None:
        self._frame, self._world = frame, world
        self.index: int = frame.index
        self.time: float = frame.scene.time

    @cached_property
    def image(self) -> Image.Image:
        """The picture, in RGB. Changing it does not change the run's files."""
        assert self._frame.pixels is not None
        return to_image(self._frame.pixels)

    @cached_property
    def snapshot(self) -> Snapshot:
        """The bodies that the picture shows."""
        return Snapshot(self._frame.scene, self._world.bodies, self._world.objects)

    def __repr__(self) -> str:
        return f"<RenderedFrame {self.index} at t = {self.time:g}>"
