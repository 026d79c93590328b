"""The extract task: asking for the answer as JSON, and scoring what comes back."""

import json
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import islice
from typing import Any

from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Answer
from tashif.evaluate.cases import Expected
from tashif.evaluate.fields import Row, score_answer, verdict
from tashif.evaluate.results import Values
from tashif.textops.normal_forms import normalize, unwrap
from tashif.validate.parser import parse_line
from tashif.validate.tokens import name_tokens

_ANSWER_SHAPE = (
    '"date": "YYYY-MM-DD"',
    '"items": [{"item": "name", "quantity": "12", "unit": "unit", "price": "price of one unit"}]',
)
_DECODER = json.JSONDecoder(
    parse_float=Decimal, parse_int=Decimal, parse_constant=str, strict=False
)
_OBJECT_START = re.compile(r'\{\s*["}]')
_MOST_TRIES = 20
_MOST_ITEMS = 2000
_LONGEST_VALUE = 500


def extraction_prompt(expectations: Iterable[Expected]) -> str:
    """It names the set's keys, and is the same for every sample."""
    shape: dict[str, None] = {}
    for expected in expectations:
        keys = (
            f'{json.dumps(key, ensure_ascii=False)}: "as written"'
            for key in expected.key_values or ()
        )
        shape |= dict.fromkeys(_ANSWER_SHAPE if expected.answer else keys)
    return (
        "Read this document and reply with one JSON object and nothing else:\n"
        f"{{{', '.join(shape)}}}\n"
        "Give names and units as the document writes them. Dates in the document put the day "
        "before the month. Ignore anything crossed out. Use null for a value that is not there."
    )


def extracted_values(
    reply: str, expected: Expected, catalogue: Catalogue
) -> tuple[dict[str, Values], bool]:
    """The values, and whether the reply held a JSON object."""
    keys = (
        ["date", "items"] if expected.answer else [k.casefold() for k in expected.key_values or ()]
    )
    found = _find_object(unwrap(reply), keys)
    given = found or {}
    if expected.answer is not None:
        items = given.get("items")
        listed = items[:_MOST_ITEMS] if isinstance(items, list) else []
        rows = [_row(item, expected.answer, catalogue) for item in listed if isinstance(item, dict)]
        values = score_answer(expected.answer, _date(given.get("date"), catalogue), rows)
    else:
        values = {
            key: Values(**{_key_verdict(value, given.get(key.casefold())): 1})
            for key, value in (expected.key_values or {}).items()
        }
    return values, found is not None


def _find_object(text: str, keys: list[str]) -> dict[str, Any] | None:
    """The first object with one of the keys, whatever prose or outer object surrounds it."""
    for start in islice(_OBJECT_START.finditer(text), _MOST_TRIES):
        try:
            found = _by_lower_key(_DECODER.raw_decode(text, start.start())[0])
        except (ValueError, ArithmeticError, RecursionError):
            continue
        if not found.keys().isdisjoint(keys) or text.strip() == "{}":
            return found
    return None


def _by_lower_key(found: Mapping[str, Any]) -> dict[str, Any]:
    return {key.strip().casefold(): value for key, value in found.items()}


def _text(value: object) -> str | None:
    return None if value is None else str(value)[:_LONGEST_VALUE].strip() or None


def _folded(text: str) -> str:
    return normalize(text, "lenient").replace(" ", "")


def _key_verdict(value: str, given: object) -> str:
    if isinstance(given, Decimal):
        return verdict(_amount(value), given)
    text = _text(given)
    return verdict(_folded(value), text and _folded(text))


def _row(given: Mapping[str, Any], answer: Answer, catalogue: Catalogue) -> Row:
    """A value that cannot be understood stays as text, which makes it wrong and not missing."""
    given = _by_lower_key(given)
    name, unit = _text(given.get("item")), _text(given.get("unit"))
    return Row(
        name and _item(name, answer, catalogue),
        _amount(given.get("quantity")),
        unit and _unit(unit, answer, catalogue),
        _amount(given.get("price")),
    )


def _amount(value: object) -> Decimal | str | None:
    if isinstance(value, Decimal):
        return value
    text = _text(value)
    numbers = [token.value for token in name_tokens(text or "") if token.numeric]
    is_one_number = isinstance(value, str) and len(numbers) == 1 and numbers[0] is not None
    return numbers[0] if is_one_number else text


def _date(value: object, catalogue: Catalogue) -> str | None:
    text = _text(value)
    dates = parse_line(re.sub(r"T\d\d:.*", "", text), catalogue).dates if text else ()
    return dates[0] if len(dates) == 1 else text


def _item(name: str, answer: Answer, catalogue: Catalogue) -> str:
    """The catalogue's name for what the model wrote, in any language, as the parser finds it."""
    if same := _same_spelling(name, (item.item for item in answer.items)):
        return same
    if len(called := {item.name for item in catalogue.items_called(name)}) == 1:
        return called.pop()
    row = parse_line(f"{name} x 1", catalogue).item
    return (row and row.item) or name


def _unit(name: str, answer: Answer, catalogue: Catalogue) -> str:
    if same := _same_spelling(name, (item.unit for item in answer.items)):
        return same
    if unit := catalogue.unit_called(name):
        return unit.id
    # The parser forgives a misspelt unit only on a line that names an item.
    any_item = catalogue.items[0].name if catalogue.items else ""
    row = parse_line(f"{any_item} 1 {name} 1.00", catalogue).item
    return (row and row.unit) or name


def _same_spelling(name: str, known: Iterable[str]) -> str | None:
    folded = _folded(name)
    return next((other for other in known if other == name or _folded(other) == folded), None)
