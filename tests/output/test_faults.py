"""No fault leaves a broken file under a final name, or harms an earlier run."""

import contextlib
import errno
import itertools
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

import simcli
from simcli.output.stream import Stream
from simcli.output.video.movies import MovieWriter
from simcli.scenario.model import FORMATS
from simcli.scenario.saving import to_toml
from tests.output.support import (
    assert_readable,
    contents,
    gas,
    posix_only,
    read_json,
    start,
    two_balls,
)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished")
    simcli.run(gas(duration=0.1), folder, FORMATS)
    return folder


@pytest.fixture
def out(tmp_path, finished):
    """A folder with an earlier run in it, which every test must leave just as it was."""
    folder = shutil.copytree(finished, tmp_path / "out")
    yield folder
    left = {name: data for name, data in contents(folder).items() if "incomplete/" not in name}
    assert left == contents(finished)
    assert "simcli-writer" not in [thread.name for thread in threading.enumerate()]


@contextlib.contextmanager
def files_limited_to(size):
    """The system refuses writes past this size, part way through, as it does on a full disk."""
    import resource

    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


def test_a_failed_run_leaves_what_it_had_until_a_good_one_follows(out):
    with pytest.raises(simcli.SimulationError, match="max_events"):
        simcli.run(gas(world__max_events=500, output__sound=True), out, FORMATS)
    summary = assert_readable(out / "incomplete")
    assert summary["status"] == "failed" and "max_events" in summary["error"]
    events = read_json(out / "incomplete/collisions.json")["events"]
    assert len(events) == 500 and events[-1]["t"] <= summary["end_time"] < 1
    assert len(summary["files"]) == len(FORMATS) + 1 + 2 * summary["frames"] > 15

    with pytest.raises(simcli.SimulationError):
        simcli.run(gas(world__max_events=5), out, "csv")
    assert len(assert_readable(out / "incomplete")["files"]) == 4
    simcli.run(gas(duration=0.1), out, FORMATS)
    assert not (out / "incomplete").exists()


@posix_only
@pytest.mark.parametrize("format", ["json", "jsonl", "csv", "gif", "webp", "mp4", "wav", "npz"])
def test_a_write_that_the_disk_refuses(out, format):
    scenario = gas(duration=60, output__quality="high")
    refusal = pytest.raises(simcli.SimulationError, match=rf"cannot write .*\.{format}: File too")
    with files_limited_to(200_000), refusal:
        simcli.run(scenario, out, [format])
    summary = assert_readable(out / "incomplete")
    assert summary["status"] == "failed" and summary["end_time"] < 60
    if format not in ("mp4", "wav", "npz"):
        assert any(name.endswith(format) and "summary" not in name for name in summary["files"])


@posix_only
def test_a_disk_that_fills_as_the_video_is_closed(out, tmp_path):
    scenario = gas(duration=2, output__quality="high")
    simcli.run(scenario, tmp_path / "whole", "mp4")
    size = (tmp_path / "whole/scenario.mp4").stat().st_size
    with files_limited_to(size - 1), pytest.raises(simcli.SimulationError, match=r"\.mp4"):
        simcli.run(scenario, out, "mp4")
    assert "scenario.mp4" not in assert_readable(out / "incomplete")["files"]


@posix_only
def test_a_disk_that_is_full_from_the_start(out):
    with files_limited_to(1000), pytest.raises(simcli.SimulationError, match="cannot write in"):
        simcli.run(two_balls(), out, "json")


def test_a_failing_encoder(out, monkeypatch):
    calls, encode = itertools.count(), MovieWriter._encode

    def break_down(writer, picture):
        if next(calls) == 5:
            raise RuntimeError("the encoder broke")
        encode(writer, picture)

    monkeypatch.setattr(MovieWriter, "_encode", break_down)
    with pytest.raises(simcli.SimulationError, match=r"scenario\.mp4: the encoder broke"):
        simcli.run(gas(), out, "mp4,gif,json")
    files = assert_readable(out / "incomplete")["files"]
    assert files == ["scenario.gif", "collisions.json", "scenario.toml", "summary.json"]


def test_an_error_in_a_callback_is_the_callers_own(out):
    with pytest.raises(ZeroDivisionError):
        simcli.run(gas(), out, "gif,json", on_frame=lambda frame: 1 / (3 - frame.index))
    summary = assert_readable(out / "incomplete")
    assert summary["frames"] == 4 and "ZeroDivisionError" in summary["error"]


def test_a_file_in_place_of_the_folder(out):
    for path in (out / "summary.json", out / "summary.json/below"):
        with pytest.raises(simcli.ScenarioError, match="cannot write in"):
            simcli.run(two_balls(), path)


@posix_only
def test_a_folder_that_may_not_be_written(out):
    out.chmod(0o555)
    try:
        if os.access(out, os.W_OK):
            pytest.skip("this user may write anywhere")
        with pytest.raises(simcli.ScenarioError, match="Permission denied"):
            simcli.run(two_balls(), out)
    finally:
        out.chmod(0o755)


def rename_until(count, monkeypatch, then):
    calls, replace = itertools.count(), Path.replace

    def counted(source, destination):
        if source.exists() and Path(destination).parent.exists() and next(calls) == count:
            then()
        return replace(source, destination)

    monkeypatch.setattr(Path, "replace", counted)


@pytest.mark.parametrize("count", [0, 1, 9, 16, 18])
def test_a_rename_that_fails_undoes_the_others(out, monkeypatch, count):
    def refuse():
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    rename_until(count, monkeypatch, refuse)
    with pytest.raises(simcli.SimulationError, match="No space"):
        simcli.run(two_balls({"duration": 0.05}), out, "png")


@pytest.mark.parametrize("count", [0, 1, 9, 16, 18])
def test_a_kill_between_renames_is_mended_by_the_next_run(tmp_path, finished, monkeypatch, count):
    live, killed = shutil.copytree(finished, tmp_path / "live"), tmp_path / "killed"
    rename_until(count, monkeypatch, lambda: shutil.copytree(live, killed))
    simcli.run(two_balls({"duration": 0.05}), live, "png")
    assert (killed / "summary.json").exists() == (count == 0)
    with pytest.raises(simcli.SimulationError):
        simcli.run(gas(world__max_events=1), killed, "none")
    shutil.rmtree(killed / "incomplete")
    assert contents(killed) == contents(live)


def test_ctrl_c_in_the_middle_of_a_write_waits_for_its_end(out, monkeypatch):
    append, calls = Stream.append, itertools.count()

    def interrupted(stream, piece):
        append(stream, piece[:100])
        if len(piece) > 10_000 and next(calls) == 0:
            signal.raise_signal(signal.SIGINT)
        append(stream, piece[100:])

    monkeypatch.setattr(Stream, "append", interrupted)
    with pytest.raises(KeyboardInterrupt):
        simcli.run(gas(duration=1000), out, "json")
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert assert_readable(out / "incomplete")["status"] == "interrupted"


# Ctrl-C comes as `slow` begins to compile, for ever. `behind` would have to wait for it.
_ENDLESS_COMPILE = """
import os, signal, sys, threading
import simcli
from simcli.jit.supply import Supply
from simcli.output.video.yuv import to_yuv
from tests.output.support import two_balls

slow, behind, out = sys.argv[1:]
find, make = Supply.find, Supply.make

def stuck(supply):
    if supply._entry.endswith(slow):
        os.kill(os.getpid(), signal.SIGINT)
    elif not supply._entry.endswith(behind):
        return make(supply)
    threading.Event().wait()

Supply.find = lambda supply: None if supply._entry.endswith((slow, behind)) else find(supply)
Supply.make = stuck
simcli.run(two_balls(), out, "gif,json", on_frame=lambda frame: to_yuv.load())
"""


@posix_only
@pytest.mark.parametrize(
    ("slow", "behind"), [("run_events", "look"), ("to_yuv", "_compress")], ids=["metrics", "writer"]
)
def test_tidying_up_after_ctrl_c_does_not_wait_for_the_compiler(out, slow, behind):
    command = sys.executable, "-c", _ENDLESS_COMPILE, slow, behind, out
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, timeout=200)
    assert done.returncode == -signal.SIGINT, done.stderr.decode()
    assert assert_readable(out / "incomplete")["status"] == "interrupted"


@contextlib.contextmanager
def running(out, tmp_path):
    """An endless run, some way into its video."""
    (tmp_path / "endless.toml").write_text(to_toml(gas(duration=100_000)))
    arguments = "run", tmp_path / "endless.toml", "-o", out, "--format", "gif,mp4,json,npz"
    with start(*arguments) as process:
        try:
            gif = out / ".simcli-partial/new/endless.gif"
            deadline = time.monotonic() + 300
            while not (gif.exists() and gif.stat().st_size > 20_000):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.01)
            assert not psutil.Process(process.pid).children()
            yield process
        finally:
            process.kill()


@posix_only
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_a_signal_ends_the_program_in_good_order(out, tmp_path, number):
    with running(out, tmp_path) as process:
        process.send_signal(number)
        said = process.communicate(timeout=60)[1].decode()
    assert process.returncode == 130
    assert "incomplete" in said and "Traceback" not in said
    summary = assert_readable(out / "incomplete")
    assert summary["status"] == "interrupted" and len(summary["files"]) == 7


@pytest.mark.slow
def test_a_kill_leaves_only_hidden_files_which_the_next_run_removes(out, tmp_path, finished):
    with running(out, tmp_path) as process, pytest.raises(subprocess.TimeoutExpired):
        with pytest.raises(simcli.ScenarioError, match="another run"):
            simcli.run(two_balls(), out)
        process.wait(0)
    seen = {name: data for name, data in contents(out).items() if not name.startswith(".simcli-")}
    assert seen == contents(finished)
    simcli.run(gas(duration=0.1), out, FORMATS)
