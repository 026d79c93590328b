"""Runs the shell and Python blocks of the first release's manual, unchanged, page by page.

    python scripts/run_released_manual.py [PAGE...]

It builds several sets, so the tests run only the start of the Python page.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

PROJECT = Path(__file__).resolve().parents[1]
MANUAL = PROJECT / "tests/api/fixtures/v1/manual.txt"
INTERPRETERS = {"sh": ["bash", "-euo", "pipefail"], "python": [sys.executable]}


def blocks(language: str) -> dict[str, list[str]]:
    """By page."""
    pages = re.split(r"^## (.+)\n", MANUAL.read_text("utf-8"), flags=re.MULTILINE)[1:]
    fenced = re.compile(rf"^```{language}\n(.*?)^```$", re.MULTILINE | re.DOTALL)
    found = {name: fenced.findall(text) for name, text in zip(pages[::2], pages[1::2], strict=True)}
    return {name: each for name, each in found.items() if each}


def runs(page: str, interpreter: list[str], script: str) -> bool:
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    with TemporaryDirectory() as folder:
        shutil.copytree(PROJECT / "examples", Path(folder, "examples"))
        Path(folder, "script").write_text(script, "utf-8")
        done = subprocess.run(
            [*interpreter, "script"],
            cwd=folder,
            env=os.environ | {"PATH": path, "XDG_CACHE_HOME": folder},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
    print(f"FAILED {page}\n{done.stdout[-3000:]}" if done.returncode else f"ok {page}", flush=True)
    return done.returncode == 0


if __name__ == "__main__":
    passed = [
        runs(page, interpreter, "\n".join(scripts))
        for language, interpreter in INTERPRETERS.items()
        for page, scripts in blocks(language).items()
        if page in sys.argv[1:] or not sys.argv[1:]
    ]
    sys.exit(not (passed and all(passed)))
