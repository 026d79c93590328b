"""Other words that a drawn word could be taken for, each drawn in its place."""

import functools
from collections.abc import Iterator, Mapping, Sequence

import cv2
import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tashif.ocr.cleaning import Darkness
from tashif.ocr.glyphs import pasted
from tashif.ocr.optics import coverage, gaussian_taps
from tashif.render.page import Box, Word
from tashif.render.shaping import draw_word
from tashif.validate.legibility import kernels, limits
from tashif.validate.legibility.dot_filter import DotFilter

NEAREST_NAMES = 2
_UNCHANGED = 0.04  # of full ink
# Where a letter has dots already, one more or fewer changes their outline more than their darkness,
# which the checks on single marks would miss.
OTHER_DOT_COUNTS = {"ب": "ي", "ي": "ب", "ن": "ت", "ت": "نث", "ث": "ت", "ف": "ق", "ق": "ف"}
# These hold their dot within the letter, where in bold or small type it joins the strokes.
OTHER_DOT_COUNTS |= {"ج": "ح", "ظ": "ط"}
# A dot gained on a bare letter is a speck on clear paper, but in small type it touches the ink.
FIRST_DOTS = {"ح": "خ", "د": "ذ", "ر": "ز", "ص": "ض", "ط": "ظ", "ع": "غ"}
# A dot that touches its letter is no mark, so its loss shows only against the bare letter.
LAST_DOTS = {dotted: bare for bare, dotted in FIRST_DOTS.items()} | {"ش": "س", "ة": "ه"}


class RivalWords:
    def __init__(self, differences: Sequence[Darkness]) -> None:
        """Each difference is a rival's coverage minus the word's own."""
        self._differences = np.stack(differences)
        self._energies: dict[tuple[float, int], list[float]] = {}

    def load(self, residue: Darkness, blur: float, dot: DotFilter, noise: float) -> float:
        """Of the rival that comes nearest to explaining the pixels."""
        taps = gaussian_taps(blur)
        if (blur, dot.side) not in self._energies:
            self._energies[blur, dot.side] = [
                max(kernels.energy_without_tone(difference, taps, dot.side), 1e-6)
                for difference in self._differences
            ]
        evidence = kernels.without_tone(residue, taps, dot.side, 1.0).ravel()
        pulls = (self._differences.reshape(-1, evidence.size) @ evidence).tolist()
        return max(
            kernels.rival_load(pull, energy, limits.RIVAL_LEAN, limits.WORD_MARGIN * noise)
            for pull, energy in zip(pulls, self._energies[blur, dot.side], strict=True)
        )


def nearest_names(text: str, names: Sequence[str]) -> tuple[str, ...]:
    return _nearest(text, tuple(names)) if names and text.isalpha() else ()


def rival_words(
    word: Word,
    window: Box,
    own: Darkness,
    marks: kernels.Places,
    names: Sequence[str],
    closely: bool,
) -> RivalWords | None:
    """The word with one dot more or fewer, and `names`. A close look adds first and last dots."""
    texts = [*_redotted(word.text, OTHER_DOT_COUNTS), *names]
    bare = list(_redotted(word.text, FIRST_DOTS)) if closely else []
    dotted = list(_redotted(word.text, LAST_DOTS)) if closely else []
    if not texts and not bare and not dotted:
        return None
    itself = draw_word(word.text, word.face).box
    if closely and (itself.width, itself.height) != (word.box.width, word.box.height):
        return None  # it is turned or bent, as in a stamp, so no rival can be drawn in its place

    def difference(text: str) -> Darkness:
        rival = draw_word(text, word.face)
        at = rival.box.moved(word.box.left - itself.left, word.box.top - itself.top)
        return pasted(coverage(rival.ink), at, window) - own

    # Drawing is what costs, and one drawing usually shows the dots of all the bare letters.
    gained = []
    if len(bare) > 1:
        gained = _lone_dots(difference(word.text.translate(str.maketrans(FIRST_DOTS))))
    if len(gained) != len(bare):
        gained = list(map(difference, bare))
    lost = [
        change
        for change in map(difference, dotted)
        if not change.take(marks).min(initial=0) < -limits.MARK_INK / 2
    ]
    differences = [*map(difference, texts), *gained, *lost]
    return RivalWords(differences) if differences else None


def _lone_dots(difference: Darkness) -> list[Darkness]:
    """Each blob of gained ink by itself. There are none if any letter has moved."""
    if difference.min() < -_UNCHANGED:
        return []
    count, labels = cv2.connectedComponents((difference > _UNCHANGED).view(np.uint8))
    return [difference * (labels == label) for label in range(1, count)]


def _redotted(text: str, changes: Mapping[str, str]) -> Iterator[str]:
    for place, letter in enumerate(text):
        for other in changes.get(letter, ""):
            yield text[:place] + other + text[place + 1 :]


@functools.lru_cache(maxsize=4096)
def _nearest(text: str, names: tuple[str, ...]) -> tuple[str, ...]:
    others = [
        other
        for other in _words_of(names)
        if other.casefold() != text.casefold() and _is_arabic(other) == _is_arabic(text)
    ]
    nearest = process.extract(text, others, scorer=Levenshtein.distance, limit=NEAREST_NAMES)
    return tuple(other for other, _, _ in nearest)


def _is_arabic(text: str) -> bool:
    return "\u0600" <= text[0] <= "\u06ff"


@functools.lru_cache(maxsize=64)
def _words_of(names: tuple[str, ...]) -> list[str]:
    return sorted({word for name in names for word in name.split() if word.isalpha()})
