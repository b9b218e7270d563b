import csv
import subprocess
import sys
import time

import psutil
from typer.testing import CliRunner

from simcli.cli.main import app
from tests.output.support import contents

GAS = """
duration = 1

[world]
size = [200, 150]

[render]
fps = 2

[[fill]]
name = "gas"
count = 12
radius = 4
speed = 150
"""

# Impacts without end, with nothing to keep.
ENDLESS = ("--set", "fill.gas.count=200", "--set", 'log.kinds=["exit"]')


def sweep(*arguments):
    return CliRunner().invoke(app, ["sweep", *map(str, arguments)], catch_exceptions=False)


def start_sweep(*arguments, **options):
    command = [sys.executable, "-m", "simcli", "sweep", *map(str, arguments)]
    return psutil.Popen(command, stderr=subprocess.PIPE, text=True, **options)


def rows_of(folder):
    with (folder / "results.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def files_in(folder):
    """The content of every file but the journal's and the timings, by name."""
    varying = (".simcli-sweep", "timings.csv")
    return {name: data for name, data in contents(folder).items() if not name.startswith(varying)}


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return answer


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
