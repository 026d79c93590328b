"""Counts the undamaged pages that pass the checks, and whose reading the parser accepts."""

from collections import Counter
from functools import partial

import harness

from tashif.search.recipe import Recipe
from tashif.search.variants import read_in_full, transcribed
from tashif.search.workbench import Workbench
from tashif.search.writing import lost_in_print
from tashif.textops.flatten import flatten
from tashif.validate.alignment import lost_fields
from tashif.validate.parser import parse


def check(seed: int, number: int) -> tuple[list[str], bool, bool]:
    source = harness.source(number, seed)
    clean = Workbench(source).print(Recipe())
    page, verdict = clean.drawing.page, clean.verdict()
    reading = transcribed(source.document, read_in_full(page, verdict.page, careful=True))
    lost = lost_fields(parse(flatten(reading), source.catalogue), source.document.answer)
    has_indic = any(run.language == "indic" for field in page.fields for run in field.runs)
    groups = ["all", page.layout, *["Arabic-Indic digits"] * has_indic]
    passes = verdict.legible and not lost_in_print(source.document, source.catalogue)
    if lost or not passes:
        print(f"{source.id} ({page.layout}): lost {lost}; nearest to failing: {verdict.worst}")
    return groups, passes, passes and not lost


def main() -> None:
    given = harness.parser(__doc__, documents=300).parse_args()
    pages, checked, parsed = Counter(), Counter(), Counter()
    results = harness.run(partial(check, given.seed), range(given.documents), given.jobs)
    for groups, passes, reads_back in results:
        pages.update(groups)
        checked.update(groups * passes)
        parsed.update(groups * reads_back)
    rows = ([group, count, checked[group], parsed[group]] for group, count in pages.most_common())
    harness.table(["Pages", "Count", "Pass the checks", "and parse from Tesseract's reading"], rows)


if __name__ == "__main__":
    main()
