"""A worker process that can be killed, because C code that hangs cannot be interrupted.

It is a fresh interpreter rather than a `multiprocessing` child: it inherits no OpenMP state, does
not run the user's script again, and can be started from a Dask worker.
"""

import faulthandler
import json
import os
import pickle
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from typing import IO, NoReturn

from tashif.workers.attempt import Failure, failure_from
from tashif.workers.system import ONE_THREAD, keep_freed_memory, release_freed_memory

_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from tashif.workers.process import serve; serve()"
)
_GRACE_SECONDS = 30
_CPU_SECONDS_BETWEEN_TIDYING = 1  # after every small task, it would cost more than the task


class WorkerProcess:
    """Starts on the first call, and again after a crash. One caller at a time."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._starting = threading.Lock()

    def call(self, request: bytes, deadline: float) -> bytes | Failure:
        """Takes a pickled (function, task), and gives the pickled result."""
        child = self._running_child()
        if child is None:
            return Failure("the run was stopped", lasting=True)
        assert child.stdin and child.stdout
        late = threading.Event()

        def give_up() -> None:
            late.set()
            _kill(child.pid)

        timer = threading.Timer(deadline, give_up)
        timer.daemon = True
        timer.start()
        try:
            _send(child.stdin, (request, deadline))
            reply: bytes | Failure = pickle.load(child.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            status = self._bury(child)
            if late.is_set():
                return Failure(f"no result after {deadline:g} s (--deadline allows more)")
            return Failure(_cause_of_death(status))
        finally:
            timer.cancel()
        return reply

    def stop(self) -> None:
        """Kills the process for good. Any thread may call this."""
        with self._starting:
            self._closed = True
            if self._child is not None:
                _kill(self._child.pid)

    def close(self) -> None:
        """As `stop`, and frees the pipes, once no call is under way."""
        self.stop()
        if self._child is not None:
            self._bury(self._child)

    def _running_child(self) -> subprocess.Popen[bytes] | None:
        with self._starting:
            if self._closed:
                return None
            if self._child is None:
                # A session of its own keeps Ctrl-C away, and lets us kill what it started.
                self._child = subprocess.Popen(
                    [sys.executable, "-P", "-c", _START, json.dumps(list(map(str, sys.path)))],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | ONE_THREAD,
                    start_new_session=True,
                )
            return self._child

    def _bury(self, child: subprocess.Popen[bytes]) -> int:
        with self._starting:
            self._child = None
        with suppress(subprocess.TimeoutExpired):
            child.wait(1)  # one that is exiting by itself keeps its own status
        _kill(child.pid)
        with suppress(OSError), child:
            pass  # leaving the block closes the pipes
        return child.wait()


def serve() -> NoReturn:
    # Whatever a library prints or reads must stay out of the two pipes.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    inbox: queue.SimpleQueue[tuple[bytes, float]] = queue.SimpleQueue()

    def listen() -> None:
        try:
            while True:
                inbox.put(pickle.load(requests))
        finally:
            _kill(os.getpid())  # the parent is gone

    threading.Thread(target=listen, daemon=True).start()
    keep_freed_memory()
    tidied = 0.0
    while True:
        request, deadline = inbox.get()
        # An orphan that hangs while holding the interpreter's lock is ended by this alone.
        faulthandler.dump_traceback_later(deadline + _GRACE_SECONDS, exit=True)
        reply: bytes | Failure
        try:
            function, task = pickle.loads(request)
            reply = pickle.dumps(function(task))
        except Exception as error:
            reply = failure_from(error)
        faulthandler.cancel_dump_traceback_later()
        sys.stdout.flush()
        try:
            _send(replies, reply)
        except OSError:
            _kill(os.getpid())
        if time.process_time() - tidied > _CPU_SECONDS_BETWEEN_TIDYING:
            release_freed_memory()
            tidied = time.process_time()


def _send(pipe: IO[bytes], message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _kill(leader: int) -> None:
    with suppress(OSError):
        if sys.platform == "win32":
            os.kill(leader, signal.SIGTERM)
        else:
            os.killpg(leader, signal.SIGKILL)


def _cause_of_death(status: int) -> str:
    if status >= 0:
        return f"its worker exited with status {status}"
    name = signal.Signals(-status).name
    return f"its worker died of {name}" + (", perhaps for memory" if name == "SIGKILL" else "")
