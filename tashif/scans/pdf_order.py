"""A page's words in the order that it is read: by rows, by ruled cells and by columns of prose."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median

import cv2
import numpy as np
import regex

from tashif.dataset.polygons import rectangle
from tashif.scans.pdf_confirm import MIRRORED
from tashif.scans.pdf_glyphs import GlyphBox, Mask, PdfGlyph
from tashif.scans.pdf_words import RIGHT_TO_LEFT, GlyphWord
from tashif.search.results import LocatedWord
from tashif.textops.markup.unscored import UNSCORED

# In ems.
_SAME_ROW = 0.5
_WIDEST_SPACE = 1.0
_LEAST_COLUMN = 12
_LEAST_COLUMN_LINES = 4
_LEAST_PROSE_WORDS = 4  # to a line

# Over one letter for each glyph: R and L are letters by their direction, N is a digit, s may
# stand inside a number, u is its unit, p a percent sign, and ? is an unscored word.
_LEFT_TO_RIGHT_RUN = regex.compile(r"(?:N[Nsup-]*)?L(?:[^R?]*[LN])?[up]?|u?N(?:[s-]?N)*[up]?|.")
_RIGHT_TO_LEFT_RUN = regex.compile(r"R(?:[^L]*R)?|.")
_CLASSES = (("R", RIGHT_TO_LEFT.pattern), ("L", r"\p{L}"), ("N", r"\d"), ("s", "[.,:/٫٬]"),
            ("u", "[$£€°#]"), ("p", "[%٪]"), ("-", "[-+]"))  # fmt: skip
# After Arabic letters, 2026-04-02 is drawn as 02-04-2026 by some programs and not by others.
_EITHER_WAY = regex.compile(r"^\P{L}*\d[-+×*–]\d\P{L}*$|^[-+−]\d\P{L}*$|^\P{L}*\d[-+−]$")
_FIGURE = regex.compile(r"^[-+(]*\d+[-+)]*$")  # such as a group of a telephone number


@dataclass(frozen=True, slots=True)
class TypedWord:
    glyphs: tuple[PdfGlyph, ...]  # as they would be typed; none if it is not confirmed
    box: GlyphBox
    is_scored: bool  # false too where the page does not show the order of its parts

    @property
    def text(self) -> str:
        return "".join(glyph.text for glyph in self.glyphs)

    @property
    def label(self) -> str:
        return self.text if self.is_scored else UNSCORED

    def located(self, text: str) -> LocatedWord:
        return LocatedWord(text, rectangle(*(max(0, round(side)) for side in self.box.grown(1, 1))))


_Seen = tuple[str, int, PdfGlyph | None]  # a glyph's text, the place of its word, and itself


@dataclass(frozen=True, slots=True)
class _Block:
    """Words that are read in one go: a stretch of a line, or the lines of a ruled cell."""

    lines: list[list[GlyphWord]]

    @property
    def box(self) -> GlyphBox:
        return GlyphBox.around(word.box for line in self.lines for word in line)


def reading_order(words: Sequence[GlyphWord], rules: Mask) -> list[list[TypedWord]]:
    is_backwards = _is_mostly_backwards(words)
    return [
        [
            word
            for block in (row[::-1] if is_backwards else row)
            for line in block.lines
            for word in _in_logical_order(line, is_backwards)
        ]
        for row in _by_columns(_rows(_blocks(words, rules)), is_backwards)
    ]


def _classes(texts: Iterable[str]) -> str:
    return "".join(
        next((name for name, pattern in _CLASSES if regex.match(pattern, text)), " ")
        if text
        else "?"
        for text in texts
    )


def _is_mostly_backwards(words: Sequence[GlyphWord]) -> bool:
    text = "".join(glyph.text for word in words for glyph in word.glyphs)
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def _blocks(words: Sequence[GlyphWord], rules: Mask) -> list[tuple[_Block, float, float]]:
    """Each with the top and bottom of the band that it shares with its row."""
    _, cells, stats, _ = cv2.connectedComponentsWithStats((~rules).astype(np.uint8), connectivity=4)
    height, width = rules.shape
    in_cell = defaultdict(list)
    for word in words:
        x, y = word.box.middle
        in_cell[cells[min(int(y), height - 1), min(int(x), width - 1)]].append(word)
    blocks = []
    for cell, own in in_cell.items():
        lines = list(_stretches(own))
        top, tall = stats[cell, cv2.CC_STAT_TOP], stats[cell, cv2.CC_STAT_HEIGHT]
        is_stack = all(
            b[0].baseline - a[0].baseline > _SAME_ROW * a[0].em for a, b in pairwise(lines)
        )
        if cell and is_stack and tall < height / 5:
            blocks.append((_Block(lines), float(top), float(top + tall)))
        else:
            for line in lines:
                main = max(line, key=lambda word: len(word.glyphs))
                blocks.append((_Block([line]), main.baseline - 0.7 * main.em, main.baseline))
    return blocks


def _stretches(words: Sequence[GlyphWord]) -> Iterator[list[GlyphWord]]:
    """Runs of words along a line with no wide gap, from the top down."""
    stretches: list[list[GlyphWord]] = []
    for word in sorted(words, key=lambda word: word.box.left):
        for stretch in stretches:
            last = stretch[-1]
            em = min(last.em, word.em)
            is_level = abs(word.baseline - last.baseline) < _SAME_ROW * em
            if is_level and word.box.left - last.box.right < _WIDEST_SPACE * em:
                stretch.append(word)
                break
        else:
            stretches.append([word])
    yield from sorted(stretches, key=lambda stretch: stretch[0].baseline)


def _rows(blocks: list[tuple[_Block, float, float]]) -> list[list[_Block]]:
    """Each from left to right. A cell that spans rows goes with the first of them."""
    rows: list[list[_Block]] = []
    row_bottom = -np.inf
    for block, top, bottom in sorted(blocks, key=lambda banded: banded[1]):
        if row_bottom - top > block.lines[0][0].em / 5:
            rows[-1].append(block)
            row_bottom = min(row_bottom, bottom)
        else:
            rows.append([block])
            row_bottom = bottom
    return [sorted(row, key=lambda block: block.box.left) for row in rows]


def _by_columns(rows: list[list[_Block]], is_backwards: bool) -> Iterator[list[_Block]]:
    """The rows; where a gutter parts two columns of prose, one column after the other."""
    start = 0
    while start < len(rows):
        gutters = [b.box.left - 1 for row in rows[start : start + 3] for b in row[1:]]
        gutters += [b.box.right + 1 for row in rows[start : start + 3] for b in row[:-1]]
        splits = [columns for x in gutters if (columns := _columns(rows[start:], x))]
        if not splits:
            yield rows[start]
            start += 1
            continue
        count, left, right = max(splits, key=lambda split: split[0])
        for column in (right, left) if is_backwards else (left, right):
            yield from _by_columns(column, is_backwards)
        start += count


def _columns(
    rows: list[list[_Block]], gutter: float
) -> tuple[int, list[list[_Block]], list[list[_Block]]] | None:
    """How many of the first rows the gutter parts, and their two sides, if both are prose."""
    left, right, count = [], [], 0
    for row in rows:
        if any(len(b.lines) > 1 or b.box.left < gutter < b.box.right for b in row):
            break
        count += 1
        left.append([block for block in row if block.box.right <= gutter])
        right.append([block for block in row if block.box.left >= gutter])
    left, right = [row for row in left if row], [row for row in right if row]
    return (count, left, right) if _is_prose(left) and _is_prose(right) else None


def _is_prose(rows: list[list[_Block]]) -> bool:
    blocks = [block for row in rows for block in row]
    return (
        len(rows) >= _LEAST_COLUMN_LINES
        and median(len(block.lines[0]) for block in blocks) >= _LEAST_PROSE_WORDS
        and median(block.box.width / block.lines[0][0].em for block in blocks) >= _LEAST_COLUMN
    )


def _in_logical_order(line: list[GlyphWord], page_is_backwards: bool) -> Iterator[TypedWord]:
    """A stretch's words, and their letters, as they would be typed."""
    seen: list[_Seen] = []  # from left to right
    for index, word in enumerate(line):
        seen += [(glyph.text, index, glyph) for glyph in word.glyphs] or [("", index, None)]
        seen.append((" ", -1, None))
    classes = _classes(text for text, *_ in seen)
    has_backwards = "R" in classes
    spelled = ["".join(glyph.text for glyph in word.glyphs) for word in line]
    lead = sum(("R" in own) - ("L" in own) for own in map(_classes, spelled))
    if has_backwards and (page_is_backwards or lead > 0):
        seen = _reversed_runs(seen, classes)
    elif has_backwards:
        runs = [slice(*run.span()) for run in _RIGHT_TO_LEFT_RUN.finditer(classes)]
        seen = [
            part
            for run in runs
            for part in (
                _reversed_runs(seen[run], classes[run]) if "R" in classes[run] else seen[run]
            )
        ]
    pieces = [
        (index, tuple(replace(glyph, text=text) for text, _, glyph in run if glyph))
        for index, run in groupby(seen, lambda part: part[1])
    ]
    indices = [index for index, _ in pieces]
    for index, glyphs in dict(pieces).items():
        if index >= 0:
            whole = glyphs if indices.count(index) == 1 else ()
            is_unsure = has_backwards and _either_way(spelled, index)
            yield TypedWord(whole, line[index].box, bool(whole) and not is_unsure)


def _either_way(words: list[str], index: int) -> bool:
    """True of figures among Arabic words whose typed order the page does not show."""
    neighbours = words[max(0, index - 1) : index] + words[index + 1 : index + 2]
    is_grouped = _FIGURE.match(words[index]) and any(map(_FIGURE.match, neighbours))
    return bool(is_grouped or _EITHER_WAY.match(words[index]))


def _reversed_runs(seen: list[_Seen], classes: str) -> list[_Seen]:
    """From right to left, but for numbers and Latin text, which keep their order."""
    typed = []
    for run in reversed(list(_LEFT_TO_RIGHT_RUN.finditer(classes))):
        part = seen[run.start() : run.end()]
        typed += [(part[0][0].translate(MIRRORED), *part[0][1:])] if len(part) == 1 else part
    return typed
