"""Delivery notes and purchase orders, generated or from a user's records."""

from functools import partial
from random import Random
from typing import Any

from tashif.documents.catalogue import Catalogue
from tashif.documents.countries import currency_term
from tashif.documents.glossary import TERMS
from tashif.documents.order import Order, draw_order
from tashif.documents.order_schema import ORDER_SCHEMA

SCHEMA = ORDER_SCHEMA


def generate(kind: str, rng: Random, catalogue: Catalogue) -> dict[str, Any]:
    return order_facts(draw_order(kind, catalogue, rng), catalogue)


def order_facts(order: Order, catalogue: Catalogue) -> dict[str, Any]:
    """What an order leaves empty is empty here too."""
    items, needs_sku = [], False
    for line in order.lines:
        item, unit = line.look_up(catalogue)
        needs_sku |= not any(catalogue.identifies(n, item) for n in (item.name, item.arabic))
        figures = {"quantity": line.quantity, "price": line.price, "amount": order.amount(line)}
        items.append({"item": item, "unit": unit, **figures})
    return {
        "kind": order.kind,
        "title": TERMS.get(order.kind),
        "number": order.number,
        "date": order.date,
        "supplier": order.supplier,
        "address": order.address,
        "customer": order.customer,
        "place": order.place,
        "currency": currency_term(order.currency),
        "items": items,
        "needs_sku": needs_sku,  # some name alone does not tell its item
        "vat_percent": order.vat_percent or None,
        **order.totals()._asdict(),
    }


GENERATORS = {kind: partial(generate, kind) for kind in ("delivery_note", "purchase_order")}
