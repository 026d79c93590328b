"""Checks the truth of running text against an independent reader, RapidOCR.

    python benchmarks/truth_check.py [--pages N] [--seed S] [--differences] [--turn-lines]

Exits 1 if a category's median CER is 3% or more. For each page above 10% it prints where truth
and reading differ, so that the cause can be looked up.

RapidOCR guesses by default which lines are upside down, and turns some long upright ones. These
pages are all upright, so that step is off unless --turn-lines is given.
"""

import argparse
import sys
from statistics import median

from rapidocr import RapidOCR

from tashif.documents.catalogue import builtin_catalogue
from tashif.kinds import generate
from tashif.ocr.engines.reading_order import in_reading_order
from tashif.render.draw import render
from tashif.render.layout.pages import paginate
from tashif.textops.distance import align, grapheme_edits
from tashif.textops.normal_forms import normalize

CATEGORIES = ("english_printed", "simplified_chinese", "traditional_chinese")
MEDIAN_LIMIT = 0.03
PAGE_LIMIT = 0.10
ONE_QUIET_THREAD = {
    "Global.log_level": "critical",
    "EngineConfig.onnxruntime.intra_op_num_threads": 1,
}


def differences(truth: str, reading: str) -> str:
    changed = (piece for piece in align(truth, reading) if piece.kind != "equal")
    return "  ".join(f"{piece.truth!r}>{piece.prediction!r}" for piece in changed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pages", type=int, default=8, help="of each category")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--differences", action="store_true", help="list them for every page")
    parser.add_argument("--turn-lines", action="store_true", help="as RapidOCR does by default")
    arguments = parser.parse_args()
    engine = RapidOCR(params={**ONE_QUIET_THREAD, "Global.use_cls": arguments.turn_lines})
    medians = []
    print("| Category | Pages | Median CER | Worst page | Pages above 10% |\n|---|--:|--:|--:|--:|")
    for category in CATEGORIES:
        rates = []
        for number in range(arguments.pages):
            document = generate(
                category, f"{category}-{number}", arguments.seed, builtin_catalogue()
            )
            page = render(paginate(document))
            truth = normalize(page.truth)
            found = engine(page.image[:, :, ::-1].copy())
            lines = in_reading_order(list(zip(found.boxes.tolist(), found.txts, strict=True)))
            reading = normalize("\n".join(lines))
            rates.append(grapheme_edits(truth, reading).rate)
            if rates[-1] > PAGE_LIMIT or arguments.differences:
                heading = f"{document.id}, CER {rates[-1]:.1%}"
                print(f"{heading}: {differences(truth, reading)}", file=sys.stderr)
        medians.append(median(rates))
        poor = sum(rate > PAGE_LIMIT for rate in rates)
        cells = f"{len(rates)} | {medians[-1]:.2%} | {max(rates):.2%} | {poor}"
        print(f"| `{category}` | {cells} |", flush=True)
    sys.exit(max(medians) >= MEDIAN_LIMIT)


if __name__ == "__main__":
    main()
