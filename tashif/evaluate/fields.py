"""An answer's values: right, wrong (another value was given) or missing (none was)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tashif.documents.model import Answer
from tashif.evaluate.results import Values


class Row(NamedTuple):
    """One order line as a model gave it. None is no value; any other object is a claim."""

    item: object
    quantity: object
    unit: object
    price: object


_NOTHING = Row(None, None, None, None)


def score_answer(answer: Answer, date: object, rows: Sequence[Row]) -> dict[str, Values]:
    """Lines may come in any order. A value that the answer leaves empty is not scored."""
    wanted = [Row(item.item, item.quantity, item.unit or None, item.price) for item in answer.items]
    partners, spare = _pair(wanted, rows)
    counts: dict[str, Counter[str]] = {role: Counter() for role in (*Row._fields, "date")}
    for row, partner in zip(wanted, partners, strict=True):
        for role, value, given in zip(Row._fields, row, partner, strict=True):
            if value is not None:
                counts[role][verdict(value, given)] += 1
    if answer.date:
        counts["date"][verdict(answer.date, date)] += 1
    # A mention with no amounts, such as an item named in a note, orders nothing.
    if extra := sum(None not in (row.quantity, row.unit, row.price) for row in spare):
        counts["item"]["extra"] = extra
    return {role: Values(**count) for role, count in counts.items() if count}


def verdict(value: object, given: object) -> str:
    return "missing" if given is None else "right" if given == value else "wrong"


def add_values(parts: Iterable[Values]) -> Values:
    rows = [(part.right, part.wrong, part.missing, part.extra) for part in parts]
    totals: Mapping[str, int] = dict(
        zip(Values.model_fields, map(sum, zip(*rows, strict=True)), strict=False)
    )
    return Values(**totals)


def _pair(wanted: Sequence[Row], given: Sequence[Row]) -> tuple[list[Row], list[Row]]:
    """Each wanted line's partner, and the lines left over.

    Lines with the same item pair first. One with another item still pairs if an amount agrees.
    """
    candidates = sorted(
        (row.item != other.item, -sum(a == b for a, b in zip(row, other, strict=True)), i, j)
        for i, row in enumerate(wanted)
        for j, other in enumerate(given)
        if row.item == other.item or row.price == other.price or row[1:3] == other[1:3]
    )
    partner_of: dict[int, int] = {}
    taken: set[int] = set()
    for *_, i, j in candidates:
        if i not in partner_of and j not in taken:
            partner_of[i] = j
            taken.add(j)
    partners = [given[partner_of[i]] if i in partner_of else _NOTHING for i in range(len(wanted))]
    return partners, [row for j, row in enumerate(given) if j not in taken]
