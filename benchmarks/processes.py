"""Running `tashif` as a user does, for the benchmarks that watch whole commands."""

import hashlib
import subprocess
import sys
import time
from pathlib import Path

BIN = Path(sys.executable).parent


def start(*arguments: object, **options) -> subprocess.Popen:
    command = [BIN / "tashif", *map(str, arguments)]
    return subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
    )


def finish(process: subprocess.Popen) -> None:
    errors = process.communicate()[1]
    if process.returncode:
        sys.exit(f"{process.args} exited with {process.returncode}:\n{errors}")


def timed(*arguments: object) -> float:
    """Seconds on the clock."""
    began = time.perf_counter()
    finish(start(*arguments))
    return time.perf_counter() - began


def quick_build(out: Path, documents: int) -> list[object]:
    return ["build", out, "--documents", documents, "--effort", "quick"]


def contents(root: Path) -> dict[Path, str]:
    files = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root): hashlib.sha256(path.read_bytes()).hexdigest() for path in files}


def wait_for_a_write(process: subprocess.Popen, out: Path) -> None:
    """Returns as an image appears, which is in the middle of a document's commit."""
    before = set(out.glob("images/*"))
    while process.poll() is None and set(out.glob("images/*")) <= before:
        time.sleep(0.0005)
