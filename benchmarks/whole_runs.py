"""The measures of `page_speed.py` that run whole commands, some with the first release's code."""

import csv
import os
import subprocess
import sys
import tempfile
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

from processes import BIN, Usage, watched

from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.records import read_records
from tashif.kinds import order_document
from tashif.search.sources import DrawnSource
from tashif.templates.design import NO_DESIGN

PROJECT = Path(__file__).parents[1]
FIRST_RELEASE = "7269002"


@contextmanager
def checkout(commit: str) -> Iterator[dict[str, object]]:
    """The options with which a subprocess runs that commit's code."""
    with tempfile.TemporaryDirectory() as folder:
        files = subprocess.run(["git", "archive", commit], cwd=PROJECT, capture_output=True)
        files.check_returncode()
        subprocess.run(["tar", "-xC", folder], input=files.stdout, check=True)
        project = tomllib.loads(Path(folder, "pyproject.toml").read_text("utf-8"))
        # The first release's folders join its package only when it is installed.
        for package, place in project["tool"]["setuptools"].get("package-dir", {}).items():
            if "." in package:
                Path(folder, *package.split(".")).symlink_to(Path(folder, place))
        yield {"cwd": folder, "env": os.environ | {"PYTHONPATH": folder}, "check": True}


def first_release_ladder(documents: int) -> float:
    """CPU seconds, by that commit's own benchmark."""
    script = [sys.executable, "benchmarks/page_speed.py", "--baseline-pages", "1"]
    with checkout(FIRST_RELEASE) as there:
        said = subprocess.run(
            [*script, "--documents", str(documents)], capture_output=True, text=True, **there
        ).stdout
    seconds = float(said.partition("A finished ladder: ")[2].split()[0])
    print(f"\nThe first release's sparse pages, with a baseline of one page:\n{said}", flush=True)
    return seconds


def demo_ratio() -> float:
    """Each demo runs twice and the second time counts, since compiling is part of set-up."""
    seconds = []
    for commit in ("HEAD", FIRST_RELEASE):
        with checkout(commit) as there:
            for _ in range(2):
                began = time.perf_counter()
                make = ["make", "--assume-old=setup", f"BIN={BIN}", "demo"]
                subprocess.run(make, capture_output=True, **there)
            seconds.append(time.perf_counter() - began)
    print(f"make demo: {seconds[0]:.0f} s; the first release's: {seconds[1]:.0f} s.")
    return seconds[0] / seconds[1]


def long_document_ratios() -> tuple[float, float]:
    """Of time and of peak memory, that of the main process and of its worker together."""
    short, long = (_build_pages(pages) for pages in (5, 50))
    memory = (long.main_peak + long.worker_peak) / (short.main_peak + short.worker_peak)
    return long.seconds / short.seconds, memory


def _build_pages(pages: int) -> Usage:
    with tempfile.TemporaryDirectory() as folder:
        records = Path(folder, "order.csv")
        rows = 30 * pages
        while (drawn := _write_order(records, rows)) != pages:
            rows += (pages - drawn) * rows // max(pages, drawn)
        options = ["--records", records, "--effort", "quick", "--jobs", 1]
        usage = watched("build", Path(folder, "set"), *options)
    print(f"{drawn} pages: {usage}")
    return usage


def _write_order(file: Path, rows: int) -> int:
    """Gives its number of pages."""
    items = islice(cycle(builtin_catalogue().items), rows)
    with file.open("w", encoding="utf-8", newline="") as text:
        table = csv.writer(text)
        table.writerow(["document", "date", "item", "quantity", "unit", "price"])
        for n, item in enumerate(items):
            table.writerow(
                ["A", "2026-03-14", item.name, n % 40 + 1, "kg", f"{n * 37 % 90 + 1}.25"]
            )
    records = read_records(file)
    document = order_document(records.orders["A"], "A", 0, records.catalogue, NO_DESIGN)
    return len(DrawnSource(document, (), records.catalogue).pages())
