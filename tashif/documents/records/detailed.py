"""A document of a user's records that holds more than an order can."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from tashif.documents.catalogue import Catalogue, Item, Unit
from tashif.documents.schema import Json, Kind

Cell = str | Decimal | datetime.date


@dataclass(frozen=True, slots=True)
class Column:
    """A column beyond an order's. Its key is a field's name, or is made from its heading."""

    key: str
    heading: str
    kind: Kind
    of_a_line: bool  # or else of the whole document
    is_known: bool


@dataclass(frozen=True, slots=True)
class DetailedLine:
    item: str  # an `Item.key` of the catalogue
    unit: str  # a `Unit.id`, or empty
    cells: Mapping[str, Cell]  # by key, with `quantity`, `price` and `amount` if it has them

    def look_up(self, catalogue: Catalogue) -> tuple[Item, Unit | None]:
        item = catalogue.item(self.item)
        assert item is not None
        return item, catalogue.unit(self.unit)


@dataclass(frozen=True, slots=True)
class DetailedOrder:
    """An invoice, a credit note, or an order with discounts, batches or charges."""

    kind: str
    date: datetime.date
    lines: tuple[DetailedLine, ...]
    currency: str
    number: str
    supplier: str
    customer: str
    cells: Mapping[str, Cell]  # by key, with `subtotal`, `tax` and `total` if it has them
    columns: tuple[Column, ...]  # the whole file's, so that its documents share a schema
    is_credit_note: bool

    def answer(self, catalogue: Catalogue) -> Json:
        """Under an order's keys. A figure that a line lacks is left open."""
        items = [
            {
                "item": line.look_up(catalogue)[0].name,
                "quantity": format(line.cells.get("quantity", "")),
                "unit": line.unit,
                "price": format(line.cells.get("price", "")),
            }
            for line in self.lines
        ]
        return {"date": self.date.isoformat(), "items": items}
