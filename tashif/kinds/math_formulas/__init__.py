"""A sheet of exercises or of notes, each a sentence and a displayed formula in LaTeX."""

import re
from random import Random
from typing import Any

from tashif.documents.catalogue import Catalogue
from tashif.documents.corpus.grammar import Filler
from tashif.documents.corpus.library import load_library, read_data
from tashif.kinds.parts import text_line

_PLACEHOLDER = re.compile(r"@([a-zA-Z])")


def generate(rng: Random, catalogue: Catalogue) -> dict[str, Any]:
    data = read_data("formulas")
    sheet = data[rng.choice(("exercises", "exercises", "notes"))]
    fill = Filler(load_library("english").page_slots(rng), rng).fill
    numbered, first = rng.random() < 0.6, rng.randint(1, 30)
    entries = rng.sample(sheet["entries"], rng.randint(5, 7))
    return {
        "languages": "en",
        "heading": [
            text_line("running", *map(fill, data["running"])),
            text_line("title", fill(sheet["title"])),
        ],
        "entries": [
            {
                "text": fill(sentence),
                "formula": _with_symbols(rng.choice(patterns), data["symbols"], rng),
                "marker": f"({number})" if numbered else None,
            }
            for number, (sentence, *patterns) in enumerate(entries, first)
        ],
    }


def _with_symbols(pattern: str, symbols: dict[str, list[str]], rng: Random) -> str:
    """Each key of `symbols` names placeholders, which take different values from its list."""
    given = {
        name: value
        for names, values in symbols.items()
        for name, value in zip(names, rng.sample(values, len(names)), strict=True)
    }
    return _PLACEHOLDER.sub(lambda match: given[match[1]], pattern)
