"""Run the benchmarks and print one table. The exit status is 1 if a target is missed."""

import argparse
import importlib
import os
import platform
import re
import signal
import sys
import time
import traceback
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import psutil
from rich.console import Console
from rich.table import Table
from rich.text import Text

from benchmarks.harness import Row, settings

_HEADINGS = ("Work", "Measured", "Target", "Met", "Notes")
_VERSIONS = ("simcli", "numpy", "numba", "pyb2d3", "pymunk", "billiards")


def main() -> int:
    available = _available()
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of: {', '.join(available)}")
    parser.add_argument("--runs", type=int, help="how many timed runs each median is taken from")
    parser.add_argument("--markdown", action="store_true", help="print the table for the docs")
    options = parser.parse_args()
    if unknown := [name for name in options.names if name not in available]:
        parser.error(f"there is no benchmark {unknown[0]!r}; choose from {', '.join(available)}")
    if options.runs is not None and options.runs < 1:
        parser.error("--runs must be at least 1")
    settings.runs = options.runs
    # A shell's background job ignores Ctrl-C, and so would the commands that it is tried on.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    lines = [line for name in options.names or available for line in _measure(name)]
    sys.stdout.reconfigure(encoding="utf-8")
    (_print_markdown if options.markdown else _print_table)(lines)
    print(f"\n{_hardware()}")
    return int(any(met == "no" for _, _, _, met, _ in lines))


def _available() -> list[str]:
    """The modules that define `rows`, found without importing them."""
    paths = sorted(Path(__file__).parent.glob("*.py"))
    return [path.stem for path in paths if re.search(rb"^def rows\(", path.read_bytes(), re.M)]


def _measure(name: str) -> Iterator[tuple[str, ...]]:
    print(f"{name}:", file=sys.stderr)
    began = time.perf_counter()
    try:
        for row in importlib.import_module(f"benchmarks.{name}").rows():
            print(f"  {row.work}: {_amount(row.value, row.unit)}", file=sys.stderr)
            yield _cells(row)
    except Exception as error:
        traceback.print_exc()
        yield name, "failed", "", "no", f"{type(error).__name__}: {error}".splitlines()[0]
    print(f"  ({time.perf_counter() - began:.0f} s)", file=sys.stderr)


def _cells(row: Row) -> tuple[str, ...]:
    target = met = ""
    if row.target:
        target = f"{row.target.sign} {_amount(row.target.bound, row.unit)}"
        met = "yes" if row.target.met_by(row.value) else "no"
    return row.work, _amount(row.value, row.unit), target, met, row.notes


def _amount(value: float, unit: str) -> str:
    number = f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return number + unit if unit in ("×", "%") else f"{number} {unit}".strip()


def _print_table(lines: list[tuple[str, ...]]) -> None:
    table = Table(*_HEADINGS)
    for work, measured, target, met, notes in lines:
        verdict = Text(met, "green" if met == "yes" else "bold red")
        table.add_row(Text(work), Text(measured), Text(target), verdict, Text(notes))
    Console(width=None if sys.stdout.isatty() else 180).print(table)


def _print_markdown(lines: list[tuple[str, ...]]) -> None:
    for cells in (_HEADINGS, ["---"] * len(_HEADINGS), *lines):
        print("|", " | ".join(cell.replace("|", r"\|") for cell in cells), "|")


def _hardware() -> str:
    processor = platform.processor() or platform.machine()
    cpuinfo = Path("/proc/cpuinfo")
    if cpuinfo.exists() and (model := re.search(r"model name\s*: (.*)", cpuinfo.read_text())):
        processor = model[1]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    memory = psutil.virtual_memory().total / 2**30
    installed = {package.name.lower(): package.version for package in metadata.distributions()}
    versions = ", ".join(f"{name} {installed[name]}" for name in _VERSIONS if name in installed)
    return (
        f"{processor}, {cores} cores, {memory:.0f} GiB, {platform.system()}. "
        f"Python {platform.python_version()}, {versions}."
    )


if __name__ == "__main__":
    sys.exit(main())
