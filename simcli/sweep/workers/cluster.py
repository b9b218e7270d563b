"""Handing runs to a Dask cluster. Inputs go with the tasks and files come back with the results."""

import asyncio
import contextlib
import itertools
import logging
import pickle
import queue
import time
import uuid
import warnings
from collections.abc import Iterable, Iterator
from concurrent import futures
from pathlib import Path
from typing import TYPE_CHECKING

from simcli.errors import SimulationError
from simcli.output.names import INCOMPLETE, as_file_name, is_output
from simcli.running.pool import Lost
from simcli.sweep.coordinator import Finished
from simcli.sweep.folder import SweepFolder
from simcli.sweep.inputs import Inputs
from simcli.sweep.journal import Outcome
from simcli.sweep.workers import releases
from simcli.sweep.workers.connecting import connected
from simcli.sweep.workers.performing import Task

if TYPE_CHECKING:
    from distributed import Client, Future

SILENT_SECONDS = 60
"""A scheduler that leaves a question unanswered for so long is taken for lost."""

_POLL_SECONDS = 0.2
_CENSUS_SECONDS = 2
_LARGEST_INLINE_INPUTS = 100_000
_log = logging.getLogger("simcli")


@contextlib.contextmanager
def connect(address: str, jobs: int | None, timeout: float | None) -> Iterator["DaskCluster"]:
    """Reach the scheduler and check its workers. `jobs` limits how many runs are out at once."""
    with connected(address) as client:
        with _reaching(client, address):
            releases.check(client, SILENT_SECONDS)
        yield DaskCluster(client, address, jobs, timeout)


class DaskCluster:
    def __init__(
        self, client: "Client", address: str, jobs: int | None, timeout: float | None
    ) -> None:
        self._client, self._address = client, address
        self._jobs, self._timeout = jobs, timeout
        self._threads = -1
        self._next_census = 0.0

    def perform(self, tasks: Iterable[Task], inputs: Inputs, folder: SweepFolder) -> Finished:
        sweep = uuid.uuid4().hex
        shared = self._share(pickle.dumps((inputs, self._timeout)))
        waiting = iter(tasks)
        out: dict[Future, Task] = {}
        ended: queue.SimpleQueue[Future] = queue.SimpleQueue()
        while True:
            with _reaching(self._client, self._address):
                self._take_census()
                # Enough for each thread to find its next run waiting.
                window = self._jobs or 4 * max(1, self._threads)
                for task in itertools.islice(waiting, max(0, window - len(out))):
                    call = releases.call(sweep, shared, pickle.dumps(task))
                    key = (f"simcli-{sweep}", task.place)
                    future = self._client.submit(*call, key=key, priority=-task.place)
                    out[future] = task
                    future.add_done_callback(ended.put)
            if not out:
                return
            with contextlib.suppress(queue.Empty):
                future = ended.get(timeout=_POLL_SECONDS)
                task = out.pop(future)
                yield task, self._receive(future, folder.scratch / task.run.name)
                future.release()

    def _share(self, payload: bytes) -> "bytes | Future":
        """Large inputs become a task, which reaches each worker once and outlives any of them."""
        if len(payload) <= _LARGEST_INLINE_INPUTS:
            return payload
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.submit(bytes, payload, pure=False)

    def _take_census(self) -> None:
        """Count the threads now and then, which also shows that the scheduler still answers."""
        if time.monotonic() >= self._next_census:
            threads = sum(self._client.nthreads(callback_timeout=SILENT_SECONDS).values())
            if threads == 0 and self._threads != 0:
                _log.warning("The scheduler has no workers. Waiting for `dask worker` to add one.")
            self._threads, self._next_census = threads, time.monotonic() + _CENSUS_SECONDS

    def _receive(self, future: "Future", folder: Path) -> Outcome | Lost:
        from distributed import KilledWorker

        try:
            with _reaching(self._client, self._address):
                outcome, files = self._fetch(future)
        except KilledWorker as error:
            return Lost(f"{error.allowed_failures + 1} Dask workers died while they held it")
        for name, content in files.items():
            if is_output(name.removeprefix(f"{INCOMPLETE}/")):
                path = folder / as_file_name(name)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        return outcome

    def _fetch(self, future: "Future") -> releases.Answer:
        """Large files may take any time to come, for as long as the scheduler answers."""
        loop = self._client.loop.asyncio_loop
        fetching = asyncio.run_coroutine_threadsafe(releases.answer(future), loop)
        while not futures.wait([fetching], _POLL_SECONDS).done:
            self._take_census()
        return fetching.result()


@contextlib.contextmanager
def _reaching(client: "Client", address: str) -> Iterator[None]:
    try:
        yield
    except SimulationError:
        raise
    except TimeoutError:
        silence = f"it did not answer for {SILENT_SECONDS:g} s"
        raise SimulationError(f"lost the Dask scheduler at {address}: {silence}") from None
    except Exception as error:
        if client.status == "running" and not isinstance(error, futures.CancelledError | OSError):
            raise
        raise SimulationError(f"lost the Dask scheduler at {address}") from None
