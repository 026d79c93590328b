"""How one of the paper's orders writes its numbers, dates and names."""

import datetime
from dataclasses import dataclass, replace
from decimal import Decimal
from random import Random

from tashif.documents.countries import currency_decimals, currency_term
from tashif.documents.glossary import TERMS, Term
from tashif.documents.model import Field, Line
from tashif.documents.months import MONTHS
from tashif.documents.scripts import write_digits

_NUMERIC_DATES = ("{d:02}/{m:02}/{y}", "{y}-{m:02}-{d:02}", "{d:02}-{m:02}-{y}")
_ENGLISH_DATES = (*_NUMERIC_DATES, "{d:02}.{m:02}.{y}", "{d} {short} {y}", "{d} {english} {y}")
_ARABIC_DATES = ("{d:02}/{m:02}/{y}", "{y}/{m:02}/{d:02}", "{d} {arabic} {y}")


@dataclass(frozen=True, slots=True)
class OrderWording:
    arabic: bool  # the main language
    digits: str
    date_format: str
    thousands: bool
    currency_code: str

    def term(self, id: str) -> str:
        return TERMS[id].written(self.arabic)

    def name(self, name: Term | str) -> str:
        return name if isinstance(name, str) else name.written(self.arabic)

    def currency(self) -> str:
        return currency_term(self.currency_code).written(self.arabic)

    def number(self, value: Decimal | int, decimals: int = 0) -> str:
        """With at least `decimals` places, and more where the value has them."""
        places = max(decimals, len(f"{Decimal(value):f}".partition(".")[2].rstrip("0")))
        grouping = "," if self.thousands else ""
        return write_digits(f"{Decimal(value):{grouping}.{places}f}", self.digits)

    def money(self, value: Decimal) -> str:
        return self.number(value, currency_decimals(self.currency_code))

    def date(self, day: datetime.date) -> Field:
        names = MONTHS[day.month - 1]._asdict()
        text = self.date_format.format(d=day.day, m=day.month, y=day.year, **names)
        return cell("date", write_digits(text, self.digits))


def draw_wording(currency: str, rng: Random) -> OrderWording:
    arabic = rng.random() < 0.45
    return OrderWording(
        arabic=arabic,
        digits="arabic" if arabic and rng.random() < 0.5 else "western",
        date_format=rng.choice(_ARABIC_DATES if arabic else _ENGLISH_DATES),
        thousands=rng.random() < 0.6,
        currency_code=currency,
    )


def cell(role: str, text: str, means: str = "") -> Field:
    """A field that has no id yet: `line` gives it one."""
    return Field("", role, " ".join(text.split()), means=means)


def line(id: str, role: str, *cells: Field) -> Line:
    """Empty cells stay in a table's rows and are left out elsewhere."""
    kept = [c for c in cells if c.text or role == "row"]
    return Line(id, role, tuple(replace(c, id=f"{id}.{n}") for n, c in enumerate(kept)))
