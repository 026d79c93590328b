"""An order: the facts of a business document, before any choice of wording."""

import datetime
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from random import Random
from typing import NamedTuple

from tashif.documents.catalogue import Catalogue, Item, Unit
from tashif.documents.countries import (
    COMPANY_NAMES,
    COUNTRIES,
    CUSTOMER_TRADES,
    SUPPLIER_TRADES,
    Country,
    currency_decimals,
)
from tashif.documents.glossary import Term
from tashif.documents.schema import Json
from tashif.errors import InputError

_FIRST_DAY = datetime.date(2025, 1, 1)
_EXACT = Context(prec=80, rounding=ROUND_HALF_UP)


@dataclass(frozen=True, slots=True)
class OrderLine:
    item: str  # an `Item.key` of the catalogue
    quantity: Decimal
    unit: str  # a `Unit.id` of the catalogue, or empty
    price: Decimal  # of one unit; printed with all its decimals

    def look_up(self, catalogue: Catalogue) -> tuple[Item, Unit]:
        item = catalogue.item(self.item)
        unit = catalogue.unit(self.unit) if self.unit else Unit("")
        if item is None:
            raise InputError(f"The item {self.item!r} is not in the catalogue. Add it there.")
        if unit is None:
            raise InputError(f"The unit {self.unit!r} is not in the catalogue. Add it there.")
        return item, unit


class Totals(NamedTuple):
    subtotal: Decimal
    vat: Decimal
    total: Decimal


@dataclass(frozen=True, slots=True)
class Order:
    """What is left empty is left off the page. A name is a string, or a `Term` of two languages."""

    kind: str
    date: datetime.date
    lines: tuple[OrderLine, ...]
    currency: str = ""  # an ISO 4217 code, or any other text
    number: str = ""
    supplier: Term | str = ""
    customer: Term | str = ""
    address: Term | str = ""  # the supplier's
    place: Term | str = ""  # of delivery
    vat_percent: Decimal = Decimal(0)

    def answer(self, catalogue: Catalogue) -> Json:
        items = [
            {
                "item": line.look_up(catalogue)[0].name,
                "quantity": f"{line.quantity:f}",
                "unit": line.unit,
                "price": f"{line.price:f}",
            }
            for line in self.lines
        ]
        return {"date": self.date.isoformat(), "items": items}

    def amount(self, line: OrderLine) -> Decimal:
        return self._rounded(_EXACT.multiply(line.quantity, line.price))

    def totals(self) -> Totals:
        """Sums of the rounded amounts, so that the printed figures add up."""
        subtotal = Decimal(0)
        for line in self.lines:
            subtotal = _EXACT.add(subtotal, self.amount(line))
        vat = self._rounded(_EXACT.multiply(subtotal, self.vat_percent / 100))
        return Totals(subtotal, vat, _EXACT.add(subtotal, vat))

    def _rounded(self, money: Decimal) -> Decimal:
        return _EXACT.quantize(money, Decimal(1).scaleb(-currency_decimals(self.currency)))


def draw_order(kind: str, catalogue: Catalogue, rng: Random) -> Order:
    """Three to five items, between two fictional companies of one Gulf country."""
    if not catalogue.items:
        raise InputError("The catalogue has no items. List at least one.")
    country = rng.choice(COUNTRIES)
    home, destination = rng.sample(country.places, 2)
    supplier, customer = rng.sample(COMPANY_NAMES, 2)
    items = rng.sample(catalogue.items, min(rng.choice((3, 3, 4, 4, 5)), len(catalogue.items)))
    return Order(
        kind=kind,
        date=_FIRST_DAY + datetime.timedelta(days=rng.randrange(730)),
        lines=tuple(_draw_line(item, country, catalogue, rng) for item in items),
        currency=country.currency.english,
        number=f"{'PO' if kind == 'purchase_order' else 'DN'}-{rng.randint(10_000, 99_999)}",
        supplier=_company(supplier, rng.choice(SUPPLIER_TRADES)),
        customer=_company(customer, rng.choice(CUSTOMER_TRADES)),
        address=Term(
            f"{home.english}, {country.name.english}", f"{home.arabic}، {country.name.arabic}"
        ),
        place=destination if kind == "chat" or rng.random() < 0.15 else "",
        vat_percent=country.vat_percent if kind == "purchase_order" else Decimal(0),
    )


def _company(name: Term, trade: Term) -> Term:
    return Term(trade.english.format(name.english), trade.arabic.format(name.arabic))


def _draw_line(item: Item, country: Country, catalogue: Catalogue, rng: Random) -> OrderLine:
    usual = item.price or Decimal(rng.randint(5, 200))
    step = Decimal(rng.choice((5, 25, 50))).scaleb(-currency_decimals(country.currency.english))
    price = usual * country.per_riyal * rng.randint(85, 115) / 100
    unit = catalogue.unit_called(item.unit)
    if unit is None and catalogue.units:
        unit = catalogue.unit("piece") or catalogue.units[0]
    quantity = rng.randint(2, 12) if usual > 300 or rng.random() < 0.5 else rng.randint(13, 120)
    return OrderLine(
        item.key, Decimal(quantity), unit.id if unit else "", max(1, round(price / step)) * step
    )
