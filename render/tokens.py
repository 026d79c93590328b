"""Cuts text into the words that are drawn: each in one script and one direction."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import regex

from tashif.documents.model import Direction
from tashif.render.bidi import paragraph_levels

Kind = Literal["latin", "arabic", "indic", "chinese", "number", "neutral"]

_INVISIBLE = regex.compile(
    r"[[\p{Cc}\p{Default_Ignorable_Code_Point}]--[\s\u200c\u200d]]", regex.V1
)
_LOOSE_JOINER = regex.compile(r"(?<!\p{Arabic}\p{M}*)[\u200c\u200d]+")
_PRESENTATION_FORM = regex.compile(r"[\ufb00-\ufdff\ufe70-\ufefc]")
_KINDS: tuple[tuple[Kind, regex.Pattern[str]], ...] = (
    ("indic", regex.compile(r"[٠-٩۰-۹]")),
    ("number", regex.compile(r"[0-9]")),
    ("chinese", regex.compile(r"[\p{Han}\u3001-\u303f\uff01-\uff60\uffe0-\uffe6]")),
    ("arabic", regex.compile(r"[\p{L}&&\p{bc=AL}]", regex.V1)),
    ("latin", regex.compile(r"\p{L}")),
)
# In Chinese these are set full width, like the characters around them.
_WIDE_IN_CHINESE = "“”‘’—…·"
_NO_LINE_START = "，。、；：？！）》〉」』】〕”’…—·％,.;:?!)]%"
_NO_LINE_END = "（《〈「『【〔“‘￥([¥"


@dataclass(frozen=True, slots=True)
class Token:
    text: str
    kind: Kind
    level: int  # odd for right to left
    span: int  # the index of the text that it was cut from
    spaced: bool  # a space stands before it
    gap_level: int  # of that space: numbers a space apart in Arabic follow from right to left


def clean_text(text: str) -> str:
    """As drawn and as labelled: NFC, single spaces, no presentation forms or direction marks."""
    if text.isascii() and text.isprintable():
        return " ".join(text.split())
    text = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    text = _LOOSE_JOINER.sub("", _INVISIBLE.sub("", text))
    return " ".join(unicodedata.normalize("NFC", text).split())


@lru_cache(maxsize=4096)
def tokenize(
    spans: tuple[str, ...], base: Direction, isolated: bool = False, codes: tuple[int, ...] = ()
) -> tuple[Token, ...]:
    """The tokens of clean texts that follow one another in a paragraph, a space apart.

    `codes` are the indices of the texts that keep the order in which they were typed.
    """
    levels = paragraph_levels(spans, base, isolated, codes)
    tokens: list[Token] = []
    start = 0
    for index, span in enumerate(spans):
        for word in span.split(" "):
            gap_level = levels[start - 1] if start else 0
            for n, (text, kind, level) in enumerate(_cut(word, levels[start : start + len(word)])):
                gap_level = min(tokens[-1].level, level) if n else gap_level
                tokens.append(Token(text, kind, level, index, n == 0, gap_level))
            start += len(word) + 1
    return tuple(tokens)


def may_break(before: Token, after: Token) -> bool:
    if after.spaced:
        return True
    return (
        "chinese" in (before.kind, after.kind)
        and after.text[0] not in _NO_LINE_START
        and before.text[-1] not in _NO_LINE_END
    )


@lru_cache(maxsize=16384)
def _kind_of(char: str) -> Kind:
    return next((kind for kind, pattern in _KINDS if pattern.match(char)), "neutral")


def _cut(word: str, levels: Sequence[int]) -> list[tuple[str, Kind, int]]:
    kinds = [_kind_of(char) for char in word]
    if "chinese" in kinds:
        kinds = [
            "chinese" if c in _WIDE_IN_CHINESE else k for c, k in zip(word, kinds, strict=True)
        ]
    parts: list[tuple[str, Kind, int]] = []
    for char, kind, level in zip(word, kinds, levels, strict=True):
        if parts:
            text, last_kind, last_level = parts[-1]
            if unicodedata.category(char) in ("Mn", "Mc", "Me", "Cf"):
                parts[-1] = text + char, last_kind, last_level
                continue
            if level == last_level and (shared := _shared_kind(last_kind, kind)):
                parts[-1] = text + char, shared, level
                continue
        parts.append((char, kind, level))
    return parts


def _shared_kind(first: Kind, second: Kind) -> Kind | None:
    kinds = {first, second}
    if "chinese" in kinds:
        return None
    if kinds == {"latin", "number"}:
        return "latin"
    if first == "neutral":
        return second
    return first if second in (first, "neutral") else None
