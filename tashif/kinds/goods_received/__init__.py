"""A storekeeper's note of what arrived: batches, expiry dates, and counts corrected by hand."""

import datetime
from decimal import Decimal
from random import Random

from tashif.documents.catalogue import Catalogue
from tashif.documents.corrections import Corrected
from tashif.documents.gulf import codes
from tashif.documents.gulf.countries import gulf_countries
from tashif.documents.gulf.goods import draw_expiry, draw_items, draw_line, keeps, trade_of
from tashif.documents.gulf.paper import draw_day, draw_time, paper_facts
from tashif.documents.gulf.parties import draw_party
from tashif.documents.gulf.tables import Facts, compose, draw_term

_LINES = (12, 24)
_MOST_CORRECTED, _MOST_SHORT_SHIPPED = 4, 3
_FOUND_AT_THE_DOOR = ("Damaged ~ تالف", "Short ~ ناقص", "Wet ~ مبلل", "Rejected ~ مرفوض")
_KNOWN_BEFOREHAND = ("To follow ~ يورد لاحقا", "Part supply ~ توريد جزئي")
_STORES = (
    "Main store {} ~ المستودع الرئيسي {}",
    "Central store {} ~ المخزن المركزي {}",
    "Branch store {} ~ مستودع الفرع {}",
)


def generate(rng: Random, catalogue: Catalogue) -> Facts:
    """The keys of the schema, those that `tashif.documents.gulf` lists, and:

    buyer (who issues the note), seller, seller_tax_number, buyer_tax_number
    time, order_date, store (Term), vehicle, item_count (of lines), total_ordered
    items       also location (a shelf) and remark (a Term where less came than was ordered)

    In a few rows `quantity` is `Corrected`: the ordered quantity was printed, and the count
    written by hand. So the note has no amounts, which those corrections would make false.
    """
    country, day = rng.choice(gulf_countries()), draw_day(rng)
    items = draw_items(catalogue, rng.randint(*_LINES), rng, perishable=True)
    lines = [draw_line(item, catalogue, country.currency, rng) for item in items]
    divisible = [place for place, line in enumerate(lines) if line.quantity >= 2]
    rng.shuffle(divisible)
    by_hand = divisible[: rng.randint(1, _MOST_CORRECTED)]
    short = divisible[: len(by_hand) + rng.randint(0, _MOST_SHORT_SHIPPED)]
    batch_form = codes.draw_batch_form(rng)
    rows = []
    for place, line in enumerate(lines):
        ordered = line.quantity
        received = ordered - rng.randint(1, max(1, int(ordered) // 3)) * (place in short)
        remarks = _FOUND_AT_THE_DOOR if place in by_hand else _KNOWN_BEFOREHAND
        rows.append(
            {
                **line.facts(place + 1),
                "batch": codes.draw_code(batch_form, rng),
                "expiry": None if keeps(line.item) else draw_expiry(day, rng),
                "ordered": ordered,
                "quantity": Corrected(ordered, received) if place in by_hand else received,
                "location": codes.draw_code("@-##-#", rng),
                "remark": draw_term(remarks, rng) if place in short else None,
            }
        )
    order_date = day - datetime.timedelta(rng.randint(2, 20))
    return {
        **paper_facts("goods_received", country, day, rng),
        "number": codes.draw_serial(("GRN", "GR", "SRV"), day, rng),
        "time": draw_time(rng),
        "order_reference": codes.draw_serial(("PO", "LPO", "ORD"), order_date, rng),
        "order_date": order_date,
        "delivery_note": codes.draw_serial(("DN", "DO"), day, rng),
        "seller": draw_party(trade_of(items[0]), country, rng),
        "seller_tax_number": codes.draw_tax_number(country, rng),
        "buyer": draw_party("customer", country, rng),
        "buyer_tax_number": codes.draw_tax_number(country, rng),
        "store": compose(draw_term(_STORES, rng), str(rng.randint(1, 9))),
        "vehicle": codes.draw_vehicle(rng),
        "items": rows,
        "item_count": len(rows),
        "total_ordered": sum((line.quantity for line in lines), Decimal(0)),
    }
