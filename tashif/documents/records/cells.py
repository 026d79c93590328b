"""One cell as text, and the forms in which text is compared."""

import datetime
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache

from tashif.documents.truth_form import truth_form

_EXCEL_TEXT = re.compile(r'="(.*)"')
_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f\ud800-\udfff]|_x000D_")
_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹０１２３４５６７８９．，", "0123456789" * 3 + ".,")
_ARABIC_SPELLINGS = str.maketrans("ةىیک", "هييك", "ـ")


class CellError(Exception):
    """Says what is wrong with one cell; the reader adds the row and column."""


def cell_text(cell: object) -> str:
    """On one line, with single spaces."""
    return _tidied(cell) if isinstance(cell, str) else _typed_text(cell)


@lru_cache(maxsize=1 << 16)  # a column repeats itself
def _tidied(cell: str) -> str:
    text = truth_form(cell)
    text = " ".join(
        (text if text.isprintable() and "_" not in text else _CONTROLS.sub(" ", text)).split()
    )
    if text.startswith('="') and (quoted := _EXCEL_TEXT.fullmatch(text)):
        return quoted[1]
    return text


def ascii_digits(text: str) -> str:
    return text if text.isascii() else text.translate(_DIGITS)


@lru_cache(maxsize=1 << 12)
def folded(text: str) -> str:
    """Words alone: no case, punctuation, vowel marks, hamza or variant Arabic spellings."""
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_ARABIC_SPELLINGS)
    bare = "".join(letter for letter in letters if not unicodedata.combining(letter))
    return " ".join(re.findall(r"[^\W_]+", bare))


def bare_words(text: str) -> list[str]:
    """Folded, and without the Arabic article."""
    return [word.removeprefix("ال") for word in folded(text).split()]


def _typed_text(cell: object) -> str:
    if cell is None:
        return ""
    if isinstance(cell, float):
        # A spreadsheet shows 15 digits: 0.1 + 0.2 is 0.3 to its user.
        return format(Decimal(f"{cell:.15g}"), "f")
    if isinstance(cell, datetime.date):
        return cell.isoformat()[:10]
    if isinstance(cell, list):
        return "; ".join(cell_text(element) for element in cell)
    return str(cell)
