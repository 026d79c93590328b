"""Kills runs at random moments, resumes them, and compares the bytes with an unbroken run's.

The runs are `build` with traps, `build --target` and `eval`; the model is a mock on loopback. To
save time, one run is killed several times over before it is left to finish.
"""

import argparse
import json
import os
import random
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

import psutil
from processes import contents, finish, short_build, start, timed, wait_for_a_write

from tashif.evaluate.predictions.journal import read_journal

BLOWS = ("kill -9", "Ctrl-C", "kill -9 during a write", "kill -9 of a worker")
REPLY_SECONDS = 0.15


class MockModel(BaseHTTPRequestHandler):
    """Replies with the hash of its request, so that a saved reply says what it was for."""

    def do_POST(self) -> None:
        reply = sha256(self.rfile.read(int(self.headers["Content-Length"]))).hexdigest()
        self.server.asked_again += reply in self.server.saved
        time.sleep(REPLY_SECONDS)
        choice = {"message": {"content": reply}, "finish_reason": "stop"}
        with suppress(OSError):  # the caller was killed
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice]}).encode())

    def log_message(self, *_: object) -> None:
        pass


class Run(NamedTuple):
    command: Callable[[Path], list[object]]
    last_file: str
    outcome: Callable[[Path], object]
    blows: tuple[str, ...] = BLOWS


def saved_replies(out: Path, cache: Path) -> set[str]:
    files = [path for path in cache.glob("tashif/target-replies/*/*") if not path.suffix]
    notes = read_journal(out / "replies")[1]
    files += [out / "replies" / f"{name}.txt" for name, note in notes.items() if note.sha256]
    return {path.read_text() for path in files}


def replies_and_scores(out: Path) -> object:
    """A result also holds times, which no two runs share."""
    samples = json.loads((out / "result.json").read_bytes())["samples"]
    replies = {path.name: path.read_bytes() for path in (out / "replies").glob("*.txt")}
    return replies, [(sample["id"], sample["cer"]) for sample in samples]


def runs(scratch: Path, url: str, documents: int, category: str) -> dict[str, Run]:
    model = ["--base-url", url, "--model", "mock"]

    def with_traps(out: Path) -> list[object]:
        return [*short_build(out, documents), "--category", category, "--traps", "turned,hidden"]

    def with_target(out: Path) -> list[object]:
        build = ["build", out, "--documents", documents, "--category", category]
        return [*build, "--family", "camera", "--target-calls", 4, "--target", "openai", *model]

    def evaluation(out: Path) -> list[object]:
        out.mkdir(exist_ok=True)
        files = ["--save-predictions", out / "replies", "--json", out / "result.json", "--resume"]
        pages = scratch / "traps" / "unbroken"
        return ["eval", pages, "--engine", "openai", *model, "--concurrency", 2, *files]

    return {
        "traps": Run(with_traps, "manifest.json", contents),
        "target": Run(with_target, "manifest.json", contents),
        "eval": Run(evaluation, "result.json", replies_and_scores, BLOWS[:2]),
    }


def interrupt(process: subprocess.Popen, out: Path, blow: str, delay: float) -> bool:
    """Whether the blow landed on a running command."""
    if blow == "kill -9 during a write":
        wait_for_a_write(process, out)
    else:
        with suppress(subprocess.TimeoutExpired):
            process.wait(delay)
    if process.poll() is not None:
        return False
    if blow == "kill -9 of a worker":
        workers = psutil.Process(process.pid).children()
        with suppress(IndexError, psutil.NoSuchProcess):
            workers[0].kill()
            return True
        return False
    process.send_signal(signal.SIGINT if blow == "Ctrl-C" else signal.SIGKILL)
    return True


def batter(run: Run, folder: Path, kills: int, server: ThreadingHTTPServer, seed: int) -> int:
    """Prints the blows that landed, and gives the number of runs that ended differently."""
    folder.mkdir()
    rng, landed, differing, count = random.Random(seed), Counter(), 0, 0
    os.environ["XDG_CACHE_HOME"] = str(cache := folder / "cache")
    server.saved = set()
    seconds = timed(*run.command(folder / "unbroken"))
    while landed.total() < kills:
        out, count, server.saved = folder / str(count), count + 1, set()
        while landed.total() < kills and not (out / run.last_file).exists():
            blow = run.blows[landed.total() % len(run.blows)]
            process = start(*run.command(out), preexec_fn=_hear_ctrl_c)
            hit = interrupt(process, out, blow, rng.uniform(0, 0.7 * seconds))
            landed[blow] += hit
            if hit and blow != "kill -9 of a worker":
                process.communicate()
            else:
                finish(process)  # a lost worker must not fail the run
            server.saved |= saved_replies(out, cache)
        finish(start(*run.command(out)))
        differing += run.outcome(out) != run.outcome(folder / "unbroken")
    print(
        f"{folder.name}: {dict(landed)} over {count} runs, of which {differing} differ", flush=True
    )
    return differing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=201, help="shared between the three runs")
    parser.add_argument("--documents", type=int, default=4)
    parser.add_argument("--category", default="till_receipt")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as scratch,
        ThreadingHTTPServer(("127.0.0.1", 0), MockModel) as server,
    ):
        server.asked_again = 0
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        every = runs(Path(scratch), url, given.documents, given.category)
        differing = sum(
            batter(run, Path(scratch, name), given.kills // len(every), server, given.seed)
            for name, run in every.items()
        )
        server.shutdown()
    print(f"Saved replies that were asked for again: {server.asked_again}")
    sys.exit(bool(differing or server.asked_again))


def _hear_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it


if __name__ == "__main__":
    main()
