"""A Gulf tax invoice of 5 to 120 lines, on which every sum adds up."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from random import Random

from tashif.documents.catalogue import Catalogue, Item
from tashif.documents.gulf import codes
from tashif.documents.gulf.amounts_in_words import amount_in_words
from tashif.documents.gulf.countries import GulfCountry, vat_countries
from tashif.documents.gulf.goods import GoodsLine, draw_items, draw_line, trade_of
from tashif.documents.gulf.paper import draw_day, draw_time, paper_facts
from tashif.documents.gulf.parties import draw_account, draw_party
from tashif.documents.gulf.tables import Facts, compose, term

_LINE_COUNTS = {(5, 11): 20, (12, 22): 47, (23, 45): 23, (46, 120): 10}  # with their weights
_LINE_CODES = {("code",): 35, ("batch",): 35, ("code", "batch"): 18, (): 12}
_WITH_DISCOUNTS = 0.3
_DISCOUNT_PERCENTS = (0, 0, 2, 3, 5, 10)


@dataclass(frozen=True, slots=True)
class Sale:
    """What an invoice is written from. Parties are as `draw_party` gives them."""

    country: GulfCountry
    date: datetime.date
    number: str
    seller: Facts
    buyer: Facts
    lines: tuple[GoodsLine, ...]


def generate(rng: Random, catalogue: Catalogue) -> Facts:
    """The keys of the schema, those that `tashif.documents.gulf` lists, and:

    seller, buyer, bank
    time, supply_date, due_date, payment_terms (Term), delivery_note, customer_number
    gross, total_discount   before discounts, and their sum; both None without discounts
    total_in_words          Term
    qr                      the text of the QR code; None outside Saudi Arabia
    items                   also vat_percent, tax, and total (with VAT)

    `code`, `batch` and `discount` are None in every row or in none.
    """
    return invoice_facts(draw_sale(rng, catalogue), rng)


def draw_sale(rng: Random, catalogue: Catalogue) -> Sale:
    country, day = rng.choice(vat_countries()), draw_day(rng)
    fewest, most = rng.choices(list(_LINE_COUNTS), list(_LINE_COUNTS.values()))[0]
    items = draw_items(catalogue, rng.randint(fewest, most), rng)
    return Sale(
        country=country,
        date=day,
        number=codes.draw_serial(("INV", "SI", "TI", "TX"), day, rng),
        seller=draw_party(trade_of(items[0]), country, rng),
        buyer=draw_party("customer", country, rng),
        lines=_draw_lines(items, catalogue, country, rng),
    )


def invoice_facts(sale: Sale, rng: Random) -> Facts:
    """Works out a sale's sums, and draws what it leaves open: tax numbers, bank, small print.

    The rows' `tax` and `total` are None if, once rounded, they would not add up to the invoice's.
    """
    country, day = sale.country, sale.date
    amounts = [line.amount(country.currency) for line in sale.lines]
    subtotal = sum(amounts, Decimal(0))
    tax = country.vat(subtotal)
    discount = sum(line.discount or 0 for line in sale.lines)
    taxed_by_line = _taxes_add_up(amounts, country)
    tax_number, time = codes.draw_tax_number(country, rng), draw_time(rng)
    credit_days = rng.choice((15, 30, 30, 45, 60, 90))
    total = subtotal + tax
    return {
        **paper_facts("tax_invoice", country, day, rng, {"credit_days": str(credit_days)}),
        **draw_account(country, rng),
        "number": sale.number,
        "time": time,
        "supply_date": day - datetime.timedelta(rng.choice((0, 0, 1, 2, 5))),
        "due_date": day + datetime.timedelta(credit_days),
        "payment_terms": compose(term("Net {} days ~ آجل {} يوما"), str(credit_days)),
        "order_reference": codes.draw_serial(("PO", "LPO", "ORD"), day, rng),
        "delivery_note": codes.draw_serial(("DN", "DO"), day, rng),
        "customer_number": codes.draw_code("C######", rng),
        "seller": sale.seller,
        "seller_tax_number": tax_number,
        "buyer": sale.buyer,
        "buyer_tax_number": codes.draw_tax_number(country, rng),
        "items": [
            {
                **line.facts(number),
                "code": line.code,
                "batch": line.batch,
                "discount": line.discount,
                "amount": amount,
                "vat_percent": country.vat_percent,
                "tax": country.vat(amount) if taxed_by_line else None,
                "total": amount + country.vat(amount) if taxed_by_line else None,
            }
            for number, (line, amount) in enumerate(zip(sale.lines, amounts, strict=True), 1)
        ],
        "gross": subtotal + discount if discount else None,
        "total_discount": discount or None,
        "subtotal": subtotal,
        "tax": tax,
        "total": total,
        "total_in_words": amount_in_words(total, country.currency),
        "qr": codes.qr_payload(country, sale.seller["name"], tax_number, day, time, total, tax),
    }


def _draw_lines(
    items: Sequence[Item], catalogue: Catalogue, country: GulfCountry, rng: Random
) -> tuple[GoodsLine, ...]:
    money = country.currency
    columns = rng.choices(list(_LINE_CODES), list(_LINE_CODES.values()))[0]
    batch_form, discounted = codes.draw_batch_form(rng), rng.random() < _WITH_DISCOUNTS

    def draw(item: Item) -> GoodsLine:
        line = draw_line(item, catalogue, money, rng)
        discount = money.rounded(line.amount(money) * rng.choice(_DISCOUNT_PERCENTS) / 100)
        return replace(
            line,
            discount=discount if discounted else None,
            code=codes.draw_barcode(country, rng) if "code" in columns else None,
            batch=codes.draw_code(batch_form, rng) if "batch" in columns else None,
        )

    lines: list[GoodsLine] = []
    amounts: list[Decimal] = []
    for item in items:
        # A line is drawn again if its rounding would part the rows' VAT from the subtotal's.
        line = draw(item)
        while not _taxes_add_up([*amounts, line.amount(money)], country):
            line = draw(item)
        lines.append(line)
        amounts.append(line.amount(money))
    return tuple(lines)


def _taxes_add_up(amounts: Sequence[Decimal], country: GulfCountry) -> bool:
    return sum(map(country.vat, amounts)) == country.vat(sum(amounts, Decimal(0)))
