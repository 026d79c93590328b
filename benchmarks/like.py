"""How much closer `build --like` comes to real images that it has not seen than default damage.

    python benchmarks/like.py FOLDER=CATEGORY ... [--default SET ...]

Every other image of a folder is given to --like, and the rest are held out. A gap is the distance
between two spreads of one measure (Wasserstein's, in its own unit). The default damage is that of
the same category in the sets given, or else of a set that is built here. Exits 1 if, over all the
folders, a measure is not twice as close.
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

from scipy.stats import wasserstein_distance

import tashif
from tashif.dataset.load import load_set
from tashif.like.match import MEASURES
from tashif.like.photos import measure_file
from tashif.photos.look import Measures
from tashif.scans.image_files import find_images

DEFAULT_DOCUMENTS = 3
MOST_DEFAULT_PAGES = 24


def measured(files: list[Path]) -> list[Measures]:
    return [measures for file in files for measures, _ in measure_file(file) if measures]


def damaged_pages(root: Path, category: str) -> list[Path]:
    loaded = load_set(root)
    samples = [s for s in loaded.manifest.samples if s.effects and not s.traps]
    return [loaded.path(s.image) for s in samples if s.document.startswith(category)]


def spreads(folder: Path, category: str, sets: list[Path], work: Path) -> list[list[Measures]]:
    """Of the images held out, those given, the default damage, and the pages of --like."""
    files = find_images([folder])
    given, held_out = files[::2], files[1::2]
    (work / "photos").mkdir()
    for number, file in enumerate(given):
        shutil.copy(file, work / "photos" / f"{number}{file.suffix}")
    options = {"category": category, "effort": "quick", "jobs": 0}
    tashif.build_set(work / "like", like=work / "photos", documents=len(given), **options)
    default = [page for root in sets for page in damaged_pages(root, category)]
    if not default:
        tashif.build_set(work / "default", documents=DEFAULT_DOCUMENTS, **options)
        default = damaged_pages(work / "default", category)
    some = default[:: 1 + (len(default) - 1) // MOST_DEFAULT_PAGES]
    return list(map(measured, (held_out, given, some, damaged_pages(work / "like", category))))


def report(name: str, groups: list[list[Measures]]) -> bool:
    counts = "{} held out, {} given, {} default pages, {} with --like".format(*map(len, groups))
    print(f"\n{name}: {counts}\n")
    print("| Gap to the images held out | The images given | Default | `--like` | Times closer |")
    print("|---|--:|--:|--:|--:|")
    holds = True
    for measure in MEASURES.values():
        held_out, *others = ([measure.of(each) for each in group] for group in groups)
        given, default, like = (wasserstein_distance(held_out, other) for other in others)
        closer = f"{default / like:.1f}" if like else "no gap"
        print(f"| {measure.label} | {given:.2f} | {default:.2f} | {like:.2f} | {closer} |")
        holds &= default >= 2 * like
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folders", nargs="+", metavar="FOLDER=CATEGORY")
    parser.add_argument("--default", type=Path, nargs="+", default=[], metavar="SET")
    given = parser.parse_args()
    every: list[list[Measures]] = [[], [], [], []]
    for pair in given.folders:
        folder, _, category = pair.rpartition("=")
        with tempfile.TemporaryDirectory() as work:
            groups = spreads(Path(folder), category, given.default, Path(work))
        report(folder, groups)
        every = [all_ + own for all_, own in zip(every, groups, strict=True)]
    holds = report("All", every)
    print(f"\n{time.process_time():.0f} CPU seconds.")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
