"""Running `tashif` as a user does, for the benchmarks that watch whole commands."""

import hashlib
import re
import resource
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

BIN = Path(sys.executable).parent
WORKER_MEMORY = 1000  # MB


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    main_peak: float  # MB
    worker_peak: float

    def __str__(self) -> str:
        return (
            f"{self.seconds:.1f} s ({self.cpu_seconds:.0f} CPU s); "
            f"peak memory {self.main_peak:.0f} MB, and {self.worker_peak:.0f} MB a worker"
        )


def start(*arguments: object, **options) -> subprocess.Popen:
    command = [BIN / "tashif", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )


def finish(process: subprocess.Popen) -> None:
    """Ends the benchmark, with the command's output, if the command failed."""
    output = process.communicate()[0]
    if process.returncode:
        sys.exit(f"{process.args} exited with {process.returncode}:\n{output}")


def timed(*arguments: object) -> float:
    """Seconds on the clock."""
    began = time.perf_counter()
    finish(start(*arguments))
    return time.perf_counter() - began


def watched(*arguments: object, **options) -> Usage:
    """Memory is the kernel's high-water mark, so this needs Linux."""
    began, cpu_before = time.perf_counter(), _children_cpu()
    process = start(*arguments, **options)
    main, main_peak, worker_peak = psutil.Process(process.pid), 0.0, 0.0
    while process.poll() is None:
        with suppress(psutil.Error, OSError):
            main_peak = max(main_peak, _peak(main))
            worker_peak = max([worker_peak, *map(_peak, main.children())])
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=0.25)
    seconds = time.perf_counter() - began
    finish(process)
    return Usage(seconds, _children_cpu() - cpu_before, main_peak, worker_peak)


def _peak(process: psutil.Process) -> float:
    found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
    return int(found[1]) * 1024 / 1e6 if found else 0.0


def cpu_seconds() -> float:
    """With that of finished children, such as Tesseract."""
    return time.process_time() + _children_cpu()


def _children_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def judged(claim: str, holds: bool) -> bool:
    print(f"{'ok    ' if holds else 'FAILED'} {claim}", flush=True)
    return holds


def cost_of_a_million(root: Path, core_seconds: float) -> str:
    images = len(list(root.glob("images/*")))
    size = sum(path.stat().st_size for path in root.rglob("*") if path.is_file())
    return (
        f"{images} images, {size / 1e6:.0f} MB; a million would take "
        f"{core_seconds / images * 1e6 / 3600:.0f} core hours and {size / images / 1e3:.0f} GB"
    )


def quick_build(out: Path, documents: int) -> list[object]:
    return ["build", out, "--documents", documents, "--effort", "quick"]


def short_build(out: Path, documents: int, pages: int = 3) -> list[object]:
    """Every stage of a build, on few pages. Evolution would go on until it had every rung."""
    return [*quick_build(out, documents), "--strategy", "random", "--target-calls", pages]


def contents(root: Path) -> dict[Path, str]:
    files = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def wait_for_a_write(process: subprocess.Popen, out: Path) -> None:
    """Returns as an image appears, which is in the middle of a document's commit."""
    before = set(out.glob("images/*"))
    while process.poll() is None and set(out.glob("images/*")) <= before:
        time.sleep(0.0005)
