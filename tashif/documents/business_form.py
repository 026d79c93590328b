"""The lines of a delivery note or a purchase order."""

from collections.abc import Collection, Iterator
from random import Random

from tashif.documents.catalogue import Catalogue, Item
from tashif.documents.glossary import TERMS, Term
from tashif.documents.model import Field, Line
from tashif.documents.order import Order
from tashif.documents.wording import Wording, cell, line, look_up, telling_name

_NOTES = {"delivery_note": ("condition", "check"), "purchase_order": ("cash", "transfer")}
_SIGNERS = {"delivery_note": ("received", "driver"), "purchase_order": ("approved", "signature")}


def form_lines(
    order: Order, wording: Wording, catalogue: Catalogue, columns: Collection[str], rng: Random
) -> list[Line]:
    lines = [
        *_head(order, wording, rng),
        *_table(order, wording, catalogue, columns, rng),
        *_totals(order, wording),
    ]
    if rng.random() < 0.2:
        note = wording.term(rng.choice(_NOTES[order.kind]))
        lines.append(line("note", "note", cell("text", note)))
    signers = _SIGNERS[order.kind][: rng.randint(1, 2)]
    lines += [line(id, "signature", cell("label", wording.term(id))) for id in signers]
    return [each for each in lines if each.fields]


def _both(role: str, name: Term | str, wording: Wording) -> list[Field]:
    """The name in the main language, then in the other."""
    if isinstance(name, str):
        return [cell(role, name)]
    texts = dict.fromkeys((name.written(wording.arabic), name.written(not wording.arabic)))
    return [cell(role, text) for text in texts]


def _head(order: Order, wording: Wording, rng: Random) -> Iterator[Line]:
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


def _names(item: Item, fixed: Collection[str], catalogue: Catalogue) -> tuple[str, str]:
    """For the English and the Arabic column. A lone column takes a name that tells the item."""
    if "item" in fixed and "item_ar" not in fixed:
        return telling_name(item, False, catalogue), ""
    if "item_ar" in fixed and "item" not in fixed:
        return "", telling_name(item, True, catalogue)
    return item.english if item.arabic else item.name, item.arabic


def _table(
    order: Order, wording: Wording, catalogue: Catalogue, fixed: Collection[str], rng: Random
) -> Iterator[Line]:
    rows = []
    needs_sku = False
    for number, entry in enumerate(order.lines, 1):
        item, unit = look_up(entry, catalogue)
        english, arabic = _names(item, fixed, catalogue)
        needs_sku |= not any(catalogue.identifies(name, item) for name in (english, arabic))
        cells = (
            cell("index", wording.number(number), "index"),
            cell("sku", item.sku, "sku", item.key),
            cell("item", english, "item", item.key),
            cell("item", arabic, "item_ar", item.key),
            cell("quantity", wording.number(entry.quantity), "quantity"),
            cell("unit", unit.written(wording.arabic), "unit", unit.id),
            cell("price", wording.money(entry.price), "price"),
            cell("amount", wording.money(order.amount(entry)), "amount"),
        )
        rows.append({each.column: each for each in cells})

    names = ("item_ar", "item") if wording.arabic else ("item", "item_ar")
    wanted = {*names, "quantity", "unit", "price"}
    wanted.update(rng.choice((("index",), ("sku",), ("sku",), ("index", "sku"), ())))
    if needs_sku:
        wanted.add("sku")
    if order.kind == "purchase_order" or rng.random() < 0.5:
        wanted.add("amount")
    columns = [
        column
        for column in ("index", "sku", *names, "quantity", "unit", "price", "amount")
        if column in (fixed or wanted) and any(row[column].text for row in rows)
    ]

    name_heading = TERMS[rng.choice(("item", "description"))]
    headings = {"item": name_heading.english, "item_ar": name_heading.arabic}
    if not wording.arabic and rng.random() < 0.7:
        headings["quantity"] = TERMS["quantity"].short
    yield line(
        "columns",
        "columns",
        *(cell("heading", headings.get(c) or wording.term(c), c) for c in columns),
    )
    for number, row in enumerate(rows, 1):
        yield line(f"row{number}", "row", *(row[column] for column in columns))


def _totals(order: Order, wording: Wording) -> Iterator[Line]:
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
