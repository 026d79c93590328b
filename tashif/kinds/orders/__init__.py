"""Delivery notes and purchase orders, generated or from a user's records."""

from decimal import Decimal
from functools import partial
from random import Random
from typing import Any

from tashif.documents.catalogue import Catalogue
from tashif.documents.countries import currency_term
from tashif.documents.glossary import TERMS
from tashif.documents.gulf import codes
from tashif.documents.gulf.amounts_in_words import amount_in_words
from tashif.documents.gulf.countries import gulf_countries
from tashif.documents.gulf.goods import draw_items, draw_line, trade_of
from tashif.documents.gulf.paper import draw_day, paper_facts
from tashif.documents.gulf.parties import draw_party
from tashif.documents.gulf.tables import Facts, compose, term
from tashif.documents.order import Order, OrderLine, draw_order
from tashif.documents.order_schema import ORDER_SCHEMA

SCHEMA = ORDER_SCHEMA

_LINES = (8, 25)
_PREFIXES = {"delivery_note": ("DN", "DO"), "purchase_order": ("PO", "LPO")}
_WITH_BATCHES = 0.4


def generate(kind: str, rng: Random, catalogue: Catalogue) -> dict[str, Any]:
    """A short order, with no more facts than a user's record has."""
    return order_facts(draw_order(kind, catalogue, rng), catalogue)


def generate_paper(kind: str, rng: Random, catalogue: Catalogue) -> Facts:
    """The keys of `order_facts`, and under `paper` what only a generated order has:

    those that `tashif.documents.gulf` lists, but for dates, since the parser allows a page one
    seller, buyer, seller_tax_number, buyer_tax_number, total_in_words (Term)
    reference (the other party's number), vehicle, payment_terms (Term)

    The rows also have `batch`, which is None in all of them or in none.
    """
    country, day = rng.choice(gulf_countries()), draw_day(rng)
    money, is_purchase = country.currency, kind == "purchase_order"
    items = draw_items(catalogue, rng.randint(*_LINES), rng)
    lines = [draw_line(item, catalogue, money, rng) for item in items]
    seller = draw_party(trade_of(items[0]), country, rng)
    buyer = draw_party("customer", country, rng)
    order = Order(
        kind=kind,
        date=day,
        lines=tuple(
            OrderLine(line.item.key, line.quantity, line.unit.id if line.unit else "", line.price)
            for line in lines
        ),
        currency=money.code,
        number=codes.draw_code(f"{rng.choice(_PREFIXES[kind])}-{'#' * rng.randint(5, 8)}", rng),
        supplier=seller["name"],
        customer=buyer["name"],
        address=seller["address"],
        vat_percent=Decimal(country.vat_percent or 0) * is_purchase,
    )
    facts = order_facts(order, catalogue)
    # Without a unit to go by, the parser would take a batch for the quantity.
    if not is_purchase and all(line.unit for line in lines) and rng.random() < _WITH_BATCHES:
        form = codes.draw_batch_form(rng)
        facts["items"] = [row | {"batch": codes.draw_code(form, rng)} for row in facts["items"]]
    credit_days = str(rng.choice((15, 30, 30, 45, 60, 90)))
    shared = paper_facts(kind, country, day, rng, {"credit_days": credit_days})
    facts["paper"] = {
        **{key: value for key, value in shared.items() if not key.endswith("date")},
        "seller": seller,
        "buyer": buyer,
        "seller_tax_number": codes.draw_tax_number(country, rng),
        "buyer_tax_number": codes.draw_tax_number(country, rng),
        "reference": codes.draw_code("QT-######" if is_purchase else "PO-######", rng),
        "vehicle": codes.draw_vehicle(rng),
        "payment_terms": compose(term("Net {} days ~ آجل {} يوما"), credit_days),
        "total_in_words": amount_in_words(facts["total"], money),
    }
    return facts


def order_facts(order: Order, catalogue: Catalogue) -> dict[str, Any]:
    """What an order leaves empty is empty here too."""
    items, needs_sku = [], False
    for number, line in enumerate(order.lines, 1):
        item, unit = line.look_up(catalogue)
        needs_sku |= not any(catalogue.identifies(n, item) for n in (item.name, item.arabic))
        figures = {"quantity": line.quantity, "price": line.price, "amount": order.amount(line)}
        items.append({"line": number, "item": item, "unit": unit, "batch": None, **figures})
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
        "paper": None,
    }


GENERATORS = {kind: partial(generate_paper, kind) for kind in _PREFIXES}
