"""A user's folder of scenarios, and scenes whose events can be worked out on paper."""

from pathlib import Path

from typer.testing import CliRunner

from simcli.cli.main import app

TABLE = """
duration = 2

[world]
size = [240, 100]

[render]
fps = 30

[[ball]]
name = "cue"
position = [30, 50]
velocity = [100, 0]
radius = 15
color = "#dc281e"

[[ball]]
name = "target"
position = [110, 50]
radius = 15

[[ball]]
name = "speck"
position = [200, 15]
radius = 2
color = "#20c040"

[[sprite]]
name = "blink"
shape = "rect"
position = [60, 85]
size = [10, 10]
color = "#ffff00"
opacity = 0
keyframes = [{ time = 0.2, opacity = 0 }, { time = 0.5, opacity = 1 }, { time = 0.8, opacity = 0 }]
"""
"""The cue hits the target at t = 0.5, and the target hits the right wall at t = 1.65.

The key frames are 0, 30 and 59, and the sprite shows only in frames 7 to 23.
"""

RATTLE = """
duration = 2

[world]
size = [120, 60]

[render]
fps = 5

[[ball]]
name = "rattle"
position = [60, 15]
velocity = [50000, 0]

[[emitter]]
name = "late"
position = [60, 45]
count = 1
interval = 1
start = 1.505
"""
"""The ball hits a wall at t = 0.001, 0.003, …: 1,000 times in all. A spawn is the 1,001st event."""


class Project:
    """The working directory."""

    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text, "utf-8")

    def edit(self, old, new, name="table.toml"):
        text = (self.root / name).read_text("utf-8")
        assert text.count(old) == 1
        self.write(name, text.replace(old, new))

    def simcli(self, *words, status=0):
        """What the command says. It must end with this status."""
        result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
        assert (result.exit_code, result.stdout) == (status, ""), result.stderr
        return result.stderr

    def record(self, line=".", status=0):
        return self.simcli("golden", "record", "--jobs", "1", *line.split(), status=status)

    def check(self, line=".", status=0):
        return self.simcli("golden", "check", "--jobs", "1", *line.split(), status=status)

    def failure(self, line="."):
        return self.check(line, status=1)

    def baseline(self, stem="table"):
        (folder,) = self.root.glob(f"golden/{stem}-*")
        return folder

    def evidence(self):
        """The images that a check wrote, by name."""
        return {path.name: path for path in self.root.glob("out/golden/*/*.png")}


def stamped(folder: Path):
    """Every file below a folder, with its bytes and what would show that it was written again."""
    files = ((path, path.stat()) for path in folder.rglob("*") if path.is_file())
    return {path: (path.read_bytes(), stat.st_ino, stat.st_mtime_ns) for path, stat in files}
