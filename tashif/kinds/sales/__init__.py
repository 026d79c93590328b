"""Invoices and till receipts that add up, with the answer that they hold."""

from decimal import Decimal
from functools import partial
from random import Random
from typing import Any

from tashif.documents.catalogue import Catalogue, Item
from tashif.documents.corpus.grammar import Filler
from tashif.documents.corpus.library import draw_day, load_library, read_data
from tashif.documents.order import Order, OrderLine
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.errors import InputError
from tashif.kinds.orders import order_facts

SCHEMA = ORDER_SCHEMA

_FEWEST_ITEMS = 3
_CENT = Decimal("0.01")
_RIYALS_TO_THE_DOLLAR = 4  # the catalogue's usual prices are in riyals


def generate(kind: str, rng: Random, catalogue: Catalogue) -> dict[str, Any]:
    """`kind` is `invoice` or `receipt`."""
    data = read_data("sales")
    words = data[kind]
    fill = Filler(load_library("english").slots, rng).fill
    currency, rates = rng.choice(list(data["tax_rates"].items()))
    order = Order(
        kind,
        draw_day(rng),
        _draw_lines(catalogue, 6 if kind == "receipt" else 40, rng),
        currency,
        vat_percent=Decimal(rng.choice(rates)),
    )
    subtotal, tax, total = order.totals()
    tax_name = data["tax_names"].get(currency, "VAT")
    return order_facts(order, catalogue) | {
        "supplier": fill(words["seller"]),
        "address": list(map(fill, words["contact"])),
        "title": fill(words["title"]),
        "date_label": fill(words["date"]),
        "details": [_entry(fill(label), fill(value), role) for label, role, value in words["meta"]],
        "headings": {column: fill(pattern) for column, pattern in data["headings"].items()},
        "totals": [
            _entry("Subtotal", subtotal, "total"),
            _entry(f"{tax_name} {order.vat_percent}%", tax, "total"),
            _entry(f"{rng.choice(words['total'])} {currency}", total, "total"),
        ],
        "payments": [_entry(label, value, "paid") for label, value in _payments(total, rng)],
        "notes": list(map(fill, words["notes"])),
    }


def _entry(label: str, value: Decimal | str, role: str) -> dict[str, Any]:
    return {"label": label, "value": value, "role": role}


def _payments(total: Decimal, rng: Random) -> list[tuple[str, Decimal]]:
    note = rng.choice((5, 10, 20, 50))
    cash = ((total // note + 1) * note).quantize(_CENT)
    return [("Cash", cash), ("Change", cash - total)] if rng.random() < 0.5 else [("Card", total)]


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


GENERATORS = {kind: partial(generate, kind) for kind in ("invoice", "receipt")}
