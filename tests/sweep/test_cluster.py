"""Sweeps on a real Dask scheduler and workers, all on the loopback interface."""

import asyncio
import contextlib
import json
import os
import pickle
import pickletools
import shutil
import socket
import subprocess
import sys

import psutil
import pytest
from PIL import Image

import simcli
from simcli.sweep.journal import Journal
from simcli.sweep.workers import cluster, connecting, releases
from tests.output.support import posix_only
from tests.sweep.helpers import (
    ENDLESS,
    GAS,
    files_in,
    is_gone,
    rows_of,
    start_sweep,
    sweep,
    wait_until,
)

pytestmark = pytest.mark.slow

distributed = pytest.importorskip("distributed")

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class Servers:
    def __init__(self, folder, processes):
        self._folder, self._processes = folder, processes
        file = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", file)
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False, timeout=60)
        self.workers = []

    def have_workers(self, count):
        self.workers = [worker for worker in self.workers if worker.poll() is None]
        while len(self.workers) < count:
            options = ("--no-nanny", "--nthreads", "1", "--local-directory", self._folder)
            self.workers.append(self._start("worker", self.address, *options))
        wait_until(lambda: len(self.client.nthreads()) == len(self.workers))

    def _start(self, *arguments):
        process = psutil.Popen(
            [sys.executable, "-m", "dask", *map(str, arguments), *_LOOPBACK],
            cwd=self._folder,
            env={**os.environ, "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self._processes.append(process)
        return process


@contextlib.contextmanager
def serving(folder):
    processes = []
    try:
        running = Servers(folder, processes)
        yield running
        running.client.close()
    finally:
        for process in processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                process.kill()
            process.wait()


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("cluster")) as running:
        yield running


def after_runs(monkeypatch, count, action):
    """Call `action` once, when so many runs have been recorded."""
    record, names = Journal.record, []

    def counting(journal, name, outcome):
        record(journal, name, outcome)
        names.append(name)
        if len(names) == count:
            action()

    monkeypatch.setattr(Journal, "record", counting)


def test_a_cluster_that_loses_a_worker_gives_the_same_bytes_as_one_job(
    servers, gas, out, tmp_path, monkeypatch
):
    servers.have_workers(2)
    gas.write_text(GAS + 'image = "noise.png"')
    Image.effect_noise((450, 450), 99).save(tmp_path / "noise.png")
    assert (tmp_path / "noise.png").stat().st_size > cluster._LARGEST_INLINE_INPUTS
    flags = (gas, "--vary", "world.max_events=2,999", "--seeds", 10, "--format", "png,jsonl")
    assert sweep(*flags, "--jobs", 1, "-o", tmp_path / "local").exit_code == 1

    victim, orphans = servers.workers[0], []

    def kill_a_worker():
        orphans.extend(wait_until(victim.children))
        victim.kill()
        # From here on the workers can have the inputs only from the tasks.
        for image in (tmp_path / "noise.png", *(out / "assets").iterdir()):
            image.rename(image.with_suffix(".hidden"))

    after_runs(monkeypatch, 3, kill_a_worker)
    assert sweep(*flags, "--scheduler", servers.address, "-o", out).exit_code == 1
    (hidden,) = (out / "assets").iterdir()
    hidden.rename(hidden.with_suffix(".png"))
    assert [row["status"] for row in rows_of(out)] == ["failed"] * 10 + ["ok"] * 10
    assert files_in(out) == files_in(tmp_path / "local")
    assert victim.wait() != 0
    wait_until(lambda: all(map(is_gone, orphans)), 10)


def test_a_run_times_out_and_an_interrupt_ends_the_next(servers, gas, out, monkeypatch):
    servers.have_workers(1)

    def interrupt():
        raise KeyboardInterrupt

    flags = (gas, *ENDLESS, "--scheduler", servers.address, "-o", out)
    assert sweep(*flags, "--vary", "duration=20000", "--timeout", 0.2).exit_code == 1
    assert rows_of(out)[0]["message"] == "timed out after 0.2 s"
    after_runs(monkeypatch, 1, interrupt)
    assert sweep(*flags, "--vary", "duration=0.1,20000").exit_code == 130
    wait_until(lambda: not any(worker.children() for worker in servers.workers), 20)


@pytest.mark.parametrize("joins_later", [False, True])
def test_a_worker_with_another_release_is_refused(servers, gas, out, monkeypatch, joins_later):
    def pretend(version):
        from simcli import revisions

        revisions.VERSION = version

    def age_the_workers(*_):
        servers.client.run(pretend, "0.0.1")
        return b""

    servers.have_workers(1)
    if joins_later:
        monkeypatch.setattr(cluster.DaskCluster, "_share", age_the_workers)
    else:
        age_the_workers()
    try:
        result = sweep(gas, "--scheduler", servers.address, "-o", out)
    finally:
        servers.client.run(pretend, simcli.__version__)
    assert result.exit_code == 2
    assert "has simcli 0.0.1" in result.stderr
    assert not (out / "results.csv").exists()


@pytest.mark.parametrize("machine", ["scheduler", "worker"])
def test_another_python_is_named_before_anything_is_sent(servers, gas, out, machine):
    def pretend(version):
        from distributed import versions

        real = vars(versions).setdefault("real_package_info", versions.get_package_info)
        versions.get_package_info = lambda names: real(names) | version

    servers.have_workers(1)
    run = servers.client.run if machine == "worker" else servers.client.run_on_scheduler
    run(pretend, {"python": "3.9.18.final.0"})
    try:
        result = sweep(gas, "--scheduler", servers.address, "-o", out)
    finally:
        run(pretend, {})
    assert result.exit_code == 2 and not out.exists()
    assert f"the Dask {machine} " in result.stderr
    assert "has Python 3.9, and this is Python {}.{}".format(*sys.version_info) in result.stderr


def test_a_task_holds_no_bytecode_and_can_be_read_without_simcli():
    """The standard pickle refuses what it cannot send by name."""
    words = [word for _, word, _ in pickletools.genops(pickle.dumps(releases.call(b"order")))]
    modules = {word.split(".")[0] for word in words if isinstance(word, str) and ":" not in word}
    assert {"builtins", "pkgutil"} <= modules and "simcli" not in modules


@posix_only
def test_a_scheduler_that_stops_answering_is_given_up(servers, gas, out, monkeypatch):
    def freeze():
        monkeypatch.setattr(cluster, "SILENT_SECONDS", 0.5)
        servers.scheduler.suspend()

    servers.have_workers(1)
    monkeypatch.setattr(cluster, "_CENSUS_SECONDS", 0.1)
    after_runs(monkeypatch, 1, freeze)
    try:
        result = sweep(gas, "--seeds", 9, "--scheduler", servers.address, "-o", out)
    finally:
        servers.scheduler.resume()
    assert result.exit_code == 1
    assert "it did not answer for 0.5 s" in result.stderr and "1 of 9 runs" in result.stderr


def test_a_sweep_starts_from_within_an_event_loop_as_in_a_notebook(servers, gas, out):
    async def cell():
        return simcli.run_sweep(gas, out, scheduler=servers.address)

    servers.have_workers(1)
    assert [row["digest"] for row in asyncio.run(cell())] == [simcli.run(gas).digest]


def certificate(folder, name):
    """One that signs itself, and its key."""
    cert, key = str(folder / f"{name}.pem"), str(folder / f"{name}.key")
    kind = ("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes")
    command = [
        "openssl",
        "req",
        "-x509",
        *kind,
        "-subj",
        f"/CN={name}",
        "-out",
        cert,
        "-keyout",
        key,
    ]
    subprocess.run(command, check=True, capture_output=True)
    return cert, key


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificates")
def test_tls_works_and_what_is_wrong_with_it_is_named(tmp_path):
    import dask

    def refusal(cert, key):
        files = {"ca-file": cert, "client.cert": cert, "client.key": key}
        with dask.config.set({f"distributed.comm.tls.{k}": file for k, file in files.items()}):
            try:
                with cluster.connect(own.scheduler_address, None, None):
                    return ""
            except simcli.ScenarioError as error:
                return str(error)

    cert, key = certificate(tmp_path, "ours")
    files = {"tls_scheduler_cert": cert, "tls_scheduler_key": key, "tls_ca_file": cert}
    security = distributed.Security(**files, tls_client_cert=cert, tls_client_key=key)
    places = {"host": "127.0.0.1", "protocol": "tls", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, security=security, **places) as own:
        assert "needs TLS certificates" in refusal(None, None)
        assert "cannot be read" in refusal(str(tmp_path / "absent.pem"), key)
        assert "CERTIFICATE_VERIFY_FAILED" in refusal(*certificate(tmp_path, "theirs"))
        assert refusal(cert, key) == ""


def test_a_scheduler_with_no_workers_is_waited_for_until_it_is_lost(gas, out, tmp_path):
    with serving(tmp_path) as own, start_sweep(gas, "--scheduler", own.address, "-o", out) as run:
        try:
            assert "has no workers" in run.stderr.readline()
            own.client.close()
        finally:
            own.scheduler.kill()
        said = run.communicate(timeout=60)[1]
    assert run.returncode == 1
    assert "lost the Dask scheduler" in said and "Traceback" not in said


@pytest.mark.parametrize("listening", [False, True])
def test_a_scheduler_that_does_not_answer(gas, out, monkeypatch, listening):
    monkeypatch.setattr(connecting, "CONNECT_SECONDS", 0.3)
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listening:
            held.listen()
        address = f"tcp://127.0.0.1:{held.getsockname()[1]}"
        result = sweep(gas, "--scheduler", address, "-o", out)
    assert result.exit_code == 2
    assert f"no Dask scheduler answers at {address}" in result.stderr
    assert not out.exists()


def test_the_address_of_a_worker_or_of_the_dashboard_is_refused(servers, gas, out, monkeypatch):
    monkeypatch.setattr(connecting, "CONNECT_SECONDS", 2)
    servers.have_workers(1)
    worker, *_ = servers.client.nthreads()
    dashboard = f"tcp://127.0.0.1:{servers.client.scheduler_info()['services']['dashboard']}"
    for address, words in ((worker, "is a Dask worker"), (dashboard, "no Dask scheduler answers")):
        result = sweep(gas, "--scheduler", address, "-o", out)
        assert result.exit_code == 2 and words in result.stderr


@pytest.mark.parametrize("address", ["", "tcp://127.0.0.1", "nonsense://127.0.0.1:0"])
def test_what_is_not_an_address_is_refused(gas, out, address, monkeypatch):
    monkeypatch.setattr(distributed, "Client", lambda *_, **__: pytest.fail("it connected"))
    result = sweep(gas, "--scheduler", address, "-o", out)
    assert result.exit_code == 2
    assert "is not an address" in result.stderr


def test_the_missing_extra_is_named(gas, out, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = sweep(gas, "--scheduler", "unused", "-o", out)
    assert result.exit_code == 2
    assert 'extra "cluster"' in result.stderr
