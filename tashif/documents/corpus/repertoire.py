"""Which characters the shipped fonts draw, and which language a user's paragraph is in."""

from functools import cache

import regex

from tashif.documents.corpus.library import Language

_HAN = regex.compile(r"\p{Han}")
_ARABIC = regex.compile(r"[\u0621-\u064a]")
_LATIN_WORD = regex.compile(r"\p{Latin}{2,}")
_ALPHABETIC = regex.compile(
    r"[ -~\xa1-\xac\xae-\u017fΑ-ΡΣ-Ωα-ω\u0621-\u063a\u0640-\u0655٠-٬ٰٱپچژکگی۰-۹،؛؟"
    r"‐‑–—‘’“”„†•…‰′″€™←→−≈≠≤≥℃"
    r"、。〈〉《》「」『』【】〔〕！％（）＋，－．／０-９：；＝？Ａ-Ｚａ-ｚ～￥]+"
)
_MIXED_SHARE = 0.15


@cache
def hanzi(encoding: str, first: int, last: int) -> frozenset[str]:
    """The Chinese characters in a range of a two-byte encoding."""
    decoded = (code.to_bytes(2).decode(encoding, "ignore") for code in range(first, last + 1))
    return frozenset(text for text in decoded if _HAN.fullmatch(text))


def simplified_hanzi() -> frozenset[str]:
    return hanzi("gb2312", 0xB0A1, 0xF7FE)


def traditional_hanzi() -> frozenset[str]:
    return hanzi("big5", 0xA440, 0xC67E)


def undrawable(text: str) -> set[str]:
    rest = set(_ALPHABETIC.sub("", text))
    return rest and rest - simplified_hanzi() - traditional_hanzi()


def chinese_variety(text: str) -> Language:
    """Judged on a whole file, since a short paragraph may be the same in both."""
    characters = set(text)
    simplified = len(characters & simplified_hanzi())
    return "traditional" if len(characters & traditional_hanzi()) > simplified else "simplified"


def language_of(paragraph: str, variety: Language) -> Language | None:
    """By script: any language in Latin letters counts as English. None if it has no words."""
    words = _LATIN_WORD.findall(paragraph)
    latin = sum(map(len, words))
    if paragraph.isascii():
        return "english" if latin else None
    han, arabic = len(_HAN.findall(paragraph)), len(_ARABIC.findall(paragraph))
    if han > arabic:
        is_mixed = len(words) > 1 and latin > _MIXED_SHARE * (latin + han)
        return "mixed" if is_mixed and variety == "simplified" else variety
    if arabic:
        return "arabic"
    return "english" if latin else None
