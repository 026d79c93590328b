"""The parser's first steps: a line of text becomes plain words and numbers."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from tashif.documents.scripts import TO_WESTERN
from tashif.textops.confusions import SMUDGES
from tashif.textops.flatten import STROKE


class Token(NamedTuple):
    text: str
    value: Decimal | None  # if it is a number
    numeric: bool  # a number, or something mostly of digits that is not one: `4S.50`, `10:37`


_STRUCK = re.compile(
    rf"(?:[^{STROKE}][\u064b-\u0652]*{STROKE}+[\u064b-\u0652]*)+"
    r"|~~(?=[^\s~])[^~]*[^\s~]~~(?!\S)"
    r"|(?<!\S)-\d[\d.,٫٬]*-(?!\S)"
)
_MAY_BE_STRUCK = re.compile(rf"{STROKE}|~~|-(?<!\S-)\d")  # far quicker to look for
# Vowel marks, tatweel, direction marks and the quotes that OCR makes of specks.
_IGNORED = (
    "".join(map(chr, (*range(0x64B, 0x653), *range(0x200B, 0x2010), *range(0x202A, 0x202F))))
    + '\u0640\u0670\u061c\u2066\u2067\u2068\u2069\ufeff‘’“”"'
)
_STRIP = str.maketrans("", "", SMUDGES + _IGNORED)
_FOLD = TO_WESTERN | str.maketrans("أإآٱةىیکؤئ،–—−⁄", "ااااهييكوي,---/")
_PLAIN_WORD = re.compile("[A-Za-z]+|[\u0621-\u063f\u0641-\u064a]+")
_QUARTERS = {"¼": ".25", "½": ".5", "¾": ".75"}
_FRACTION_AFTER_DIGIT = re.compile(r"(?<=\d)[¼-¾⅐-⅞]")
# No-break and thin spaces, with which spreadsheets group thousands. A plain one parts two numbers.
_GROUPING_SPACE = re.compile(r"[\u00a0\u2009\u202f](?<=\d.)(?=\d{3}(?!\d))")
_NUMBER_LIKE = re.compile(r"(?<![^\W\d])[\dOl][\dOl.,/:-]*(?![^\W\d])")
_REPAIR = str.maketrans("Ol", "01")
_DIGIT = re.compile(r"\d")
_POINT_IN_WORD = re.compile(r"(?<=[^\W\d])\.+(?=[^\W\d])")
# Punctuation parts tokens, except inside a number or code (`46.50`, `rc-1001`, `16-oct-2026`).
_TOKEN = re.compile(
    r"(?:(?<![\w.,-])(?:-|\.|-\.)(?=\d))?[\w+#%٪]+"
    r"(?:(?:(?<=\d)[.,:]+(?=[\w])(?![^\W\d]{2})|(?<=\d)[/-]|[/-](?=\d))[\w+#%٪]+)*"
)
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:,\d{2,3})*,\d{3}(?:\.\d+)?")
_GROUPED_BY_POINTS = re.compile(r"-?[1-9]\d{0,2}(?:\.\d{3})+,\d+")
_PLAIN = re.compile(r"-?(?:\d+(?:[.,]\d+)?|\.\d+)")


def standing_text(line: str) -> str:
    """Blanks the values marked as struck and closes up grouped digits. Nothing changes place."""
    if not line.isascii():
        line = _GROUPING_SPACE.sub("\u200b", line)
    if not _MAY_BE_STRUCK.search(line):
        return line
    return _STRUCK.sub(lambda struck: " " * len(struck[0]), line)


@lru_cache(maxsize=8192)
def word_tokens(word: str) -> tuple[Token, ...]:
    """Folds digits, strips stray marks, normalises Arabic letters, repairs O and l in numbers."""
    if _PLAIN_WORD.fullmatch(word):
        return (Token(word.lower() if word.isascii() else word.translate(_FOLD), None, False),)
    # Before NFKC, which would spell 2½ as 21/2.
    word = _FRACTION_AFTER_DIGIT.sub(_as_decimals, word.translate(_STRIP))
    word = unicodedata.normalize("NFKC", word).translate(_STRIP).translate(_FOLD)
    word = _POINT_IN_WORD.sub("", _NUMBER_LIKE.sub(_repair, word)).casefold()
    return tuple(map(make_token, _TOKEN.findall(word)))


def name_tokens(name: str) -> list[Token]:
    return [token for word in _GROUPING_SPACE.sub("", name).split() for token in word_tokens(word)]


def make_token(text: str) -> Token:
    digits = len(_DIGIT.findall(text))
    if not digits:
        return Token(text, None, False)
    return Token(text, _number(text), digits >= sum(map(str.isalpha, text)))


def _as_decimals(fraction: re.Match[str]) -> str:
    return _QUARTERS.get(fraction[0], f"+{fraction[0]}")  # any other leaves the number unread


def _repair(run: re.Match[str]) -> str:
    return run[0].translate(_REPAIR) if _DIGIT.search(run[0]) else run[0]


def _number(text: str) -> Decimal | None:
    """A comma before exactly three digits groups thousands; any other is a decimal comma."""
    if _GROUPED.fullmatch(text):
        return Decimal(text.replace(",", ""))
    if _GROUPED_BY_POINTS.fullmatch(text):
        text = text.replace(".", "")
    return Decimal(text.replace(",", ".")) if _PLAIN.fullmatch(text) else None
