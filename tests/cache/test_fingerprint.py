"""A fingerprint follows all that an entry point can reach, and nothing else."""

import sys
import types

import pytest

from simcli.jit.fingerprint import Fingerprint
from simcli.jit.machine import Target
from simcli.jit.signature import signature_of

SOURCE = '''
import enum, math, types, typing
import numpy as np
from simcli.jit.marks import inlined, kernel, outlined
from simcli.jit.rows import Int32, Row, Rows

LIMIT, UNUSED, PAIR, TABLE = 1.0, 5, (1, (2, 3)), np.arange(2000)
other = types.ModuleType("other")
other.SCALE, other.SPARE = 7, 8

class Kind(enum.IntEnum):
    A = 0

class Point(typing.NamedTuple):
    x: float
    y: float = 0.5

class Ball(Row):
    id: Int32
    mass: float

@kernel
def helper(x, factor=2):
    """Words."""
    return math.sqrt(x) * factor + PAIR[1][0] + TABLE[1000] + other.SCALE + Point(x).y

@kernel
def unreached():
    return 11

@inlined
def entry(balls: Rows[Ball]) -> float:
    return helper(balls[Kind.A].mass) - LIMIT + 0.25  # Why.
'''


@pytest.fixture
def fingerprint(monkeypatch):
    def of(source):
        module = types.ModuleType("sample")
        monkeypatch.setitem(sys.modules, "sample", module)
        exec(source, vars(module))
        return Fingerprint(module.entry, signature_of(module.entry)).of_bytecode

    return of


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("= 1.0,", "= 1,"),
        ("(2, 3)", "(4, 3)"),
        ("np.arange(2000)", "np.arange(2000) + (np.arange(2000) == 1000)"),
        ("= 7, 8", "= 9, 8"),
        ("A = 0", "A = 1"),
        ("= 0.5", "= 0.75"),
        ("id: Int32", "id: float"),
        ("id: Int32", "name: Int32"),
        ("id: Int32\n    mass: float", "mass: float\n    id: Int32"),
        ("id: Int32", "id: typing.Annotated[Rows[Int32], 2]"),
        ("factor=2", "factor=3"),
        ("math.sqrt", "math.floor"),
        ("* factor", "/ factor"),
        ("0.25", "0.125"),
        ("@kernel\ndef helper", "@inlined\ndef helper"),
        ("@kernel\ndef helper", "@outlined\ndef helper"),
        ("-> float", "-> int"),
    ],
)
def test_a_change_within_reach_moves_it(fingerprint, old, new):
    assert fingerprint(SOURCE.replace(old, new)) != fingerprint(SOURCE)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1.0, 5,", "1.0, 6,"),
        ("7, 8", "7, 9"),
        ("return 11", "return 12"),
        ("Words.", "Other\n    words."),
        ("# Why.", ""),
        ("import numpy", "\n\nimport numpy"),
    ],
)
def test_a_change_beyond_reach_does_not(fingerprint, old, new):
    assert old in SOURCE
    assert fingerprint(SOURCE.replace(old, new)) == fingerprint(SOURCE)


def test_a_processor_runs_a_level_only_if_it_has_every_feature():
    processor = Target("old", "+sse3,+avx,-avx2")
    assert processor.runs(Target("base"))
    assert processor.runs(Target("lower", "+avx,+sse3"))
    assert not processor.runs(Target("higher", "+avx,+avx2"))
    assert not Target("generic").runs(Target("lower", "+sse3"))
