"""Dates among a line's tokens. Day before month, as in the Gulf, unless that cannot be."""

import datetime
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tashif.documents.months import MONTHS
from tashif.validate.names import Alias, NameTable
from tashif.validate.tokens import Token


class FoundDate(NamedTuple):
    start: int
    end: int
    iso: str


_MONTHS = NameTable(
    Alias(name, str(number)) for number, month in enumerate(MONTHS, 1) for name in month
)
_YEAR = r"(?P<year>(?:19|20|21)\d\d)"
_IN_ONE_TOKEN = (
    re.compile(rf"{_YEAR}[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)م?"),
    re.compile(rf"(?P<day>\d\d?)[-/.](?P<month>\d\d?|[^\W\d]+)[-/.]{_YEAR}م?"),
    re.compile(r"(?P<day>\d\d?)/(?P<month>\d\d?)/(?P<year>\d\d)"),
    re.compile(r"(?P<day>\d\d?)-(?P<month>[^\W\d]+)-(?P<year>\d\d)"),
)
_LONE_YEAR = re.compile(rf"{_YEAR}م?")
_LONE_DAY = re.compile(r"(\d\d?)(?:st|nd|rd|th)?")


def find_dates(tokens: Sequence[Token], skip: Sequence[bool]) -> Iterator[FoundDate]:
    for place, token in enumerate(tokens):
        if skip[place] or len(token.text) < 4:
            continue
        if token.value is None and token.text[0].isdigit() and (iso := _whole_date(token.text)):
            yield FoundDate(place, place + 1, iso)
        elif token.numeric and (year := _LONE_YEAR.fullmatch(token.text)):
            for start in (place - 2, place - 3):  # OCR may split the month's name in two
                if start < 0 or any(skip[start:place]):
                    break
                if iso := _spelt_date([t.text for t in tokens[start:place]], year["year"]):
                    yield FoundDate(start, place + 1, iso)
                    break


def _whole_date(text: str) -> str | None:
    for pattern in _IN_ONE_TOKEN:
        if parts := pattern.fullmatch(text):
            year, month, day = parts["year"], parts["month"], parts["day"]
            if not month.isdecimal():
                return _iso(year, _month([month]), day)
            if int(month) > 12 and not text.startswith(year.zfill(4)):
                month, day = day, month
            return _iso(year, month, day)
    return None


def _spelt_date(texts: list[str], year: str) -> str | None:
    if day := _LONE_DAY.fullmatch(texts[0]):
        return _iso(year, _month(texts[1:]), day[1])
    if day := _LONE_DAY.fullmatch(texts[-1]):
        return _iso(year, _month(texts[:-1]), day[1])
    return None


def _month(texts: list[str]) -> str | None:
    match = _MONTHS.best(tuple(texts))
    return min(match.meanings) if match and len(match.meanings) == 1 else None


def _iso(year: str, month: str | None, day: str) -> str | None:
    if month is None:
        return None
    try:
        return datetime.date(
            int(year if len(year) == 4 else "20" + year), int(month), int(day)
        ).isoformat()
    except ValueError:
        return None
