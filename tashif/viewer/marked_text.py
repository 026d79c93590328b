"""A text as the viewer shows it: lines and tables, with the words marked that differ from another.

Whole words are marked, since a mark inside an Arabic word is hard to see.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from tashif.documents.scripts import has_arabic, has_latin
from tashif.textops.distance import edit_steps, words
from tashif.textops.markup.blocks import CLOSE, OPEN, Block, TextCell, without_styles
from tashif.textops.markup.unscored import SPAN
from tashif.textops.normal_forms import parse_text
from tashif.viewer.page import present

_MOST_WORDS = 6000
_STRUCK_MARKS = OPEN["del"] + CLOSE["del"]
_STRUCK_EDGE = re.compile(f"([{_STRUCK_MARKS}])")
_MARKS = ("struck", "differs", "moved")
_UNSCORED = "⟨unscored⟩"


@dataclass(slots=True)
class _Word:
    gap: str  # the white space before it
    text: str
    struck: bool
    differs: bool = False
    moved: bool = False  # the other text has it too, in another place


_Line = list[_Word]
_Table = list[list[tuple[TextCell, _Line]]]


class MarkedText:
    def __init__(self, blocks: Sequence[Block]) -> None:
        self._words: list[_Word] = []
        self._left_out = 0
        self._blocks: list[tuple[_Line, _Table]] = []  # each is one or the other
        for block in blocks:
            if isinstance(block, str):
                self._blocks += [(self._line(line), []) for line in block.split("\n")]
            else:
                rows = [[(cell, self._line(cell.text)) for cell in row] for row in block.rows]
                shown = len(rows) if not self._left_out else sum(any(w for _, w in r) for r in rows)
                self._blocks.append(([], rows[: min(shown, _MOST_WORDS)]))

    @classmethod
    def of_markup(cls, text: str) -> "MarkedText":
        """A truth or a reply, read as the scorer reads it."""
        return cls(parse_text(SPAN.sub(_UNSCORED, text)).blocks)

    @classmethod
    def of_plain(cls, text: str) -> "MarkedText":
        return cls([text])

    @property
    def direction(self) -> str:
        """That of most of its words."""
        texts = [word.text for word in self._words]
        return "rtl" if sum(map(has_arabic, texts)) > sum(map(has_latin, texts)) else "ltr"

    def mark_against(self, reading: "MarkedText", fold: Callable[[str], str] = str) -> None:
        """Marks the words of this truth and of `reading` that differ, once folded."""
        sides = self._words, reading._words
        spelt = {text: fold(text) for text in {word.text for side in sides for word in side}}
        printed, read = ([word for word in side if spelt[word.text]] for side in sides)
        for word in (*printed, *read):
            word.differs = word.moved = False
        keys = ([spelt[word.text] for word in side] for side in (printed, read))
        for kind, at, to in edit_steps(*keys):
            # A struck word may be left out, and anything may stand in an unscored place.
            near = printed[max(0, at - (kind == "insert")) : at + 1]
            if any(word.text == _UNSCORED for word in near):
                continue
            if kind != "insert":
                printed[at].differs = not (kind == "delete" and printed[at].struck)
            if kind != "delete":
                read[to].differs = True
        left_over: dict[str, list[_Word]] = {}
        for word in (word for word in read if word.differs):
            left_over.setdefault(spelt[word.text], []).append(word)
        for word in printed:
            if word.differs and (same := left_over.get(spelt[word.text])):
                word.moved = same.pop().moved = True

    def blocks(self) -> list[object]:
        """A line is a list of runs, and a run is its text, or says how it is marked."""
        shown: list[object] = [
            {"table": [[_cell(*cell) for cell in row] for row in table]} if table else _runs(line)
            for line, table in self._blocks
            if line or table
        ]
        return [*shown, {"leftOut": self._left_out}] if self._left_out else shown

    def _line(self, marked: str) -> _Line:
        line = list(_words_of(marked))
        kept = line[: max(0, _MOST_WORDS - len(self._words))]
        self._words += kept
        self._left_out += len(line) - len(kept)
        return kept


def _words_of(marked: str) -> Iterator[_Word]:
    struck, gap = False, ""
    for piece in _STRUCK_EDGE.split(without_styles(marked, keep=_STRUCK_MARKS).strip()):
        if piece and piece in _STRUCK_MARKS:
            struck = piece == OPEN["del"]
            continue
        at = 0
        for word in words(piece):
            start = piece.index(word, at)
            yield _Word(" " if gap or start > at else "", word, struck)
            at, gap = start + len(word), ""
        gap += piece[at:]


def _runs(line: _Line) -> list[object]:
    runs: list[object] = []
    for marks, group in groupby(line, attrgetter(*_MARKS)):
        first, *rest = group
        text = first.text + "".join(word.gap + word.text for word in rest)
        if any(marks):
            runs += [first.gap] if first.gap else []
            runs.append({"text": text} | present(dict(zip(_MARKS, marks, strict=True))))
        else:
            runs.append(first.gap + text)
    return runs


def _cell(cell: TextCell, line: _Line) -> object:
    if cell.rows == cell.columns == 1:
        return _runs(line)
    return {"runs": _runs(line), "rows": cell.rows, "columns": cell.columns}
