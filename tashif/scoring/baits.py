"""Locating the fields of a trapped page, in a reply that may have taken their baits.

A bait is often a neighbour's value. Sought as it is printed, a row that took one would be found in
its neighbour's place, so each field is sought as whichever of the two the reply is nearer to.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tashif.scoring.locate import Located, locate, reading_of
from tashif.scoring.printed import PrintedField, PrintedLine
from tashif.textops.normal_forms import fold_characters


def locate_with_baits(lines: Sequence[PrintedLine], reply: str) -> Located:
    """As `locate`. The readings are of the fields as they are printed."""
    if not any(field.bait for line in lines for field in line):
        return locate(lines, reply)
    written = [_key(line) for line in reply.split("\n")]
    sought = [_as_given(line, written) for line in lines]
    own = {
        id(stand_in): field
        for line, other in zip(lines, sought, strict=True)
        for field, stand_in in zip(line, other, strict=True)
    }
    located = locate(sought, reply)
    readings = [reading_of(own[id(r.field)], r.read, r.span) for r in located.readings]
    for at, (struck, value) in enumerate(pairwise(readings), 1):
        # A struck value that is given alone, and not as struck, stands for the one beside it.
        if _is_struck_for(struck.field, value.field) and struck.read and not value.read:
            readings[at] = reading_of(value.field, struck.read, struck.span)
    return replace(located, readings=tuple(readings))


def _as_given(line: PrintedLine, written: Sequence[str]) -> PrintedLine:
    baited = [at for at, field in enumerate(line) if field.bait]
    if not baited:
        return line
    nearest = (
        process.extractOne(_text(version), written, scorer=Levenshtein.distance)
        for version in (line, _fooled(line, baited))
    )
    given = min(nearest, key=lambda found: found[1])[0]
    for at in baited:
        versions = (line, _fooled(line, [at]))
        line = min(versions, key=lambda version: Levenshtein.distance(_text(version), given))
    return line


def _fooled(line: PrintedLine, places: Iterable[int]) -> PrintedLine:
    fields = list(line)
    for at in places:
        fields[at] = replace(line[at], text=line[at].bait, optional=False, loss="")
        if at and _is_struck_for(line[at - 1], line[at]):
            fields[at - 1] = replace(line[at - 1], text="")
    return fields


def _is_struck_for(field: PrintedField, value: PrintedField) -> bool:
    return field.optional and not field.loss and field.text == value.bait


def _text(line: PrintedLine) -> str:
    return _key(" ".join(field.text for field in line if not field.optional))


def _key(text: str) -> str:
    return " ".join(fold_characters(text, "lenient").split())
