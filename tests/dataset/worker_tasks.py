"""Tasks for the tests of workers, in a module that a worker can import."""

import ctypes
import gc
import os
import random
import signal
import time
import weakref

from tashif.errors import EngineError, InputError, MissingDependencyError

_litter = weakref.WeakSet()


def act(task):
    """Misbehaves as `how` says on its first `times` calls, which it counts in the file `tally`."""
    how, times, tally = task
    with tally.open("a") as file:
        file.write("x")
    if len(tally.read_text()) > times:
        return "done"
    if how == "hang":
        ctypes.PyDLL(None).sleep(60)  # C code that holds the interpreter's lock
    if how == "die":
        os.kill(os.getpid(), signal.SIGKILL)
    errors = {"engine": EngineError, "input": InputError, "missing": MissingDependencyError}
    raise errors.get(how, ValueError)(how)


def noisy_environment(name):
    os.write(1, b"a library's chatter\n")
    return os.environ[name]


def threads_started_by_libraries(_):
    import psutil

    before = psutil.Process().num_threads()
    import cv2
    import numpy as np

    from tashif.ocr.warm import LINE, read_crop

    noise = np.random.default_rng(0).integers(0, 256, (600, 600), np.uint8)
    cv2.GaussianBlur(noise, (9, 9), 2)
    np.dot(noise.astype(float), noise)
    read_crop(noise[:40], "eng", LINE)
    return psutil.Process().num_threads() - before


def litter(seconds):
    """Leaves a cycle that only a full collection frees. Gives the number of earlier ones alive."""
    gc.disable()
    earlier = len(_litter)
    cycle = lambda: cycle  # noqa: E731
    _litter.add(cycle)
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
    return earlier


def use_global_generator(seed):
    random.seed(seed)
    time.sleep(0.05)
    return random.random()
