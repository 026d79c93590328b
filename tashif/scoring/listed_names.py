"""The catalogue's item or unit that a name stands for, in any language and despite a slip.

A slip is a few wrong letters. Another number, measure or grade, or another word, is another item.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.distance import Levenshtein

from tashif.documents.catalogue import Catalogue
from tashif.documents.schema import Listed
from tashif.textops.arabizi import transliterate
from tashif.validate.names import tolerance
from tashif.validate.parser import locate_values, parse_line
from tashif.validate.tokens import name_tokens, standing_text

_PART = re.compile(r"\d+(?:[.,/]\d+)*|[^\W\d]+|[%+]")
_LONGEST_GRADE = 2  # Latin letters, as in A, XL and II
_LONGEST_MEASURE = 3  # letters that follow a number, as in kg, lbs and كجم
_OPPOSITES = ("un", "non", "de", "re", "غير")
_SAME_MEASURE = {
    spelling: names[0]
    for names in (
        ("kg", "kgs", "كجم", "كغ", "كغم"),
        ("g", "gm", "gr", "جم", "غ", "غم"),
        ("l", "lt", "ltr", "لتر", "ل"),
        ("lb", "lbs"),
        ("ml", "مل"),
        ("mm", "مم", "ملم"),
        ("cm", "سم"),
        ("m", "mtr", "متر", "م"),
    )
    for spelling in names
}


def listed_name(text: str, listed: Listed, catalogue: Catalogue, page_text: str = "") -> str | None:
    """What an answer calls it. A spelling that stands in `page_text` may have any slip."""
    if listed == "units":
        if unit := catalogue.unit_called(text):
            return unit.id
        # The parser forgives a misspelt unit only on a line that names an item.
        any_item = catalogue.items[0].name if catalogue.items else ""
        row = parse_line(f"{any_item} 1 {text} 1.00", catalogue).item
        return row.unit if row and row.quantity == row.price == 1 else None
    if len(called := {item.name for item in catalogue.items_called(text)}) == 1:
        return called.pop()
    # With amounts of its own, the line gives the parser no reason to take a size for a quantity.
    line = f"{text} 1 {catalogue.units[0].id if catalogue.units else 'x'} 1.00"
    row = parse_line(line, catalogue).item
    if row is None or row.item is None:
        return None
    words = text.split()
    named = {at for start, end in name_spans(line, catalogue) for at in range(start, end)}
    if any(name_tokens(word) for at, word in enumerate(words) if at not in named):
        return None
    return row.item if spells_item(line, row.item, catalogue, page_text) else None


def name_spans(line: str, catalogue: Catalogue) -> list[tuple[int, int]]:
    """Among the line's words, each name or SKU of its item."""
    return [
        (span.start, span.end) for span in locate_values(line, catalogue) if span.role == "item"
    ]


def spells_item(line: str, name: str, catalogue: Catalogue, page_text: str = "") -> bool:
    """Whether each name that the parser found on the line is that item's, slips aside."""
    spellings = [_parts(spelling) for spelling in catalogue.index(_spellings).get(name, ())]
    found = _names_on(line, catalogue)
    # Beside a name, a misread SKU is an error in the text and not another item.
    skus = ["".join(_parts(item.sku)) for item in catalogue.items_called(name) if item.sku]
    names = [parts for parts in found if not any(_is_near("".join(parts), sku) for sku in skus)]
    return all(
        any(_is_slip(given, spelling) for spelling in spellings)
        or any(given in _names_on(printed, catalogue) for printed in page_text.split("\n"))
        for given in names or found
    )


def _is_near(text: str, other: str) -> bool:
    return Levenshtein.distance(text, other) <= tolerance(len(other) + 1)


def _names_on(line: str, catalogue: Catalogue) -> list[tuple[str, ...]]:
    words = standing_text(line).split()
    return [_parts(" ".join(words[start:end])) for start, end in name_spans(line, catalogue)]


def _spellings(catalogue: Catalogue) -> dict[str, list[str]]:
    table: dict[str, list[str]] = {}
    for item in catalogue.items:
        spellings = (item.sku, *item.names, item.arabizi or transliterate(item.arabic))
        table.setdefault(item.name, []).extend(filter(None, spellings))
    return table


@lru_cache(maxsize=1024)
def _parts(text: str) -> tuple[str, ...]:
    parts = [part for token in name_tokens(text) for part in _PART.findall(token.text)]
    return tuple(
        _SAME_MEASURE.get(part, part) if before[:1].isdecimal() else part
        for before, part in zip(["", *parts], parts, strict=False)
    )


def _is_slip(given: tuple[str, ...], own: tuple[str, ...]) -> bool:
    if "".join(given) == "".join(own):
        return _numbers(given) == _numbers(own)
    if 2 * Levenshtein.distance("".join(given), "".join(own)) > len("".join(own)):
        return False  # this is its name in another language
    for start, old, new in _changes(own, given):
        if "".join(old) == "".join(new):
            continue
        if not old or not new or _numbers(old) != _numbers(new)[: len(_numbers(old))]:
            return False
        for at, part in enumerate(old, start):
            is_measure = at and own[at - 1][0].isdecimal() and len(part) <= _LONGEST_MEASURE
            is_grade = part.isascii() and len(part) <= _LONGEST_GRADE
            if (is_measure or is_grade) and part not in new:
                return False
        shorter, longer = sorted(("".join(old), "".join(new)), key=len)
        if any(longer == opposite + shorter for opposite in _OPPOSITES):
            return False
    return True


def _changes(
    own: tuple[str, ...], given: tuple[str, ...]
) -> Iterable[tuple[int, tuple[str, ...], tuple[str, ...]]]:
    """Each stretch that differs: where it starts in `own`, and its parts on either side."""
    at = other = 0
    for block in Levenshtein.opcodes(own, given).as_matching_blocks():
        yield at, own[at : block.a], given[other : block.b]
        at, other = block.a + block.size, block.b + block.size


def _numbers(parts: Iterable[str]) -> list[str]:
    return [part for part in parts if part[0].isdecimal()]
