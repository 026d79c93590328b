"""Places, currencies and tax rates, and the fictional companies that trade there."""

from dataclasses import dataclass
from decimal import Decimal

from tashif.documents.glossary import Term


@dataclass(frozen=True, slots=True)
class Country:
    name: Term
    currency: Term  # its English form is the ISO 4217 code
    vat_percent: Decimal
    per_riyal: Decimal  # roughly what one Saudi riyal buys, to scale the catalogue's prices
    places: tuple[Term, ...]


COUNTRIES = (
    Country(
        Term("Oman", "عمان", "3oman"),
        Term("OMR", "ريال", "riyal", "RO"),
        Decimal(5),
        Decimal("0.1"),
        (
            Term("Muscat", "مسقط", "masqat"),
            Term("Sohar", "صحار", "so7ar"),
            Term("Nizwa", "نزوى", "nazwa"),
            Term("Salalah", "صلالة", "salala"),
            Term("Barka", "بركاء", "barka2"),
        ),
    ),
    Country(
        Term("Saudi Arabia", "السعودية", "al su3oodiya", "KSA"),
        Term("SAR", "ريال", "riyal", "SR"),
        Decimal(15),
        Decimal(1),
        (
            Term("Riyadh", "الرياض", "al riyad"),
            Term("Jeddah", "جدة", "jidda"),
            Term("Dammam", "الدمام", "al dammam"),
            Term("Jubail", "الجبيل", "al jubail"),
            Term("Tabuk", "تبوك", "tabook"),
        ),
    ),
    Country(
        Term("UAE", "الإمارات", "al imarat"),
        Term("AED", "درهم", "dirham", "Dhs"),
        Decimal(5),
        Decimal(1),
        (
            Term("Dubai", "دبي", "dubay"),
            Term("Sharjah", "الشارقة", "al shariqa"),
            Term("Jebel Ali", "جبل علي", "jabal 3ali"),
            Term("Fujairah", "الفجيرة", "al fujaira"),
            Term("Ajman", "عجمان", "3ajman"),
        ),
    ),
)

# ISO 4217 currencies that do not have two decimals.
_DECIMALS = dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3) | dict.fromkeys(
    ("CLP", "DJF", "ISK", "JPY", "KRW", "UGX", "VND", "XAF", "XOF"), 0
)

# A company is a common noun and a trade. Any likeness to a real one is chance.
COMPANY_NAMES = (
    Term("Sarab", "السراب"),
    Term("Nawras", "النورس"),
    Term("Marjan", "المرجان"),
    Term("Kathib", "الكثيب"),
    Term("Shiraa", "الشراع"),
    Term("Ghadeer", "الغدير"),
    Term("Yaqout", "الياقوت"),
    Term("Sunbula", "السنبلة"),
    Term("Mirsat", "المرساة"),
    Term("Qindeel", "القنديل"),
)
SUPPLIER_TRADES = (
    Term("{} Trading", "{} للتجارة"),
    Term("{} Supplies", "{} للتوريدات"),
    Term("{} Distribution", "{} للتوزيع"),
)
CUSTOMER_TRADES = (
    Term("{} Stores", "مخازن {}"),
    Term("{} Markets", "أسواق {}"),
    Term("{} Group", "مجموعة {}"),
    Term("{} Services", "{} للخدمات"),
)


def currency_decimals(code: str) -> int:
    return _DECIMALS.get(code.upper(), 2)


def currency_term(code: str) -> Term:
    """Any currency can be written; only the three countries' own have an Arabic name."""
    return next((c.currency for c in COUNTRIES if c.currency.english == code), Term(code, ""))
