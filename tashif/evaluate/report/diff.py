"""Truth and prediction with their differing words marked.

Whole words are marked, since a tag inside an Arabic word can break the joining of its letters.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tashif.documents.scripts import has_arabic, has_latin
from tashif.textops.distance import align_sequences, words
from tashif.textops.normal_forms import fold_case

_MOST_CHARACTERS = 6000
_DATE_LIKE = re.compile(r"\d+(?:[-/.]\d+){2,}|\+\d+|\d+-\d+")


@dataclass(frozen=True, slots=True)
class Word:
    gap: str  # the white space before it
    text: str
    differs: bool

    @property
    def needs_isolating(self) -> bool:
        """After Arabic letters, the bidi algorithm would show 2026-10-16 as 16-10-2026."""
        return _DATE_LIKE.fullmatch(self.text) is not None


@dataclass(frozen=True, slots=True)
class Marked:
    lines: list[list[Word]]
    left_out: int  # characters
    page_direction: str

    def direction_of(self, line: list[Word]) -> str:
        """A line in both scripts runs as its page does, even if it begins with a Latin code."""
        text = "".join(word.text for word in line)
        return self.page_direction if has_arabic(text) and has_latin(text) else "auto"


def marked_pair(truth: str, prediction: str, *, case_blind: bool) -> tuple[Marked, Marked]:
    compared = [words(text[:_MOST_CHARACTERS]) for text in (truth, prediction)]
    if case_blind:
        compared = [list(map(fold_case, side)) for side in compared]
    in_truth: list[bool] = []
    in_prediction: list[bool] = []
    for piece in align_sequences(compared[0], compared[1], joiner=" "):
        in_truth += [piece.kind != "equal"] * len(piece.truth.split())
        in_prediction += [piece.kind != "equal"] * len(piece.prediction.split())
    direction = _direction(truth)
    return (
        _marked(truth, iter(in_truth), direction),
        _marked(prediction, iter(in_prediction), direction),
    )


def unmarked(text: str) -> Marked:
    return _marked(text, iter(()), _direction(text))


def _direction(text: str) -> str:
    shown = text[:_MOST_CHARACTERS].split()
    return "rtl" if sum(map(has_arabic, shown)) > sum(map(has_latin, shown)) else "ltr"


def _marked(text: str, differs: Iterator[bool], direction: str) -> Marked:
    lines = []
    for line in text[:_MOST_CHARACTERS].split("\n"):
        marked, at = [], 0
        for word in words(line):
            start = line.index(word, at)
            marked.append(Word(line[at:start], word, next(differs, False)))
            at = start + len(word)
        lines.append(marked)
    return Marked(lines if text.strip() else [], max(0, len(text) - _MOST_CHARACTERS), direction)
