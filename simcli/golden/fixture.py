"""What the `simcli_golden` fixture gives to a test."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

from simcli.golden.evidence import write_images, write_page
from simcli.golden.findings import Status
from simcli.golden.judging import check, record
from simcli.golden.options import Choices, Leniency
from simcli.golden.places import Case
from simcli.text import printable


@dataclass(frozen=True)
class Golden:
    root: Path
    directory: Path
    out: Path
    update: bool
    note: Callable[[str], object]
    """Is told what an update changed."""

    def __call__(
        self,
        scenario: str | os.PathLike[str],
        overrides: Mapping[str, Any] | None = None,
        *,
        frames: str | None = None,
        text: bool | None = None,
        tolerance: int = 0,
        max_pixels: int = 0,
    ) -> None:
        """Check a scenario file, given from pytest's root directory, against its baseline.

        Each set of `overrides` has its own baseline. `frames` and `text` apply when recording.
        """
        __tracebackhide__ = True
        case = Case(self.root / scenario, self.directory, dict(overrides or {}))
        if self.update:
            outcome = record(case, Choices(frames, text))
        else:
            outcome = check(case, Leniency(tolerance, max_pixels), "pytest --simcli-update")
        if outcome.status in (Status.RECORDED, Status.UPDATED):
            self.note(printable(f"{outcome.status.value}: {outcome.title}"))
        # A page for each scenario, since tests may run in several processes.
        page = write_page([outcome], self.out / case.name)
        write_images(outcome, self.out)
        if not outcome.ok:
            lines = [outcome.title, *outcome.details(), f"See {page}"]
            pytest.fail(printable("\n  ".join(lines)), pytrace=False)
