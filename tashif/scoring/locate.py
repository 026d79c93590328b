"""What a reply read in the place of each printed field. The reply says nothing about fields."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from tashif.documents.schema import pattern_of
from tashif.scoring.placing import Placing
from tashif.scoring.printed import PrintedField, PrintedLine, holds_row
from tashif.scoring.strays import with_strays
from tashif.textops.distance import EditCount, grapheme_edits
from tashif.textops.normal_forms import fold_case

# Past so many times the page's length, and this many characters, a reply is a loop: all stray.
_MOST_TIMES, _LEAST_SEARCHED = 3, 2000
_MOST_SEARCHED = 100_000


@dataclass(frozen=True, slots=True)
class FieldReading:
    field: PrintedField
    read: str | None  # None when nothing stands in its place
    edits: int  # spaces aside
    length: int
    span: tuple[int, int] | None = None  # of `read` in the reply, if it is in one piece there

    @property
    def error(self) -> float:
        return self.edits / self.length

    def is_worse_than(self, other: "FieldReading") -> bool:
        """Both must rise, since a writing edit can change the field's length."""
        return self.edits > other.edits and self.error > other.error


@dataclass(frozen=True, slots=True)
class Located:
    readings: tuple[FieldReading, ...]  # of every field that has text, in the page's order
    strays: tuple[str, ...]  # the stretches of the reply that stand for no field

    @property
    def edits(self) -> EditCount:
        """Over the whole page, strays included. An optional field costs nothing."""
        counted = [reading for reading in self.readings if not reading.field.optional]
        inserted = sum(len(_squeezed(stray)) for stray in self.strays)
        return EditCount(inserted + sum(r.edits for r in counted), sum(r.length for r in counted))


def locate(
    lines: Sequence[PrintedLine], reply: str, *, case_blind: bool = False, whole_page: bool = True
) -> Located:
    """Each line is paired with its stretch of `reply`, which is plain text, and aligned in it.

    The reply may break or join lines, give cells from right to left or column by column, and order
    blocks as it likes. Without `whole_page`, `lines` hold some of the page, in no known order.
    """
    length = sum(len(field.text) + 1 for line in lines for field in line)
    most = _MOST_TIMES * length + _LEAST_SEARCHED if whole_page else _MOST_SEARCHED
    placing = Placing(_as_read(lines, reply[:most]), reply[:most], whole_page)
    tokens = placing.reply
    owners = with_strays(placing.owners, tokens, placing.fields, whole_page)
    pieces: dict[int | None, list[tuple[int, int]]] = {}
    for owner, places in groupby(range(len(tokens)), owners.get):
        run = list(places)
        pieces.setdefault(owner, []).append((tokens[run[0]].start, tokens[run[-1]].end))

    readings = []
    for number, field in enumerate(placing.fields):
        spans = pieces.get(number, [])
        read = " ".join(" ".join(reply[start:end] for start, end in spans).split())
        span = spans[0] if len(spans) == 1 else None
        readings.append(reading_of(field, read or None, span, case_blind))
    order = {id(field): n for n, field in enumerate(field for line in lines for field in line)}
    readings.sort(key=lambda reading: order[id(reading.field)])
    strays = [reply[start:end] for start, end in pieces.get(None, ())]
    return Located(tuple(readings), tuple(filter(str.strip, [*strays, reply[most:]])))


def reading_of(
    field: PrintedField, read: str | None, span: tuple[int, int] | None, case_blind: bool = False
) -> FieldReading:
    count = grapheme_edits(_squeezed(field.text, case_blind), _squeezed(read or "", case_blind))
    return FieldReading(field, read, count.edits, count.length, span)


def _as_read(lines: Sequence[PrintedLine], reply: str) -> Sequence[PrintedLine]:
    """The lines, with a table's columns for its rows if the reply's neighbours are in columns."""
    rows = [[f for f in line if f.text.strip()] for line in lines if holds_row(line)]
    columns: dict[tuple[str, int], list[PrintedField]] = {}
    for row in rows:
        seen: Counter[str] = Counter()
        for field in row:
            seen[pattern := pattern_of(field.path)] += 1
            columns.setdefault((pattern, seen[pattern]), []).append(field)
    pairs = set(pairwise(reply.split())) if len(rows) > 1 else set()

    def together(runs: Iterable[Sequence[PrintedField]]) -> int:
        words = ([field.text.split() for field in run] for run in runs)
        return sum((a[-1], b[0]) in pairs for run in words for a, b in pairwise(run))

    across = together(rows) + together(row[::-1] for row in rows)
    if together(columns.values()) <= max(1, across):
        return lines
    return [*(line for line in lines if not holds_row(line)), *columns.values()]


def _squeezed(text: str, case_blind: bool = False) -> str:
    return "".join((fold_case(text) if case_blind else text).split())
