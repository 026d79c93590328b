"""How time and memory grow with workers, documents and samples. Run it on a quiet machine.

A machine's speed drifts, so the shorter side of each comparison runs before and after the longer.
"""

import argparse
import io
import os
import statistics
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from PIL import Image
from processes import (
    WORKER_MEMORY,
    contents,
    cost_of_a_million,
    judged,
    quick_build,
    short_build,
    timed,
    watched,
)

from tashif.dataset.bundle import Bundle
from tashif.dataset.load import load_set
from tashif.dataset.schema import GENERATED, Generator, Source
from tashif.dataset.writer import write_set
from tashif.paper.orders import KINDS, short_order
from tashif.search.rungs import TOP_RUNG
from tashif.textops.flatten import flatten

HELP_SECONDS = 0.3
SPEED_UP = 1.8
TOLERANCE = 0.15
SHORT_SEARCH = 6  # pages read for each document


def check_help(scratch: Path, options: argparse.Namespace) -> Iterator[bool]:
    seconds = statistics.median(timed("--help") for _ in range(11))
    yield judged(f"--help takes {seconds:.3f} s (median of 11)", seconds < HELP_SECONDS)


def check_workers(scratch: Path, options: argparse.Namespace) -> Iterator[bool]:
    """The same quick build on one worker and on two, under different hash seeds."""
    count, usages = options.ladders, []
    for turn, jobs in enumerate((2, 1, 2)):
        command = quick_build(scratch / str(turn), count)
        environment = os.environ | {"PYTHONHASHSEED": str(turn)}
        usages.append(watched(*command, "--jobs", jobs, env=environment))
        print(f"{count} quick ladders, --jobs {jobs}: {usages[-1]}", flush=True)
    on_two = statistics.fmean(usage.seconds for usage in usages[::2])
    ratio = usages[1].seconds / on_two
    yield judged(f"two workers give {ratio:.2f} times one's throughput", ratio >= SPEED_UP)
    yield judged("the bytes are the same", contents(scratch / "1") == contents(scratch / "2"))

    manifest = load_set(scratch / "2").manifest
    cells = {(sample.document, sample.rung) for sample in manifest.samples}
    with_transcripts = {transcript.document for transcript in manifest.transcripts}
    whole = sum(all((d, rung) in cells for rung in range(TOP_RUNG + 1)) for d in with_transcripts)
    yield judged(f"{whole} of {count} documents have every rung, and transcripts", whole == count)
    print(cost_of_a_million(scratch / "2", 2 * on_two), flush=True)


def check_documents(scratch: Path, options: argparse.Namespace) -> Iterator[bool]:
    build = quick_build if options.full_search else partial(short_build, pages=SHORT_SEARCH)
    small, large = options.documents
    usages, each = [], []
    for turn, count in enumerate((small, large, small)):
        usages.append(watched(*build(scratch / str(turn), count), "--jobs", 2))
        each.append(usages[-1].seconds / count)
        print(f"{count} documents, {each[-1]:.2f} s each: {usages[-1]}", flush=True)
    few, many, _ = usages
    change = each[1] / statistics.fmean(each[::2]) - 1
    yield judged(f"the time for each changes by {change:+.1%}", abs(change) <= TOLERANCE)
    growth = max(many.main_peak / few.main_peak, many.worker_peak / few.worker_peak) - 1
    yield judged(f"peak memory changes by at most {growth:+.1%}", growth <= TOLERANCE)
    yield judged(f"a worker takes {many.worker_peak:.0f} MB", many.worker_peak < WORKER_MEMORY)


def text_set(root: Path, seed: int, samples: int) -> Path:
    """Real business documents' text beside one-line images: many samples, made quickly."""

    def bundle(number: int) -> Bundle:
        name, image = f"s{seed}-{number}", io.BytesIO()
        Image.frombytes("L", (len(name), 1), name.encode()).save(image, "PNG")
        truth = flatten(short_order(name, seed, KINDS[number % len(KINDS)]).lines)
        made = Bundle()
        source = Source(name=GENERATED, id=name, seed=seed)
        made.add_sample(name, image.getvalue(), ".png", truth, "forms", source)
        return made

    write_set(root, Generator(command="release", seed=seed), map(bundle, range(samples)))
    return root


def drop_from_cache(root: Path) -> None:
    """Else a small set is read from memory and a large one from disk."""
    os.sync()
    for path in root.rglob("*.*"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def check_verify(scratch: Path, options: argparse.Namespace) -> Iterator[bool]:
    """Files, hashes, images and overlaps. Replays go a document at a time, as builds do."""
    small, large = options.samples // 10, options.samples
    with ProcessPoolExecutor(2) as pool:
        for count in (small, large):
            roots = [scratch / f"{count}-{seed}" for seed in (1, 2)]
            list(pool.map(text_set, roots, (1, 2), (count, count)))
    each = []
    for count in (small, large, small):
        sets = sorted(scratch.glob(f"{count}-*"))
        for root in sets:
            drop_from_cache(root)
        usage = watched("verify", *sets)
        each.append(1000 * usage.seconds / count)
        print(
            f"verify A B, {count:,} samples in each, {each[-1]:.2f} ms a pair: {usage}", flush=True
        )
    change = each[1] / statistics.fmean(each[::2]) - 1
    yield judged(f"the time for each changes by {change:+.1%}", change <= TOLERANCE)


CHECKS = {
    "help": check_help,
    "workers": check_workers,
    "documents": check_documents,
    "verify": check_verify,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=CHECKS, action="append")
    parser.add_argument("--ladders", type=int, default=24, help="for one worker against two")
    parser.add_argument("--documents", type=int, nargs=2, default=(24, 240))
    parser.add_argument("--full-search", action="store_true", help="for --documents too")
    parser.add_argument("--samples", type=int, default=50_000)
    options = parser.parse_args()
    results = []
    for name in options.only or CHECKS:
        with tempfile.TemporaryDirectory() as scratch:
            results += CHECKS[name](Path(scratch), options)
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
