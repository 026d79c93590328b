"""Counts the plainly readable pages that the judge refuses.

Pages come from the random strategy, at the strengths of all four rungs. One is plainly readable
when Tesseract, guided to each field, loses no key value that it reads on the clean page, and its
error over all the text rises by less than one point.
"""

from collections import Counter
from functools import partial
from random import Random

import harness

from tashif.degrade_img.scenes import scenes_for
from tashif.documents.model import KEY_ROLES
from tashif.ocr.cleaning import EvenPage
from tashif.ocr.guided import read_field
from tashif.render.page import PlacedField
from tashif.search.breeders import STRENGTHS
from tashif.search.mutation import random_recipe
from tashif.search.recipe import Recipe
from tashif.search.workbench import Workbench
from tashif.textops.distance import grapheme_edits

TOLERATED = 0.01


def reads_as_well(page: EvenPage, on_clean: dict[PlacedField, int]) -> bool:
    extra = 0
    for field in sorted(on_clean, key=lambda field: field.role not in KEY_ROLES):
        edits = grapheme_edits(field.text, read_field(page, field)).edits
        if edits and not on_clean[field] and field.role in KEY_ROLES:
            return False
        extra += edits - on_clean[field]
    return extra < TOLERATED * sum(len(field.text) for field in on_clean)


def try_document(seed: int, number: int) -> Counter[tuple[str, str]]:
    rng = Random(seed * 1000 + number)
    workbench = Workbench(harness.source(number, seed))
    clean = workbench.print(Recipe())
    page, pixels = clean.drawing.page, clean.verdict().page
    on_clean = {f: grapheme_edits(f.text, read_field(pixels, f)).edits for f in page.fields}
    scenes = scenes_for(page.medium)
    counts: Counter[tuple[str, str]] = Counter()
    for family in dict.fromkeys(scene.family for scene in scenes):
        for strength in STRENGTHS.values():
            scene = rng.choice([scene for scene in scenes if scene.family == family])
            verdict = workbench.print(random_recipe(scene, strength, rng)).verdict()
            counts[family, "pages"] += 1
            counts[family, "refused"] += not verdict.legible
            if reads_as_well(verdict.page, on_clean):
                counts[family, "readable"] += 1
                counts[family, "readable, refused"] += not verdict.legible
    return counts


def main() -> None:
    given = harness.parser(__doc__, documents=60).parse_args()
    work = partial(try_document, given.seed)
    counts = sum(harness.run(work, range(given.documents), given.jobs), Counter())
    columns = ["pages", "refused", "readable", "readable, refused"]
    rows = [
        [
            family,
            *(counts[family, column] for column in columns),
            harness.share(counts[family, "readable, refused"], counts[family, "readable"]),
        ]
        for family in dict.fromkeys(family for family, _ in counts)
    ]
    harness.table(["Family", *columns, "share"], rows)


if __name__ == "__main__":
    main()
