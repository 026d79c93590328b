"""The numbers and dates of all the rows, read by the conventions that the rows share."""

import datetime
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from tashif.documents.records import dates
from tashif.documents.records.cells import CellError
from tashif.documents.records.numbers import (
    MAX_DECIMALS,
    MAX_VALUE,
    DecimalMark,
    checked,
    parse_number,
    settle_decimal_marks,
    split_sign,
)
from tashif.documents.records.rows import DataRow
from tashif.documents.records.vocabulary import currency_code

_PRICE = re.compile(r"(\D*[^\d\s.,٫+-]\.?)? ?(.*\d) ?(\D*)")


class Numbers:
    def __init__(
        self, rows: Sequence[DataRow], fields: Sequence[str], mark: DecimalMark | None
    ) -> None:
        self._split = cache(_split_currency)
        self._parse = cache(parse_number)
        sheets = {row.sheet for row in rows}
        texts = {
            field: {
                self._figure(row, field)
                for row in rows
                if field in row.texts and isinstance(row.cell(field), str)
            }
            for field in fields
            if any(field in sheet.columns for sheet in sheets)
        }
        semicolons = any(row.sheet.table.delimiter in (";", "؛") for row in rows)
        self._marks = (
            dict.fromkeys(texts, mark) if mark else settle_decimal_marks(texts, semicolons)
        )

    def number(self, row: DataRow, field: str) -> Decimal:
        text = self._figure(row, field)
        if type(row.cell(field)) not in (int, float, Decimal):
            return self._parse(text, self._marks[field])
        value = Decimal(text)
        # A workbook's formula keeps decimals that no one sees.
        is_sum = field not in ("quantity", "price") and value.is_finite() and abs(value) < MAX_VALUE
        return checked(round(value, MAX_DECIMALS) if is_sum else value)

    def currency(self, row: DataRow) -> str:
        """The one written in the price's own cell."""
        return self._split(row.texts.get("price", ""))[1]

    def _figure(self, row: DataRow, field: str) -> str:
        text = row.texts[field]
        if field in ("quantity", "ordered"):
            return text
        return self._split(text if field == "price" else text.strip("%٪ "))[0]


class Dates:
    def __init__(self, rows: Sequence[DataRow], field: str, order: dates.DateOrder | None) -> None:
        self._field = field
        self._readings: dict[str, dates.Readings | str] = {}
        real_days = set()
        for row in rows:
            if text := row.texts.get(field):
                if isinstance(cell := row.cell(field), datetime.date):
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

    @property
    def order(self) -> dates.DateOrder | None:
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
        return dates.choose_date(text, readings, self._orders)


def _split_currency(text: str) -> tuple[str, str]:
    """`OMR 1.250` as the number and the currency's code."""
    sign, bare = split_sign(text)
    parts = _PRICE.fullmatch(bare)
    if parts and bool(parts[1]) != bool(parts[3]):
        written = parts[1] or parts[3]
        if code := currency_code(written) or (written if re.fullmatch("[A-Z]{3}", written) else ""):
            return sign + parts[2], code
    return text, ""
