"""Which script a text is in, and digits in the three scripts that Gulf documents use."""

import re
from functools import lru_cache

_ARABIC_LETTER = re.compile("[\u0621-\u064a\u0671-\u06d3]")
_LATIN_LETTER = re.compile("[A-Za-z]")

DIGITS = {"western": "0123456789", "arabic": "٠١٢٣٤٥٦٧٨٩", "persian": "۰۱۲۳۴۵۶۷۸۹"}
TO_WESTERN = str.maketrans(
    DIGITS["arabic"] + DIGITS["persian"] + "٫٬", DIGITS["western"] * 2 + ".,"
)
_FROM_WESTERN = {
    "western": {},
    "arabic": str.maketrans(DIGITS["western"] + ".,", DIGITS["arabic"] + "٫٬"),
    "persian": str.maketrans(DIGITS["western"] + ".,", DIGITS["persian"] + "٫٬"),
}
# Digits that touch a Latin letter are part of a code or of an Arabizi word.
_NUMBER = re.compile(r"(?<![A-Za-z\d])(?<![A-Za-z\d][-/.,:])\d++(?:[-/.,:٫٬]\d++)*+(?!-?[A-Za-z])")


def has_arabic(text: str) -> bool:
    return _ARABIC_LETTER.search(text) is not None


def has_latin(text: str) -> bool:
    return _LATIN_LETTER.search(text) is not None


@lru_cache(maxsize=4096)
def write_digits(text: str, script: str) -> str:
    """Rewrites the numbers of `text` in a script of `DIGITS`, with that script's separators."""

    def rewrite(match: re.Match[str]) -> str:
        western = match[0].translate(TO_WESTERN)
        if western.count(".") > 1:  # a date: its points are not decimal separators
            return ".".join(part.translate(_FROM_WESTERN[script]) for part in western.split("."))
        return western.translate(_FROM_WESTERN[script])

    return _NUMBER.sub(rewrite, text)
