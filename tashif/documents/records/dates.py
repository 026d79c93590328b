"""Dates as people write them. Day or month first is settled from the whole column."""

import datetime
import re
from collections.abc import Iterable, Sequence
from typing import Literal

from tashif.documents.records.cells import CellError, ascii_digits, cell_text, folded
from tashif.documents.records.rows import DataRow
from tashif.documents.records.vocabulary import DATE_FILLERS, HIJRI, MONTHS

DateOrder = Literal["dmy", "mdy", "ymd"]
Readings = dict[DateOrder | None, datetime.date]  # under None: a date that shows its own order

_ORDER_NAMES = {"dmy": "day first", "mdy": "month first", "ymd": "year first"}
_TIME = re.compile(
    r"(?:T|[ ,]+(?:at )?)\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)? ?(?:[ap]\.?m\.?|[صم])?"
    r" ?(?:Z|UTC|GMT)? ?(?:[+-]\d\d:?(?:\d\d)?)?$",
    re.IGNORECASE,
)
_TOKEN = re.compile(r"(?:كانون|تشرين) \w+|\d+|[^\W\d]+")
_EXCEL_SERIAL = re.compile(r"([3-6]\d{4})(?:[.,]\d+)?")  # 1982 to 2091
_EXCEL_EPOCH = datetime.date(1899, 12, 30)
_HIJRI_YEARS = range(1300, 1600)
_YEARS = range(1900, 2200)


class Dates:
    """Reads one column of dates, in the order that its rows share."""

    def __init__(self, rows: Sequence[DataRow], field: str, order: DateOrder | None) -> None:
        self._field = field
        self._readings: dict[str, Readings | str] = {}
        real_days = set()
        for row in rows:
            if text := row.texts.get(field):
                if isinstance(cell := row.cell(field), datetime.date):
                    real_days.add(cell.day)
                if text not in self._readings:
                    try:
                        self._readings[text] = date_readings(text)
                    except CellError as error:
                        self._readings[text] = str(error)
        readable = [each for each in self._readings.values() if not isinstance(each, str)]
        self._orders = frozenset([order]) if order else settle_date_order(readable)
        # Opening day-first text in a month-first Excel swaps the dates that it can read, and
        # leaves the others as text.
        left_as_text = [each for each in readable if None not in each]
        self._half_converted = (
            order is None
            and max(real_days, default=31) <= 12
            and bool(left_as_text)
            and not any({"dmy", "mdy"} <= each.keys() for each in left_as_text)
        )

    @property
    def order(self) -> DateOrder | None:
        """The one that the column settles, if it does."""
        return next(iter(self._orders)) if len(self._orders) == 1 else None

    def date(self, row: DataRow) -> datetime.date:
        text = row.texts[self._field]
        readings = self._readings[text]
        if isinstance(readings, str):
            raise CellError(readings)
        if self._half_converted and None not in readings:
            raise CellError(
                f"{text!r} is text among real dates, which Excel may have turned day for month; "
                "export again, or confirm them with --date-order"
            )
        return _choose_date(text, readings, self._orders)


def date_readings(cell: object) -> Readings:
    """Every date that the cell could mean."""
    shown = cell_text(cell)
    text = _TIME.sub("", ascii_digits(shown)).removeprefix("'")
    if serial := _EXCEL_SERIAL.fullmatch(text):
        return {None: _EXCEL_EPOCH + datetime.timedelta(int(serial[1]))}
    if compact := re.fullmatch(r"(1[49]\d\d|20\d\d)([01]\d)([0-3]\d)", text):
        text = "-".join(compact.groups())
    tokens = [token for token in _TOKEN.findall(folded(text)) if token not in DATE_FILLERS]
    if any(
        t in HIJRI or (len(t) == 4 and t.isdecimal() and int(t) in _HIJRI_YEARS) for t in tokens
    ):
        raise CellError(f"{shown!r} is a Hijri date; export Gregorian dates")
    readings: Readings = {}
    if len(tokens) == 3:
        for order, parts in _arrangements(tokens, dashes="-" in text).items():
            if date := _date(*parts):
                readings[order] = date
    if not readings:
        if len(tokens) == 3 and re.search(r"^4\d\D|\D4\d$", text):
            raise CellError(f"{shown!r} may be a Hijri date; export Gregorian, four-digit years")
        raise CellError(f"{shown!r} is not a date; write it like 2026-10-16")
    return readings


def settle_date_order(column: Iterable[Readings]) -> frozenset[DateOrder]:
    """The orders that fit the most values."""
    fits: dict[DateOrder, int] = {}
    for readings in column:
        for order in readings:
            if order is not None:
                fits[order] = fits.get(order, 0) + 1
    return frozenset(order for order, count in fits.items() if count == max(fits.values()))


def _choose_date(cell: object, readings: Readings, orders: frozenset[DateOrder]) -> datetime.date:
    if None in readings:
        return readings[None]
    dates = {date for order, date in readings.items() if order in orders}
    if len(dates) == 1:
        return dates.pop()
    if not dates:
        expected = " or ".join(_ORDER_NAMES[order] for order in sorted(orders))
        raise CellError(f"{cell_text(cell)!r} is no date with the {expected}, as the column has it")
    options = " or ".join(
        f"{date} (--date-order {order})" for order, date in readings.items() if order in orders
    )
    raise CellError(f"{cell_text(cell)!r} may be {options}; say which")


def _arrangements(tokens: list[str], dashes: bool) -> dict[DateOrder | None, tuple[str, str, str]]:
    """Year, month and day, for each order that the tokens could be in."""
    first, second, third = tokens
    if len(first) == 4 and first.isdecimal():
        return {None: (first, second, third)}
    if first in MONTHS:
        return {None: (third, first, second)}
    if second in MONTHS:
        return {None: (third, second, first)}
    orders: dict[DateOrder | None, tuple[str, str, str]] = {
        "dmy": (third, second, first),
        "mdy": (third, first, second),
    }
    if dashes and len(third) == 2:
        orders["ymd"] = (first, second, third)
    return orders


def _date(year: str, month: str, day: str) -> datetime.date | None:
    try:
        number = int(year)
        # A short year from 40 to 69 would be far in the future, and is likely Hijri.
        if len(year) == 2 and not 40 <= number < 70:
            number += 2000 if number < 40 else 1900
        date = datetime.date(number, MONTHS.get(month) or int(month), int(day))
    except (ValueError, OverflowError):
        return None
    return date if date.year in _YEARS else None
