"""A captioned table of figures and remarks, sometimes with totals."""

import re
from collections.abc import Mapping
from decimal import Decimal
from random import Random
from typing import Any

from tashif.documents.catalogue import Catalogue
from tashif.documents.corpus.grammar import Filler, some_in_order
from tashif.documents.corpus.library import Language as Language
from tashif.documents.corpus.library import load_library, read_data
from tashif.kinds.parts import LANGUAGE_CODES, any_language, text_line

_SUMMED, _SPARSE = "+", "?"
_FIGURE = re.compile(r"[-+]?\d[\d,.]*%?")


def generate(rng: Random, catalogue: Catalogue) -> dict[str, Any]:
    language = any_language(rng)
    data = read_data("tables")[language]
    subject = rng.choice(data["subjects"])
    slots = load_library(language).page_slots(rng)
    page = Filler(slots, rng)
    (stub, names), *others = subject["columns"].items()
    *figures, remarks = others
    columns = dict(some_in_order(figures, rng.randint(3, 4), rng))
    if rng.random() < 0.75:
        columns.update([remarks])

    row_names = _row_names(names, rng.randint(4, 12), slots, rng)
    values = (_column(*column, len(row_names), slots, rng) for column in columns.items())
    rows = [list(row) for row in zip(row_names, *values, strict=True)]
    headings = [stub, *columns]
    summed = [heading.startswith(_SUMMED) for heading in headings]
    totals = [_sum([row[i] for row in rows]) if summed[i] else "" for i in range(1, len(headings))]

    return {
        "languages": LANGUAGE_CODES[language],
        "heading": [text_line("caption", page.fill(data["caption"]) + page.fill(subject["title"]))],
        "columns": [
            {
                "heading": heading.lstrip(_SUMMED + _SPARSE),
                "is_figure": all(_FIGURE.fullmatch(row[index]) for row in rows if row[index]),
            }
            for index, heading in enumerate(headings)
        ],
        "rows": rows,
        "total": [data["total"], *totals] if any(summed) and rng.random() < 0.7 else None,
        "note": page.fill(data["note"]) if rng.random() < 0.7 else None,
    }


def _row_names(
    names: str | list[str], count: int, slots: Mapping[str, str], rng: Random
) -> list[str]:
    """A list gives a run of its entries; a pattern gives different values in any order."""
    if isinstance(names, list):
        start = rng.randint(0, max(0, len(names) - count))
        return names[start : start + count]
    drawn = dict.fromkeys(Filler(slots, rng).fill(names) for _ in range(count * 4))
    return list(drawn)[:count]


def _column(
    heading: str, pattern: str, count: int, slots: Mapping[str, str], rng: Random
) -> list[str]:
    is_sparse = heading.startswith(_SPARSE)
    values: list[str] = []
    for _ in range(count):
        value = Filler(slots, rng).fill(pattern)
        is_empty = value in values or rng.random() < 0.25 if is_sparse else rng.random() < 0.03
        values.append("" if is_empty else value)
    return values


def _sum(texts: list[str]) -> str:
    total = sum((Decimal(text.replace(",", "")) for text in texts if text), Decimal(0))
    return format(total, ",f" if any("," in text for text in texts) else "f")
