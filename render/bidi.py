"""Mixed direction: the Unicode bidirectional algorithm, with values kept as they were typed."""

import unicodedata
from collections.abc import Sequence
from itertools import accumulate

import regex
from bidi import get_display

from tashif.documents.model import Direction

_TURNING = regex.compile(
    r"[\p{bc=R}\p{bc=AL}\p{bc=AN}\p{bc=RLE}\p{bc=RLO}\p{bc=RLI}\p{bc=LRE}\p{bc=LRO}\p{bc=LRI}\p{bc=FSI}]"
)
_LEVEL = regex.compile(r"^ {8}Level\(\s*(\d+)", regex.MULTILINE)
_VALUE = regex.compile(
    r"""
    (?<![A-Za-z\d.,٫٬/:-])
    (?: \+\d+(?:[ -]\d+)*                           # +968 2412 3456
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

    def mask(value: regex.Match[str]) -> str:
        letter_or_digit = regex.search(r"[A-Za-z]", value[0]) or regex.search(r"\d", value[0])
        return (letter_or_digit[0] if letter_or_digit else "0") * len(value[0])

    return _VALUE.sub(mask, text)


def embedding_levels(text: str, base: Direction) -> list[int]:
    """A level for each character of a paragraph: even ones run left to right."""
    if not text or (base == "ltr" and not _TURNING.search(text)):
        return [0] * len(text)
    # python-bidi gives levels only in its debug report, one for each byte of UTF-8.
    report = get_display(text, base_dir="L" if base == "ltr" else "R", debug=True)
    by_byte = _LEVEL.findall(str(report))
    starts = accumulate((len(char.encode()) for char in text[:-1]), initial=0)
    return [int(by_byte[start]) for start in starts]


def paragraph_levels(spans: Sequence[str], base: Direction, isolated: bool) -> list[int]:
    """Levels for texts a space apart. Isolated ones follow one another strictly from `base`."""
    if not isolated:
        return embedding_levels(" ".join(map(mask_values, spans)), base)
    levels: list[int] = []
    for span in spans:
        own = first_direction(span) or base
        raised = 2 if (base, own) == ("rtl", "ltr") else 0
        levels += (level + raised for level in embedding_levels(mask_values(span), own))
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
