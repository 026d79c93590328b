"""Mixed direction: the Unicode bidirectional algorithm, with values kept as they were typed."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import regex
from bidi import algorithm
from bidi.mirror import MIRRORED

from tashif.documents.model import Direction

_TURNING = regex.compile(r"[\p{bc=R}\p{bc=AL}\p{bc=AN}]")
_RIGHT_TO_LEFT_LETTER = regex.compile(r"[\p{L}&&[\p{bc=R}\p{bc=AL}]]", regex.V1)
_SIDES = {"L": "L", "R": "R", "EN": "R", "AN": "R"}  # numbers count as right to left
_DEEPEST_BRACKETS = 63
_VALUE = regex.compile(
    r"""
    (?<![A-Za-z\d.,٫٬/:-])
    (?: \+\d+(?:[ -]\d+)*                           # +968 2412 3456
      | [A-Z]{2}\d{2}(?:[ ][A-Z\d]{4}){2,}(?:[ ]\d{1,3})?\b   # SA03 8000 0000 6080
      | (?:0\d{1,3}|\d{4})(?:[ ]\d{3,4})+(?![\d.,٫٬/:-]\d|\d)   # 04 123 4567
      | [A-Za-z\d]+(?:[-–_/:.,٫٬×][A-Za-z\d]+)+%?   # 2026-10-16, INV-20-7, 12.500
      | [0-9]+%
    )""",
    regex.VERBOSE,
)


def first_direction(text: str) -> Direction | None:
    """The direction of the first letter, as `dir="auto"` finds it in a browser."""
    for char in text:
        kind = unicodedata.bidirectional(char)
        if kind in ("L", "R", "AL"):
            return "ltr" if kind == "L" else "rtl"
    return None


def mask_values(text: str) -> str:
    """The text with each date, code or phone number turned into one unbroken token.

    The algorithm would show `2026-10-16` after Arabic as `16-10-2026`. Levels are found on the
    masked text, which has the same length, so no direction mark ever enters the truth.
    """
    return _VALUE.sub(lambda value: _masked(value[0]), text)


def _masked(value: str) -> str:
    letter_or_digit = regex.search(r"[A-Za-z]", value) or regex.search(r"\d", value)
    return (letter_or_digit[0] if letter_or_digit else "0") * len(value)


def embedding_levels(text: str, base: Direction) -> list[int]:
    """A level for each character of a clean text: even ones run left to right."""
    level = int(base == "rtl")
    if not text or not (level or _TURNING.search(text)):
        return [0] * len(text)
    # python-bidi's stages, with the rule for brackets, which they lack, in its place among them.
    storage = algorithm.get_empty_storage() | {"base_level": level, "base_dir": "LR"[level]}
    algorithm.get_embedding_levels(text, storage)
    chars = list(storage["chars"])
    for char in chars:
        char["type"] = char["type"] or "L"  # newer than Python's tables
    algorithm.explicit_embed_and_overrides(storage)
    algorithm.resolve_weak_types(storage)
    _resolve_brackets(storage["chars"], "LR"[level])
    algorithm.resolve_neutral_types(storage, debug=False)
    algorithm.resolve_implicit_levels(storage, debug=False)
    # A joiner takes no part, and goes with the character before it.
    return [level := level if char["orig"] == "BN" else char["level"] for char in chars]


def _resolve_brackets(chars: Sequence[dict[str, Any]], base: str) -> None:
    """Gives both brackets of each pair one direction (rule N0)."""

    def sides(stretch: Sequence[dict[str, Any]]) -> list[str]:
        return [_SIDES[char["type"]] for char in stretch if char["type"] in _SIDES]

    for opening, closing in sorted(_bracket_pairs([char["ch"] for char in chars])):
        if inside := sides(chars[opening:closing]):
            side = base if base in inside else [base, *sides(chars[:opening])][-1]
            for place in (opening, closing):
                chars[place]["type"] = side
                while (place := place + 1) < len(chars) and chars[place]["orig"] == "NSM":
                    chars[place]["type"] = side


def _bracket_pairs(text: Sequence[str]) -> Iterator[tuple[int, int]]:
    awaited: list[tuple[str, int]] = []
    for place, written in enumerate(text):
        char = unicodedata.normalize("NFC", written)
        if char not in MIRRORED:
            continue
        if unicodedata.category(char) == "Ps":
            if len(awaited) == _DEEPEST_BRACKETS:
                return
            awaited.append((MIRRORED[char], place))
        elif depths := [depth for depth, (closer, _) in enumerate(awaited) if closer == char]:
            yield awaited[depths[-1]][1], place
            del awaited[depths[-1] :]


def paragraph_levels(
    spans: Sequence[str], base: Direction, isolated: bool, codes: Collection[int] = ()
) -> list[int]:
    """Levels for texts a space apart. Isolated ones follow one another strictly from `base`.

    The spans whose indices are in `codes` run from left to right as a whole, spaces and all.
    """
    masked = [
        _masked(span)
        if n in codes and not _RIGHT_TO_LEFT_LETTER.search(span)
        else mask_values(span)
        for n, span in enumerate(spans)
    ]
    if not isolated:
        return embedding_levels(" ".join(masked), base)
    levels: list[int] = []
    for span, mask in zip(spans, masked, strict=True):
        own = first_direction(span) or base
        raised = 2 if (base, own) == ("rtl", "ltr") else 0
        levels += (level + raised for level in embedding_levels(mask, own))
        levels.append(int(base == "rtl"))
    return levels[:-1]


def visual_order(levels: Sequence[int]) -> list[int]:
    """The indices of one line's pieces, from left to right (rule L2)."""
    order = list(range(len(levels)))
    for level in range(max(levels, default=0), 0, -1):
        start = 0
        for end in range(len(order) + 1):
            if end == len(order) or levels[order[end]] < level:
                order[start:end] = order[start:end][::-1]
                start = end + 1
    return order
