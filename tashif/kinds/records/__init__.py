"""A user's detailed records on paper. The page says nothing that the record does not."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from pathlib import Path
from typing import Any

from tashif.documents.catalogue import Catalogue
from tashif.documents.countries import currency_term
from tashif.documents.glossary import TERMS, Term
from tashif.documents.gulf.amounts_in_words import amount_in_words
from tashif.documents.gulf.countries import gulf_countries
from tashif.documents.model import Document
from tashif.documents.order import Order
from tashif.documents.records.detailed import Cell, Column, DetailedOrder
from tashif.documents.records.fields import OF_A_DOCUMENT, OF_A_LINE
from tashif.documents.schema import Json, Kind, pattern_of, read_schema
from tashif.documents.scripts import has_arabic
from tashif.templates.compose import Template

_PAPER = Path(__file__).with_name("paper.xml").read_text("utf-8")
_TITLES = {
    "tax_invoice": Term("Tax Invoice", "فاتورة ضريبية"),
    "goods_received": Term("Goods Received Note", "سند استلام بضاعة"),
    "purchase_order": TERMS["purchase_order"],
}
_CREDIT_NOTE = Term("Credit Note", "إشعار دائن")
_ALWAYS: dict[str, Kind] = {"number": "code", "supplier": "name", "customer": "name"}
_SUMS: dict[str, Kind] = dict.fromkeys(("subtotal", "tax", "total"), "money")
_MOST_IN_WORDS = 10**9
# In characters: a column under its heading, and the room beside the items' names and units.
_NARROWEST, _UPRIGHT_CHARACTERS = 6, 84


def answer_key(column: Column) -> str:
    """Inside a row, `line_total` is `total`."""
    return column.key.removeprefix("line_") if column.is_known else column.key


def unprinted_headings(order: Order | DetailedOrder, document: Document) -> Iterator[str]:
    """Of the columns in which the order has a value that its template did not print."""
    if isinstance(order, DetailedOrder):
        printed = {pattern_of(field.path) for field in document.fields}
        filled = {*order.cells, *(key for line in order.lines for key in line.cells)}
        for column in order.columns:
            place = "items/*/" if column.of_a_line else "" if column.is_known else "other/"
            if column.key in filled and place + answer_key(column) not in printed:
                yield column.heading


def detailed_schema(order: DetailedOrder, usual: Json) -> Json:
    """The `usual` schema of its kind, with a key for each column of the file.

    A document's unknown columns stand under `other`, where none can hide a template's fact.
    """

    def values(kinds: Mapping[str, Kind]) -> Json:
        return {key: {"type": ["string", "null"], "x-kind": kind} for key, kind in kinds.items()}

    def described(columns: Iterable[Column], known: Json) -> Json:
        added = {}
        for column in columns:
            key = answer_key(column)
            own = values({key: column.kind})[key] | {"description": f"headed {column.heading!r}"}
            added[key] = known[key] if known.get(key, {}).get("x-kind") == column.kind else own
        return known | added

    whole = usual["properties"]
    in_rows = whole["items"]["items"]["properties"]
    # An order's figures are never null, but a charge has no quantity.
    in_rows = in_rows | {
        key: in_rows[key] | {"type": ["string", "null"]} for key in ("quantity", "price")
    }
    in_rows |= {k: v for k, v in values({"amount": "money"}).items() if k not in in_rows}
    rows = described((column for column in order.columns if column.of_a_line), in_rows)
    own = [column for column in order.columns if not column.of_a_line]
    properties = described(
        (column for column in own if column.is_known),
        whole | {k: v for k, v in values(_ALWAYS | _SUMS).items() if k not in whole},
    )
    properties["items"] = {"type": "array", "items": {"type": "object", "properties": rows}}
    if others := described((column for column in own if not column.is_known), {}):
        properties["other"] = {"type": "object", "properties": others}
    return {"type": "object", "properties": properties}


def printed_schema(document: Document, usual: Json) -> Json:
    """Its schema without the added keys that no field holds.

    A user's template may print such a value by another name, and null would then be false.
    """
    patterns = [pattern_of(field.path) for field in document.fields if field.path]
    patterns += (pattern for pattern, _ in read_schema(usual).values())

    def pruned(part: Json, prefix: str) -> Json:
        if "items" in part:
            return part | {"items": pruned(part["items"], f"{prefix}*/")}
        kept = {
            key: pruned(child, f"{prefix}{key}/")
            for key, child in part.get("properties", {}).items()
            if any(f"{pattern}/".startswith(f"{prefix}{key}/") for pattern in patterns)
        }
        return part | {"properties": kept} if kept else part

    return pruned(document.schema or {}, "")


def detailed_facts(order: DetailedOrder, catalogue: Catalogue) -> dict[str, Any]:
    """Every known field is a key, which is None where the record has nothing."""
    given = {column.key: column for column in order.columns if column.of_a_line}
    keys = {key: key.removeprefix("line_") for key in ("quantity", "price", "sku", *OF_A_LINE)}
    keys |= {key: answer_key(column) for key, column in given.items()}
    unprinted = {"line_tax"} - given.keys()  # it is worked out only for the document's sum

    items = []
    for number, line in enumerate(order.lines, 1):
        item, unit = line.look_up(catalogue)
        cells = {keys[key]: None if key in unprinted else line.cells.get(key) for key in keys}
        items.append({"line": number, "item": item, "unit": unit, **cells})
    others = [column for column in order.columns if not column.is_known and not column.of_a_line]
    return {
        **{field: order.cells.get(field) for field in OF_A_DOCUMENT},
        "kind": order.kind,
        "title": _title(order),
        "number": order.number,
        "date": order.date,
        "supplier": order.supplier,
        "customer": order.customer,
        "currency_code": order.currency,
        "items": items,
        "other": {column.key: order.cells.get(column.key) for column in others},
        "total_in_words": _in_words(order.cells.get("total"), order.currency),
        "headings": {
            answer_key(column): _heading(column.heading)
            for column in order.columns
            if not column.is_known
        },
    }


def paper_template(order: DetailedOrder, catalogue: Catalogue) -> Template:
    """A table of many columns is printed across the sheet."""
    items = [line.look_up(catalogue)[0] for line in order.lines]
    keys = {key for line in order.lines for key in line.cells}
    longest = (max(len(str(line.cells.get(key, ""))) for line in order.lines) for key in keys)
    choices = {
        "own_keys": [c.key for c in order.columns if c.of_a_line and not c.is_known],
        "is_wide": sum(max(length, _NARROWEST) + 2 for length in longest) > _UPRIGHT_CHARACTERS,
        "in_both": any(item.english and item.arabic for item in items),
        "is_credit_note": order.is_credit_note,
    }
    return Template("records/paper.xml", _PAPER, choices)


def among_generated(facts: Mapping[str, Any], generated: Mapping[str, Any]) -> dict[str, Any]:
    """For a user's template of that kind: the other keys of a generated paper too, all empty."""
    blank = _emptied(generated)
    parties = {
        role: (blank.get(role) or {}) | {"name": facts[party], "address": facts[f"{party}_address"]}
        for role, party in (("seller", "supplier"), ("buyer", "customer"))
    }
    code, money = facts["currency_code"], blank["currency"]
    currency = money | {"code": code} if isinstance(money, dict) else currency_term(code)
    rows = [_emptied(generated["items"][0]) | row for row in facts["items"]]
    return {**blank, **facts, **parties, "currency": currency, "items": rows, "paper": None}


def _emptied(facts: Mapping[str, Any]) -> dict[str, Any]:
    return {
        key: _emptied(fact) if isinstance(fact, Mapping) else [] if isinstance(fact, list) else None
        for key, fact in facts.items()
    }


def _title(order: DetailedOrder) -> Term:
    return _CREDIT_NOTE if order.is_credit_note else _TITLES.get(order.kind, TERMS["delivery_note"])


def _heading(text: str) -> Term:
    return Term("", text) if has_arabic(text) else Term(text, "")


def _in_words(total: Cell | None, code: str) -> Term | None:
    for money in (country.currency for country in gulf_countries()):
        if money.code == code and isinstance(total, Decimal) and 0 < total < _MOST_IN_WORDS:
            return amount_in_words(total, money) if total == money.rounded(total) else None
    return None
