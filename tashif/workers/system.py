"""What a process needs from its machine. Light enough to import before anything heavy."""

import gc
import os
import sys
from collections.abc import Callable
from pathlib import Path

from tashif.errors import MissingDependencyError

# Work is spread over processes. Threads inside them would only fight: two Tesseract jobs with
# OpenMP on are tens of times slower than without. Libraries read these once, when they load.
ONE_THREAD = dict.fromkeys(
    (
        "OMP_THREAD_LIMIT",
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "VECLIB_MAXIMUM_THREADS",
        "NUMBA_NUM_THREADS",
        "OPENCV_FOR_THREADS_NUM",
    ),
    "1",
)

_OBJECTS_BETWEEN_COLLECTIONS = 50_000  # at Python's 700, collecting is a twentieth of a ladder
_MALLOC_OPTIONS = {-1: 128 << 20, -3: 32 << 20}  # M_TRIM_THRESHOLD and M_MMAP_THRESHOLD

_OPENCV_LIBRARIES = ("libGL", "libglib", "libgthread", "libxcb", "libX")


def use_one_thread() -> None:
    os.environ.update(ONE_THREAD)


def usable_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def cache_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "tashif")


def keep_freed_memory() -> None:
    """Pages are made and dropped by the hundred. Each would be fetched from the kernel afresh."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if mallopt := _glibc("mallopt"):
        for option, size in _MALLOC_OPTIONS.items():
            mallopt(option, size)


def release_freed_memory() -> None:
    """A page leaves hundreds of megabytes in reference cycles, and as holes in glibc's heap."""
    gc.collect()
    if trim := _glibc("malloc_trim"):
        trim(0)


def _glibc(name: str) -> Callable[..., int] | None:
    import ctypes

    return getattr(ctypes.CDLL(None), name, None) if sys.platform == "linux" else None


def explain_import_error(error: ImportError) -> MissingDependencyError | None:
    """The cure for a failed import, where the cause is a system library that OpenCV links to."""
    if not any(library in str(error) for library in _OPENCV_LIBRARIES):
        return None
    return MissingDependencyError(
        f"OpenCV cannot load a system library ({error}). "
        "On Debian or Ubuntu: sudo apt-get install libgl1 libglib2.0-0. "
        "On Fedora: sudo dnf install mesa-libGL glib2."
    )
