"""`simcli sweep`."""

import shutil
import sys
import time
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from simcli.cli.console import FAILED, progress, say, show_notices
from simcli.cli.options import File, Quiet, Settings, file_or_bundled, out_option
from simcli.cli.streams import is_read
from simcli.text import counted, printable

if TYPE_CHECKING:
    from simcli.sweep.coordinator import Sweep
    from simcli.sweep.overview import Overview
    from simcli.sweep.plans.plan import Plan


def _option(flags: str, metavar: str, help: str, **checks: Any) -> Any:
    return typer.Option(*flags.split(), metavar=metavar, help=help, **checks)


Vary = Annotated[
    list[str] | None,
    _option(
        "--vary",
        "KEY=VALUES",
        "Try each of a,b,c or first:last:count. If repeated, every combination is run.",
    ),
]
Together = Annotated[
    list[str] | None,
    _option("--together", "KEY=VALUES", "Repeat it for keys whose values are taken in step."),
]
Sample = Annotated[
    list[str] | None,
    _option("--sample", "KEY=MIN:MAX[:log]", "Draw the key's values at random. May be repeated."),
]
Samples = Annotated[int | None, _option("--samples", "N", "How many samples to draw.", min=1)]
SampleSeed = Annotated[
    int | None, _option("--sample-seed", "N", "Decides the samples. [default: 0]", min=0)
]
Seeds = Annotated[
    str | None,
    _option(
        "--seeds",
        "N|FIRST:LAST|each",
        "Run each combination with seeds 0 to N-1, with these, or with one of its own.",
    ),
]
First = Annotated[
    int | None, _option("--first", "N", "End at the first N runs that meet each [[expect]].", min=1)
]
PlanFile = Annotated[
    Path | None, _option("--plan", "FILE", "Read the plan from a TOML file.", readable=False)
]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Check the plan and list its runs as CSV.")]
Out = Annotated[Path | None, out_option("DIR", "out/<stem>-sweep")]
Formats = Annotated[str, _option("--format", "LIST", "The outputs to keep for each run.")]
Jobs = Annotated[
    int | None,
    _option("--jobs -j", "N", "Runs at once. [default: one a core]", min=1),
]
Scheduler = Annotated[str | None, _option("--scheduler", "ADDRESS", "Run on this Dask cluster.")]
Timeout = Annotated[float | None, _option("--timeout", "SECONDS", "Fail a run that takes longer.")]
Show = Annotated[str, _option("--show", "LIST", "The metrics of the closing table.")]


def command(
    file: File,
    vary: Vary = None,
    together: Together = None,
    sample: Sample = None,
    samples: Samples = None,
    sample_seed: SampleSeed = None,
    seeds: Seeds = None,
    first: First = None,
    settings: Settings = None,
    plan_file: PlanFile = None,
    dry_run: DryRun = False,
    out: Out = None,
    formats: Formats = "none",
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    timeout: Timeout = None,
    show: Show = "",
    quiet: Quiet = False,
) -> None:
    """Run a scenario many times, into one results.csv. Running it again resumes."""
    from simcli.output.formats import parse_formats
    from simcli.output.names import file_stem
    from simcli.scenario.loading import load
    from simcli.sweep.plans.plan_file import read_plan
    from simcli.sweep.plans.request import PlanRequest
    from simcli.sweep.sweeping import Means, opened, prepare

    show_notices(quiet=quiet)
    means = Means(parse_formats(formats), jobs, scheduler, timeout)
    request = read_plan(plan_file) if plan_file else PlanRequest()
    request.add_flags(
        settings=settings or (),
        vary=vary or (),
        together=together or (),
        sample=sample or (),
        samples=samples,
        sample_seed=sample_seed,
        seeds=seeds,
        first=first,
    )
    scenario = load(file_or_bundled(file), request.settings)
    plan, inputs = prepare(request, scenario)
    if dry_run:
        _list_runs(plan, quiet=quiet)
        return

    out = Path("out", f"{file_stem(scenario.stem)}-sweep") if out is None else out
    with opened(plan, inputs, out, means) as sweep:
        overview = _execute(sweep, plan, scenario.name, quiet=quiet)
    if not quiet:
        _print_table(plan, overview, show)
    _say_result(plan, overview, out, quiet=quiet)


def _list_runs(plan: "Plan", *, quiet: bool) -> None:
    from simcli.sweep.tables import plan_lines

    sys.stdout.writelines(map(printable, takewhile(lambda _: is_read(), plan_lines(plan))))
    sys.stdout.flush()
    if not quiet:
        say(f"{counted(len(plan), 'run')} planned, and none made.")


def _execute(sweep: "Sweep", plan: "Plan", title: str, *, quiet: bool) -> "Overview":
    began = time.perf_counter()
    left = "at most " * bool(plan.first and sweep.left) + f"{sweep.left:,}"
    if sweep.kept and not quiet:
        say(f"Resuming: {counted(sweep.kept, 'run')} kept, {left} to make.")
    with progress(title, sweep.left, quiet=quiet or not sweep.left) as report:

        def count(made: int, failed: int) -> None:
            report(made, f"{made:,} of {left}" + (f", {failed:,} failed" if failed else ""))

        overview = sweep.execute(count)
    if sweep.made and not quiet:
        seconds = time.perf_counter() - began
        say(f"{counted(sweep.made, 'run')} in {seconds:.1f} s", "bold green", label=title)
    return overview


def _print_table(plan: "Plan", overview: "Overview", show: str) -> None:
    from simcli.scenario.diagnostics.wording import listed, shown
    from simcli.sweep.closing import closing_table

    known = [*overview.numbers, *overview.texts]
    if not known:
        return
    chosen = [name for part in show.split(",") if (name := part.strip())]
    if unknown := [shown(name) for name in chosen if name not in known]:
        text = f"no run has the metric {listed(unknown)}. There are {listed(known, 'and')}."
        say(text, "bold yellow", label="warning")
    chosen = [name for name in chosen if name in known]
    lines = closing_table(plan, overview, chosen, shutil.get_terminal_size((100, 24)).columns)
    say()
    for index, line in enumerate(lines):
        say(line if _can_print("±") else line.replace("±", "+-"), "" if index else "bold")
    say()


def _say_result(plan: "Plan", overview: "Overview", out: Path, *, quiet: bool) -> None:
    from simcli.output.names import RESULTS

    for name, _ in overview.named.get("ok", ()) if plan.first and not quiet else ():
        say(name, "bold green", label="met")
    for name, message in overview.named.get("failed", ()):
        say(f"{name}: {message}", "bold red", label="failed")
    whole = overview.whole
    runs = counted(whole.total(), "run")
    if whole["failed"]:
        say(f"{whole['failed']:,} of {runs} failed; see {out / RESULTS}")
        raise typer.Exit(FAILED)
    if not quiet:
        unmet = f", {whole['unmet']:,} of them unmet," if whole["unmet"] else ""
        say(f"{runs}{unmet} in {out / RESULTS}")


def _can_print(text: str) -> bool:
    return bool(text.encode(sys.stderr.encoding or "ascii", "ignore"))
