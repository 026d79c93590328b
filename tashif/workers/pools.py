"""The executor interface, and its two local forms."""

import pickle
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Generic

from tashif.workers.attempt import Failure, Result, Task, attempt, with_one_retry
from tashif.workers.process import WorkerProcess

DEFAULT_DEADLINE = 600.0

Pending = Future[bytes | Failure]


@dataclass(frozen=True, slots=True)
class Outcome(Generic[Task, Result]):
    index: int  # the task's place among those given
    task: Task
    result: Result | Failure

    def __post_init__(self) -> None:
        if isinstance(self.result, Failure) and self.result.fatal:
            raise self.result.fatal(self.result.reason)


class Workers(ABC):
    @abstractmethod
    def map(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        deadline: float = DEFAULT_DEADLINE,
    ) -> Iterator[Outcome[Task, Result]]:
        """Yields an outcome for each task as it finishes, taking only a few tasks ahead.

        `function` is importable (or a `partial` of one that is), and tasks and results can be
        pickled. Workers live on between tasks, so `functools.cache` keeps an engine warm. A task
        that crashes, raises `EngineError` or passes `deadline` seconds is tried once more, and then
        becomes a `Failure`; any other `TashifError` becomes one at once. A missing dependency or an
        unusable engine is raised here.
        """

    @abstractmethod
    def close(self) -> None: ...


class InProcess(Workers):
    def map(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        deadline: float = DEFAULT_DEADLINE,
    ) -> Iterator[Outcome[Task, Result]]:
        for index, task in enumerate(tasks):
            yield Outcome(index, task, with_one_retry(partial(attempt, function, task)))

    def close(self) -> None:
        pass


class ProcessPerThread:
    """Gives each calling thread a process of its own, so that threads share no global state."""

    def __init__(self) -> None:
        self._processes: dict[int, WorkerProcess] = {}
        self._stopped = False

    def call(self, request: bytes, deadline: float) -> bytes | Failure:
        process = self._processes.setdefault(threading.get_ident(), WorkerProcess())
        if self._stopped:
            process.stop()
        return with_one_retry(partial(process.call, request, deadline))

    def stop(self) -> None:
        self._stopped = True
        for process in list(self._processes.values()):
            process.stop()

    def close(self) -> None:
        for process in self._processes.values():
            process.close()


class Pool(Workers):
    """Workers outside this process, which are sent pickled requests."""

    def __init__(self, deadline: float | None) -> None:
        self._deadline = deadline

    @abstractmethod
    def _size(self) -> int: ...

    @abstractmethod
    def _submit(self, request: bytes, deadline: float) -> Pending: ...

    def _collect(self, reply: Pending) -> bytes | Failure:
        return reply.result()

    def map(
        self,
        function: Callable[[Task], Result],
        tasks: Iterable[Task],
        deadline: float = DEFAULT_DEADLINE,
    ) -> Iterator[Outcome[Task, Result]]:
        waiting = enumerate(tasks)
        running: dict[Pending, tuple[int, Task]] = {}
        while True:
            for index, task in islice(waiting, max(2 * self._size() - len(running), 0)):
                reply = self._submit(pickle.dumps((function, task)), self._deadline or deadline)
                running[reply] = index, task
            if not running:
                return
            # The time-out lets `_size` notice a cluster that grew or went away.
            for reply in wait(running, 5, FIRST_COMPLETED).done:
                result = self._collect(reply)
                yield Outcome(
                    *running.pop(reply),
                    result if isinstance(result, Failure) else pickle.loads(result),
                )


class LocalPool(Pool):
    def __init__(self, jobs: int, deadline: float | None = None) -> None:
        super().__init__(deadline)
        self._jobs = jobs
        self._threads = ThreadPoolExecutor(jobs)
        self._processes = ProcessPerThread()

    def _size(self) -> int:
        return self._jobs

    def _submit(self, request: bytes, deadline: float) -> Pending:
        return self._threads.submit(self._processes.call, request, deadline)

    def close(self) -> None:
        self._processes.stop()
        self._threads.shutdown(cancel_futures=True)
        self._processes.close()
