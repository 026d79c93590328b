"""RapidOCR's whole-page error on the text that it has a model for: Latin letters and digits.

It reads one page of each document and rung, with the families in turn, and each document's hardest
page by its search's own measure. Each word is scored against the part of the reply that is most
like it, so neither reading order nor what RapidOCR makes of Arabic counts.

RapidOCR takes a Latin word and an Arabic one close beside it for one line, and then often drops
both, on clean pages too. So the error is given on all Latin words, and on those clear of Arabic.
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path

import harness
import numpy as np
from audit import ARABIC_VALUE, opened, rapidocr

from tashif.dataset.schema import Sample
from tashif.scoring.page_reading import read_page
from tashif.scoring.printed import PrintedField, lines_of
from tashif.search.results import Polygon
from tashif.textops.distance import EditCount

NEAR = 2.5


def are_neighbours(first: Polygon, second: Polygon) -> bool:
    """Whether the second comes onto the first's line, within NEAR of its heights."""
    points = np.array(first, float)
    along = points[len(points) // 2 - 1] - points[0]
    width, height = float(np.hypot(*along)), float(np.hypot(*(points[-1] - points[0])))
    axes = np.array([along, [-along[1], along[0]]]) / width
    x, y = axes @ (np.array(second, float) - points[0]).T
    beside = x.max() > -NEAR * height and x.min() < width + NEAR * height
    return bool(beside and y.min() < height / 2 < y.max())


def is_latin(word: str) -> bool:
    return word.isascii() and any(map(str.isalnum, word))


def latin_edits(fields: list, counted: list, reply: str) -> EditCount:
    words = lines_of(
        (field.line, PrintedField("", word, optional=field not in counted or not is_latin(word)))
        for field in fields
        for word in field.text.split()
    )
    readings = (each for each in read_page(words, reply).readings if not each.field.optional)
    return sum((EditCount(min(r.edits, r.length), r.length) for r in readings), EditCount())


def score(folder: Path, sample: Sample) -> tuple[EditCount, EditCount]:
    reply = rapidocr().read(opened(folder).image(sample), sample.languages).text
    fields = [f for f in opened(folder).annotation(sample).fields if f.status != "struck"]
    arabic = [field.polygon for field in fields if ARABIC_VALUE.search(field.text)]
    clear = [f for f in fields if not any(are_neighbours(f.polygon, other) for other in arabic)]
    return tuple(latin_edits(fields, some, reply) for some in (fields, clear))


def one_a_rung(samples: tuple[Sample, ...]) -> dict[str, list[Sample]]:
    cells: dict[tuple[str, int], list[Sample]] = defaultdict(list)
    for sample in samples:
        cells[sample.document, sample.rung].append(sample)
    documents = list(dict.fromkeys(sample.document for sample in samples))
    groups = defaultdict(list)
    for (document, rung), held in cells.items():
        groups[f"rung {rung}"].append(held[documents.index(document) % len(held)])
    return groups


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("set", type=Path)
    options.add_argument("--hardest-only", action="store_true")
    options.add_argument("--jobs", type=int, default=2)
    given = options.parse_args()
    samples = opened(given.set).manifest.samples
    groups = {} if given.hardest_only else one_a_rung(samples)
    damaged = sorted((sample for sample in samples if sample.rung), key=lambda s: s.error)
    groups["hardest"] = list({sample.document: sample for sample in damaged}.values())
    wanted = {sample.id: sample for group in groups.values() for sample in group}
    scores = harness.run(partial(score, given.set), wanted.values(), given.jobs)
    by_id = dict(zip(wanted, scores, strict=True))
    rows = []
    for name, group in groups.items():
        totals = [sum((by_id[s.id][n] for s in group), EditCount()) for n in (0, 1)]
        rows.append([name, len(group), *(f"{t.rate:.2%} of {t.length}" for t in totals)])
    harness.table([given.set.name, "Pages", "All Latin words", "Clear of Arabic"], rows)


if __name__ == "__main__":
    main()
