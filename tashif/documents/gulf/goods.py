"""A wholesaler's catalogue, and the rows of goods that papers list from any catalogue."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache
from random import Random

from tashif.documents.catalogue import Catalogue, Item, Unit, builtin_catalogue
from tashif.documents.glossary import Term
from tashif.documents.gulf.codes import draw_code
from tashif.documents.gulf.countries import Currency
from tashif.documents.gulf.tables import Facts, read_table, term
from tashif.errors import InputError

_GRADES = re.compile(r"\[(.*)\]")
_FIRST_SKU, _SKU_STEP = 50_113, 137
_DEARER_GRADE = Decimal("0.06")  # each grade costs this much more than the first
_DEAR = 300  # riyals; dearer goods are bought a few at a time
_WEIGHED = ("kg", "ton")


@dataclass(frozen=True, slots=True)
class GoodsLine:
    item: Item
    quantity: Decimal
    unit: Unit | None
    price: Decimal  # of one unit, before VAT
    discount: Decimal | None = None  # off the whole line
    code: str | None = None
    batch: str | None = None

    def amount(self, currency: Currency) -> Decimal:
        return currency.rounded(self.quantity * self.price) - (self.discount or 0)

    def facts(self, line: int) -> Facts:
        """What the rows of every kind have."""
        return {
            "line": line,
            "sku": self.item.sku or None,
            "item": self.item,
            "quantity": self.quantity,
            "unit": self.unit,
            "price": self.price,
        }


@cache
def trade_catalogue() -> Catalogue:
    """The built-in catalogue, and six trades' goods in their grades and pack sizes."""
    builtin = builtin_catalogue()
    units = (
        Unit(id, id, plural, arabic, arabic_plural, abbreviations=(short,) if short else ())
        for id, plural, arabic, arabic_plural, short in read_table("goods")["units"]
    )
    return Catalogue((*builtin.items, *_tariff_headings()), (*builtin.units, *units))


def trade_of(item: Item) -> str:
    return item.sku[:2]


def keeps(item: Item) -> bool:
    """Whether it is of a trade whose goods are known never to expire."""
    return trade_of(item) in read_table("goods")["lasting"]


def draw_items(
    catalogue: Catalogue, count: int, rng: Random, perishable: bool = False
) -> list[Item]:
    """`count` different items, or all that there are, of one trade if any has so many.

    With `perishable`, a trade whose goods expire is taken where there is one.
    """
    if not catalogue.items:
        raise InputError("The catalogue has no items. List at least one.")
    trades = [items for items in catalogue.index(_by_trade).values() if len(items) >= count]
    if perishable:
        trades = [items for items in trades if not keeps(items[0])] or trades
    stock = rng.choice(trades) if trades else catalogue.items
    places = rng.sample(range(len(stock)), min(count, len(stock)))
    # Many systems print in the catalogue's order, which puts like goods side by side.
    return [stock[place] for place in (sorted(places) if rng.random() < 0.4 else places)]


def draw_line(
    item: Item, catalogue: Catalogue, currency: Currency, rng: Random, most: int = 120
) -> GoodsLine:
    """Up to `most` of an item in its usual unit, at about its usual price."""
    usual = item.price or Decimal(rng.randint(5, 200))
    step = Decimal(rng.choice((1, 5, 5, 25))).scaleb(-currency.decimals)
    price = max(1, round(usual * currency.per_riyal * rng.randint(85, 120) / 100 / step)) * step
    unit = catalogue.unit_called(item.unit) or catalogue.unit("piece")
    unit = unit or next(iter(catalogue.units), None)
    few = usual > _DEAR or rng.random() < 0.5
    quantity = Decimal(rng.randint(1, min(most, 12) if few else most))
    if unit and unit.id in _WEIGHED and rng.random() < 0.5:
        quantity += Decimal(rng.choice(("0.25", "0.5", "0.75")))
    return GoodsLine(item, quantity, unit, price)


def draw_expiry(day: datetime.date, rng: Random) -> datetime.date:
    return day + datetime.timedelta(rng.randint(120, 1000))


def draw_tariff_code(item: Item, rng: Random) -> str:
    """Twelve digits, of which the first six are the item's HS heading where that is known."""
    heading = _tariff_headings().get(item) or read_table("goods")["builtin_headings"].get(item.sku)
    return draw_code(f"{heading or f'{rng.randint(28, 76)}0###'}##00##", rng)


def _by_trade(catalogue: Catalogue) -> dict[str, list[Item]]:
    trades: dict[str, list[Item]] = {}
    for item in catalogue.items:
        trades.setdefault(trade_of(item), []).append(item)
    return trades


@cache
def _tariff_headings() -> dict[Item, str]:
    """Every composed item, with its heading."""
    table = read_table("goods")
    headings: dict[Item, str] = {}
    for trade, products in table["trades"].items():
        serial = _FIRST_SKU
        for name, unit, sizes, price, heading in products:
            for rank, grade in enumerate(_grades(term(name))):
                for pair, multiple in table["sizes"][sizes]:
                    size = term(pair)
                    usual = price * Decimal(str(multiple)) * (1 + rank * _DEARER_GRADE)
                    item = Item(
                        f"{trade}-{serial}",
                        f"{grade.english} {size.english}",
                        f"{grade.arabic} {size.arabic}",
                        unit=unit,
                        price=round(usual, 2),
                    )
                    headings[item] = heading
                    serial += _SKU_STEP
    return headings


def _grades(name: Term) -> Iterator[Term]:
    def spelt_out(text: str) -> list[str]:
        found = _GRADES.search(text)
        return [_GRADES.sub(grade, text) for grade in found[1].split("|")] if found else [text]

    for english, arabic in zip(spelt_out(name.english), spelt_out(name.arabic), strict=True):
        yield Term(english, arabic)
