"""Runs one function over many tasks: in this process, on local processes or on a Dask cluster.

with open_workers(WorkerSettings(jobs=2)) as workers:
    for outcome in workers.map(function, tasks):
        if isinstance(outcome.result, Failure): ...
"""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass

from tashif.errors import InputError
from tashif.progress import SILENT, Progress
from tashif.workers.attempt import Failure
from tashif.workers.pools import InProcess, LocalPool, Outcome, Workers
from tashif.workers.system import usable_cores

__all__ = [
    "ALL_CORES",
    "IN_PROCESS",
    "Failure",
    "Outcome",
    "WorkerSettings",
    "Workers",
    "open_workers",
]


@dataclass(frozen=True, slots=True)
class WorkerSettings:
    jobs: int | None = None  # None: one for each core. 0: this process, where nothing times out
    scheduler: str | None = None  # a Dask scheduler's address
    deadline: float | None = None  # seconds for one task, in place of what the work asks for


ALL_CORES = WorkerSettings()
IN_PROCESS = WorkerSettings(jobs=0)


@contextmanager
def open_workers(
    settings: WorkerSettings, languages: Sequence[str] = (), progress: Progress = SILENT
) -> Iterator[Workers]:
    """`languages` are the Tesseract models that a cluster must share with this machine."""
    workers: Workers
    if settings.scheduler is not None:
        if settings.jobs is not None:
            raise InputError("--jobs counts local processes: leave it out with --scheduler.")
        from tashif.workers.cluster import connect

        workers = connect(settings.scheduler, tuple(languages), settings.deadline, progress)
    elif settings.jobs == 0:
        workers = InProcess()
    else:
        workers = LocalPool(settings.jobs or usable_cores(), settings.deadline)
    with closing(workers):
        yield workers
