"""Counts the undamaged documents whose every page passes the checks and holds its answer."""

from collections import Counter
from functools import partial

import harness

from tashif.errors import TashifError
from tashif.search.recipe import Recipe
from tashif.search.replay import require_answer_in_print
from tashif.search.replayer import Replayer


def check(given, number: int) -> tuple[list[str], bool]:
    groups = ["all", harness.category(given, number)]
    try:
        for source in harness.document(given, number).pages()[: given.pages]:
            require_answer_in_print(source)
            recipe = Recipe(layout=harness.LAYOUTS[-1] if given.small else ())
            clean = Replayer(source).print(recipe)
            runs = (run for field in clean.drawing.page.fields for run in field.runs)
            groups += ["Arabic-Indic digits"] * any(run.language == "indic" for run in runs)
            if not (verdict := clean.verdict()).legible:
                print(f"{source.id}, page {source.number}: {verdict.worst}")
                return groups, False
    except TashifError as error:
        print(f"doc-{number}: {error}")
        return groups, False
    return groups, True


def main() -> None:
    options = harness.parser(__doc__, documents=210)
    options.add_argument("--pages", type=int, help="check only so many of each document")
    options.add_argument("--small", action="store_true", help="at 6 pt, in Arabic-Indic digits")
    given = options.parse_args()
    documents, passed = Counter(), Counter()
    for groups, passes in harness.run(partial(check, given), range(given.documents), given.jobs):
        documents.update(set(groups))
        passed.update(set(groups) if passes else ())
    rows = ([group, count, passed[group]] for group, count in sorted(documents.items()))
    harness.table(["Documents", "Count", "Pass"], rows)


if __name__ == "__main__":
    main()
