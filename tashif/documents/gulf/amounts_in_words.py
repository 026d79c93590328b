"""An amount of money written out, as at the foot of an invoice."""

from decimal import Decimal

from tashif.documents.glossary import Term
from tashif.documents.gulf.countries import Currency, Noun

_ENGLISH_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_ENGLISH_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
# One to ten, as they count a masculine noun and a feminine one.
_MASCULINE = ("واحد", "اثنان", "ثلاثة", "أربعة", "خمسة", "ستة", "سبعة", "ثمانية", "تسعة", "عشرة")
_FEMININE = ("واحدة", "اثنتان", "ثلاث", "أربع", "خمس", "ست", "سبع", "ثماني", "تسع", "عشر")
_ARABIC_TENS = ("عشرون", "ثلاثون", "أربعون", "خمسون", "ستون", "سبعون", "ثمانون", "تسعون")
_ARABIC_HUNDREDS = (
    *("مائة", "مائتان", "ثلاثمائة", "أربعمائة", "خمسمائة"),
    *("ستمائة", "سبعمائة", "ثمانمائة", "تسعمائة"),
)
_SCALES = (
    (10**9, Noun("billion", "billion", "مليار", "ملياران", "مليارات", "مليارا")),
    (10**6, Noun("million", "million", "مليون", "مليونان", "ملايين", "مليونا")),
    (10**3, Noun("thousand", "thousand", "ألف", "ألفان", "آلاف", "ألفا")),
)
# A number that stands straight before its noun loses the dual's ن and the accusative's ا.
_BEFORE_A_NOUN = (
    {"مائتان": "مائتا"}
    | {scale.dual: scale.dual[:-1] for _, scale in _SCALES}
    | {scale.accusative: scale.singular for _, scale in _SCALES}
)


def amount_in_words(amount: Decimal, currency: Currency) -> Term:
    """`amount` is not negative, and has no more decimals than the currency."""
    major, minor = divmod(int(amount.scaleb(currency.decimals)), 10**currency.decimals)
    parts = [(major, currency.major)] if major or not minor else []
    parts += [(minor, currency.minor)] if minor else []
    english = " and ".join(
        f"{_english(count)} {noun.english if count == 1 else noun.english_plural}"
        for count, noun in parts
    )
    arabic = " و".join(_arabic_money(count, noun) for count, noun in parts)
    return Term(f"{english[0].upper()}{english[1:]} only", f"فقط {arabic} لا غير")


def _english(number: int) -> str:
    if number < 20:
        return _ENGLISH_SMALL[number]
    if number < 100:
        tens, ones = divmod(number, 10)
        return _ENGLISH_TENS[tens - 2] + (f"-{_ENGLISH_SMALL[ones]}" if ones else "")
    scales = ((size, scale.english) for size, scale in _SCALES if number >= size)
    size, word = next(scales, (100, "hundred"))
    count, rest = divmod(number, size)
    return f"{_english(count)} {word}" + (f" {_english(rest)}" if rest else "")


def _arabic_money(count: int, noun: Noun) -> str:
    if count == 0:
        return f"صفر {noun.singular}"
    if count == 1:
        return f"{noun.singular} {_arabic_parts(1, _is_feminine(noun))[0]}"
    return _arabic_counted(count, noun)


def _is_feminine(noun: Noun) -> bool:
    return noun.singular.endswith("ة")


def _arabic_counted(count: int, noun: Noun) -> str:
    if count <= 2:
        return noun.singular if count == 1 else noun.dual
    *parts, last = _arabic_parts(count, _is_feminine(noun))
    *words, word = last.split()
    number = " و".join((*parts, " ".join((*words, _BEFORE_A_NOUN.get(word, word)))))
    ending = count % 100
    form = noun.singular if ending < 3 else noun.plural if ending <= 10 else noun.accusative
    return f"{number} {form}"


def _arabic_parts(number: int, feminine: bool) -> list[str]:
    """The parts that "and" joins, in the order in which they are said."""
    parts = []
    for size, scale in _SCALES:
        count, number = divmod(number, size)
        if count:
            parts.append(_arabic_counted(count, scale))
    hundreds, number = divmod(number, 100)
    if hundreds:
        parts.append(_ARABIC_HUNDREDS[hundreds - 1])
    small = _FEMININE if feminine else _MASCULINE
    tens, ones = divmod(number, 10)
    if 1 <= number <= 10:
        parts.append(small[number - 1])
    elif tens == 1:
        first = (("إحدى", "اثنتا") if feminine else ("أحد", "اثنا")) + small[2:]
        parts.append(f"{first[ones - 1]} {'عشرة' if feminine else 'عشر'}")
    elif tens:
        first = ("إحدى" if feminine else "واحد", *small[1:])
        parts += [*([first[ones - 1]] if ones else []), _ARABIC_TENS[tens - 2]]
    return parts
