"""How time and memory grow with workers, documents and samples. Run it on a quiet machine."""

import argparse
import io
import statistics
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from PIL import Image
from processes import finish, quick_build, start, timed

from tashif.dataset.bundle import Bundle
from tashif.dataset.schema import GENERATED, Generator, Source
from tashif.dataset.writer import write_set
from tashif.documents.business import generate_document
from tashif.documents.catalogue import builtin_catalogue
from tashif.textops.flatten import flatten

PARTS = ("help", "build", "verify")


def watched_build(out: Path, documents: int, jobs: int) -> float:
    """Prints the build's time and peak memory, and gives its seconds for each document."""
    began = time.perf_counter()
    process = start(*quick_build(out, documents), "--jobs", jobs)
    main, main_peak, worker_peak = psutil.Process(process.pid), 0, 0
    while process.poll() is None:
        with suppress(psutil.Error):
            main_peak = max(main_peak, main.memory_info().rss)
            worker_peak = max([worker_peak, *(c.memory_info().rss for c in main.children())])
        with suppress(subprocess.TimeoutExpired):
            process.communicate(timeout=0.1)
    seconds = time.perf_counter() - began
    finish(process)
    images = len(list(out.glob("images/*")))
    size = sum(path.stat().st_size for path in out.rglob("*") if path.is_file())
    print(
        f"build, {documents} documents, --jobs {jobs}: {seconds / documents:.2f} s a document, "
        f"{images / documents:.1f} images a document, {size / images / 1e6:.2f} MB an image; "
        f"peak memory {main_peak / 1e6:.0f} MB, {worker_peak / 1e6:.0f} MB a worker",
        flush=True,
    )
    return seconds / documents


def time_builds(scratch: Path, few: int, many: int) -> None:
    timed(*quick_build(scratch / "warm-up", 2))  # fills numba's cache
    one = watched_build(scratch / "one", few, 1)
    two = watched_build(scratch / "two", few, 2)
    print(f"Two workers against one: {one / two:.2f} times the throughput")
    large = watched_build(scratch / "large", many, 2)
    print(f"Time for each of {many} documents against {few}: {large / two - 1:+.1%}")


def text_set(root: Path, seed: int, samples: int) -> Path:
    """Real business documents' text beside one-line images: many samples, made quickly."""

    def bundle(number: int) -> Bundle:
        name, image = f"s{seed}-{number}", io.BytesIO()
        Image.frombytes("L", (len(name), 1), name.encode()).save(image, "PNG")
        truth = flatten(generate_document(name, seed, builtin_catalogue()))
        made = Bundle()
        source = Source(name=GENERATED, id=name, seed=seed)
        made.add_sample(name, image.getvalue(), ".png", truth, "forms", source)
        return made

    write_set(root, Generator(command="release", seed=seed), map(bundle, range(samples)))
    return root


def time_verify(scratch: Path, most: int) -> None:
    for samples in (most // 10, most):
        first, second = (text_set(scratch / f"{samples}-{seed}", seed, samples) for seed in (1, 2))
        for name, sets in (("verify A", [first]), ("verify A B", [first, second])):
            seconds = timed("verify", *sets)
            each = 1000 * seconds / samples
            print(f"{name}, {samples:,} samples: {seconds:.1f} s, {each:.2f} ms each", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, action="append")
    parser.add_argument("--documents", type=int, nargs=2, default=(24, 240))
    parser.add_argument("--samples", type=int, default=50_000)
    options = parser.parse_args()
    parts = options.only or PARTS
    with tempfile.TemporaryDirectory() as scratch:
        if "help" in parts:
            print(f"--help: {statistics.median(timed('--help') for _ in range(11)):.3f} s (median)")
        if "build" in parts:
            time_builds(Path(scratch), *options.documents)
        if "verify" in parts:
            time_verify(Path(scratch), options.samples)


if __name__ == "__main__":
    main()
