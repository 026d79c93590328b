"""A truth and a reply brought into the forms in which they are compared."""

import re
from dataclasses import dataclass

from tashif.scoring.formula_spacing import FORMULA_MARKS, spaced_like
from tashif.scoring.gaps import mark_gaps, without_gaps
from tashif.textops.distance import grapheme_edits
from tashif.textops.markup.blocks import ParsedText, without_styles
from tashif.textops.markup.markdown import STRUCK
from tashif.textops.normal_forms import (
    Profile,
    fold_case,
    fold_characters,
    fold_spaces,
    normalize,
    parse_text,
    unwrap,
)

_STRUCK = re.compile(rf"(?:{STRUCK.pattern}|(?<!\\)<(?P<tag>del|s|strike)>[^<>\n]*+</(?P=tag)>) ?")
_MOST_CHOICES = 24  # struck spans decided one by one; with more, all are given or none


@dataclass(frozen=True, slots=True)
class Rules:
    profile: Profile = "standard"
    case_blind: bool = False

    def text(self, text: str) -> str:
        """A text with its markup, as it is scored."""
        normal = normalize(text, self.profile)
        return fold_case(normal) if self.case_blind else normal

    def fold(self, text: str) -> str:
        """The same for a text whose markup has been read."""
        normal = fold_spaces(fold_characters(text, self.profile))
        return fold_case(normal) if self.case_blind else normal


@dataclass(frozen=True, slots=True)
class Comparable:
    truth: str  # normalised, with those struck spans that the model chose to give
    prediction: str
    required: str  # normalised, with no struck span: the denominator, the same for every model
    printed: ParsedText  # `truth` as blocks, for its tables and formulas
    written: ParsedText  # and the reply


def comparable(truth: str, reply: str, rules: Rules) -> Comparable:
    truth, allowance = mark_gaps(truth)
    written, prediction = _read(reply, rules)
    source = _with_struck(truth, frozenset()) if "~~" in truth or "</" in truth else truth
    printed, chosen = _read(source, rules)
    required = chosen
    if not written.formulas and "\\" in reply and _is_one_formula(printed):
        written = parse_text(f"$${unwrap(reply)}$$")  # a formula recogniser writes no delimiters
    if source != truth and (kept := _given_struck(truth, required, prediction, rules)):
        printed, chosen = _read(_with_struck(truth, kept), rules)
    if (printed.formulas or written.formulas) and rules.profile != "strict":
        sides = (without_styles(side.marked_text(), FORMULA_MARKS) for side in (printed, written))
        prediction = fold_spaces(spaced_like(*map(rules.fold, sides)))
    if allowance:
        chosen, prediction = without_gaps(chosen, prediction, allowance)
        required, _ = without_gaps(required, "", allowance)
    return Comparable(chosen, prediction, required, printed, written)


def _read(text: str, rules: Rules) -> tuple[ParsedText, str]:
    parsed = parse_text(text)
    if rules.profile == "strict":
        return parsed, rules.text(text)
    return parsed, rules.fold(without_styles(parsed.marked_text()))


def _is_one_formula(text: ParsedText) -> bool:
    if len(text.formulas) != 1:
        return False
    marked = text.marked_text().strip()
    return marked[:1] + marked[-1:] == FORMULA_MARKS


def _with_struck(truth: str, kept: frozenset[int]) -> str:
    return _STRUCK.sub(lambda span: span[0] if span.start() in kept else "", truth)


def _given_struck(truth: str, required: str, prediction: str, rules: Rules) -> frozenset[int]:
    """Where the struck spans start that the model gave: it may give each or leave it out."""
    prediction = prediction[: 3 * len(truth) + 100]

    def edits(kept: frozenset[int]) -> int:
        text = rules.text(_with_struck(truth, kept)) if kept else required
        return grapheme_edits(text, prediction).edits

    spans = [span.start() for span in _STRUCK.finditer(truth)]
    starts: list[frozenset[int]] = [frozenset(), frozenset(spans)]
    best, kept = min(((edits(start), start) for start in starts), key=lambda pair: pair[0])
    for span in spans if len(spans) <= _MOST_CHOICES else ():
        if best and (changed := edits(kept ^ {span})) < best:
            best, kept = changed, kept ^ {span}
    return kept
