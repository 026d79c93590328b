"""Plausibility: limits past which a variant no longer looks like a real document."""

from collections.abc import Iterable
from dataclasses import dataclass

from tashif.errors import InputError
from tashif.textops.edit import Edit
from tashif.textops.script_edits import CODE_SWITCH, is_phrase
from tashif.textops.visual_edits import CORRECTION, STRAY_MARK, count_stray_marks


@dataclass(frozen=True, slots=True)
class Bounds:
    shortest: float = 0.75  # of the clean length
    longest: float = 1.5
    stray_marks: float = 0.04  # of the clean length
    corrections: int = 3
    phrases: int = 3

    def __post_init__(self) -> None:
        counts = (self.stray_marks, self.corrections, self.phrases)
        if not (0 <= self.shortest <= 1 <= self.longest and all(n >= 0 for n in counts)):
            raise InputError(f"{self} would reject the clean text too.")

    def broken(self, text: str, clean: str, edits: Iterable[Edit]) -> tuple[str, ...]:
        """The bounds that `text`, made from `clean` by `edits`, is outside. Empty: plausible."""
        marks = corrections = phrases = 0
        for edit in edits:
            if edit.operator == STRAY_MARK.name:
                marks += count_stray_marks(edit.params)
            elif edit.operator == CORRECTION.name:
                corrections += 1
            elif edit.operator == CODE_SWITCH.name:
                phrases += is_phrase(edit.params)
        holds = {
            "length": self.shortest * len(clean) <= len(text) <= self.longest * len(clean),
            "stray_marks": marks <= self.stray_marks * len(clean),
            "corrections": corrections <= self.corrections,
            "phrases": phrases <= self.phrases,
        }
        return tuple([name for name, held in holds.items() if not held])
