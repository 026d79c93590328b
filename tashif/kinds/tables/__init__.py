"""A page of captioned tables: figures and remarks, with spanning heads, row groups and totals."""

import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from tashif.documents.catalogue import Catalogue
from tashif.documents.corpus.grammar import Filler, some_in_order
from tashif.documents.corpus.library import load_library, read_data
from tashif.kinds.parts import LANGUAGE_CODES, any_language, text_line

_SUMMED, _SPARSE = "+", "?"
_FIGURE = re.compile(r"[-+]?\d[\d,.]*%?")
_ROWS_A_PAGE, _FEWEST_ROWS = 46, 4
_ROWS_A_CAPTION = 6  # the room that a table's caption, head, total and note take
_METHOD_SENTENCES = 5
_GROUPED, _SPANNED = 0.5, 0.5


class _Column(NamedTuple):
    heading: str
    pattern: str
    span: str | None = None  # the head above its own


def generate(rng: Random, catalogue: Catalogue) -> dict[str, Any]:
    language = any_language(rng)
    data = read_data("tables")[language]
    slots = load_library(language).page_slots(rng)
    fill = Filler(slots, rng).fill
    caption, first_number = fill(data["caption"]), rng.randint(1, 14)
    tables: list[dict[str, Any]] = []
    room = _ROWS_A_PAGE
    for subject in rng.sample(data["subjects"], len(data["subjects"])):
        if room < _ROWS_A_CAPTION + _FEWEST_ROWS:
            break
        table = _table(subject, room - _ROWS_A_CAPTION, data["total"], slots, rng)
        title = caption.replace("#", str(first_number + len(tables))) + fill(subject["title"])
        note = fill(data["note"]) if rng.random() < 0.7 else None
        tables.append(table | {"heading": [text_line("caption", title)], "note": note})
        room -= _ROWS_A_CAPTION + sum(len(group["rows"]) for group in table["groups"])
    return {
        "languages": LANGUAGE_CODES[language],
        "running": [text_line("running", *map(fill, data["running"]))],
        "tables": tables,
        "method": [fill(each) for each in some_in_order(data["method"], _METHOD_SENTENCES, rng)],
        "page_label": fill(data["page"]),
    }


def _table(
    subject: Mapping[str, Any], most_rows: int, total: str, slots: Mapping[str, str], rng: Random
) -> dict[str, Any]:
    """Rows that are not grouped are one group with no name."""
    (stub, names), *_ = subject["columns"].items()
    columns = _columns(subject, Filler(slots, rng), rng)
    ((group_heading, group_names),) = subject["groups"].items()
    if most_rows < 2 * _FEWEST_ROWS or rng.random() > _GROUPED:
        group_heading, group_names = None, [None]
    group_names = group_names[: most_rows // _FEWEST_ROWS]
    most = min(most_rows // len(group_names), 7 if group_heading else 14)
    groups = [
        _row_names(names, rng.randint(max(_FEWEST_ROWS, most - 3), most), slots, rng)
        for _ in group_names
    ]
    if isinstance(names, list):
        groups = groups[:1] * len(groups)
    row_names = [name for group in groups for name in group]
    cells = [_column(c.heading, c.pattern, len(row_names), slots, rng) for c in columns]
    totals = [
        _sum(own) if c.heading[0] == _SUMMED else "" for c, own in zip(columns, cells, strict=True)
    ]
    rows = map(list, zip(row_names, *cells, strict=True))
    return {
        "group_heading": group_heading,
        "columns": [
            {
                "heading": column.heading.lstrip(_SUMMED + _SPARSE),
                "span": column.span,
                "is_figure": all(map(_FIGURE.fullmatch, filter(None, own))),
            }
            for column, own in zip((_Column(stub, ""), *columns), (row_names, *cells), strict=True)
        ],
        "groups": [
            {"name": name, "rows": list(islice(rows, len(group)))}
            for name, group in zip(group_names, groups, strict=True)
        ],
        "total": [total, *totals] if any(totals) and rng.random() < 0.7 else None,
    }


def _columns(subject: Mapping[str, Any], filler: Filler, rng: Random) -> list[_Column]:
    """Those after the first, which names the rows."""
    _, *middle, remarks = (_Column(*pair) for pair in subject["columns"].items())
    if rng.random() < _SPANNED:
        figures = [column for column in middle if column.pattern.startswith("<")]
        others = [column for column in middle if column not in figures]
        repeated = some_in_order(figures, 2 if others else 3, rng)
        spans = map(filler.fill, subject["spans"])
        middle = [*others[:2], *(c._replace(span=span) for span in spans for c in repeated)]
    return [*middle, remarks] if len(middle) < 6 else middle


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
