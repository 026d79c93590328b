"""Fits the grader on our own ladders, and counts on templates and seeds that it has not seen.

    python benchmarks/grading/fit.py [--write] [--real FOLDER ...]

Without --write it only counts, with the model in the package. Exits 1 if under 90% of the legible
pages are graded within one rung, or a page refused at rung 4's damage is graded as mild.
"""

import argparse
import json
import os
import sys
import time
from collections import Counter
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "1"

import cv2  # noqa: E402
import numpy as np  # noqa: E402
from fitting import Example, fit  # noqa: E402
from pages import FITTED, HELD_OUT, judged_pages  # noqa: E402
from tqdm import tqdm  # noqa: E402

from tashif.degrade_img.sheet import decode_luma  # noqa: E402
from tashif.grading.estimator import BEYOND, MODEL_FILE, Estimator, fitted_estimator  # noqa: E402
from tashif.grading.features import Features, measure  # noqa: E402
from tashif.grading.run import grade  # noqa: E402
from tashif.photos.letters import scaled  # noqa: E402
from tashif.search.rungs import TOP_RUNG, rung_of  # noqa: E402
from tashif.workers import IN_PROCESS  # noqa: E402

FIRST_COUNTING_SEED = 4001
MILD = 1  # and below
ENLARGED_EVERY = 7
GRADES = [*map(str, range(BEYOND)), "beyond"]


def examples(designs: tuple[str, ...], seeds: range, enlarge: bool) -> list[Example]:
    found = []
    for design, seed in tqdm([(d, s) for s in seeds for d in designs], disable=None):
        for page in judged_pages(design, seed):
            luma = decode_luma(page.file)
            twice = enlarge and len(found) % ENLARGED_EVERY == 0
            enlarged = measure(scaled(luma, 2)) if twice else None
            found.append(Example(measure(luma), page.damage, page.legible, page.words, enlarged))
    return found


def count(pages: list[Example], estimator: Estimator) -> bool:
    def graded(features: Features | None) -> int:
        return estimator.estimate(features).rung

    def accuracy(name: str, pairs: list[tuple[int, int]]) -> list[object]:
        apart = np.array([abs(first - second) for first, second in pairs])
        return [name, len(pairs), f"{np.mean(apart <= 1):.1%}", f"{np.mean(apart == 0):.1%}"]

    legible = [(rung_of(page.damage), graded(page.features)) for page in pages if page.legible]
    sizes = [(graded(page.features), graded(page.enlarged)) for page in pages if page.enlarged]
    table(
        ["", "Pages", "Within one rung", "Exact"],
        [
            accuracy("`tashif grade`", legible),
            accuracy("Always the middle, rung 2", [(rung, TOP_RUNG // 2) for rung, _ in legible]),
            accuracy("Enlarged twice, against the page's own grade", sizes),
        ],
    )
    rows = {f"Rung {rung}": Counter() for rung in range(BEYOND)}
    below, past = Counter(), Counter()
    for rung, given in legible:
        rows[f"Rung {rung}"][given] += 1
    for page in pages:
        if not page.legible:
            (past if rung_of(page.damage) == TOP_RUNG else below)[graded(page.features)] += 1
    spread("Graded as", rows | {"Refused, with rung 4's damage": past, "Refused, with less": below})
    within_one = np.mean([abs(rung - given) <= 1 for rung, given in legible])
    return bool(within_one >= 0.9 and min(past, default=BEYOND) > MILD)


def spread(title: str, rows: dict[str, Counter[int]]) -> None:
    cells = [[name, *(row[rung] for rung in range(BEYOND + 1))] for name, row in rows.items()]
    table([title, *GRADES], cells)


def table(heading: list[str], rows: list[list[object]]) -> None:
    print()
    for row in (heading, ["---", *["--:"] * (len(heading) - 1)], *rows):
        print("| " + " | ".join(map(str, row)) + " |")


def as_json(estimator: Estimator) -> str:
    """A line for each key."""
    lines = (f' "{key}": {json.dumps(value)}' for key, value in estimator.model_dump().items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--write", action="store_true", help="fit, and replace the model")
    parser.add_argument("--fit-seeds", type=int, default=4, help="documents for each template")
    parser.add_argument("--count-seeds", type=int, default=3)
    parser.add_argument("--real", type=Path, nargs="+", default=[], help="folders of real scans")
    given = parser.parse_args()
    cv2.setNumThreads(1)
    if given.write:
        pages = examples(FITTED, range(given.fit_seeds), enlarge=False)
        MODEL_FILE.write_text(as_json(fit(pages)))
        print(f"Fitted on {len(pages):,} pages.")
    seeds = range(FIRST_COUNTING_SEED, FIRST_COUNTING_SEED + given.count_seeds)
    passed = count(examples(HELD_OUT, seeds, enlarge=True), fitted_estimator())
    if given.real:
        real = {folder.name: grade([folder], workers=IN_PROCESS).pages for folder in given.real}
        spread("Real scans", {name: Counter(p.rung for p in each) for name, each in real.items()})
    print(f"\n{time.process_time():.0f} CPU seconds.")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
