"""Invoices and till receipts that add up, with the answer that they hold."""

import datetime
from collections.abc import Mapping
from decimal import Decimal
from random import Random
from typing import Any

from tashif.documents.catalogue import Catalogue, Item
from tashif.documents.categories.draft import Draft, cell
from tashif.documents.corpus.grammar import Filler, capitalised
from tashif.documents.corpus.library import draw_day, load_library, read_data
from tashif.documents.model import Answer, AnswerItem, Field
from tashif.documents.order import Order, OrderLine
from tashif.documents.wording import look_up
from tashif.errors import InputError

_FEWEST_ITEMS = 3
_CENT = Decimal("0.01")
_RIYALS_TO_THE_DOLLAR = 4  # the catalogue's usual prices are in riyals


def write_sale(kind: str, catalogue: Catalogue, rng: Random) -> Draft:
    """`kind` is `invoice` or `receipt`."""
    data = read_data("sales")
    words = data[kind]
    library = load_library("english")
    filler = Filler(library.slots, rng)
    currency, rates = rng.choice(list(data["tax_rates"].items()))
    order = Order(
        kind,
        draw_day(rng),
        _draw_lines(catalogue, 6 if kind == "receipt" else 40, rng),
        currency,
        vat_percent=Decimal(rng.choice(rates)),
    )
    items = [look_up(line, catalogue)[0] for line in order.lines]
    answer = (
        AnswerItem(item.name, line.quantity, line.unit, line.price)
        for item, line in zip(items, order.lines, strict=True)
    )
    draft = Draft(kind, answer=Answer(order.date.isoformat(), tuple(answer)))

    draft.say("letterhead", filler.fill(words["seller"]), role="supplier")
    draft.say("contact", *map(filler.fill, words["contact"]), role="address")
    draft.say("title", filler.fill(words["title"]), role="title")
    date = cell("date", _written(order.date, library.months, rng), means=order.date.isoformat())
    draft.add("meta", cell("label", filler.fill(words["date"])), date)
    for label, role, value in words["meta"]:
        draft.add("meta", cell("label", filler.fill(label)), cell(role, filler.fill(value)))

    needs_sku = not all(catalogue.identifies(item.name, item) for item in items)
    with_sku = needs_sku or (kind == "invoice" and rng.random() < 0.5)
    rows = [_row(order, line, catalogue, with_sku) for line in order.lines]
    columns = [field.column for field in rows[0]]
    used = [c for index, c in enumerate(columns) if any(row[index].text for row in rows)]
    if kind == "invoice":
        headings = (cell("heading", filler.fill(data["headings"][c]), c) for c in used)
        draft.add("columns", *headings)
    for row in rows:
        draft.add("row", *(field for field in row if field.column in used))
    _add_totals(draft, order, data, rng)
    draft.say("note", *map(filler.fill, words["notes"]))
    return draft


def _draw_lines(catalogue: Catalogue, most: int, rng: Random) -> tuple[OrderLine, ...]:
    if not catalogue.items:
        raise InputError("The catalogue has no items. List at least one.")
    # A seller keeps to one trade, which the start of a SKU usually names.
    prefix = rng.choice(catalogue.items).sku[:2]
    trade = [item for item in catalogue.items if item.sku.startswith(prefix)]
    if len(trade) < _FEWEST_ITEMS:
        trade = list(catalogue.items)
    items = rng.sample(trade, min(rng.randint(_FEWEST_ITEMS, 8), len(trade)))
    return tuple(
        OrderLine(
            item.key, Decimal(rng.randint(1, most)), _unit(item, catalogue), _price(item, rng)
        )
        for item in items
    )


def _unit(item: Item, catalogue: Catalogue) -> str:
    unit = catalogue.unit_called(item.unit) or catalogue.unit("piece")
    return unit.id if unit else next((each.id for each in catalogue.units), "")


def _price(item: Item, rng: Random) -> Decimal:
    usual = (item.price or Decimal(rng.randint(5, 200))) / _RIYALS_TO_THE_DOLLAR
    return max(_CENT, (usual * rng.randint(800, 1250) / 1000).quantize(_CENT))


def _written(day: datetime.date, months: tuple[str, ...], rng: Random) -> str:
    """Never in a form that could be read with day and month exchanged."""
    month = months[day.month - 1]
    forms = [day.isoformat(), f"{day.day} {month} {day.year}", f"{day.day} {month[:3]} {day.year}"]
    if day.day > 12:
        forms.append(f"{day:%d/%m/%Y}")
    return rng.choice(forms)


def _row(order: Order, line: OrderLine, catalogue: Catalogue, with_sku: bool) -> list[Field]:
    item, unit = look_up(line, catalogue)
    return [
        cell("sku", item.sku if with_sku and item.sku != item.name else "", "sku", item.key),
        cell("item", capitalised(item.english) or item.name, "item", item.key),
        cell("quantity", str(line.quantity), "quantity"),
        cell("unit", unit.written(False, line.quantity), "unit", unit.id),
        cell("label", "@" if order.kind == "receipt" else "", "at"),
        cell("price", f"{line.price:f}", "price"),
        cell("amount", f"{order.amount(line):,f}", "amount"),
    ]


def _add_totals(draft: Draft, order: Order, data: Mapping[str, Any], rng: Random) -> None:
    subtotal, tax, total = order.totals()
    tax_name = data["tax_names"].get(order.currency, "VAT")
    sums = [
        ("Subtotal", subtotal),
        (f"{tax_name} {order.vat_percent}%", tax),
        (f"{rng.choice(data[order.kind]['total'])} {order.currency}", total),
    ]
    for label, value in sums:
        draft.add("total", cell("label", label), cell("total", f"{value:,f}"))
    if order.kind == "receipt":
        note = rng.choice((5, 10, 20, 50))
        cash = ((total // note + 1) * note).quantize(_CENT)
        paid = [("Cash", cash), ("Change", cash - total)]
        for label, value in paid if rng.random() < 0.5 else [("Card", total)]:
            draft.add("payment", cell("label", label), cell("paid", f"{value:,f}"))
