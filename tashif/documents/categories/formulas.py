"""A sheet of exercises or of notes, each a sentence and a displayed formula in LaTeX."""

import re
from random import Random

from tashif.documents.categories.draft import Draft, cell
from tashif.documents.corpus.grammar import Filler
from tashif.documents.corpus.library import load_library, read_data

_PLACEHOLDER = re.compile(r"@([a-zA-Z])")


def write_formulas(rng: Random) -> Draft:
    data = read_data("formulas")
    sheet = data[rng.choice(("exercises", "exercises", "notes"))]
    filler = Filler(load_library("english").page_slots(rng), rng)
    draft = Draft("formulas")
    draft.add("running", *(cell("text", filler.fill(part)) for part in data["running"]))
    draft.say("title", filler.fill(sheet["title"]), role="title")
    numbered, first = rng.random() < 0.6, rng.randint(1, 30)
    entries = rng.sample(sheet["entries"], rng.randint(5, 7))
    for number, (sentence, *patterns) in enumerate(entries, first):
        draft.say("paragraph", filler.fill(sentence))
        formula = cell("formula", _with_symbols(rng.choice(patterns), data["symbols"], rng))
        draft.add("formula", formula, *([cell("marker", f"({number})")] if numbered else []))
    return draft


def _with_symbols(pattern: str, symbols: dict[str, list[str]], rng: Random) -> str:
    """Each key of `symbols` names placeholders, which take different values from its list."""
    given = {
        name: value
        for names, values in symbols.items()
        for name, value in zip(names, rng.sample(values, len(names)), strict=True)
    }
    return _PLACEHOLDER.sub(lambda match: given[match[1]], pattern)
