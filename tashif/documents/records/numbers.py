"""Numbers as people write them. Whether `1,250` is 1250 or 1.25 is settled from the whole file."""

import re
from collections import Counter
from collections.abc import Collection, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from tashif.documents.records.cells import CellError, ascii_digits

DecimalMark = Literal["point", "comma"]

MAX_DECIMALS = 6
MAX_VALUE = Decimal(10) ** 12

_FLOAT_NOISE = Decimal("1e-15")  # as in 9.999000000000001
_OTHER_GROUPERS = re.compile(r"(?<=\d)[ '’٬](?=\d{3}(?!\d))")
_NEGATIVE = re.compile(r"[-−–] ?(.*\d.*)|(.*\d) ?[-−]|\((.*\d.*)\)")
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


def settle_decimal_marks(
    columns: Mapping[str, Collection[str]], semicolons: bool
) -> dict[str, DecimalMark | None]:
    """For each column the mark that it needs, or else that the others need; None if in doubt."""
    everything = [text for texts in columns.values() for text in texts]
    shared = _needed_mark(everything)
    # Prices of three decimals are the rule in Oman. Spreadsheets that group digits with points
    # save with semicolons, so only there is `1.250` in doubt.
    if shared is None and not semicolons and any("." in ascii_digits(text) for text in everything):
        shared = "point"
    return {name: _needed_mark(texts) or shared for name, texts in columns.items()}


def _needed_mark(texts: Collection[str]) -> DecimalMark | None:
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
    return checked(readings[mark] if mark else next(iter(readings.values())))


def checked(value: Decimal) -> Decimal:
    if not value.is_finite():
        raise CellError(f"{value} is not a number")
    if abs(value) >= MAX_VALUE:
        raise CellError(f"{value} is over the limit of 12 digits")
    rounded = round(value, MAX_DECIMALS)
    if abs(rounded - value) > abs(value) * _FLOAT_NOISE:
        raise CellError(f"{value} has over {MAX_DECIMALS} decimals; round it as it is printed")
    return Decimal(format(rounded.normalize() or Decimal(0), "f"))


def split_sign(text: str) -> tuple[str, str]:
    """`-5`, `5-` and `(5)` are each a minus and `5`."""
    negative = _NEGATIVE.fullmatch(text)
    return ("-", negative[1] or negative[2] or negative[3]) if negative else ("", text)


@lru_cache(maxsize=1 << 17)
def _readings(text: str) -> dict[DecimalMark, Decimal]:
    sign, bare = split_sign(ascii_digits(text).replace("،", ",").removeprefix("'"))
    digits = _OTHER_GROUPERS.sub("", bare)
    if sign and digits.startswith("+"):
        return {}
    return {
        mark: Decimal(sign + digits.translate(plain))
        for mark, (pattern, plain) in _STYLES.items()
        if pattern.fullmatch(digits)
    }
