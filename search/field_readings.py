"""How each field of a page fared in an engine's reply, which says nothing about fields."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import regex
from rapidfuzz.distance import Levenshtein

from tashif.textops.ideographs import IDEOGRAPH
from tashif.textops.normal_forms import fold_case, normalize

# A number is one token, so that 5 is not found inside 15 or 2.50.
_TOKEN = regex.compile(rf"\d+(?:[-.,:/٫٬]\d+)*|[[\p{{L}}\p{{M}}]--[{IDEOGRAPH}]]+|\S", regex.V1)
_SLACK = 2  # tokens that a misreading may add to a field or take from it


@dataclass(frozen=True, slots=True)
class FieldReading:
    printed: str
    read: str | None  # None when nothing in the reply resembles it
    edits: int
    length: int

    @property
    def error(self) -> float:
        return self.edits / self.length

    def is_worse_than(self, other: "FieldReading") -> bool:
        """Both must rise, since a writing edit can change the field's length."""
        return self.edits > other.edits and self.error > other.error


def field_readings(
    fields: Mapping[str, str], truth: str, reply: str, *, case_blind: bool = False
) -> dict[str, FieldReading]:
    """Each field's closest stretch of the reply, wherever it stands.

    Text that the page holds three times must be in the reply three times. Which of the three was
    lost cannot be told, so all count as wrong.
    """
    page = _Tokens(truth, case_blind)
    given = _Tokens(reply, case_blind, most=3 * len(page.text) + 1000)
    readings = {}
    for name, text in fields.items():
        field = _Tokens(text, case_blind)
        if field.words:
            readings[name] = given.closest(field, page)
    return readings


class _Tokens:
    def __init__(self, text: str, case_blind: bool, most: int | None = None) -> None:
        self.text = normalize(text)[:most]
        self._found = list(_TOKEN.finditer(self.text))
        self.words = [fold_case(token[0]) if case_blind else token[0] for token in self._found]

    def count(self, words: Sequence[str]) -> int:
        pattern = re.escape(" ".join(words))
        return len(re.findall(f"(?<![^ ]){pattern}(?![^ ])", " ".join(self.words)))

    def closest(self, field: "_Tokens", page: "_Tokens") -> FieldReading:
        copies = needed = max(1, page.count(field.words))
        wanted, size = " ".join(field.words), len(field.words)
        cutoff = len(wanted) // 2
        stretches = sorted(
            (edits, abs(length - size), start, start + length)
            for length in range(max(1, size - _SLACK), size + _SLACK + 1)
            for start in range(len(self.words) - length + 1)
            for seen in [" ".join(self.words[start : start + length])]
            if (edits := Levenshtein.distance(wanted, seen, score_cutoff=cutoff)) <= cutoff
        )
        taken: set[int] = set()
        for edits, _, start, end in stretches:
            words = self.words[start:end]
            # A right reading of FD-1265 is no misreading of FD-1043.
            if edits and page.count(words) - copies * field.count(words) >= self.count(words):
                continue
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                needed -= 1
                if not needed:
                    read = self.text[self._found[start].start() : self._found[end - 1].end()]
                    return FieldReading(field.text, read, edits, len(wanted))
        return FieldReading(field.text, None, len(wanted), len(wanted))
