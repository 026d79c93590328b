"""Comparing what the parser read with the answer, field by field."""

from decimal import Decimal

from tashif.documents.schema import Json
from tashif.validate.parser import Parsed, ParsedItem

FIELDS = ("item", "quantity", "unit", "price", "date")


def lost_fields(parsed: Parsed, answer: Json) -> tuple[str, ...]:
    """The kinds of field that did not come back, in the order of `FIELDS`. Empty: recoverable.

    The order of lines does not matter. A whole order line that the answer lacks loses `item`.
    """
    rows = [
        ParsedItem(
            row["item"], Decimal(row["quantity"]), row["unit"] or None, Decimal(row["price"])
        )
        for row in answer["items"]
    ]
    lost = set() if parsed.date == (answer["date"] or None) else {"date"}
    unmatched = list(parsed.items)
    if unmatched == rows and not lost:
        return ()
    missing = []
    for row in rows:
        if row in unmatched:
            unmatched.remove(row)
        else:
            missing.append(row)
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


def _differences(row: ParsedItem, wanted: ParsedItem) -> list[str]:
    agrees = {
        "quantity": row.quantity == wanted.quantity,
        "unit": (row.unit or None) == wanted.unit,
        "price": row.price == wanted.price,
    }
    return [field for field, same in agrees.items() if not same]
