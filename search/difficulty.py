"""How far a transcript is from the text that it descends from."""

from bisect import bisect, insort
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from tashif.search.drafts import Draft


class Difficulty(NamedTuple):
    cer: float  # each line against its own clean line, so that a moved line counts only as moved
    disorder: float
    deleted: float  # share of the fields
    rewritten: float  # share of the key fields

    @property
    def fitness(self) -> float:
        """CER plus half the structural damage, which is the mean of the three shares."""
        return self.cer + (self.disorder + self.deleted + self.rewritten) / 6


def measure(draft: Draft, line_texts: Sequence[str]) -> Difficulty:
    origin = draft.origin
    edits = deleted = rewritten = 0
    for line, text in zip(draft.lines, line_texts, strict=True):
        if line is origin.lines[line.id]:
            continue
        edits += Levenshtein.distance(text, origin.line_texts[line.id])
        for field in line.fields:
            clean = origin.fields.get(field.id, field)
            if field is not clean and (field.text != clean.text or field.struck != clean.struck):
                deleted += not field.text
                rewritten += bool(field.path)
    return Difficulty(
        edits / len(origin.text),
        kendall_tau([origin.places[line.id] for line in draft.lines]),
        deleted / origin.field_count,
        rewritten / max(1, origin.key_field_count),
    )


def kendall_tau(places: list[int]) -> float:
    """The share of pairs that are in the wrong order."""
    if places == sorted(places):
        return 0.0
    seen: list[int] = []
    inverted = 0
    for place in places:
        inverted += len(seen) - bisect(seen, place)
        insort(seen, place)
    return 2 * inverted / (len(places) * (len(places) - 1)) if inverted else 0.0
