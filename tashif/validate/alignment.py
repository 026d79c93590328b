"""Comparing what the parser read with the answer, field by field."""

from itertools import starmap

from tashif.documents.model import Answer, AnswerItem
from tashif.validate.parser import Parsed, ParsedItem

FIELDS = ("item", "quantity", "unit", "price", "date")


def lost_fields(parsed: Parsed, answer: Answer) -> tuple[str, ...]:
    """The kinds of field that did not come back, in the order of `FIELDS`. Empty: recoverable.

    The order of lines does not matter. A whole order line that the answer lacks loses `item`.
    """
    rows = [(each.item, each.quantity, each.unit or None, each.price) for each in answer.items]
    unmatched = list(parsed.items)
    if unmatched == rows and parsed.date == (answer.date or None):
        return ()
    missing = []
    for wanted, row in zip(answer.items, starmap(ParsedItem, rows), strict=True):
        if row in unmatched:
            unmatched.remove(row)
        else:
            missing.append(wanted)

    lost = set() if parsed.date == (answer.date or None) else {"date"}
    for wanted in missing:
        same_item = [row for row in unmatched if row.item == wanted.item]
        if same_item:
            nearest = min(same_item, key=lambda row: len(_differences(row, wanted)))
            unmatched.remove(nearest)
            lost.update(_differences(nearest, wanted))
        else:
            lost.add("item")
    if any(None not in (row.quantity, row.unit, row.price) for row in unmatched):
        lost.add("item")
    return tuple(field for field in FIELDS if field in lost) if lost else ()


def _differences(row: ParsedItem, wanted: AnswerItem) -> list[str]:
    agrees = {
        "quantity": row.quantity == wanted.quantity,
        "unit": (row.unit or "") == wanted.unit,
        "price": row.price == wanted.price,
    }
    return [field for field, same in agrees.items() if not same]
