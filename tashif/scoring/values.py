"""What a value means, by its kind. Two texts are the same value when their meanings are equal."""

import re
import unicodedata
from decimal import Decimal, InvalidOperation
from functools import lru_cache

from tashif.documents.catalogue import Catalogue
from tashif.documents.schema import AMOUNTS, Kind, Schema
from tashif.scoring.listed_names import listed_name
from tashif.textops.normal_forms import fold_characters
from tashif.validate.dates import find_dates
from tashif.validate.tokens import make_token, name_tokens

UNREADABLE = "unreadable"  # what a model is asked to give for a value that is covered

Meaning = Decimal | str

_PLAIN_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e[-+]?\d{1,3})?")
_AMOUNT = re.compile(
    r"([^\d\[{]*?)((?:(?<![\w.])\.)?\d(?:[\d.,]|[ '](?=\d{3}(?!\d)))*(?<![.,]))(\D*)"
)
_NEGATIVE = re.compile(r"-[^-]*#.*|.*\w ?-#.*|.*#-|\([^()]*#[^()]*\).*|.*\(#\).*")
_MISREAD_DIGIT = re.compile(r".*(?<![a-z])[bgilosz]#.*|.*#[bikmosz](?![a-z]).*")
_TIME = re.compile(r"T\d\d:.*")
_CHINESE_DATE = re.compile(r"(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?日?")
_COMMA_AS_POINT = re.compile("[٠-٩۰-۹][,،][٠-٩۰-۹]")
_SURROUNDING = ".,:;\"'"


@lru_cache(maxsize=16_384)
def meanings(text: str, kind: Kind) -> frozenset[Meaning]:
    """What `text` can mean. One that is not of its kind means only itself."""
    plain = _plain(text)
    found: set[Meaning] = set()
    if kind in AMOUNTS and (number := _number(plain)) is not None:
        found = {number}
        # Between Arabic digits a comma is as often the decimal mark as a thousands separator.
        if _COMMA_AS_POINT.search(text) and "." not in plain:
            found |= {n for n in [_number(".".join(plain.rsplit(",", 1)))] if n is not None}
    elif kind == "date" and len(dates := dates_in(text)) == 1:
        found = set(dates)
    return frozenset(found or [plain.replace(" ", "").strip(_SURROUNDING) or plain])


def meanings_by_schema(
    text: str, schema: Schema, catalogue: Catalogue, page_text: str = ""
) -> frozenset[Meaning]:
    """As `meanings`, with what the catalogue calls a listed name."""
    own = meanings(text, schema.kind)
    name = schema.listed and listed_name(text, schema.listed, catalogue, page_text)
    return own | meanings(name, schema.kind) if name else own


def is_same(text: str, other: str, kind: Kind) -> bool:
    return not meanings(text, kind).isdisjoint(meanings(other, kind))


def dates_in(text: str) -> list[str]:
    tokens = name_tokens(_CHINESE_DATE.sub(r" \1-\2-\3 ", _TIME.sub("", text)))
    return [date.iso for date in find_dates(tokens, [False] * len(tokens))]


def _plain(text: str) -> str:
    if not text.isascii():
        text = "".join(str(unicodedata.decimal(letter, letter)) for letter in text)
    return " ".join(fold_characters(text, "lenient").split())


def _number(text: str) -> Decimal | None:
    """The one number among any words, such as a currency. A letter for a digit is no number."""
    if _PLAIN_NUMBER.fullmatch(text):
        try:
            return Decimal(text)
        except InvalidOperation:
            return None
    parts = _AMOUNT.fullmatch(text.removesuffix("/-"))
    if parts is None or _MISREAD_DIGIT.fullmatch(around := f"{parts[1]}#{parts[3]}"):
        return None
    value = make_token(parts[2].replace(" ", "").replace("'", "")).value
    return value.copy_negate() if value is not None and _NEGATIVE.fullmatch(around) else value
