"""A truth and a reply brought into the forms in which they are compared."""

import re
from dataclasses import dataclass

from tashif.scoring.gaps import mark_gaps, without_gaps
from tashif.textops.distance import grapheme_edits
from tashif.textops.markup.markdown import STRUCK, plain_cell
from tashif.textops.normal_forms import Profile, fold_case, fold_characters, fold_spaces, normalize

_STRUCK = re.compile(f"{STRUCK.pattern} ?")
_MOST_CHOICES = 24  # struck spans decided one by one; with more, all are given or none


@dataclass(frozen=True, slots=True)
class Rules:
    profile: Profile = "standard"
    case_blind: bool = False

    def text(self, text: str) -> str:
        normal = normalize(text, self.profile)
        return fold_case(normal) if self.case_blind else normal

    def cell(self, text: str) -> str:
        normal = fold_spaces(fold_characters(plain_cell(text), self.profile))
        return fold_case(normal) if self.case_blind else normal


@dataclass(frozen=True, slots=True)
class Comparable:
    truth: str  # normalised, with those struck spans that the model chose to give
    prediction: str
    required: str  # normalised, with no struck span: the denominator, the same for every model
    source: str  # `truth` before normalising, for its tables and formulas


def comparable(truth: str, reply: str, rules: Rules) -> Comparable:
    truth, allowance = mark_gaps(truth)
    prediction = rules.text(reply)
    source = _with_struck(truth, frozenset()) if "~~" in truth else truth
    required = chosen = rules.text(source)
    if source != truth:
        source = _closest_choice(truth, prediction, rules)
        chosen = rules.text(source)
    if allowance:
        chosen, prediction = without_gaps(chosen, prediction, allowance)
        required, _ = without_gaps(required, "", allowance)
    return Comparable(chosen, prediction, required, source)


def _with_struck(truth: str, kept: frozenset[int]) -> str:
    return _STRUCK.sub(lambda span: span[0] if span.start() in kept else "", truth)


def _closest_choice(truth: str, prediction: str, rules: Rules) -> str:
    """A model may give each struck span or leave it out, so keep those that it gave."""
    prediction = prediction[: 3 * len(truth) + 100]

    def edits(kept: frozenset[int]) -> int:
        return grapheme_edits(rules.text(_with_struck(truth, kept)), prediction).edits

    spans = [span.start() for span in _STRUCK.finditer(truth)]
    starts: list[frozenset[int]] = [frozenset(), frozenset(spans)]
    best, kept = min(((edits(start), start) for start in starts), key=lambda pair: pair[0])
    for span in spans if len(spans) <= _MOST_CHOICES else ():
        if best and (changed := edits(kept ^ {span})) < best:
            best, kept = changed, kept ^ {span}
    return _with_struck(truth, kept)
