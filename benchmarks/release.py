"""Builds a calibration and an evaluation release, times them, and verifies that they are apart.

Run it on a quiet machine.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from processes import WORKER_MEMORY, cost_of_a_million, judged, watched

from tashif.building.release import category_counts
from tashif.dataset.load import load_set

SECONDS = 600
RELEASES = {"calibration": (20260720, (0, 1)), "evaluation": (20260721, (2, 3, 4, 5))}


def check_release(
    root: Path, seed: int, forms: tuple[int, ...], options: argparse.Namespace
) -> bool:
    command = ["release", "--output-root", root, "--generator-seed", seed, "--clean"]
    wanted = sum(category_counts(options.scale).values())
    if options.funsd_dir:
        command += ["--funsd-dir", options.funsd_dir, "--funsd-ids", ",".join(map(str, forms))]
        wanted += len(forms)
    usage = watched(*command, "--scale", options.scale, "--jobs", options.jobs)
    samples = len(load_set(root).manifest.samples)
    print(cost_of_a_million(root, options.jobs * usage.seconds))
    return judged(
        f"{root.name}: {samples} samples in {usage}",
        samples == wanted and usage.seconds <= SECONDS and usage.worker_peak < WORKER_MEMORY,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--funsd-dir", type=Path, help="a copy of FUNSD with at least six forms")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the two sets here")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--quick", action="store_true", help="verify without replaying")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        roots = {name: Path(options.keep or scratch, name) for name in RELEASES}
        results = [check_release(roots[name], *RELEASES[name], options) for name in RELEASES]
        flags = ["--quick"] if options.quick else ["--jobs", options.jobs]
        print(f"verify A B passes in {watched('verify', *roots.values(), *flags)}")
    sys.exit(not all(results))


if __name__ == "__main__":
    main()
