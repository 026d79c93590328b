"""Reads a file of line items into orders, checking every row before any is used."""

import datetime
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from pathlib import Path

from tashif.documents.catalogue import Catalogue
from tashif.documents.countries import currency_decimals
from tashif.documents.order import Order, OrderLine
from tashif.documents.records import fields
from tashif.documents.records.cells import CellError, folded
from tashif.documents.records.dates import DateOrder, Dates
from tashif.documents.records.detailed import DetailedLine, DetailedOrder
from tashif.documents.records.drafts import Draft, gather_drafts, named_drafts
from tashif.documents.records.extra_columns import ExtraColumns
from tashif.documents.records.figures import Written, read_figures
from tashif.documents.records.goods import Goods
from tashif.documents.records.header import FileKind, chosen_headings, heading_currency
from tashif.documents.records.numbers import DecimalMark, Numbers
from tashif.documents.records.records import Records
from tashif.documents.records.rows import DataRow, Faults, data_rows
from tashif.documents.records.sums import Figures
from tashif.documents.records.vocabulary import CREDIT_NOTES, KINDS, PREFERRED, currency_code
from tashif.errors import InputError

logger = logging.getLogger(__name__)

MAX_LINES = 3_000  # some sixty pages

_ORDERS = ("delivery_note", "purchase_order", "chat")
_TEXT_FIELDS = ("document", "item", "unit", "item_ar", "sku", "currency", "supplier", "customer")
_SUMS = frozenset({"amount", "line_total", "subtotal", "total"})
_MOST_DECIMALS = 3  # of any currency


def read_records(
    path: Path,
    *,
    catalogue: Catalogue | None = None,
    columns: Sequence[str] = (),
    date_order: DateOrder | None = None,
    decimal_mark: DecimalMark | None = None,
    category: str | None = None,
    leave_out: Sequence[str] = (),
    others_may_be_named: bool = False,
) -> Records:
    """`columns` holds `FIELD=HEADING` for headings that are not recognised.

    With a `category`, every column is kept. Without one, a document is a plain order if it can be.
    `leave_out` names documents, each of which must exist unless `others_may_be_named`.
    """
    layout = _layout(columns, category)
    faults = Faults(path)
    rows = list(data_rows(layout.read(path), path, faults))
    drafts = gather_drafts(rows, path, faults)
    if left_out := named_drafts(drafts, leave_out, path, must_exist=not others_may_be_named):
        drafts = {name: draft for name, draft in drafts.items() if name not in left_out}
        rows = [row for row in rows if row.document not in left_out]
        faults.forget(left_out)
    lines = [row for row in rows if row.total_label is None and not row.is_shifted]
    reader = _Reader(path, layout, lines, faults, Goods(catalogue), date_order, decimal_mark)
    orders = reader.orders(drafts, category)
    if not orders:
        reason = "no document that is not left out" if left_out else "headings but no rows"
        raise InputError(f"{path} has {reason}.")
    whole = reader.goods.catalogue()
    listed = len(catalogue.items) if catalogue else 0
    if catalogue and (unlisted := whole.items[listed:]):
        logger.warning(
            "%s: %d items are not in the catalogue and are taken as written, such as %r.",
            *(path, len(unlisted), unlisted[0].name),
        )
    return Records(orders, whole, listed, reader.unused_headings(orders))


def _layout(columns: Sequence[str], category: str | None) -> FileKind:
    if category not in (None, *fields.CATEGORIES):
        raise InputError(
            f"Records cannot be drawn as {category!r}. Choose {', '.join(fields.CATEGORIES)}; or, "
            "to file them under that name, use --as-category."
        )
    required = ["document", "date", "item", "quantity"]
    required += ["unit"] * (category in (None, "chat"))
    required += ["price"] * (category not in ("delivery_note", "goods_received"))
    optional = tuple(field for field in fields.ALL if field not in required)
    chosen, omitted = chosen_headings(columns, fields.ALL)
    cure = "Name its heading with --column {field}=HEADING."
    return FileKind(
        tuple(required), optional, cure, chosen, PREFERRED.get(category or "", {}), omitted
    )


@dataclass(frozen=True, slots=True)
class _Read:
    """A document whose order's fields have been read."""

    draft: Draft
    facts: dict[str, str]
    lines: list[tuple[str, str, Figures]]  # item, unit, and the quantity and price that it has

    @property
    def is_plain(self) -> bool:
        """The order's parser needs a quantity and a price on each line, and reads no minus."""
        figures = (figures for _, _, figures in self.lines)
        return self.facts["kind"] in _ORDERS and all(
            len(each) == 2 and min(each.values()) >= 0 for each in figures
        )


class _Reader:
    def __init__(
        self,
        path: Path,
        layout: FileKind,
        rows: Sequence[DataRow],
        faults: Faults,
        goods: Goods,
        date_order: DateOrder | None,
        decimal_mark: DecimalMark | None,
    ) -> None:
        self._path, self._layout, self._rows, self._faults = path, layout, rows, faults
        self.goods = goods
        self._numbers = Numbers(rows, fields.FIGURES, decimal_mark)
        self._dates = Dates(rows, "date", date_order)
        self._currency = cache(lambda text: currency_code(text) or text)
        self._heading_currency = cache(heading_currency)

    def orders(
        self, drafts: dict[str, Draft], category: str | None
    ) -> dict[str, Order | DetailedOrder]:
        read = {name: self._read(draft, category) for name, draft in drafts.items()}
        keeps_all = category not in (None, "chat") and bool(self._further_headings())
        written = {
            name: self._written(each)
            for name, each in read.items()
            if keeps_all or not each.is_plain
        }
        self._faults.raise_any(len(drafts))
        detailed = self._detailed(read, written) if written else {}
        return {name: detailed.get(name) or _order(each) for name, each in read.items()}

    def unused_headings(self, orders: dict[str, Order | DetailedOrder]) -> tuple[str, ...]:
        has_plain = any(isinstance(order, Order) for order in orders.values())
        return self._further_headings() if has_plain else ()

    def _further_headings(self) -> tuple[str, ...]:
        """Of the columns that hold something, beyond an order's."""
        found = []
        for sheet in dict.fromkeys(row.sheet for row in self._rows):
            used = {sheet.columns.get(field) for field in fields.OF_AN_ORDER}
            found += [
                heading or f"Column {index + 1}"
                for index, heading in enumerate(sheet.headings)
                if index not in used
                and not self._layout.omits(heading)
                and any(row.text_at(index) for row in self._rows if row.sheet is sheet)
            ]
        return tuple(dict.fromkeys(found))

    def _read(self, draft: Draft, category: str | None) -> _Read:
        faults, first = self._faults, draft.lines[0]
        stated: dict[str, tuple[str, DataRow]] = {}
        lines = []
        for row in (row for row in draft.lines if not row.is_shifted):
            faults.check_text(row, _TEXT_FIELDS)
            for name, value in self._facts(row, category).items():
                was, where = stated.setdefault(name, (value, row))
                if value.casefold() != was.casefold():
                    faults.add(
                        row, name, f"{value!r}, but {where.place} gives this document {was!r}"
                    )
            lines.append(self._line(row))
        if len(lines) > MAX_LINES:
            fault = f"over the limit of {MAX_LINES:,} lines in one document"
            faults.add(draft.lines[MAX_LINES], "document", fault)
        if "date" not in stated and "date" not in first.texts:
            faults.add(first, "date", "is empty")
        priced = first.sheet.heading("price") if "price" in first.sheet.columns else ""
        usual = {
            "kind": category or "delivery_note",
            "currency": self._heading_currency(priced) or "",
        }
        return _Read(draft, usual | {name: value for name, (value, _) in stated.items()}, lines)

    def _line(self, row: DataRow) -> tuple[str, str, Figures]:
        faults, texts = self._faults, row.texts
        if "item" not in texts and "item_ar" in texts:
            texts["item"] = texts["item_ar"]
        unit = faults.read(row, "unit", self.goods.unit) if "unit" in texts else ""
        item = faults.read(row, "item", self.goods.item)
        is_charge = "unit" not in texts and not texts.keys().isdisjoint((*_SUMS, "price"))
        may_lack = {"quantity": is_charge, "price": is_charge or "price" not in row.sheet.columns}
        figures = {}
        for field in (f for f in may_lack if f in texts or not may_lack[f]):
            value = faults.read(row, field, partial(self._numbers.number, field=field))
            if value is not None:
                figures[field] = value
        return item or "", unit or "", figures

    def _facts(self, row: DataRow, category: str | None) -> dict[str, str]:
        """What a row says of its whole document."""
        texts, faults = row.texts, self._faults
        facts: dict[str, str] = {f: texts[f] for f in ("supplier", "customer") if f in texts}
        if "date" in texts and (date := faults.read(row, "date", self._dates.date)):
            facts["date"] = date.isoformat()
        if folded(texts.get("kind", "")) in CREDIT_NOTES:
            facts |= {"kind": category or "tax_invoice", "title": "credit note"}
        elif "kind" in texts and not category and (kind := faults.read(row, "kind", _kind)):
            facts["kind"] = kind
        priced_in = self._numbers.currency(row)
        if currency := self._currency(texts.get("currency", priced_in)):
            facts["currency"] = currency
            if priced_in not in ("", currency):
                faults.add(row, "price", f"is in {priced_in}, but the currency is {currency}")
        return facts

    def _written(self, read: _Read) -> Written:
        draft, numbers, faults = read.draft, self._numbers, self._faults
        further = [field for field in fields.FIGURES if field in fields.DETAILS]
        rows = [row for row in draft.lines if not row.is_shifted]
        lines = tuple(
            {**figures, **read_figures(row, further, numbers, faults)}
            for row, (_, _, figures) in zip(rows, read.lines, strict=True)
        )
        totals = tuple(read_figures(row, fields.FIGURES, numbers, faults) for row in draft.totals)
        decimals = currency_decimals(read.facts["currency"])
        if not read.facts["currency"]:
            money = (n[field] for n in lines for field in (*_SUMS, "price") if field in n)
            decimals = _MOST_DECIMALS if any(round(n, decimals) != n for n in money) else decimals
        return Written(draft, lines, totals, decimals)

    def _detailed(
        self, read: dict[str, _Read], written: dict[str, Written]
    ) -> dict[str, DetailedOrder]:
        def dates(rows: Sequence[DataRow], field: str) -> Dates:
            return Dates(rows, field, self._dates.order)

        extra = ExtraColumns(self._path, self._layout, list(written.values()), dates, self._faults)
        orders = {}
        for name, figures in written.items():
            facts, (own, cells) = read[name].facts, extra.cells(figures)
            lines = zip(read[name].lines, cells, strict=True)
            signed = [own["total"]] if "total" in own else [n.get("quantity") for n in cells]
            orders[name] = DetailedOrder(
                kind=facts["kind"].replace("chat", "delivery_note"),  # a chat has no table
                date=datetime.date.fromisoformat(facts["date"]),
                lines=tuple(DetailedLine(item, unit, line) for (item, unit, _), line in lines),
                currency=facts["currency"],
                number=figures.draft.number,
                supplier=facts.get("supplier", ""),
                customer=facts.get("customer", ""),
                cells=own,
                columns=extra.columns,
                is_credit_note="title" in facts
                or all(isinstance(figure, Decimal) and figure < 0 for figure in signed)
                or any(folded(str(cell)) in CREDIT_NOTES for cell in own.values()),
            )
        self._faults.raise_any(len(read))
        extra.announce()
        return orders


def _order(read: _Read) -> Order:
    facts = read.facts
    zero = Decimal(0).scaleb(-currency_decimals(facts["currency"]))  # adding it pads the decimals
    return Order(
        kind=facts["kind"],
        date=datetime.date.fromisoformat(facts["date"]),
        lines=tuple(
            OrderLine(item, figures["quantity"], unit, figures["price"] + zero)
            for item, unit, figures in read.lines
        ),
        currency=facts["currency"],
        number=read.draft.number,
        supplier=facts.get("supplier", ""),
        customer=facts.get("customer", ""),
    )


def _kind(row: DataRow) -> str:
    text = row.texts["kind"]
    if kind := KINDS.get(folded(text)):
        return kind
    raise CellError(f"{text!r} is not one of {', '.join(fields.CATEGORIES)}")
