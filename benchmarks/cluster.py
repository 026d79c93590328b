"""Runs build, release and eval locally and on a real Dask cluster, and compares the results.

The scheduler and two worker processes listen on loopback, each in an empty folder of its own.
In the last run on the cluster, one worker is killed after the first document.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from distributed import Client
from processes import (
    BIN,
    contents,
    finish,
    judged,
    quick_build,
    short_build,
    start,
    timed,
    wait_for_a_write,
)

WHOLESALER = Path(__file__).parents[1] / "examples" / "wholesaler"
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


def dask(stack: ExitStack, *arguments: object) -> subprocess.Popen:
    folder = stack.enter_context(tempfile.TemporaryDirectory())
    command = [BIN / "dask", *map(str, arguments), *LOOPBACK]
    process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
    stack.enter_context(process)
    stack.callback(process.kill)
    return process


def address_in(file: Path) -> str:
    for _ in range(600):
        try:
            return json.loads(file.read_text())["address"]
        except (OSError, ValueError):
            time.sleep(0.1)
    sys.exit("The scheduler did not start.")


def same_set(command: list[object], out: Path, address: str) -> bool:
    """Leaves the local run's set in `out`."""
    timed(*command, "--scheduler", address)
    on_dask = contents(out)
    timed(*command, "--jobs", 2, "--clean")
    return on_dask == contents(out)


def other_builds(out: Path) -> dict[str, list[object]]:
    """Each source and search that sends a worker more than a seed."""
    pdfs = ["--scans", WHOLESALER / "invoices", "--answers", WHOLESALER / "invoices"]
    register = ["--records", WHOLESALER / "register.csv", "--category", "tax_invoice"]
    receipts = ["--category", "till_receipt"]
    traps = ["--traps", "turned,hidden,wrong_sum", "--stack", 2]
    target = ["--family", "camera", "--target", "tesseract", "--target-calls", 3]
    like = ["--like", WHOLESALER / "photos"]
    return {
        "traps": [*short_build(out / "traps", 2), *receipts, *traps],
        "a target": ["build", out / "target", "--documents", 2, *receipts, *target],
        "records": [*short_build(out / "records", 2), *register],
        "a PDF with answers": [*short_build(out / "pdf", 1), *pdfs],
        "photos to imitate": [*quick_build(out / "like", 2), *receipts, *like],
    }


def scores(root: Path, *where: object) -> list[tuple[str, float]]:
    result, replies = root.with_name("result.json"), root.with_name("replies")
    options = ["--json", result, "--save-predictions", replies, *where]
    timed("eval", root, "--engine", "tesseract", *options)
    shutil.rmtree(replies)
    return [(sample["id"], sample["cer"]) for sample in json.loads(result.read_bytes())["samples"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=4)
    documents = parser.parse_args().documents

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        ladders, pages, wounded = (scratch / name for name in ("ladders", "pages", "wounded"))
        dask(stack, "scheduler", "--port", 0, "--scheduler-file", scratch / "scheduler.json")
        address = address_in(scratch / "scheduler.json")
        workers = [dask(stack, "worker", address, "--nthreads", 1, "--no-nanny") for _ in range(2)]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=60)

        build = short_build(ladders, documents)
        release = ["release", "--output-root", pages, "--generator-seed", 0, "--scale", 0.01]
        results = [
            judged("build gives the same bytes", same_set(build, ladders, address)),
            judged("release gives the same bytes", same_set(release, pages, address)),
            judged(
                "eval gives the same scores",
                scores(ladders, "--scheduler", address) == scores(ladders, "--jobs", 2),
            ),
        ]
        results += [
            judged(f"build with {name} gives the same bytes", same_set(line, line[1], address))
            for name, line in other_builds(scratch).items()
        ]
        process = start(*short_build(wounded, documents), "--scheduler", address)
        wait_for_a_write(process, wounded)
        midway = not (wounded / "manifest.json").exists()
        workers[0].kill()
        finish(process)
        same = midway and contents(wounded) == contents(ladders)
        results.append(judged("build gives the same bytes with a worker killed midway", same))
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
