"""Numbers as people write them. Whether `1,250` is 1250 or 1.25 is settled from the whole file."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from functools import cache, lru_cache
from typing import Literal

from tashif.documents.records.cells import CellError, ascii_digits
from tashif.documents.records.rows import DataRow
from tashif.documents.records.vocabulary import currency_code

DecimalMark = Literal["point", "comma"]

MAX_DECIMALS = 6
MAX_VALUE = Decimal(10) ** 12

_FLOAT_NOISE = Decimal("1e-15")  # as in 9.999000000000001
_OTHER_GROUPERS = re.compile(r"(?<=\d)[ '’٬](?=\d{3}(?!\d))")
_NEGATIVE = re.compile(r"[-−–] ?(.*\d.*)|(.*\d) ?[-−]|\((.*\d.*)\)")
_PRICE = re.compile(r"(\D*[^\d\s.,٫+-]\.?)? ?(.*\d) ?(\D*)")
_WHOLE = r"(?:\d+|[1-9]\d{0,2}(?:G\d{3})+|[1-9]\d?(?:G\d\d)+G\d{3})"  # also in lakhs
_NUMBER = rf"\+?(?:{_WHOLE}(?:D\d*)?|D\d+)(?:[eE][-+]?\d\d?)?"
_STYLES: dict[DecimalMark, tuple[re.Pattern[str], dict[int, int | None]]] = {
    "point": (
        re.compile(_NUMBER.replace("G", ",").replace("D", "[.٫]"), re.ASCII),
        str.maketrans("٫", ".", ","),
    ),
    "comma": (
        re.compile(_NUMBER.replace("G", r"\.").replace("D", "[,٫]"), re.ASCII),
        str.maketrans(",٫", "..", "."),
    ),
}


class Numbers:
    """Reads the figures of a file's rows, by the decimal mark that they share."""

    def __init__(
        self, rows: Sequence[DataRow], fields: Sequence[str], mark: DecimalMark | None
    ) -> None:
        self._split = cache(split_currency)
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
            dict.fromkeys(texts, mark) if mark else _settle_decimal_marks(texts, semicolons)
        )

    def number(self, row: DataRow, field: str) -> Decimal:
        text = self._figure(row, field)
        if type(row.cell(field)) not in (int, float, Decimal):
            return self._parse(text, self._marks[field])
        value = Decimal(text)
        # A workbook's formula keeps decimals that no one sees.
        is_sum = field not in ("quantity", "price") and value.is_finite() and abs(value) < MAX_VALUE
        return _checked(round(value, MAX_DECIMALS) if is_sum else value)

    def currency(self, row: DataRow) -> str:
        """The one written in the price's own cell."""
        return self._split(row.texts.get("price", ""))[1]

    def _figure(self, row: DataRow, field: str) -> str:
        text = row.texts[field]
        if field in ("quantity", "ordered"):
            return text
        return self._split(text if field == "price" else text.strip("%٪ "))[0]


def _settle_decimal_marks(
    columns: Mapping[str, Collection[str]], semicolons: bool
) -> dict[str, DecimalMark | None]:
    """For each column the mark that it needs, or else that the others need; None if in doubt."""
    everything = [text for texts in columns.values() for text in texts]
    shared = needed_mark(everything)
    # Prices of three decimals are the rule in Oman. Spreadsheets that group digits with points
    # save with semicolons, so only there is `1.250` in doubt.
    if shared is None and not semicolons and any("." in ascii_digits(text) for text in everything):
        shared = "point"
    return {name: needed_mark(texts) or shared for name, texts in columns.items()}


def needed_mark(texts: Collection[str]) -> DecimalMark | None:
    """The mark of most of the values that can be read in one way only."""
    votes = Counter(mark for found in map(_readings, texts) if len(found) == 1 for mark in found)
    if not votes:
        return None
    return "comma" if votes["comma"] > votes["point"] else "point"


def parse_number(text: str, mark: DecimalMark | None) -> Decimal:
    readings = _readings(text)
    if not readings:
        raise CellError(f"{text!r} is not a number")
    if mark is None and len(set(readings.values())) > 1:
        raise CellError(
            f"{text!r} may be {readings['point']} or {readings['comma']}; "
            "say which with --decimal-mark point or --decimal-mark comma"
        )
    if mark is not None and mark not in readings:
        raise CellError(f"{text!r} does not fit the decimal {mark} of the other numbers")
    return _checked(readings[mark] if mark else next(iter(readings.values())))


def _checked(value: Decimal) -> Decimal:
    if not value.is_finite():
        raise CellError(f"{value} is not a number")
    if abs(value) >= MAX_VALUE:
        raise CellError(f"{value} is over the limit of 12 digits")
    rounded = round(value, MAX_DECIMALS)
    if abs(rounded - value) > abs(value) * _FLOAT_NOISE:
        raise CellError(f"{value} has over {MAX_DECIMALS} decimals; round it as it is printed")
    return Decimal(format(rounded.normalize() or Decimal(0), "f"))


def split_currency(text: str) -> tuple[str, str]:
    """`OMR 1.250` as the number and the currency's code."""
    sign, bare = _split_sign(text)
    parts = _PRICE.fullmatch(bare)
    if parts and bool(parts[1]) != bool(parts[3]):
        written = parts[1] or parts[3]
        if code := currency_code(written) or (written if re.fullmatch("[A-Z]{3}", written) else ""):
            return sign + parts[2], code
    return text, ""


def _split_sign(text: str) -> tuple[str, str]:
    """`-5`, `5-` and `(5)` are each a minus and `5`."""
    negative = _NEGATIVE.fullmatch(text)
    return ("-", negative[1] or negative[2] or negative[3]) if negative else ("", text)


@lru_cache(maxsize=1 << 17)
def _readings(text: str) -> dict[DecimalMark, Decimal]:
    sign, bare = _split_sign(ascii_digits(text).replace("،", ",").removeprefix("'"))
    digits = _OTHER_GROUPERS.sub("", bare)
    if sign and digits.startswith("+"):
        return {}
    return {
        mark: Decimal(sign + digits.translate(plain))
        for mark, (pattern, plain) in _STYLES.items()
        if pattern.fullmatch(digits)
    }
