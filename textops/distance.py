"""Edit counts over graphemes and words. A rate always comes with its denominator."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

import regex
from rapidfuzz.distance import Levenshtein

from tashif.textops.ideographs import IDEOGRAPH, has_ideographs

_GRAPHEME = regex.compile(r"\X")
_JOINING = regex.compile(
    r"[\r\p{GCB=Extend}\p{GCB=ZWJ}\p{GCB=SpacingMark}\p{GCB=Prepend}"
    r"\p{GCB=Regional_Indicator}\p{GCB=L}\p{GCB=V}\p{GCB=T}]"
)
_WORD = regex.compile(rf"[{IDEOGRAPH}]|[^\s{IDEOGRAPH}]+")
_LIKELY_EDITS = 31  # rapidfuzz searches a band this wide first, and widens it as needed


@dataclass(frozen=True, slots=True)
class EditCount:
    edits: int = 0
    length: int = 0  # of the truth

    @property
    def rate(self) -> float:
        """Edits over length. An empty truth gives 0 against empty output, otherwise 1."""
        return self.edits / self.length if self.length else float(self.edits > 0)

    def __add__(self, other: "EditCount") -> "EditCount":
        return EditCount(self.edits + other.edits, self.length + other.length)


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of an alignment."""

    kind: Literal["equal", "replace", "delete", "insert"]
    truth: str
    prediction: str


def graphemes(text: str) -> Sequence[str]:
    """What a reader counts as characters: a letter with its marks is one."""
    joins = "\r" in text if text.isascii() else _JOINING.search(text)
    return _GRAPHEME.findall(text) if joins else text


def words(text: str) -> list[str]:
    """Runs between white space, punctuation included. Each Chinese character is a word."""
    return _WORD.findall(text) if has_ideographs(text) else text.split()


def sequence_edits(truth: Sequence[str], prediction: Sequence[str]) -> EditCount:
    edits = Levenshtein.distance(*_as_strings(truth, prediction), score_hint=_LIKELY_EDITS)
    return EditCount(edits, len(truth))


def grapheme_edits(truth: str, prediction: str) -> EditCount:
    return sequence_edits(graphemes(truth), graphemes(prediction))


def word_edits(truth: str, prediction: str) -> EditCount:
    return sequence_edits(words(truth), words(prediction))


def align(truth: str, prediction: str) -> list[Piece]:
    """Both texts cut into matching and differing stretches, never inside a grapheme."""
    return align_sequences(graphemes(truth), graphemes(prediction))


def align_sequences(
    truth: Sequence[str], prediction: Sequence[str], joiner: str = ""
) -> list[Piece]:
    steps = Levenshtein.opcodes(*_as_strings(truth, prediction), score_hint=_LIKELY_EDITS)
    return [
        Piece(kind, joiner.join(truth[a:b]), joiner.join(prediction[c:d]))  # type: ignore[arg-type]
        for kind, a, b, c, d in steps.as_list()
    ]


def substitutions(truth: Sequence[str], prediction: Sequence[str]) -> Counter[tuple[str, str]]:
    """Which grapheme was read as which, where the graphemes on both sides were read right."""
    steps = Levenshtein.editops(*_as_strings(truth, prediction), score_hint=_LIKELY_EDITS).as_list()
    places = [-2, *(step[1] for step in steps), len(truth) + 2]
    return Counter(
        ("" if kind == "insert" else truth[at], "" if kind == "delete" else prediction[to])
        for (kind, at, to), before, after in zip(steps, places, places[2:], strict=False)
        if at - before > 1 and after - at > 1
    )


def _as_strings(*sequences: Sequence[str]) -> Iterable[Sequence[object]]:
    """One code point for each distinct element: exact, and rapidfuzz's fastest input."""
    if all(isinstance(sequence, str) for sequence in sequences):
        return sequences
    distinct = dict.fromkeys(element for sequence in sequences for element in sequence)
    if len(distinct) > sys.maxunicode:
        return sequences
    codes = dict(zip(distinct, map(chr, count()), strict=False))
    return ["".join(map(codes.__getitem__, sequence)) for sequence in sequences]
