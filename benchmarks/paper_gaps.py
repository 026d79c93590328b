"""Measurements that explain where our figures differ from the paper's."""

from collections import Counter
from random import Random
from unittest.mock import patch

from rapidfuzz.distance import Levenshtein

from tashif.documents.catalogue import builtin_catalogue
from tashif.paper.experiment import PaperSettings
from tashif.paper.orders import KINDS, short_order
from tashif.paper.run import run_paper
from tashif.search.transcript_settings import TranscriptSettings
from tashif.textops.flatten import flatten
from tashif.textops.operator import Context
from tashif.textops.operators import BUILT_IN, OPERATORS, apply_edits
from tashif.validate.alignment import lost_fields
from tashif.validate.parser import parse

APPLICATIONS = 40
NUMBER_ROLES = ("quantity", "price", "date")


def each_operator_alone() -> None:
    """Applied 40 times to each of the experiment's clean documents."""
    settings, catalogue = PaperSettings(), builtin_catalogue()
    documents = [
        short_order(f"doc-{n + 1:04}", settings.seed, KINDS[n % len(KINDS)])
        for n in range(settings.documents)
    ]
    print("operator        characters  breaks    on a number (breaks)  on an item (breaks)")
    for name in BUILT_IN:
        rng = Random(settings.seed)
        hit: Counter[str] = Counter()
        broke: Counter[str] = Counter()
        characters = 0
        for document in documents * APPLICATIONS:
            context = Context(document.lines, catalogue, document.is_bilingual, drawn=False)
            edit = OPERATORS[name].propose(context, rng)
            if edit is None:
                continue
            text = flatten(apply_edits(context, [edit]))
            fields = (field for line in document.lines for field in line.fields)
            role = next((field.role for field in fields if field.id == edit.target), "")
            place = "number" if role in NUMBER_ROLES else role
            hit[place] += 1
            broke[place] += bool(lost_fields(parse(text, catalogue), document.answer))
            characters += Levenshtein.distance(text, flatten(document.lines))
        total = hit.total()
        places = (
            f"{hit[p] / total:.1%} ({broke[p] / (hit[p] or 1):.1%})" for p in ("number", "item")
        )
        print(f"{name:<16}{characters / total:>10.1f}{broke.total() / total:>8.1%}", end="")
        print("".join(f"{place:>22}" for place in places))


def lines_moved_any_distance() -> None:
    with patch("tashif.textops.layout_edits._FARTHEST_MOVE", 1000):
        cer = run_paper(PaperSettings(per_level=1)).figures["whole_text_cer"]
    print("Whole-text CER if lines may move any distance:", end=" ")
    print(f"archive {cer['archive']:.1%}, hardest {cer['hardest']:.1%}")


def without_arabizi() -> None:
    search = TranscriptSettings(operators=tuple(name for name in BUILT_IN if name != "arabizi"))
    figures = run_paper(PaperSettings(search=search, per_level=1)).figures
    print(f"Hardest CER without Arabizi: {figures['hardest_cer_evolved']:.1%}")


if __name__ == "__main__":
    each_operator_alone()
    lines_moved_any_distance()
    without_arabizi()
