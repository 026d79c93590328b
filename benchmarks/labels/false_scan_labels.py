"""Counts the lost points and strokes that the judge lets through on real scans.

As in false_labels.py, only damage that the true scan survives is used. Blobs of ink are found by a
plain threshold, apart from the judge's own way, and wiped with the paper's tone.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random

import cv2
import harness
import numpy as np
from false_labels import judged, legible_prints

from tashif.render.page import Box, Pixels
from tashif.scans import ScanReference, find_scans, load_scan
from tashif.search.recipe import Recipe
from tashif.search.replayer import Replayer

MOST_FORGED = 20
ROUNDS = 6  # of damage at every strength
RARITY = {"point": 0.2, "stroke": 1.0}  # points are few, so they get their places first


def overlap(first: Box, second: Box) -> bool:
    union = first.union(second)
    return union.width < first.width + second.width and union.height < first.height + second.height


def losses(luma: Pixels, em: float, rng: Random) -> Iterator[tuple[str, Box, Pixels]]:
    """Each point beside a letter, and a third of each letter: its kind, place and ink."""
    ink = cv2.threshold(luma, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    is_letter = (stats[:, 3] > 0.45 * em) & (stats[:, 3] < 1.3 * em) & (stats[:, 2] < 3 * em)
    reach = np.ones((round(0.6 * em), round(0.9 * em)), np.uint8)
    near_letters = cv2.dilate(is_letter[labels].astype(np.uint8), reach)
    for label, (left, top, width, height, area) in enumerate(stats.tolist()):
        box = Box(left, top, left + width, top + height)
        if is_letter[label]:
            top += rng.randrange(3) * (height // 3)
            box = Box(left, top, left + min(width, round(0.6 * em)), top + height // 3 + 1)
        elif not (max(width, height) < 0.25 * em and area >= max(4, (0.08 * em) ** 2)):
            continue
        box = box.grown(1, 1).clipped(*luma.shape[::-1])
        blob = (labels[box.slices] == label).astype(np.uint8)
        # A third of a letter's box may hold next to none of its ink, and wiping that loses nothing.
        is_a_loss = not is_letter[label] or blob.sum() >= (0.12 * em) ** 2
        if is_a_loss and near_letters[box.slices].any():
            yield "stroke" if is_letter[label] else "point", box, cv2.dilate(blob, np.ones((3, 3)))


def forge_scan(seed: int, scan: ScanReference) -> tuple[Counter, list[tuple[str, Pixels]]]:
    rng = Random(seed)
    counts: Counter[tuple[str, bool]] = Counter()
    misses = []
    replayer = Replayer(load_scan(scan))
    for print in (p for _ in range(ROUNDS) for p in legible_prints(replayer, Recipe(), rng)):
        clean, em = print.drawing.sheet.luma, print.drawing.sheet.em
        image, forged = clean.copy(), {}
        chances = sorted(losses(clean, em, rng), key=lambda c: rng.random() * RARITY[c[0]])
        for kind, box, blob in chances:
            apart = box.grown(round(6 * em), round(2 * em))  # so that one fault answers for one
            if len(forged) < MOST_FORGED and not any(overlap(apart, other) for other in forged):
                around = box.grown(round(em), round(em)).clipped(*clean.shape[::-1])
                image[box.slices][blob > 0] = np.percentile(clean[around.slices], 75)
                forged[box] = kind
        findings, luma = judged(print, image, print.drawing.judge.pieces)
        for box, kind in forged.items():
            passed = not any(
                found.is_fault and overlap(box, found.box) for found in findings.values()
            )
            counts[kind, passed] += 1
            if passed:
                around = (
                    box.grown(round(2 * em), round(0.7 * em)).clipped(*clean.shape[::-1]).slices
                )
                misses.append(
                    (kind, np.vstack([clean[around], print.geometry.flatten(luma)[around]]))
                )
    return counts, misses


def main() -> None:
    options = harness.parser(__doc__, documents=8)
    options.add_argument("folders", type=Path, nargs="+", help="as for `tashif build --scans`")
    options.add_argument("--sheets", type=Path, help="a folder for what got through")
    given = options.parse_args()
    rows, misses = [], []
    for folder in given.folders:
        scans = find_scans(folder)[: given.documents]
        results = harness.run(partial(forge_scan, given.seed), scans, given.jobs)
        counts = sum((counted for counted, _ in results), Counter())
        misses += [miss for _, missed in results for miss in missed]
        cells = (f"{counts[k, True]} / {counts[k, True] + counts[k, False]}" for k in RARITY)
        rows.append([folder.name, len(scans), *cells])
    harness.table(["Accepted / forged", "Scans", "Point lost", "Stroke lost"], rows)
    if given.sheets:
        harness.save_sheet(given.sheets / "scan-misses", misses)


if __name__ == "__main__":
    main()
