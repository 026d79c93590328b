"""Truth and prediction with their differing words marked.

Whole words are marked, since a tag inside an Arabic word can break the joining of its letters.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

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


def marked_pair(truth: str, prediction: str, *, case_blind: bool) -> tuple[Marked, Marked]:
    compared = [words(text[:_MOST_CHARACTERS]) for text in (truth, prediction)]
    if case_blind:
        compared = [list(map(fold_case, side)) for side in compared]
    in_truth: list[bool] = []
    in_prediction: list[bool] = []
    for piece in align_sequences(compared[0], compared[1], joiner=" "):
        in_truth += [piece.kind != "equal"] * len(piece.truth.split())
        in_prediction += [piece.kind != "equal"] * len(piece.prediction.split())
    return _marked(truth, iter(in_truth)), _marked(prediction, iter(in_prediction))


def unmarked(text: str) -> Marked:
    return _marked(text, iter(()))


def _marked(text: str, differs: Iterator[bool]) -> Marked:
    lines = []
    for line in text[:_MOST_CHARACTERS].split("\n"):
        marked, at = [], 0
        for word in words(line):
            start = line.index(word, at)
            marked.append(Word(line[at:start], word, next(differs, False)))
            at = start + len(word)
        lines.append(marked)
    return Marked(lines if text.strip() else [], max(0, len(text) - _MOST_CHARACTERS))
