"""Annotated pieces of text put in the order that a page is read: by rows, left to right."""

from collections.abc import Sequence
from statistics import fmean

from tashif.dataset.polygons import as_line, bounds
from tashif.search.results import LocatedWord
from tashif.textops.markup.unscored import UNSCORED


def rows_of(pieces: Sequence[LocatedWord]) -> list[list[LocatedWord]]:
    """Each piece joins the row whose last piece is most level with it, so rows may slope."""
    rows: list[list[LocatedWord]] = []
    for piece in sorted(pieces, key=lambda piece: bounds(piece.polygon)):
        row = min(rows, key=lambda row: _step(row[-1], piece), default=None)
        if row is not None and _step(row[-1], piece) < 1:
            row.append(piece)
        else:
            rows.append([piece])
    return sorted(rows, key=lambda row: fmean(y for piece in row for _, y in piece.polygon))


def lines_of(words: Sequence[LocatedWord]) -> list[LocatedWord]:
    """One entity's words as its visual lines. Ink without text stands apart."""
    read = [word for word in words if word.text != UNSCORED]
    return [*map(as_line, rows_of(read)), *(word for word in words if word.text == UNSCORED)]


def _step(before: LocatedWord, after: LocatedWord) -> float:
    """Under 1 where `after` continues the line of `before`; the more level, the smaller."""
    left, top, right, bottom = bounds(before.polygon)
    next_left, next_top, next_right, next_bottom = bounds(after.polygon)
    if right - next_left > 0.6 * min(right - left, next_right - next_left):
        return float("inf")  # one is above the other
    low, high = sorted((bottom - top, next_bottom - next_top))
    allowed = 0.5 * min(high, 1.5 * low)  # a tall box does not gather the rows beside it
    return abs(top + bottom - next_top - next_bottom) / 2 / max(allowed, 1)
