"""The Gregorian months as they are written in the Gulf."""

import re
from typing import NamedTuple


class Month(NamedTuple):
    english: str
    short: str
    arabic: str
    arabizi: str


MONTHS = (
    Month("January", "Jan", "يناير", "yanayer"),
    Month("February", "Feb", "فبراير", "febrayer"),
    Month("March", "Mar", "مارس", "maris"),
    Month("April", "Apr", "أبريل", "abreel"),
    Month("May", "May", "مايو", "mayo"),
    Month("June", "Jun", "يونيو", "yoonyo"),
    Month("July", "Jul", "يوليو", "yoolyo"),
    Month("August", "Aug", "أغسطس", "aghostos"),
    Month("September", "Sep", "سبتمبر", "sebtamber"),
    Month("October", "Oct", "أكتوبر", "oktobar"),
    Month("November", "Nov", "نوفمبر", "nofamber"),
    Month("December", "Dec", "ديسمبر", "deesamber"),
)

_FORMS = {name.casefold(): (month, form) for month in MONTHS for form, name in enumerate(month)}
_WORD = re.compile(r"[^\W\d_]+")


def find_month(text: str) -> tuple[str, Month, int] | None:
    """The first month name in `text`: as written, its month, and which of its forms it is."""
    for word in _WORD.findall(text):
        if found := _FORMS.get(word.casefold()):
            return word, *found
    return None
