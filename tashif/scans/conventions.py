"""Answers that put the month first or use a decimal comma.

The scorer reads each value alone, `4/2/2026` as day first and `11,350` as thousands. Where a user's
other values show that they mean otherwise, such a value is rewritten in the notation of answers.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tashif.documents.records.cells import CellError
from tashif.documents.records.dates import Readings, date_readings, settle_date_order
from tashif.documents.records.numbers import needed_mark, parse_number, split_currency
from tashif.documents.schema import AMOUNTS, Json, Kind, Schema
from tashif.scoring.values import meanings


class _Text(NamedTuple):
    holder: Any  # an object or a list of an answer
    key: str | int
    text: str
    kind: Kind


def follow_conventions(answers: Iterable[Json], schema: Schema) -> list[str]:
    """Changes the answers in place. Returns an example of each convention that changed one."""
    texts = [text for answer in answers for text in _texts(answer, schema)]
    conventions = {
        "the month first": _month_first([each for each in texts if each.kind == "date"]),
        "a decimal comma": _decimal_comma([each for each in texts if each.kind in AMOUNTS]),
    }
    examples: dict[str, str] = {}
    for name, changes in conventions.items():
        for each, meant in changes:
            each.holder[each.key] = meant
            examples.setdefault(name, f"{each.text!r} as {meant}, since other values have {name}")
    return list(examples.values())


def _texts(node: Any, schema: Schema) -> Iterator[_Text]:
    if not isinstance(node, dict | list):
        return
    for key, child in node.items() if isinstance(node, dict) else enumerate(node):
        if part := schema.rows or schema.properties.get(str(key)):
            if isinstance(child, str):
                yield _Text(node, key, child, part.kind)
            yield from _texts(child, part)


def _month_first(dates: Sequence[_Text]) -> Iterator[tuple[_Text, str]]:
    readings: dict[str, Readings] = {}
    for each in dates:
        with suppress(CellError):
            readings[each.text] = date_readings(each.text)
    if settle_date_order(readings.values()) == {"mdy"}:
        for each in dates:
            date = readings.get(each.text, {}).get("mdy")
            if date and date.isoformat() not in meanings(each.text, "date"):
                yield each, date.isoformat()


def _decimal_comma(amounts: Sequence[_Text]) -> Iterator[tuple[_Text, str]]:
    figures = [split_currency(" ".join(each.text.split()))[0] for each in amounts]
    if needed_mark(figures) == "comma":
        for each, figure in zip(amounts, figures, strict=True):
            with suppress(CellError):
                number = parse_number(figure, "comma")
                if number not in meanings(each.text, each.kind):
                    yield each, f"{number:f}"
