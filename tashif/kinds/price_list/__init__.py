"""A wholesaler's price list, with bar codes and a lower price for quantity."""

import datetime
from random import Random

from tashif.documents.catalogue import Catalogue
from tashif.documents.gulf import codes
from tashif.documents.gulf.countries import gulf_countries
from tashif.documents.gulf.goods import draw_items, draw_line, trade_of
from tashif.documents.gulf.paper import draw_day, paper_facts
from tashif.documents.gulf.parties import draw_account, draw_party
from tashif.documents.gulf.tables import Facts, draw_term

_LINES = (20, 32)
_BULK_QUANTITIES = (6, 10, 12, 20, 24, 25, 36, 48, 50, 100)
_BULK_PER_MILLE = (850, 970)
_WITH_BULK_PRICE = 0.85
_AVAILABILITY = (*["In stock ~ متوفر"] * 5, "Limited ~ كمية محدودة", "To order ~ حسب الطلب")


def generate(rng: Random, catalogue: Catalogue) -> Facts:
    """The keys of the schema, those that `tashif.documents.gulf` lists, and:

    seller, bank
    edition, minimum_order (money)
    items       have no quantity; also availability (Term), and price_with_tax (None without VAT)

    In some rows `bulk_quantity` and `bulk_price` are both None.
    """
    country, day = rng.choice(gulf_countries()), draw_day(rng)
    money = country.currency
    items = sorted(draw_items(catalogue, rng.randint(*_LINES), rng), key=lambda item: item.key)
    rows = []
    for number, item in enumerate(items, 1):
        line = draw_line(item, catalogue, money, rng)
        price = line.price
        bulk_price = money.rounded(price * rng.randint(*_BULK_PER_MILLE) / 1000)
        in_bulk = rng.random() < _WITH_BULK_PRICE and bulk_price < price
        rows.append(
            {
                **{key: value for key, value in line.facts(number).items() if key != "quantity"},
                "code": codes.draw_barcode(country, rng),
                "price_with_tax": price + country.vat(price) if country.vat_percent else None,
                "bulk_quantity": rng.choice(_BULK_QUANTITIES) if in_bulk else None,
                "bulk_price": bulk_price if in_bulk else None,
                "availability": draw_term(_AVAILABILITY, rng),
            }
        )
    return {
        **paper_facts("price_list", country, day, rng),
        **draw_account(country, rng),
        "number": codes.draw_serial(("PL", "PR", "QT"), day, rng),
        "edition": rng.randint(2, 40),
        "valid_until": day + datetime.timedelta(rng.randint(30, 180)),
        "minimum_order": money.rounded(rng.randrange(250, 3000, 250) * money.per_riyal),
        "seller": draw_party(trade_of(items[0]), country, rng),
        "seller_tax_number": codes.draw_tax_number(country, rng),
        "items": rows,
    }
