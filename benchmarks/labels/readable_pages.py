"""Counts the plainly readable pages that the judge refuses.

Pages come from the random strategy, at the strengths of all four rungs. One is plainly readable
when Tesseract, guided to each field, loses no key value that it reads on the clean page, and its
error over all the text rises by less than one point.
"""

from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random

import cv2
import harness

from tashif.degrade_img.scenes import FAMILIES, scenes_for
from tashif.ocr.guided import read_field
from tashif.render.page import PlacedField
from tashif.search.mutation import random_recipe
from tashif.search.page_tuning import TUNING
from tashif.textops.distance import grapheme_edits
from tashif.validate.legibility.judge import Verdict

TOLERATED = 0.01


def reads_as_well(verdict: Verdict, on_clean: dict[PlacedField, int]) -> bool:
    extra = 0
    # The order changes only how soon an unreadable page is given up.
    for field in sorted(on_clean, key=lambda f: (f.id != verdict.worst.field, not f.path)):
        edits = grapheme_edits(field.text, read_field(verdict.page, field)).edits
        if edits and not on_clean[field] and field.path:
            return False
        extra += edits - on_clean[field]
    return extra < TOLERATED * sum(len(field.text) for field in on_clean)


def try_document(given, number: int) -> Counter[tuple[str, str]]:
    rng = Random(given.seed * 1000 + number)
    replayer, plain = harness.first_page(given, number)
    clean = replayer.print(plain)
    page, pixels = clean.drawing.page, clean.verdict().page
    on_clean = {f: grapheme_edits(f.text, read_field(pixels, f)).edits for f in page.fields}
    scenes = scenes_for(page.medium)
    counts: Counter[tuple[str, str]] = Counter()
    for family in dict.fromkeys(scene.family for scene in scenes):
        for strength in TUNING.strengths.values():
            scene = rng.choice([scene for scene in scenes if scene.family == family])
            recipe = replace(random_recipe(scene, strength, rng), layout=plain.layout)
            verdict = replayer.print(recipe).verdict()
            is_readable, is_refused = reads_as_well(verdict, on_clean), not verdict.legible
            for group in (family, "all"):
                counts[group, "pages"] += 1
                counts[group, "refused"] += is_refused
                counts[group, "readable"] += is_readable
                counts[group, "readable, refused"] += is_readable and is_refused
            if is_readable and is_refused and given.refusals:
                worst = verdict.worst
                name = f"{number}-{scene.name}-{strength}-{worst.check}-{worst.load}.png"
                crop = 200 * (1 - verdict.page.darkness(worst.box.grown(20, 10)))
                cv2.imwrite(str(given.refusals / name), cv2.convertScaleAbs(crop))
    return counts


def main() -> None:
    options = harness.parser(__doc__, documents=28)
    options.add_argument("--refusals", type=Path, help="a folder for crops of the words at fault")
    given = options.parse_args()
    if given.refusals:
        given.refusals.mkdir(parents=True, exist_ok=True)
    work = partial(try_document, given)
    counts = sum(harness.run(work, range(given.documents), given.jobs), Counter())
    columns = ["pages", "refused", "readable", "readable, refused"]
    rows = [
        [
            family,
            *(counts[family, column] for column in columns),
            harness.share(counts[family, "readable, refused"], counts[family, "readable"]),
        ]
        for family in (*FAMILIES, "all")
    ]
    harness.table(["Family", *columns, "share"], rows)


if __name__ == "__main__":
    main()
