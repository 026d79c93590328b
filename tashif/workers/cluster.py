"""Workers on Dask distributed. Tasks and results travel whole, so no disk is shared.

Each thread of a Dask worker hands its tasks to a process of its own. That keeps augraphy's global
generators apart, lets a hung task be killed, and leaves the Dask worker standing after a crash.
"""

import logging
import pickle
from collections.abc import Mapping
from concurrent.futures import CancelledError
from importlib import metadata
from typing import Any

from tashif.errors import InputError, MissingDependencyError, TashifError
from tashif.progress import Progress
from tashif.versions import differences, versions
from tashif.workers.attempt import Failure
from tashif.workers.pools import DEFAULT_DEADLINE, Pending, Pool, ProcessPerThread

_SECONDS_TO_CONNECT = 15

_processes = ProcessPerThread()  # used on the workers


class Cluster(Pool):
    def __init__(
        self, client: Any, languages: tuple[str, ...], deadline: float | None, progress: Progress
    ) -> None:
        super().__init__(deadline)
        self._client = client
        self._executor = client.get_executor(pure=False)
        self._languages = languages
        self._versions = versions(languages)
        self._progress = progress
        self._was_empty = False

    def check_workers(self) -> None:
        """Refuses the workers that are here now. Each task checks its own, for later arrivals."""
        answers = self._client.run(metadata.version, "tashif", on_error="return")
        if lacking := [name for name, answer in answers.items() if not isinstance(answer, str)]:
            raise MissingDependencyError(f"Install Tashif on the workers {', '.join(lacking)}.")
        checks = {
            name: self._client.submit(
                _mismatch, self._languages, self._versions, workers=[name], pure=False
            )
            for name in answers
        }
        for name, check in checks.items():
            try:
                mismatch = check.result(DEFAULT_DEADLINE)
            except (TimeoutError, CancelledError) as error:
                raise TashifError(f"Worker {name} did not answer; run again.") from error
            if mismatch is not None:
                raise MissingDependencyError(f"{name}: {mismatch.reason}")

    def _size(self) -> int:
        try:
            if self._client.status != "running":
                raise OSError
            threads: int = sum(self._client.nthreads().values())
        except OSError as error:
            raise _lost_scheduler() from error
        if not threads and not self._was_empty:
            self._progress.note("The scheduler has no workers; waiting for one.")
        self._was_empty = not threads
        return max(threads, 1)

    def _submit(self, request: bytes, deadline: float) -> Pending:
        reply: Pending = self._executor.submit(
            _run, request, deadline, self._languages, self._versions
        )
        return reply

    def _collect(self, reply: Pending) -> bytes | Failure:
        from distributed import KilledWorker

        try:
            return reply.result()
        except KilledWorker:
            return Failure("each Dask worker that took it died")
        except (CancelledError, OSError) as error:
            raise _lost_scheduler() from error

    def close(self) -> None:
        self._client.close()


def connect(
    address: str, languages: tuple[str, ...], deadline: float | None, progress: Progress
) -> Cluster:
    try:
        import dask
        from distributed import Client
    except ImportError as error:
        raise MissingDependencyError("--scheduler needs Dask: pip install distributed") from error

    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # we report what matters
    # A task holds a whole scan or font on purpose.
    dask.config.set({"distributed.admin.large-graph-warning-threshold": "2 GB"})
    try:
        client: Any = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from error
    try:
        cluster = Cluster(client, languages, deadline, progress)
        cluster.check_workers()
    except BaseException:
        client.close()
        raise
    return cluster


def _lost_scheduler() -> TashifError:
    return TashifError("The Dask scheduler has gone. Start it again; finished work is kept.")


def _run(
    request: bytes, deadline: float, languages: tuple[str, ...], wanted: Mapping[str, str]
) -> bytes | Failure:
    return _mismatch(languages, wanted) or _processes.call(request, deadline)


def _mismatch(languages: tuple[str, ...], wanted: Mapping[str, str]) -> Failure | None:
    """Asks the very process that would do the work."""
    reply = _processes.call(pickle.dumps((versions, languages)), DEFAULT_DEADLINE)
    faults = (
        [reply.reason] if isinstance(reply, Failure) else differences(pickle.loads(reply), wanted)
    )
    if not faults:
        return None
    reason = (
        f"A worker differs from this machine, and would give other results: {'; '.join(faults)}. "
        "Install the same versions, fonts and models on it, and restart it."
    )
    return Failure(reason, lasting=True, fatal=MissingDependencyError)
