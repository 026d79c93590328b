"""The schema of an order's answer, which is that of every answer that names no other."""

from tashif.documents.schema import Json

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
