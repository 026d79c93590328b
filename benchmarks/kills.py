"""Kills builds at random moments, resumes them, and compares the bytes with an unbroken build.

To save time, one build is killed several times over before it is left to finish.
"""

import argparse
import random
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil
from processes import contents, finish, short_build, start, timed, wait_for_a_write

KINDS = ("kill -9", "Ctrl-C", "kill -9 during a write", "kill -9 of a worker")


def interrupt(process: subprocess.Popen, out: Path, kind: str, delay: float) -> bool:
    """Whether the blow landed on a running build."""
    if kind == "kill -9 during a write":
        wait_for_a_write(process, out)
    else:
        with suppress(subprocess.TimeoutExpired):
            process.wait(delay)
    if process.poll() is not None:
        return False
    if kind == "kill -9 of a worker":
        workers = psutil.Process(process.pid).children()
        with suppress(IndexError, psutil.NoSuchProcess):
            workers[0].kill()
            return True
        return False
    process.send_signal(signal.SIGINT if kind == "Ctrl-C" else signal.SIGKILL)
    return True


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20)
    parser.add_argument("--documents", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    landed, differing, builds = Counter(), 0, 0

    with tempfile.TemporaryDirectory() as scratch:
        unbroken = Path(scratch, "unbroken")
        seconds = timed(*short_build(unbroken, options.documents))
        while landed.total() < options.kills:
            builds += 1
            out = Path(scratch, str(builds))
            command = short_build(out, options.documents)
            while landed.total() < options.kills and not (out / "manifest.json").exists():
                kind = KINDS[landed.total() % len(KINDS)]
                left = 1 - len(list(out.glob("sources/*"))) / (options.documents + 1)
                process = start(*command, preexec_fn=_hear_ctrl_c)
                hit = interrupt(process, out, kind, rng.uniform(0, left * seconds))
                landed[kind] += hit
                if hit and kind != "kill -9 of a worker":
                    process.communicate()
                else:
                    finish(process)  # a lost worker must not fail the run
            finish(start(*command))
            differing += contents(out) != contents(unbroken)

    print(f"{landed.total()} kills over {builds} builds of {options.documents} documents")
    for kind in KINDS:
        print(f"  {kind}: {landed[kind]}")
    print(f"Builds whose bytes differ from the unbroken one's: {differing}")
    sys.exit(differing > 0)


def _hear_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background jobs ignore it


if __name__ == "__main__":
    main()
