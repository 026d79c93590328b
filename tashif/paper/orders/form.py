"""The lines of a delivery note or a purchase order."""

from collections.abc import Iterator
from random import Random

from tashif.documents.catalogue import Catalogue
from tashif.documents.glossary import TERMS, Term
from tashif.documents.model import Field, Line
from tashif.documents.order import Order
from tashif.paper.orders.wording import OrderWording, cell, line

_NOTES = {"delivery_note": ("condition", "check"), "purchase_order": ("cash", "transfer")}
_SIGNERS = {"delivery_note": ("received", "driver"), "purchase_order": ("approved", "signature")}


def form_lines(
    order: Order, wording: OrderWording, catalogue: Catalogue, rng: Random
) -> list[Line]:
    lines = [
        *_head(order, wording, rng),
        *_table(order, wording, catalogue, rng),
        *_totals(order, wording),
    ]
    if rng.random() < 0.2:
        note = wording.term(rng.choice(_NOTES[order.kind]))
        lines.append(line("note", "note", cell("text", note)))
    signers = _SIGNERS[order.kind][: rng.randint(1, 2)]
    lines += [line(id, "signature", cell("label", wording.term(id))) for id in signers]
    return [each for each in lines if each.fields]


def _both(role: str, name: Term | str, wording: OrderWording) -> list[Field]:
    """The name in the main language, then in the other."""
    if isinstance(name, str):
        return [cell(role, name)]
    texts = dict.fromkeys((name.written(wording.arabic), name.written(not wording.arabic)))
    return [cell(role, text) for text in texts]


def _head(order: Order, wording: OrderWording, rng: Random) -> Iterator[Line]:
    yield line("supplier", "letterhead", *_both("supplier", order.supplier, wording))
    yield line("address", "letterhead", cell("address", wording.name(order.address)))
    yield line("title", "title", *_both("title", TERMS[order.kind], wording))
    languages = 2 if rng.random() < 0.25 else 1
    values = (
        (rng.choice(("number", "reference")), cell("number", order.number)),
        ("date", wording.date(order.date)),
        (
            "buyer" if order.kind == "purchase_order" else "customer",
            cell("customer", wording.name(order.customer)),
        ),
        ("place", cell("place", wording.name(order.place))),
    )
    for label, value in values:
        if value.text:
            labels = _both("label", TERMS[label], wording)[:languages]
            yield line(value.role, "meta", *labels, value)


def _table(
    order: Order, wording: OrderWording, catalogue: Catalogue, rng: Random
) -> Iterator[Line]:
    rows = []
    for number, entry in enumerate(order.lines, 1):
        item, unit = entry.look_up(catalogue)
        rows.append(
            {
                "index": cell("index", wording.number(number)),
                "sku": cell("sku", item.sku, item.key),
                "item": cell("item", item.english, item.key),
                "item_ar": cell("item", item.arabic, item.key),
                "quantity": cell("quantity", wording.number(entry.quantity)),
                "unit": cell("unit", unit.written(wording.arabic), unit.id),
                "price": cell("price", wording.money(entry.price)),
                "amount": cell("amount", wording.money(order.amount(entry))),
            }
        )
    names = ("item_ar", "item") if wording.arabic else ("item", "item_ar")
    first = rng.choice((("index",), ("sku",), ("sku",), ("index", "sku"), ()))
    columns = [*first, *names, "quantity", "unit", "price"]
    if order.kind == "purchase_order" or rng.random() < 0.5:
        columns.append("amount")
    name_heading = TERMS[rng.choice(("item", "description"))]
    headings = {"item": name_heading.english, "item_ar": name_heading.arabic}
    if not wording.arabic and rng.random() < 0.7:
        headings["quantity"] = TERMS["quantity"].short
    texts = (headings.get(column) or wording.term(column) for column in columns)
    yield line("columns", "columns", *(cell("heading", text) for text in texts))
    for number, row in enumerate(rows, 1):
        yield line(f"row{number}", "row", *(row[column] for column in columns))


def _totals(order: Order, wording: OrderWording) -> Iterator[Line]:
    subtotal, vat, total = order.totals()
    if order.vat_percent:
        rate = wording.number(order.vat_percent) + ("٪" if wording.digits == "arabic" else "%")
        for id, label, value in (
            ("subtotal", wording.term("subtotal"), subtotal),
            ("vat", f"{wording.term('vat')} {rate}", vat),
        ):
            yield line(id, "total", cell("label", label), cell("total", wording.money(value)))
    yield line(
        "total",
        "total",
        cell("label", wording.term("total")),
        cell("total", wording.money(total)),
        cell("currency", wording.currency()),
    )
