"""The till receipt of a cash-and-carry, whose prices are before any VAT."""

from decimal import Decimal
from random import Random

from tashif.documents.catalogue import Catalogue
from tashif.documents.gulf import codes
from tashif.documents.gulf.countries import Currency, gulf_countries
from tashif.documents.gulf.goods import draw_items, draw_line, trade_of
from tashif.documents.gulf.paper import draw_day, draw_time, paper_facts
from tashif.documents.gulf.parties import draw_party
from tashif.documents.gulf.tables import Facts, draw_term, term

_LINES = (12, 28)
_MOST_OF_AN_ITEM = 9
_NUMBER_FORMS = ("####-##-######", "R###########", "##############", "T##-#########")
_CARDS = ("Debit card ~ بطاقة خصم", "Credit card ~ بطاقة ائتمان", "Card ~ بطاقة")
_BY_CARD, _WITH_BARCODES, _WITH_LOYALTY = 0.65, 0.8, 0.6


def generate(rng: Random, catalogue: Catalogue) -> Facts:
    """The keys of the schema, those that `tashif.documents.gulf` lists, and:

    seller
    time, till, cashier (a staff number), item_count (of lines)
    payment_method (Term), paid, change (None by card), card and approval (None in cash)
    points      earned; None without a `loyalty_number`
    qr          the text of the QR code; None outside Saudi Arabia

    Without VAT, `tax` and `seller_tax_number` are None. `code` is None in every row or in none.
    """
    country, day, time = rng.choice(gulf_countries()), draw_day(rng), draw_time(rng)
    money = country.currency
    items = draw_items(catalogue, rng.randint(*_LINES), rng)
    lines = [draw_line(item, catalogue, money, rng, _MOST_OF_AN_ITEM) for item in items]
    subtotal = sum((line.amount(money) for line in lines), Decimal(0))
    tax = country.vat(subtotal)
    total = subtotal + tax
    seller = draw_party(trade_of(items[0]), country, rng)
    tax_number = codes.draw_tax_number(country, rng)
    with_barcodes, is_member = rng.random() < _WITH_BARCODES, rng.random() < _WITH_LOYALTY
    facts = paper_facts("till_receipt", country, day, rng)
    if country.vat_percent:
        facts["title"] = term("Simplified Tax Invoice ~ فاتورة ضريبية مبسطة")
    return {
        **facts,
        "number": codes.draw_code(rng.choice(_NUMBER_FORMS), rng),
        "time": time,
        "till": f"{rng.randint(1, 24):02}",
        "cashier": codes.draw_code("####", rng),
        "seller": seller,
        "seller_tax_number": tax_number,
        "items": [
            {
                **line.facts(number),
                "code": codes.draw_barcode(country, rng) if with_barcodes else None,
                "amount": line.amount(money),
            }
            for number, line in enumerate(lines, 1)
        ],
        "item_count": len(lines),
        "subtotal": subtotal,
        "tax": tax if country.vat_percent else None,
        "total": total,
        **_draw_payment(total, money, rng),
        "loyalty_number": codes.draw_code("9############", rng) if is_member else None,
        "points": int(total / money.per_riyal / 10) if is_member else None,
        "qr": codes.qr_payload(country, seller["name"], tax_number, day, time, total, tax),
    }


def _draw_payment(total: Decimal, money: Currency, rng: Random) -> Facts:
    by_card = rng.random() < _BY_CARD
    note = rng.choice((1, 5, 10, 20) if money.decimals == 3 else (10, 50, 100, 500))
    paid = total if by_card else money.rounded((total // note + 1) * note)
    return {
        "payment_method": draw_term(_CARDS, rng) if by_card else term("Cash ~ نقدا"),
        "paid": paid,
        "change": None if by_card else paid - total,
        "card": codes.draw_code("XXXX-####", rng) if by_card else None,
        "approval": codes.draw_code("######", rng) if by_card else None,
        "payment_reference": codes.draw_code("############", rng) if by_card else None,
    }
