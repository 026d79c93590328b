"""Reads a file of line items into orders, checking every row before any is used."""

import datetime
import logging
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from pathlib import Path

from tashif.documents.catalogue import Catalogue
from tashif.documents.countries import currency_decimals
from tashif.documents.order import Order, OrderLine
from tashif.documents.records.cells import CellError, folded
from tashif.documents.records.dates import DateOrder
from tashif.documents.records.goods import Goods
from tashif.documents.records.header import FileKind, chosen_headings, heading_currency
from tashif.documents.records.numbers import DecimalMark
from tashif.documents.records.records import Records
from tashif.documents.records.rows import DataRow, Faults, data_rows
from tashif.documents.records.values import Dates, Numbers
from tashif.documents.records.vocabulary import KINDS, currency_code
from tashif.errors import InputError

logger = logging.getLogger(__name__)

MAX_LINES = 500

REQUIRED = ("document", "date", "item", "quantity", "unit", "price")
OPTIONAL = ("item_ar", "sku", "currency", "supplier", "customer", "kind")
_TEXT_FIELDS = ("document", "item", "unit", *OPTIONAL)


def read_records(
    path: Path,
    *,
    catalogue: Catalogue | None = None,
    columns: Sequence[str] = (),
    date_order: DateOrder | None = None,
    decimal_mark: DecimalMark | None = None,
) -> Records:
    """`columns` holds `FIELD=HEADING` for headings that are not recognised."""
    chosen = chosen_headings(columns, (*REQUIRED, *OPTIONAL))
    layout = FileKind(REQUIRED, OPTIONAL, chosen, "Name its heading with --column {field}=HEADING.")
    faults = Faults(path)
    rows = list(data_rows(layout.read(path), path, faults))
    reader = _Reader(faults, Numbers(rows, decimal_mark), Dates(rows, date_order), Goods(catalogue))
    for row in rows:
        reader.add(row)
    orders = reader.orders()
    if not orders:
        raise InputError(f"{path} has headings but no rows.")
    whole = reader.goods.catalogue()
    listed = len(catalogue.items) if catalogue else 0
    if catalogue and (unlisted := whole.items[listed:]):
        logger.warning(
            "%s: %d items are not in the catalogue and are taken as written, such as %r.",
            *(path, len(unlisted), unlisted[0].name),
        )
    return Records(orders, whole, listed)


@dataclass(slots=True)
class _Draft:
    first: DataRow
    facts: dict[str, tuple[str, DataRow]] = field(default_factory=dict)  # and who stated each
    lines: list[tuple[str, Decimal, str, Decimal]] = field(default_factory=list)

    def fact(self, name: str) -> str:
        return self.facts[name][0] if name in self.facts else ""


class _Reader:
    def __init__(self, faults: Faults, numbers: Numbers, dates: Dates, goods: Goods) -> None:
        self.faults, self.numbers, self.dates, self.goods = faults, numbers, dates, goods
        self._drafts: dict[str, _Draft] = {}
        self._above: _Draft | None = None
        self._currency = cache(lambda text: currency_code(text) or text)
        self._heading_currency = cache(heading_currency)

    def add(self, row: DataRow) -> None:
        faults, texts = self.faults, row.texts
        faults.check_text(row, _TEXT_FIELDS)
        if "item" not in texts and "item_ar" in texts:
            texts["item"] = texts["item_ar"]
        draft = self._draft(row)
        for name, value in self._facts(row).items():
            first, where = draft.facts.setdefault(name, (value, row))
            if value.casefold() != first.casefold():
                faults.add(row, name, f"{value!r}, but {where.place} gives this document {first!r}")
        unit = faults.read(row, "unit", self.goods.unit)
        item = faults.read(row, "item", self.goods.item)
        quantity = faults.read(row, "quantity", self.numbers.quantity)
        price = faults.read(row, "price", self.numbers.price)
        if item and unit and quantity is not None and price is not None:
            draft.lines.append((item, quantity, unit, price))
            if len(draft.lines) == MAX_LINES + 1:
                faults.add(row, "document", f"over the limit of {MAX_LINES} lines in one document")

    def orders(self) -> dict[str, Order]:
        for draft in self._drafts.values():
            if "date" not in draft.facts and "date" not in draft.first.texts:
                self.faults.add(draft.first, "date", "is empty")
        self.faults.raise_any()
        return {number: self._order(number, draft) for number, draft in self._drafts.items()}

    def _draft(self, row: DataRow) -> _Draft:
        """Reports and merged cells give the number and date on a document's first row only."""
        number, above = row.texts.get("document"), self._above
        if number is not None:
            draft = self._drafts.get(number) or self._drafts.setdefault(number, _Draft(row))
            if draft.first.sheet is not row.sheet:
                self.faults.add(row, "document", f"{number!r} is also in {draft.first.place}")
        elif above and above.first.sheet is row.sheet and "date" not in row.texts:
            draft = above
        else:
            self.faults.add(row, "document", "is empty")
            draft = _Draft(row)
        self._above = draft
        return draft

    def _facts(self, row: DataRow) -> dict[str, str]:
        """What a row says of its whole document."""
        texts = row.texts
        facts: dict[str, str] = {f: texts[f] for f in ("supplier", "customer") if f in texts}
        if "date" in texts and (date := self.faults.read(row, "date", self.dates.date)):
            facts["date"] = date.isoformat()
        if "kind" in texts and (kind := self.faults.read(row, "kind", _kind)):
            facts["kind"] = kind
        priced_in = self.numbers.currency(row)
        if currency := self._currency(texts.get("currency", priced_in)):
            facts["currency"] = currency
            if priced_in not in ("", currency):
                self.faults.add(row, "price", f"is in {priced_in}, but the currency is {currency}")
        return facts

    def _order(self, number: str, draft: _Draft) -> Order:
        in_heading = self._heading_currency(draft.first.sheet.heading("price"))
        currency = draft.fact("currency") or in_heading or ""
        zero = Decimal(0).scaleb(-currency_decimals(currency))  # adding it pads a price's decimals
        return Order(
            kind=draft.fact("kind") or "delivery_note",
            date=datetime.date.fromisoformat(draft.fact("date")),
            lines=tuple(
                OrderLine(item, quantity, unit, price + zero)
                for item, quantity, unit, price in draft.lines
            ),
            currency=currency,
            number=number,
            supplier=draft.fact("supplier"),
            customer=draft.fact("customer"),
        )


def _kind(row: DataRow) -> str:
    text = row.texts["kind"]
    if kind := KINDS.get(folded(text)):
        return kind
    raise CellError(f"{text!r} is not delivery_note, purchase_order or chat")
