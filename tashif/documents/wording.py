"""How a page writes its numbers and dates."""

import datetime
import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field as Limits

from tashif.documents.format import SPACED
from tashif.documents.model import Field, Writer
from tashif.documents.months import MONTHS
from tashif.documents.scripts import TO_WESTERN, has_arabic, has_latin, write_digits

Language = Literal["en", "ar", "zh-Hans", "zh-Hant"]

_DATE_PART = re.compile(r"YYYY|M{1,4}|D{1,2}")
_INDIC_DIGIT = re.compile("[٠-٩]")


@dataclass(frozen=True, slots=True)
class Wording:
    """Each key is an attribute of a template, and is passed on to the blocks inside."""

    languages: Annotated[tuple[Language, ...], SPACED, Limits(min_length=1)] = ("en",)
    stacked: bool = False  # a text's two languages stand one above the other
    digits: Literal["western", "arabic"] = "western"
    thousands: bool = True
    dates: Annotated[str, Limits(pattern="YYYY")] = "DD/MM/YYYY"
    by: Writer | None = None

    @property
    def in_arabic(self) -> list[bool]:
        """For each language that a bilingual text is printed in, whether it is Arabic."""
        return list(dict.fromkeys(language == "ar" for language in self.languages))

    def number(self, value: Decimal | int) -> str:
        """With the decimals that it has."""
        return f"{Decimal(value):{',' * self.thousands}f}"

    def date(self, day: datetime.date) -> str:
        month, is_arabic = MONTHS[day.month - 1], self.in_arabic[0]
        parts = {
            "YYYY": f"{day.year}",
            "MMMM": month.arabic if is_arabic else month.english,
            "MMM": month.arabic if is_arabic else month.short,
            "MM": f"{day.month:02}",
            "M": f"{day.month}",
            "DD": f"{day.day:02}",
            "D": f"{day.day}",
        }
        return _DATE_PART.sub(lambda part: parts[part[0]], self.dates)


def in_digits(field: Field, script: str) -> Field:
    """Latin text keeps its Western digits, and a name those that the catalogue gives it."""
    is_latin = has_latin(field.text) and (field.kind == "code" or not has_arabic(field.text))
    if field.listed or (script != "western" and is_latin):
        return field

    def written(text: str) -> str:
        text = write_digits(text, script)
        return text.replace("٪", "%") if script == "western" else re.sub("(?<=[٠-٩])%", "٪", text)

    mark = field.mark and replace(field.mark, bait=written(field.mark.bait))
    struck = tuple(map(written, field.struck))
    return replace(field, text=written(field.text), struck=struck, mark=mark)


def written_like(sample: str, value: Decimal) -> str:
    """`value` with the separators and the digits of `sample`."""
    grouping = "," * ("," in sample.translate(TO_WESTERN))
    script = "arabic" if _INDIC_DIGIT.search(sample) else "western"
    return write_digits(f"{value:{grouping}f}", script)
