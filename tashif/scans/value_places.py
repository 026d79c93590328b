"""Which of the places that print a value is its own: a row's values share a line and columns."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import fmean

import numpy as np
from rapidfuzz import fuzz

from tashif.dataset.polygons import around, bounds, rectangle
from tashif.documents.schema import Schema
from tashif.scans.spellings import PrintedText, Span, Spot, folded
from tashif.search.results import LocatedWord, Polygon

Steps = tuple[str | int, ...]  # of a path; a row's number is an int

_ROW_REACH = 3  # lines above and below a row's main line
_NEIGHBOURS = 3  # rows above and below, that show where a column is; a photo's columns drift
_COLUMN_SHARE = 0.6  # of those rows
_NUMBERING_SHARE = 0.8  # of a column's values: if so many are their rows' numbers, it is those
_TELLING = 4  # characters; a shorter value is on most pages by chance
_LABEL_REACH = 30  # characters before a value
_ALIKE = 70  # of 100, between a key and the words before its value


@dataclass(frozen=True, slots=True)
class Value:
    steps: Steps
    text: str
    part: Schema

    @property
    def path(self) -> str:
        return "/".join(map(str, self.steps))

    @property
    def key(self) -> str:
        return next(step for step in reversed(self.steps) if isinstance(step, str))

    @property
    def row(self) -> Steps:
        """The innermost row of which it is a column; empty if there is none."""
        rows = [n for n, step in enumerate(self.steps[:-1], 1) if isinstance(step, int)]
        return self.steps[: rows[-1]] if rows else ()


class WordPage:
    """A page's words by lines, as one text."""

    def __init__(self, lines: Sequence[Sequence[LocatedWord]], is_ocr: bool = False) -> None:
        lines = [line for line in lines if line]
        self.words = [word for line in lines for word in line]
        self.text = "\n".join(" ".join(word.text for word in line) for line in lines)
        self.starts = list(accumulate((len(word.text) + 1 for word in self.words), initial=0))
        self.lines = [number for number, line in enumerate(lines) for _ in line]  # by word
        self.printed = PrintedText(self.text, is_ocr)

    def word_at(self, place: int) -> int:
        return bisect_right(self.starts, place) - 1

    def polygon(self, spot: Spot) -> Polygon:
        return around(part for span in spot for part in self._parts(span))

    def _parts(self, span: Span) -> Iterator[Polygon]:
        """Of a part of a word, its share of the word's width."""
        for index in range(self.word_at(span.start), self.word_at(span.end - 1) + 1):
            word, start = self.words[index], self.starts[index]
            left, top, right, bottom = bounds(word.polygon)
            if word.text.isascii() or any(letter >= "\u3000" for letter in word.text):
                shares = np.clip(np.subtract(span, start) / len(word.text), 0, 1)
                left, right = np.round(left + shares * (right - left), 1).tolist()
            yield rectangle(left, top, right, bottom)


@dataclass(frozen=True, slots=True)
class Place:
    page: int
    spot: Spot
    line: int
    left: float
    right: float
    height: float
    is_whole: bool  # it has its words to itself

    def lines_up_with(self, other: "Place") -> bool:
        slack = min(self.height, other.height) / 2
        return self.left - slack < other.right and other.left - slack < self.right

    @property
    def characters(self) -> set[tuple[int, int]]:
        return {(self.page, at) for span in self.spot for at in range(*span)}


_Near = list[tuple[Place, int]]  # each with how many lines it is below its row's main line


def place_values(values: Sequence[Value], pages: Sequence[WordPage]) -> dict[Steps, list[Place]]:
    """A row's value has one place, and any other one on each page that prints it."""
    placing = _Placing(values, pages)
    tables: dict[Steps, dict[Steps, list[Value]]] = defaultdict(lambda: defaultdict(list))
    for value in values:
        if value.row:
            tables[_pattern(value.row)][value.row].append(value)
    for rows in sorted(tables.values(), key=lambda rows: -sum(map(len, rows.values()))):
        placing.place_table(list(rows.values()))
    placing.place_singles([value for value in values if not value.row])
    return placing.found


def _pattern(steps: Steps) -> Steps:
    return tuple(0 if isinstance(step, int) else step for step in steps)


def _places(value: Value, page: WordPage, number: int) -> Iterator[Place]:
    for spot in page.printed.spots(value.text, value.part):
        boxes = [bounds(page.polygon((span,))) for span in spot]
        left, top, right, bottom = boxes[0]
        if all(box[0] < right and left < box[2] for box in boxes):
            first, last = page.word_at(spot[0].start), page.word_at(spot[-1].end - 1)
            is_whole = (page.starts[first], page.starts[last + 1] - 1) == (spot[0][0], spot[-1][1])
            yield Place(number, spot, page.lines[first], left, right, bottom - top, is_whole)


class _Placing:
    def __init__(self, values: Sequence[Value], pages: Sequence[WordPage]) -> None:
        self._pages = pages
        places = {
            (text, part): [p for n, page in enumerate(pages) for p in _places(value, page, n)]
            for (text, part), value in {(v.text, v.part): v for v in values}.items()
        }
        self._options = {value: places[value.text, value.part] for value in values}
        self._taken: set[tuple[int, int]] = set()
        self._row_lines: set[tuple[int, int]] = set()
        self.found: dict[Steps, list[Place]] = {}

    def _free(self, value: Value) -> list[Place]:
        return [place for place in self._options[value] if self._taken.isdisjoint(place.characters)]

    def _take(self, value: Value, place: Place) -> None:
        self._taken |= place.characters
        self.found.setdefault(value.steps, []).append(place)

    def place_table(self, rows: list[list[Value]]) -> None:
        """Rows that stand side by side, as two parties do, take a round each."""
        while rows and (lines := self._main_lines(rows)):
            self._row_lines.update(lines.values())
            self._place_rows(sorted(((at, rows[n]) for n, at in lines.items()), key=lambda r: r[0]))
            rows = [row for number, row in enumerate(rows) if number not in lines]

    def _main_lines(self, rows: Sequence[Sequence[Value]]) -> dict[int, tuple[int, int]]:
        """By row, the page and line that hold most of it. Equal rows keep their order."""
        from scipy.optimize import linear_sum_assignment  # slow to import

        held: dict[tuple[int, int], dict[int, list[Value]]] = defaultdict(lambda: defaultdict(list))
        for number, row in enumerate(rows):
            for value in row:
                for line in {(place.page, place.line) for place in self._free(value)}:
                    held[line][number].append(value)
        lines = sorted(held)
        gains = np.zeros((len(rows), len(lines)))
        for column, line in enumerate(lines):
            for number, values in held[line].items():
                if sum(len(value.text) for value in values) >= _TELLING or len(values) > 1:
                    weight = sum(1 + min(len(value.text), 10) / 5 for value in values)
                    gains[number, column] = weight + 1e-3 * number * column / gains.size
        pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
        return {int(number): lines[column] for number, column in pairs if gains[number, column]}

    def _place_rows(self, rows: Sequence[tuple[tuple[int, int], list[Value]]]) -> None:
        columns: dict[Steps, list[tuple[Value, _Near]]] = defaultdict(list)
        for index, ((page, line), row) in enumerate(rows):
            others = [at for (own, at), _ in rows[max(0, index - 1) : index + 2] if own == page]
            first = max([line - _ROW_REACH, *(at + 1 for at in others if at < line)])
            last = min([line + _ROW_REACH, *(at - 1 for at in others if at > line)])
            for value in row:
                near = [p for p in self._free(value) if p.page == page and first <= p.line <= last]
                columns[_pattern(value.steps)].append((value, [(p, p.line - line) for p in near]))
        # Long values go first, so that a quantity is not found inside a description.
        numbering = self._numbering([at for at, _ in rows])
        for cells in sorted(columns.values(), key=lambda c: -fmean(len(v.text) for v, _ in c)):
            numbered = [any((p.page, p.spot[0].start) in numbering for p, _ in n) for _, n in cells]
            self._place_column(cells, set() if fmean(numbered) > _NUMBERING_SHARE else numbering)

    def _numbering(self, lines: Sequence[tuple[int, int]]) -> set[tuple[int, int]]:
        """Where the first words of these lines start, if they count up."""
        starts, words = [], []
        for number, line in lines:
            page = self._pages[number]
            starts.append((number, page.starts[page.lines.index(line)]))
            words.append(folded(page.words[page.lines.index(line)].text).rstrip(".)"))
        steps = [a.isdecimal() and b == str(int(a) + 1) for a, b in pairwise(words)]
        return set(starts) if len(steps) > 1 and fmean(steps) > _COLUMN_SHARE else set()

    def _place_column(
        self, cells: Sequence[tuple[Value, _Near]], barred: set[tuple[int, int]]
    ) -> None:
        def still_free(near: _Near) -> _Near:
            return [
                (place, below)
                for place, below in near
                if self._taken.isdisjoint(own := place.characters) and barred.isdisjoint(own)
            ]

        cells = [(value, free) for value, near in cells if (free := still_free(near))]
        places = [[place for place, _ in near] for _, near in cells]
        for index, (value, near) in enumerate(cells):
            neighbours = places[:index][-_NEIGHBOURS:] + places[index + 1 :][:_NEIGHBOURS]
            if place := _in_column(value, still_free(near), neighbours):
                self._take(value, place)

    def place_singles(self, values: Sequence[Value]) -> None:
        """Of equal values, each goes to the words that are most like its key."""

        def merit(option: tuple[Value, Place]) -> tuple[bool, bool, float, bool, int]:
            value, place = option
            is_telling, likeness = len(value.text) >= _TELLING, self._likeness(value, place)
            return is_telling, not self._is_in_row(place), likeness, place.is_whole, len(value.text)

        options = [(value, place) for value in values for place in self._free(value)]
        for value, place in sorted(options, key=merit, reverse=True):
            earlier, is_short = self.found.get(value.steps, []), len(value.text) < _TELLING
            if self._is_in_row(place):
                is_chance = bool(earlier or is_short)
            else:
                is_chance = bool(earlier and is_short and not self._likeness(value, place))
            is_first_here = all(other.page != place.page for other in earlier)
            if is_first_here and not is_chance and self._taken.isdisjoint(place.characters):
                self._take(value, place)

    def _is_in_row(self, place: Place) -> bool:
        return (place.page, place.line) in self._row_lines

    def _likeness(self, value: Value, place: Place) -> float:
        text, start = self._pages[place.page].text, place.spot[0].start
        label = text[max(0, start - _LABEL_REACH) : start].rpartition("\n")[2]
        key, label = ("".join(filter(str.isalpha, folded(each))) for each in (value.key, label))
        likeness = fuzz.partial_ratio(key, label) if len(label) > 2 else 0
        return likeness + fuzz.ratio(key, label) / 10 if likeness >= _ALIKE else 0


def _in_column(value: Value, near: _Near, neighbours: Sequence[Sequence[Place]]) -> Place | None:
    """None where the rows around it show a column, and the value is printed only outside that."""

    def support(place: Place) -> int:
        return sum(any(map(place.lines_up_with, others)) for others in neighbours)

    if not near:
        return None
    place, below = max(near, key=lambda p: (support(p[0]), -abs(p[1]), p[0].is_whole, p[1]))
    best = max((support(other) for others in neighbours for other in others), default=0)
    has_column = best >= max(2, _COLUMN_SHARE * len(neighbours))
    is_short = len(value.text) < _TELLING
    if has_column and support(place) < (best if is_short else best / 2):
        return None
    is_chance = is_short and (below or not place.is_whole)
    return None if is_chance and neighbours and not support(place) else place
