"""The schema of an order's answer, which is that of every answer that names no other."""

from collections.abc import Iterable
from dataclasses import replace

from tashif.documents.model import Field, Line
from tashif.documents.schema import Json, Kind, Listed

ORDER_SCHEMA: Json = {
    "type": "object",
    "properties": {
        "date": {"type": "string", "format": "date", "default": ""},
        "items": {
            "type": "array",
            "items": {
                "type": "object",
                "properties": {
                    "item": {"type": "string", "x-kind": "name", "x-listed": "items"},
                    "quantity": {"type": "string", "x-kind": "number"},
                    "unit": {
                        "type": "string",
                        "x-kind": "name",
                        "x-listed": "units",
                        "default": "",
                    },
                    "price": {"type": "string", "x-kind": "money", "description": "of one unit"},
                },
            },
        },
    },
}

_ROW_KEYS = ("item", "quantity", "unit", "price")
_ROLES: dict[str, tuple[Kind, Listed]] = {
    "item": ("name", "items"),
    "sku": ("code", "items"),
    "unit": ("name", "units"),
    "quantity": ("number", ""),
    "price": ("money", ""),
    "amount": ("money", ""),
    "total": ("money", ""),
    "date": ("date", ""),
    "number": ("code", ""),
}


def with_order_meanings(lines: Iterable[Line], answer: Json | None) -> tuple[Line, ...]:
    """Gives a kind, a path and a value to fields that have only the roles of an order."""
    rows = enumerate(answer["items"] if answer else ())
    meant = []
    for line in lines:
        values = {"date": ("date", answer["date"])} if answer else {}
        if any(field.role == "item" for field in line.fields) and (row := next(rows, None)):
            values |= {key: (f"items/{row[0]}/{key}", row[1][key]) for key in _ROW_KEYS}
        fields = tuple(_meaning(field, *values.get(field.role, ("", ""))) for field in line.fields)
        meant.append(replace(line, fields=fields))
    return tuple(meant)


def _meaning(field: Field, path: str, value: str) -> Field:
    kind, listed = _ROLES.get(field.role, ("text", ""))
    return replace(field, kind=kind, listed=listed, path=path, value=value)
