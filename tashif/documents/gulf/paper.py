"""The facts that every paper has: its day, its country and money, and its small print."""

import datetime
from collections.abc import Mapping
from random import Random

from hijridate import Gregorian

from tashif.documents.glossary import Term
from tashif.documents.gulf.codes import draw_code
from tashif.documents.gulf.countries import GulfCountry
from tashif.documents.gulf.small_print import ClauseWriter
from tashif.documents.gulf.tables import Facts, draw_term, read_table

_FIRST_DAY = datetime.date(2024, 1, 1)
_DAYS = 3 * 365


def draw_day(rng: Random) -> datetime.date:
    return _FIRST_DAY + datetime.timedelta(rng.randrange(_DAYS))


def draw_time(rng: Random) -> str:
    return f"{rng.randint(8, 20):02}:{rng.randrange(60):02}:{rng.randrange(60):02}"


def hijri_date(day: datetime.date) -> Term | None:
    """By the Umm al-Qura calendar, or None outside the years that it covers."""
    try:
        hijri = Gregorian.fromdate(day).to_hijri()
    except OverflowError:
        return None
    return Term(
        f"{hijri.day} {hijri.month_name('en')} {hijri.year} AH",
        f"{hijri.day} {hijri.month_name('ar')} {hijri.year} هـ",
    )


def paper_facts(
    kind: str,
    country: GulfCountry,
    day: datetime.date,
    rng: Random,
    agreed: Mapping[str, str] | None = None,
) -> Facts:
    """The keys that every kind has. `kind` is one of `small_print.toml`.

    `agreed` fixes those of the small print's figures that the page states elsewhere.
    """
    own, money = read_table("small_print")["kinds"][kind], country.currency
    writer = ClauseWriter(country, rng, agreed or {})
    return {
        "title": draw_term(own["titles"], rng),
        "date": day,
        "hijri_date": hijri_date(day),
        "country": {
            "name": country.name,
            "code": country.code,
            "vat_percent": country.vat_percent,
            "tax_label": country.tax_label,
        },
        "currency": {
            "code": money.code,
            "name": money.name,
            "symbol": money.symbol,
            "decimals": money.decimals,
        },
        "terms": writer.draw(own["terms"], rng.randint(*own["term_count"])),
        "notes": writer.draw(own["notes"], rng.randint(1, 2)),
        "declaration": writer.draw(own["declaration"], 1)[0],
        "footer": writer.draw(own["footer"], 1)[0],
        "signatories": [draw_term(roles, rng) for roles in own["signatories"]],
        "filing_code": draw_code("#" * 12, rng),
    }
