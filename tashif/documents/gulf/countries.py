"""The six Gulf countries: their VAT, their money, and the forms of their numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from functools import cache
from typing import Any, NamedTuple

from tashif.documents.countries import currency_decimals
from tashif.documents.glossary import Term
from tashif.documents.gulf.tables import read_table, term


class Noun(NamedTuple):
    """The forms that a counted word takes."""

    english: str
    english_plural: str
    singular: str
    dual: str
    plural: str  # after three to ten
    accusative: str  # after eleven to ninety-nine


@dataclass(frozen=True, slots=True)
class Currency:
    code: str
    name: Term
    symbol: Term
    per_riyal: Decimal
    major: Noun
    minor: Noun

    @property
    def decimals(self) -> int:
        return currency_decimals(self.code)

    def rounded(self, money: Decimal | int) -> Decimal:
        return Decimal(money).quantize(Decimal(1).scaleb(-self.decimals), ROUND_HALF_UP)


@dataclass(frozen=True, slots=True)
class GulfCountry:
    code: str
    name: Term
    currency: Currency
    vat_percent: Decimal | None
    tax_label: Term | None
    legal_forms: tuple[Term, ...]
    cities: tuple[Term, ...]
    ports: tuple[Term, ...]
    forms: Mapping[str, str]  # of its numbers, for `draw_code`; empty where it has no such number

    def vat(self, amount: Decimal) -> Decimal:
        return self.currency.rounded(amount * (self.vat_percent or 0) / 100)


@cache
def gulf_countries() -> tuple[GulfCountry, ...]:
    return tuple(_country(code, entry) for code, entry in read_table("countries").items())


def vat_countries() -> tuple[GulfCountry, ...]:
    return tuple(country for country in gulf_countries() if country.vat_percent)


def _country(code: str, entry: Mapping[str, Any]) -> GulfCountry:
    money, has_vat = entry["currency"], "vat_percent" in entry
    return GulfCountry(
        code=code,
        name=term(entry["name"]),
        currency=Currency(
            money["code"],
            term(money["name"]),
            term(money["symbol"]),
            Decimal(money["per_riyal"]),
            Noun(*money["major"]),
            Noun(*money["minor"]),
        ),
        vat_percent=Decimal(entry["vat_percent"]) if has_vat else None,
        tax_label=term(entry["tax_label"]) if has_vat else None,
        legal_forms=tuple(map(term, entry["legal_forms"])),
        cities=tuple(map(term, entry["cities"])),
        ports=tuple(map(term, entry["ports"])),
        forms=entry["forms"],
    )
