"""Counts the lost regions, cut edges and turns that `tashif grade` finds, and its false flags.

    python benchmarks/grading/flaws.py [--whole FOLDER ...]

Each folder or set holds pages that are whole and upright. They are counted as they are, and turned.
"""

import argparse
import time
from collections import Counter
from pathlib import Path
from random import Random

import cv2
import numpy as np
from spoiled import KINDS, as_taken, covered, cut_off, drawn, photographed, with_glare

from tashif.degrade_img.sheet import as_pixels, grey
from tashif.photos.flaws import inspect
from tashif.photos.turn import find_turn
from tashif.scans.image_files import find_images, pages_of

SEEDS = range(4, 6)  # lower ones were fitted and tuned on
SPOILERS = {"glare": with_glare, "covered": covered, "cut_off": cut_off}
FEWEST_LOST = 3  # words


def count_whole(name: str, images: list[np.ndarray] | map) -> None:
    counts = Counter()
    for number, image in enumerate(images):
        turns = 1 + number % 3
        counts.update(["pages", *(flaw.kind for flaw in inspect(image).flaws)])
        counts["turn"] += find_turn(as_pixels(np.rot90(grey(image), -turns))) == turns
    lost, turned = counts["glare"] + counts["covered"], counts["sideways"] + counts["upside_down"]
    cells = name, counts["pages"], lost, counts["cut_off"], turned, counts["turn"]
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--whole", type=Path, nargs="+", default=[])
    given = parser.parse_args()
    cv2.setNumThreads(1)
    pages = {f"{kind} {seed}": drawn(kind, seed) for kind in KINDS for seed in SEEDS}

    print("| Spoiled by | Photos | Flagged | For that reason |\n|---|--:|--:|--:|")
    for kind, spoil in SPOILERS.items():
        found = []
        for name, page in pages.items():
            rng = Random(name + kind)
            if (shot := spoil(photographed(page, rng), rng)).lost >= FEWEST_LOST:
                found.append([flaw.kind for flaw in inspect(as_taken(shot, rng)).flaws])
        right = sum(kind in kinds for kinds in found)
        print(f"| {kind} | {len(found)} | {sum(map(bool, found))} | {right} |", flush=True)

    print("\n| Whole pages | Pages | As lost | As cut off | As turned | Found once turned |")
    print("|---|--:|--:|--:|--:|--:|")
    rng = Random(0)
    count_whole("Ours", [as_taken(photographed(page, rng), rng) for page in pages.values()])
    for folder in given.whole:
        images = (page for file in find_images([folder]) for page in pages_of(file))
        count_whole(folder.name, map(np.asarray, images))
    print(f"\n{time.process_time():.0f} CPU seconds.")


if __name__ == "__main__":
    main()
