import csv
import io
import math
import re
import statistics
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simcli.errors import ScenarioError
from simcli.scenario.loading import load_text
from simcli.sweep.plans.plan import Axis, Plan
from simcli.sweep.plans.planning import make_plan, variants
from simcli.sweep.plans.request import PlanRequest
from tests.sweep.helpers import GAS, sweep


def planned(*arguments):
    result = sweep(*arguments, "--dry-run")
    assert result.exit_code == 0, result.stderr
    return list(csv.DictReader(io.StringIO(result.stdout)))


def columns(rows, *keys):
    return [tuple(row[key] for key in keys) for row in rows]


def test_vary_is_a_product_with_seeds_innermost_and_a_dry_run_writes_nothing(gas, out):
    rows = planned(
        gas, "--vary", "fill.gas.count=5,9", "--vary", "duration=0.5:1:2", "--seeds", 2, "-o", out
    )
    assert columns(rows, "fill.gas.count", "duration", "seed") == [
        (count, duration, seed) for count in "59" for duration in ("0.5", "1.0") for seed in "01"
    ]
    assert not out.exists()


@pytest.mark.parametrize(
    ("flags", "seeds"),
    [
        (["--seeds", "1"], "0"),
        (["--seeds", "3:5"], "345"),
        (["--set", "seed=7"], "7"),
        (["--vary", "seed=4,2"], "42"),
        (["--together", "seed=8,6", "--together", "duration=1,2"], "86"),
    ],
)
def test_seeds(gas, flags, seeds):
    assert [row["seed"] for row in planned(gas, *flags)] == list(seeds)


def test_paired_keys_move_in_step(gas):
    rows = planned(
        gas,
        *("--together", "fill.gas.count=4,9", "--together", "world.size=[200,200],[300,300]"),
        *("--vary", "duration=1,2"),
    )
    pairs = [("4", "[200, 200]"), ("9", "[300, 300]")]
    assert columns(rows, "fill.gas.count", "world.size") == pairs * 2


def test_samples_are_uniform_independent_and_whole_only_for_a_count(gas):
    ranges = ("fill.gas.radius=2:5", "fill.gas.count=1:4", "fill.gas.mass=0.01:100:log")
    rows = planned(gas, *(f"--sample={each}" for each in ranges), "--samples", 2000)
    radii = [float(row["fill.gas.radius"]) for row in rows]
    counts = [int(row["fill.gas.count"]) for row in rows]
    decades = [math.log10(float(row["fill.gas.mass"])) for row in rows]
    for values, low, high in ((radii, 2, 5), (decades, -2, 2)):
        # Kolmogorov's statistic, against its bound at the 0.1% level.
        shares = ((value - low) / (high - low) for value in sorted(values))
        assert max(abs(share - n / 2000) for n, share in enumerate(shares)) < 1.95 / 2000**0.5
    assert [counts.count(n) for n in (1, 2, 3, 4)] == pytest.approx([500] * 4, abs=70)
    assert abs(statistics.correlation(radii, decades)) < 0.08


def test_a_sample_depends_on_its_seed_and_not_on_the_count_or_the_other_keys(gas):
    def radii(*flags):
        rows = planned(gas, "--sample", "fill.gas.radius=2:5", *flags)
        return columns(rows, "fill.gas.radius")

    first = radii("--samples", 3)
    assert radii("--samples", 5, "--sample", "duration=1:2")[:3] == first
    assert set(radii("--samples", 3, "--sample-seed", 1)).isdisjoint(first)


def test_equal_samples_are_still_separate_runs(gas):
    rows = planned(gas, "--sample", "fill.gas.count=1:2", "--samples", 10)
    assert len({row["run"] for row in rows}) == 10


def test_each_run_can_have_a_seed_of_its_own_that_a_larger_plan_keeps(gas):
    flags = (gas, "--sample", "fill.gas.count=1:2", "--seeds", "each", "--samples")
    few = planned(*flags, 5, "--vary", "duration=2")
    many = planned(*flags, 50, "--vary", "duration=2,1")
    assert many[:5] == few and len({row["seed"] for row in many}) == 100
    assert all(len(row["seed"]) <= 15 for row in many)


def test_a_plan_file_says_the_same_as_flags_and_flags_replace_its_parts(gas, tmp_path):
    plan = tmp_path / "plan.toml"
    plan.write_text(
        """
        seeds = "2:3"
        samples = 2
        sample_seed = 5
        [set]
        fill.gas.speed = { min = 1, max = 2 }
        [vary]
        "world.restitution" = "0.5:1:3"
        fill.gas.count = [3, 4]
        [[together]]
        duration = [1, 2]
        "world.gravity" = [[0, 0], [0, 9.8]]
        [sample]
        fill.gas.mass = { min = 1, max = 10, log = true }
        """,
        encoding="utf-16",
    )
    flags = (
        "--seeds 2:3 --samples 2 --sample-seed 5 --vary world.restitution=0.5:1:3"
        " --vary fill.gas.count=3,4 --together duration=1,2 --together world.gravity=[0,0],[0,9.8]"
        " --sample fill.gas.mass=1:10:log"
    )
    assert planned(gas, "--plan", plan) == planned(gas, *flags.split())
    changed = planned(gas, "--plan", plan, "--vary", "fill.gas.count=7", "--seeds", 1)
    assert set(columns(changed, "fill.gas.count", "seed")) == {("7", "0")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nseed = 3", r'plan.toml:2: seed: .*\n.*"seeds"'),
        ("version = 2", "reads up to version 1"),
        ("samples = true", "whole number"),
        ("vary = 3", "must be a table"),
        ("[vary]\nduration = 3", "plan.toml:2: vary.duration: has no list"),
        ("[sample]\nduration = [1, 2]", "is not a range"),
        ("[sample]\nduration = { min = 1, max = nan }", "not a usable number"),
        ('[vary]\n"world.restitution" = [1]\nworld.restitution = [0]', "twice"),
        ("[vary]\nduration = [1979-05-27]", "duration"),
        ("[vary", "plan.toml:1"),
    ],
)
def test_a_bad_plan_file_is_refused(gas, tmp_path, text, message):
    (tmp_path / "plan.toml").write_text(text)
    result = sweep(gas, "--plan", tmp_path / "plan.toml", "--dry-run")
    assert result.exit_code == 2
    assert re.search(message, result.stderr)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--vary world.restitutoin=0.5,1", '"restitution"'),
        ("--vary fill.gaz.count=1,2", '"gas"'),
        ("--vary fill.gas.count=1,2,many", "fill.gas.count"),
        ("--vary fill.gas.count=1:1000:999", "whole"),
        ("--vary world.restitution=0:1.001:5000", "world.restitution"),
        ("--vary duration=1,nan", "duration"),
        ("--vary duration=1,2,1.0", "twice"),
        ("--vary duration=1 --vary duration=2", "twice"),
        ("--vary seed=1,2 --seeds 2", "twice"),
        ("--vary seed=1,2 --seeds each", "twice"),
        ("--first 1", "[[expect]]"),
        ("--jobs 1025", "--jobs"),
        ("--vary seed=1,x", "seed"),
        ("--vary world.size=[300,300] --vary world.size.0=400", "part of world.size"),
        ("--together duration=1,2 --together fill.gas.count=1,2,3", "duration has 2 and fill"),
        ("--sample duration=1:2", "--samples"),
        ("--samples 3", "--sample KEY"),
        ("--sample duration=2:1 --samples 2", "above its max"),
        ("--sample duration=0:1:log --samples 2", "above 0"),
        ("--sample duration=1:2:3 --samples 2", "not a range"),
        ("--sample duraton=1:2 --samples 2", '"duration"'),
        ("--seeds 0", "no seeds"),
        ("--seeds 5:2", "no seeds"),
        ("--seeds many", "FIRST:LAST"),
        ("--seeds 9999999999999999998:9999999999999999999", "seed"),
        ("--timeout 0", "--timeout"),
        ("--timeout nan", "--timeout"),
        ("--format jpeg", "jpeg"),
        ("--vary fill.gas.image=missing.png", "missing.png"),
    ],
)
def test_a_mistake_is_refused_before_anything_starts(gas, out, flags, message):
    result = sweep(gas, *flags.split(), "-o", out)
    assert result.exit_code == 2
    assert message in result.stderr
    assert not out.exists()


def test_a_value_that_needs_another_varied_key_is_accepted(gas):
    flags = "--set world.solver=exact --vary world.solver=exact,contact --vary world.friction=0,0.5"
    assert len(planned(gas, *flags.split())) == 4


@pytest.mark.parametrize(
    "flags",
    [
        "--seeds 1000001",
        "--seeds 9999999999999999999",
        "--vary duration=1:2:1000000000",
        "--vary duration=1:2:1001 --vary fill.gas.mass=1:2:1000",
        "--sample duration=1:2 --samples 1000000000000",
    ],
)
def test_a_vast_plan_is_refused_without_being_expanded(gas, flags):
    planned(gas)
    tracemalloc.start()
    try:
        result = sweep(gas, *flags.split())
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert result.exit_code == 2
    assert "1,000,000" in result.stderr
    assert peak < 2_000_000


def names(key, values):
    return [run.name for run in Plan((Axis("vary", {key: values}),), [0])]


@given(st.text(min_size=1).filter("seed".__ne__), st.lists(st.text(), min_size=1, unique=True))
@pytest.mark.slow
def test_names_are_safe_and_distinct_on_any_file_system(key, values):
    awkward = ["../../x", "CON", "a", "A", "a.", "a ", "C:\\x", "=1+1", "é" * 300, "e\u0301" * 300]
    made = names(key, list({*values, *awkward}))
    assert len(set(made)) == len({*values, *awkward})
    for name in made:
        # Windows reserves names such as con and con.txt, which have no = before their first dot.
        assert re.fullmatch(r"[a-z0-9][a-z0-9+-]*=[a-z0-9_=.+-]*[0-9a-f]", name)
        assert len(name) <= 100


def test_a_name_depends_on_the_values_alone(gas):
    one = planned(gas, "--vary", "duration=2", "--vary", "fill.gas.count=5")
    other = planned(gas, "--vary", "fill.gas.count=4,5", "--vary", "duration=1.0,2.0")
    assert one[0]["run"] == other[3]["run"]
    assert one[0]["run"].startswith("duration=2_count=5_seed=0_")


_KEYS = st.sampled_from(["duration", "seed", "fill.gas.count", "world.size.0", "name", "x", ""])
_PIECES = [*'019-.,:[]{}"e', "log", "nan", "inf", "true", "1e308", "1:2", "é"]
_ARGUMENTS = st.lists(
    st.builds("{}={}".format, _KEYS, st.lists(st.sampled_from(_PIECES), max_size=4).map("".join)),
    max_size=1,
)


@settings(max_examples=150)
@given(_ARGUMENTS, _ARGUMENTS, _ARGUMENTS)
def test_any_flags_give_a_plan_or_a_message(vary, together, sample):
    scenario, request = load_text(GAS), PlanRequest()
    try:
        request.add_flags(vary=vary, together=together, sample=sample, samples=len(sample) or None)
        plan = make_plan(request, scenario)
        list(variants(plan, scenario))
    except ScenarioError as error:
        assert all(mistake.problem for mistake in error.mistakes)
    else:
        assert len({run.name for run in plan}) == len(plan)
