"""The numbers and dates of all the rows, read by the conventions that the rows share."""

import datetime
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from tashif.documents.records import dates
from tashif.documents.records.cells import CellError
from tashif.documents.records.numbers import (
    DecimalMark,
    checked,
    parse_number,
    settle_decimal_marks,
)
from tashif.documents.records.rows import DataRow
from tashif.documents.records.vocabulary import currency_code

_PRICE = re.compile(r"(\D*[^\d\s.,٫+-]\.?)? ?(.*\d) ?(\D*)")


class Numbers:
    def __init__(self, rows: Sequence[DataRow], mark: DecimalMark | None) -> None:
        self._split = cache(_split_currency)
        self._parse = cache(parse_number)
        texts = {
            field: {
                self._split(row.texts[field])[0]
                for row in rows
                if field in row.texts and isinstance(row.cell(field), str)
            }
            for field in ("quantity", "price")
        }
        semicolons = any(row.sheet.table.delimiter in (";", "؛") for row in rows)
        self._marks = (
            dict.fromkeys(texts, mark) if mark else settle_decimal_marks(texts, semicolons)
        )

    def quantity(self, row: DataRow) -> Decimal:
        return self._number(row, "quantity", row.texts["quantity"])

    def price(self, row: DataRow) -> Decimal:
        return self._number(row, "price", self._split(row.texts["price"])[0])

    def currency(self, row: DataRow) -> str:
        """The one written in the price's own cell."""
        return self._split(row.texts.get("price", ""))[1]

    def _number(self, row: DataRow, field: str, text: str) -> Decimal:
        if type(row.cell(field)) in (int, float, Decimal):
            return checked(Decimal(text))
        return self._parse(text, self._marks[field])


class Dates:
    def __init__(self, rows: Sequence[DataRow], order: dates.DateOrder | None) -> None:
        self._readings: dict[str, dates.Readings | str] = {}
        real_days = set()
        for row in rows:
            if text := row.texts.get("date"):
                if isinstance(cell := row.cell("date"), datetime.date):
                    real_days.add(cell.day)
                if text not in self._readings:
                    try:
                        self._readings[text] = dates.date_readings(text)
                    except CellError as error:
                        self._readings[text] = str(error)
        readable = [each for each in self._readings.values() if not isinstance(each, str)]
        self._orders = frozenset([order]) if order else dates.settle_date_order(readable)
        # Opening day-first text in a month-first Excel swaps the dates that it can read, and
        # leaves the others as text.
        left_as_text = [each for each in readable if None not in each]
        self._half_converted = (
            order is None
            and max(real_days, default=31) <= 12
            and bool(left_as_text)
            and not any({"dmy", "mdy"} <= each.keys() for each in left_as_text)
        )

    def date(self, row: DataRow) -> datetime.date:
        text = row.texts["date"]
        readings = self._readings[text]
        if isinstance(readings, str):
            raise CellError(readings)
        if self._half_converted and None not in readings:
            raise CellError(
                f"{text!r} is text among real dates, which Excel may have turned day for month; "
                "export again, or confirm them with --date-order"
            )
        return dates.choose_date(text, readings, self._orders)


def _split_currency(text: str) -> tuple[str, str]:
    """`OMR 1.250` as the number and the currency's code."""
    parts = _PRICE.fullmatch(text)
    if parts and bool(parts[1]) != bool(parts[3]):
        written = parts[1] or parts[3]
        if code := currency_code(written) or (written if re.fullmatch("[A-Z]{3}", written) else ""):
            return parts[2], code
    return text, ""
