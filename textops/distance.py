"""Edit counts over graphemes and words. A rate always comes with its denominator."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from rapidfuzz.distance import Levenshtein

from tashif.textops.graphemes import graphemes, pack
from tashif.textops.ideographs import IDEOGRAPH, has_ideographs

_IDEOGRAPHS = re.compile(f"([{IDEOGRAPH}]+)")
_FIRST_WORD_CODE, _WORD_CODES = 0x40000, 0xD0000  # the planes above the last ideograph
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
class Stretch:
    """A stretch of an alignment."""

    kind: Literal["equal", "replace", "delete", "insert"]
    truth: str
    prediction: str


@dataclass(frozen=True, slots=True)
class WordEdits:
    count: EditCount
    removed: list[str]  # the truth's words that were replaced or left out
    added: list[str]  # the prediction's words that replace one or were put in


def words(text: str) -> list[str]:
    """Runs between white space, punctuation included. Each Chinese character is a word."""
    if not has_ideographs(text):
        return text.split()
    found: list[str] = []
    for place, run in enumerate(_IDEOGRAPHS.split(text)):
        found += run if place % 2 else run.split()
    return found


def word_edits(truth: str, prediction: str) -> WordEdits:
    """The edits between two texts' `words`."""
    printed: Sequence[str]
    read: Sequence[str]
    if has_ideographs(truth) or has_ideographs(prediction):
        (printed, read), spelling = _pack_words(truth, prediction)
    else:
        printed, read, spelling = truth.split(), prediction.split(), {}
    steps = edit_steps(printed, read)
    removed = [printed[at] for kind, at, _ in steps if kind != "insert"]
    added = [read[to] for kind, _, to in steps if kind != "delete"]
    if spelling:
        removed, added = ([spelling.get(word, word) for word in side] for side in (removed, added))
    return WordEdits(EditCount(len(steps), len(printed)), removed, added)


def _pack_words(*texts: str) -> tuple[list[str], dict[str, str]]:
    """Texts with one code point for each word, and the word that each new code stands for.

    Most words of a Chinese page are one already, and a list of them takes long to make.
    """
    codes: dict[str, str] = {}

    def code(word: str) -> str:
        return codes.setdefault(word, chr(_FIRST_WORD_CODE + len(codes) % _WORD_CODES))

    def packed(text: str) -> str:
        parts = _IDEOGRAPHS.split(text)
        parts[::2] = ["".join(map(code, part.split())) for part in parts[::2]]
        return "".join(parts)

    return list(map(packed, texts)), {code: word for word, code in codes.items()}


def sequence_edits(truth: Sequence[str], prediction: Sequence[str]) -> EditCount:
    edits = Levenshtein.distance(truth, prediction, score_hint=_LIKELY_EDITS)
    return EditCount(edits, len(truth))


def grapheme_edits(truth: str, prediction: str) -> EditCount:
    return sequence_edits(*pack(truth, prediction).texts)


def align(truth: str, prediction: str) -> list[Stretch]:
    """Both texts cut into matching and differing stretches, never inside a grapheme."""
    printed, read = graphemes(truth), graphemes(prediction)
    steps = Levenshtein.opcodes(printed, read, score_hint=_LIKELY_EDITS)
    return [
        Stretch(kind, "".join(printed[a:b]), "".join(read[c:d]))  # type: ignore[arg-type]
        for kind, a, b, c, d in steps.as_list()
    ]


def edit_steps(truth: Sequence[str], prediction: Sequence[str]) -> list[tuple[str, int, int]]:
    """Each edit's kind, and its place in either text."""
    steps = Levenshtein.editops(truth, prediction, score_hint=_LIKELY_EDITS)
    return cast("list[tuple[str, int, int]]", steps.as_list())


def edits_and_slips(truth: str, prediction: str) -> tuple[int, list[tuple[str, str]]]:
    """The edits between packed texts, and those that stand alone, as (printed, read).

    Inside a run of edits, which character stands for which is chance.
    """
    steps = edit_steps(truth, prediction)
    places = [-2, *[step[1] for step in steps], len(truth) + 2]
    slips = [
        ("" if kind == "insert" else truth[at], "" if kind == "delete" else prediction[to])
        for (kind, at, to), before, after in zip(steps, places, places[2:], strict=False)
        if at - before > 1 and after - at > 1
    ]
    return len(steps), slips
