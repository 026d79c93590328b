"""The figures of each document, from its lines and from the rows of totals under them.

Headings such as `Total` and `Discount` mean different things in different exports. Each is given
the meaning under which most of the file's figures agree with each other.
"""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from tashif.documents.records.cells import CellError, bare_words
from tashif.documents.records.drafts import Draft
from tashif.documents.records.fields import FIGURES, OF_A_DOCUMENT
from tashif.documents.records.numbers import Numbers
from tashif.documents.records.rows import DataRow, Faults
from tashif.documents.records.sums import USUAL_VAT_PERCENTS, Figures, Sums, work_out
from tashif.documents.records.vocabulary import TAXES, TOTALS, WIDER_TOTALS

# What a column may hold, beside what its heading says.
_OTHER_MEANINGS = {
    "discount": ("discount_percent", "total_discount"),
    "line_tax": ("vat_percent", "tax"),
    "amount": ("line_total", "subtotal", "total"),
    "line_total": ("amount", "total"),
    "discount_percent": ("discount",),
    "vat_percent": ("line_tax",),
    "subtotal": ("amount",),
    "tax": ("line_tax",),
    "total": ("line_total",),
}
_PERCENTS = {"discount": "discount_percent", "line_tax": "vat_percent"}
_TRIED_LINES = 120


class Meaning(NamedTuple):
    field: str
    factor: int = 1  # a workbook holds 5% as 0.05


Meanings = Mapping[str, Meaning]  # by the field that a column's heading names


@dataclass(frozen=True, slots=True)
class Written:
    """A document's figures as the file has them, by the fields that their headings name."""

    draft: Draft
    lines: tuple[Figures, ...]
    totals: tuple[Figures, ...]
    decimals: int  # of its money


def read_figures(row: DataRow, fields: Sequence[str], numbers: Numbers, faults: Faults) -> Figures:
    """In a row of totals, a cell that is no number is its label."""
    figures = {}
    for field in (field for field in fields if field in row.texts):
        try:
            figures[field] = numbers.number(row, field)
        except CellError as error:
            if row.total_label is None:
                faults.add(row, field, error)
    return figures


def settle_meanings(documents: Sequence[Written], chosen: Collection[str]) -> Meanings:
    """`chosen` are the fields that the user named, whose meaning is not in doubt."""
    columns = [f for f in FIGURES if any(f in n for each in documents for n in each.lines)]
    options = [list(_possible(field, documents, columns, field in chosen)) for field in columns]
    # The documents that say most, such as those with discounts, tell the meanings apart.
    telling = sorted(
        documents, key=lambda each: -max(sum(map(bool, n.values())) for n in each.lines)
    )
    sizes = itertools.accumulate((len(each.lines) for each in telling), initial=0)
    tried = [each for each, before in zip(telling, sizes, strict=False) if before < _TRIED_LINES]

    def agreement(meanings: Meanings) -> tuple[int, int]:
        worked = [sums_of(each, meanings, with_totals=False) for each in tried]
        balance = sum(1 if check.holds else -1 for sums in worked for check in sums.checks)
        return balance, sum(sums.usually_taxed for sums in worked)

    distinct = (
        dict(zip(columns, meanings, strict=True))
        for meanings in itertools.product(*options)
        if len({meaning.field for meaning in meanings}) == len(meanings)
    )
    return max(distinct, key=agreement, default={field: Meaning(field) for field in columns})


def _possible(
    field: str, documents: Sequence[Written], columns: Collection[str], is_chosen: bool
) -> Iterator[Meaning]:
    """The likeliest first."""
    cells = [
        (row, line[field])
        for each in documents
        for row, line in zip(each.draft.lines, each.lines, strict=True)
        if field in line
    ]
    values = {value for _, value in cells}
    per_document = [[n[field] for n in each.lines if field in n] for each in documents]
    is_constant = all(len(set(figures)) <= 1 for figures in per_document)
    is_repeated = is_constant and any(len(figures) > 1 and figures[0] for figures in per_document)
    has_signs = any(row.texts[field].strip("%٪") != row.texts[field] for row, _ in cells)
    are_fractions = not has_signs and all(0 <= value < 1 for value in values)

    names = [field] if is_chosen else [field, *_OTHER_MEANINGS.get(field, ())]
    if has_signs:
        names = [_PERCENTS.get(field, field)]
    elif is_chosen:
        pass
    elif field == "line_tax" and len(cells) > 1 and _are_rates(values):
        names.insert(0, "vat_percent")
    elif field == "line_tax" and is_repeated:
        names.insert(0, "tax")
    elif field == "line_total" and not {"amount", "line_tax", "vat_percent"} & set(columns):
        names.insert(0, "amount")
    for name in dict.fromkeys(names):
        if name.endswith("percent") and are_fractions:
            is_usual = name == "vat_percent" or cells[0][0].sheet.table.is_workbook
            yield from (Meaning(name, factor) for factor in ((100, 1) if is_usual else (1, 100)))
        elif name not in OF_A_DOCUMENT or is_constant or is_chosen:
            yield Meaning(name)


def _are_rates(values: Collection[Decimal]) -> bool:
    return any(values) and any(
        all(value * factor in USUAL_VAT_PERCENTS for value in values) for factor in (1, 100)
    )


def sums_of(written: Written, meanings: Meanings, with_totals: bool = True) -> Sums:
    lines = []
    totals: dict[str, Decimal] = {}
    for figures in written.lines:
        meant = {meanings[f].field: value * meanings[f].factor for f, value in figures.items()}
        lines.append({f: value for f, value in meant.items() if f not in OF_A_DOCUMENT})
        totals |= {f: value for f, value in meant.items() if f in OF_A_DOCUMENT}
    if with_totals:
        totals = _from_rows_of_totals(written, meanings, lines) | totals
    return work_out(lines, totals, written.decimals)


def _from_rows_of_totals(
    written: Written, meanings: Meanings, lines: Sequence[Figures]
) -> dict[str, Decimal]:
    """Either one row with a sum in each column, or a row each for the subtotal, VAT and total."""
    found: dict[str, Decimal] = {}
    for row, figures in zip(written.draft.totals, written.totals, strict=True):
        words = set(bare_words(row.total_label or ""))
        meant = {meanings.get(f, Meaning(f)).field: value for f, value in figures.items()}
        in_price = None if "quantity" in meant else meant.get("price")
        last = meant.get("line_total", meant.get("amount", in_price))
        is_tax = words & TAXES and not words & TOTALS
        if "total" in found or (words & WIDER_TOTALS and not found):
            break
        if is_tax and (tax := meant.get("line_tax", last)) is not None:
            found.setdefault("tax", tax)
        elif "tax" in found and last is not None:
            found["total"] = last
        elif not found:
            sums = {"subtotal": "amount", "tax": "line_tax", "total": "line_total"}
            found = {total: meant[column] for total, column in sums.items() if column in meant}
            if found.keys() == {"subtotal"}:
                with_tax = work_out(lines, {}, written.decimals).totals
                if with_tax.get("tax") and with_tax["total"] == found["subtotal"]:
                    found = {"total": found["subtotal"]}
    return found
