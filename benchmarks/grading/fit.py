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
import warnings
from collections import Counter
from pathlib import Path
from typing import NamedTuple

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):
    os.environ[variable] = "1"

import cv2  # noqa: E402
import numpy as np  # noqa: E402
from pages import FITTED, HELD_OUT, judged_pages  # noqa: E402
from sklearn.exceptions import ConvergenceWarning  # noqa: E402
from sklearn.neural_network import MLPRegressor  # noqa: E402
from tqdm import tqdm  # noqa: E402

from tashif.dataset.workers import IN_PROCESS  # noqa: E402
from tashif.degrade_img.sheet import decode_luma  # noqa: E402
from tashif.evaluate.grade.estimator import (  # noqa: E402
    BEYOND,
    MODEL_FILE,
    REACH,
    Estimator,
    fitted_estimator,
    placed,
)
from tashif.evaluate.grade.features import Features, measure  # noqa: E402
from tashif.evaluate.grade.run import grade  # noqa: E402
from tashif.evaluate.grade.text_patches import scaled  # noqa: E402
from tashif.search.rungs import CUT_POINTS, RUNG_SCALE, TOP_RUNG, rung_of  # noqa: E402

FIRST_COUNTING_SEED = 3001
MILD = 1  # and below
MOST_DAMAGE = 2.2 * CUT_POINTS[-1]  # how far past the ladder a page lies is not worth fitting
ENLARGED_EVERY = 7
REFUSED_WEIGHT = 0.5  # half the pages are refused, and would pull every estimate upward
NETWORKS = 4
NETWORK = {"hidden_layer_sizes": (8,), "activation": "tanh", "solver": "lbfgs", "alpha": 12}
GRADES = [*map(str, range(BEYOND)), "beyond"]


class Example(NamedTuple):
    features: Features | None
    damage: float
    legible: bool
    enlarged: Features | None  # of some pages: the same with twice as many pixels a side


def examples(designs: tuple[str, ...], seeds: range, enlarge: bool) -> list[Example]:
    found = []
    for design, seed in tqdm([(d, s) for s in seeds for d in designs], disable=None):
        for page in judged_pages(design, seed):
            luma = decode_luma(page.file)
            twice = enlarge and len(found) % ENLARGED_EVERY == 0
            enlarged = measure(scaled(luma, 2)) if twice else None
            found.append(Example(measure(luma), page.damage, page.legible, enlarged))
    return found


def fit(pages: list[Example]) -> Estimator:
    """Averages a few networks, which err differently on a kind of page that none has seen."""
    pages = [page for page in pages if page.features]
    ranges = {}
    for name in pages[0].features:
        values = np.array([page.features[name] for page in pages])
        ranges[name] = (values.mean() + values.std() * np.array([-REACH, REACH])).round(4).tolist()
    inputs = np.array([placed(page.features, ranges) for page in pages])
    roots = np.sqrt(np.minimum([page.damage for page in pages], MOST_DAMAGE))
    weights = [1 if page.legible else REFUSED_WEIGHT for page in pages]
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        networks = [
            MLPRegressor(**NETWORK, random_state=seed).fit(
                inputs, (roots - roots.mean()) / roots.std(), weights
            )
            for seed in range(NETWORKS)
        ]
    share = roots.std() / NETWORKS
    return Estimator(
        rung_scale=RUNG_SCALE,
        legible_up_to=round(np.percentile([p.damage for p in pages if p.legible], 99.5), 3),
        ranges=ranges,
        weights=np.hstack([n.coefs_[0] for n in networks]).round(3).tolist(),
        biases=np.hstack([n.intercepts_[0] for n in networks]).round(3).tolist(),
        output_weights=np.hstack([n.coefs_[1].ravel() * share for n in networks]).round(5).tolist(),
        output_bias=round(sum(n.intercepts_[1][0] for n in networks) * share + roots.mean(), 5),
    )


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
