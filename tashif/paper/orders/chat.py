"""The lines of an order confirmed in a chat."""

from dataclasses import replace
from random import Random

from tashif.documents.catalogue import Catalogue
from tashif.documents.glossary import TERMS
from tashif.documents.model import Field, Line
from tashif.documents.order import Order, OrderLine
from tashif.documents.scripts import has_arabic, write_digits
from tashif.paper.orders.wording import OrderWording, cell, line

_OTHER_LANGUAGE = 0.2  # how often a writer changes language for a line


def chat_lines(
    order: Order, wording: OrderWording, catalogue: Catalogue, rng: Random
) -> list[Line]:
    minute = rng.randrange(7 * 60, 11 * 60 + 30)
    seller = wording.name(order.supplier) or wording.term("sales")

    def message(id: str, sender: str, *content: Field) -> Line:
        nonlocal minute
        minute += rng.randint(1, 6)
        time = write_digits(f"{minute // 60:02}:{minute % 60:02}", wording.digits)
        return line(id, "message", cell("time", time), cell("sender", sender), *content)

    greeting = wording.term(rng.choice(("hello", "morning", "salam")))
    news = TERMS[rng.choice(("confirmed", "booked"))].written(rng.random() < 0.5)
    comma = "،" if wording.arabic else ","
    lines = [message("greeting", seller, cell("text", greeting + comma), cell("text", news))]
    for number, entry in enumerate(order.lines, 1):
        content = _item_content(entry, wording, catalogue, rng)
        lines.append(line(f"row{number}", "continued", *content))

    delivery = [cell("text", wording.term(rng.choice(("delivery", "arriving"))))]
    delivery.append(wording.date(order.date))
    if place := wording.name(order.place):
        delivery.append(cell("text", f"{wording.term('to')} {place}"))
    lines.append(message("delivery", seller, *delivery))
    if (customer := wording.name(order.customer)) and rng.random() < 0.6:
        reply = wording.term(rng.choice(("thanks", "agreed")))
        lines.append(message("reply", customer, cell("text", reply)))
    return lines


def _item_content(
    entry: OrderLine, wording: OrderWording, catalogue: Catalogue, rng: Random
) -> list[Field]:
    item, unit = entry.look_up(catalogue)
    arabic = wording.arabic != (rng.random() < _OTHER_LANGUAGE)
    name = catalogue.telling_name(item, arabic)
    arabic = has_arabic(name)
    wording = replace(wording, arabic=arabic, digits=wording.digits if arabic else "western")

    named = [cell("item", name, means=item.key)]
    counted = [
        cell("quantity", wording.number(entry.quantity)),
        cell("unit", unit.written(arabic, entry.quantity), means=unit.id),
    ]
    # `2 boxes 7UP 15L` would leave even a careful reader unsure which number is the count.
    plain = bool(unit.id) and not any(map(str.isdigit, name + counted[1].text))
    count_first = rng.random() < 0.3 and plain
    return [
        *(counted + named if count_first else named + counted),
        cell("text", wording.term("at") if arabic or rng.random() < 0.3 else "@"),
        cell("price", wording.money(entry.price)),
        cell("currency", wording.currency()),
    ]
