"""Builds one set locally and on a real Dask cluster, and compares the bytes.

The scheduler and two worker processes listen on loopback, each in an empty folder of its own.
In the second run on the cluster, one worker is killed after the first document.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from distributed import Client
from processes import BIN, contents, finish, quick_build, start, timed, wait_for_a_write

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=6)
    documents = parser.parse_args().documents

    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        local, whole, wounded = (scratch / name for name in ("local", "whole", "wounded"))
        print(f"Local, 2 workers: {timed(*quick_build(local, documents), '--jobs', 2):.1f} s")

        dask(stack, "scheduler", "--port", 0, "--scheduler-file", scratch / "scheduler.json")
        address = address_in(scratch / "scheduler.json")
        workers = [dask(stack, "worker", address, "--nthreads", 1, "--no-nanny") for _ in range(2)]
        with Client(address) as client:
            client.wait_for_workers(2, timeout=60)
        seconds = timed(*quick_build(whole, documents), "--scheduler", address)
        same = [contents(whole) == contents(local)]
        print(f"Dask, 2 workers: {seconds:.1f} s; same bytes: {same[-1]}")

        build = start(*quick_build(wounded, documents), "--scheduler", address)
        wait_for_a_write(build, wounded)
        midway = not (wounded / "manifest.json").exists()
        workers[0].kill()
        finish(build)
        same.append(contents(wounded) == contents(local))
        print(f"Dask, one worker killed (midway: {midway}); same bytes: {same[-1]}")
    sys.exit(not (all(same) and midway))


if __name__ == "__main__":
    main()
