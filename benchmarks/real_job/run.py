"""A real release decision: granite-docling-258M against itself with its weights rounded.

    python benchmarks/real_job/run.py WORK --server-env VENV [--bits 4] [--set SET]

VENV holds torch, pillow and `transformers[serving]`. Each model is served on one thread, read with
its preset and scored; then the gate compares the two. Replies stay in WORK, so a second run only
scores them again. Exits as `tashif compare --require-pass` does.
"""

import argparse
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

HERE = Path(__file__).parent
MODEL = "ibm-granite/granite-docling-258M"
MAX_TOKENS = 300  # ends a rounded model's loop, and is more than any of these pages needs
SECONDS_A_PAGE = 3000


def tashif(*arguments: object, check: bool = True) -> int:
    command = [Path(sys.executable).parent / "tashif", *map(str, arguments)]
    return subprocess.run(command, check=check).returncode


@contextmanager
def serving(programs: Path, model: Path) -> Iterator[tuple[str, psutil.Process]]:
    """The server's address and process, once it listens."""
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --device cpu --dtype float32".split()
    log = model.with_name(f"{model.name}.log")
    with log.open("w") as output:
        server = psutil.Popen(
            [programs / "transformers", "serve", model.name, *options],
            cwd=model.parent,
            env=os.environ | {"OMP_NUM_THREADS": "1"},
            stdout=output,
            stderr=output,
        )
    try:
        while not any(link.status == "LISTEN" for link in server.net_connections()):
            time.sleep(1)
            if server.poll() is not None:
                sys.exit(f"The server did not start: see {log}.")
        yield f"http://127.0.0.1:{port}/v1", server
    finally:
        server.terminate()
        server.wait()


def cpu_seconds(server: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:2]) for each in (server, *server.children(recursive=True)))


def read_pages(arguments: argparse.Namespace, name: str, bits: int | None) -> None:
    programs, model = arguments.server_env.resolve() / "bin", arguments.work / name
    if not model.exists():
        rounding = ["--bits", str(bits)] if bits else []
        copy = [programs / "python", HERE / "copy_model.py", arguments.model, model, *rounding]
        subprocess.run(copy, check=True)
    with serving(programs, model) as (address, server):
        before = cpu_seconds(server)
        tashif(
            *("eval", arguments.set, "--preset", "granite-docling"),
            *("--base-url", address, "--model", name, "--max-tokens", MAX_TOKENS),
            *("--concurrency", 1, "--retries", 0, "--timeout", SECONDS_A_PAGE),
            *("--save-predictions", f"{model}-replies", "--json", f"{model}.json"),
        )
        print(f"{name}: the server spent {cpu_seconds(server) - before:.0f} CPU seconds.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work", type=Path, help="for the models, replies and results")
    parser.add_argument("--server-env", type=Path, required=True)
    parser.add_argument("--model", default=MODEL, help="its name, or a folder that holds it")
    parser.add_argument("--bits", type=int, default=4)
    parser.add_argument("--set", type=Path, default=HERE / "pages")
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    results = []
    for name, bits in (("original", None), (f"{arguments.bits}-bit", arguments.bits)):
        results.append(arguments.work / f"{name}.json")
        if results[-1].exists():
            replies = arguments.work / f"{name}-replies"
            tashif("eval", arguments.set, "--predictions", replies, "--json", results[-1])
        else:
            read_pages(arguments, name, bits)
    sys.exit(tashif("compare", *results, "--require-pass", check=False))


if __name__ == "__main__":
    main()
