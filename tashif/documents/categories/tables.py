"""A captioned table of figures and remarks, sometimes with totals."""

from collections.abc import Mapping
from decimal import Decimal
from random import Random

from tashif.documents.categories.draft import Draft, cell
from tashif.documents.corpus.grammar import Filler, some_in_order
from tashif.documents.corpus.library import Language, load_library, read_data

_SUMMED, _SPARSE = "+", "?"


def write_table(language: Language, rng: Random, most_rows: int = 12) -> Draft:
    data = read_data("tables")[language]
    subject = rng.choice(data["subjects"])
    slots = load_library(language).page_slots(rng)
    page = Filler(slots, rng)
    (stub, names), *others = subject["columns"].items()
    *figures, remarks = others
    columns = dict(some_in_order(figures, rng.randint(3, 4), rng))
    if rng.random() < 0.75:
        columns.update([remarks])

    row_names = _row_names(names, rng.randint(4, most_rows), slots, rng)
    values = (_column(*column, len(row_names), slots, rng) for column in columns.items())
    rows = [list(row) for row in zip(row_names, *values, strict=True)]
    headings = [stub, *columns]
    summed = [heading.startswith(_SUMMED) for heading in headings]
    totals = [_sum([row[i] for row in rows]) if summed[i] else "" for i in range(1, len(headings))]

    draft = Draft("table", language)
    draft.say("caption", page.fill(data["caption"]) + page.fill(subject["title"]), role="title")
    _add_row(draft, "columns", "heading", [h.lstrip(_SUMMED + _SPARSE) for h in headings])
    for row in rows:
        _add_row(draft, "row", "cell", row)
    if any(summed) and rng.random() < 0.7:
        _add_row(draft, "sum", "cell", [data["total"], *totals])
    if rng.random() < 0.7:
        draft.say("note", page.fill(data["note"]))
    return draft


def _add_row(draft: Draft, kind: str, role: str, texts: list[str]) -> None:
    draft.add(kind, *(cell(role, text, f"c{index}") for index, text in enumerate(texts)))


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
