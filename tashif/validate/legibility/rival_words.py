"""Other words that a drawn word could be taken for, each drawn in its place."""

import functools
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from tashif.ocr.cleaning import Darkness
from tashif.ocr.glyphs import pasted
from tashif.ocr.optics import coverage, gaussian
from tashif.render.page import Box, Word
from tashif.render.shaping import draw_word
from tashif.validate.legibility.dot_filter import DotFilter

NEAREST_NAMES = 2
# Where a letter has dots already, one more or fewer changes their outline more than their darkness,
# which the checks on single marks would miss.
OTHER_DOT_COUNTS = {"ب": "ي", "ي": "ب", "ن": "ت", "ت": "نث", "ث": "ت", "ف": "ق", "ق": "ف"}
# These hold their dot within the letter, where in bold or small type it joins the strokes.
OTHER_DOT_COUNTS |= {"ج": "ح", "ظ": "ط"}


class RivalWords:
    def __init__(self, differences: Sequence[Darkness]) -> None:
        """Each difference is a rival's coverage minus the word's own."""
        self._differences = np.stack(differences)
        self._energies: dict[tuple[float, DotFilter], Darkness] = {}

    def leans(
        self, residue: Darkness, blur: float, dot: DotFilter
    ) -> Iterator[tuple[float, float]]:
        """For each rival, how far the pixels lean toward it, and how far off it is as a vector."""
        if (blur, dot) not in self._energies:
            seen = (gaussian(difference, blur) for difference in self._differences)
            energies = [np.vdot(step, dot.without_tone(step)) for step in seen]
            self._energies[blur, dot] = np.maximum(np.array(energies, np.float32), 1e-6)
        energy = self._energies[blur, dot]
        evidence = dot.without_tone(gaussian(residue, blur)).ravel()
        pulls = self._differences.reshape(len(energy), -1) @ evidence
        return zip((pulls / energy).tolist(), np.sqrt(energy).tolist(), strict=True)


def rival_words(word: Word, window: Box, own: Darkness, names: Sequence[str]) -> RivalWords | None:
    """`names` are the other names that the word's field could hold."""
    texts = [*_redotted(word.text), *_nearest(word.text, names)]
    if not texts:
        return None
    itself = draw_word(word.text, word.face).box
    differences = []
    for text in texts:
        rival = draw_word(text, word.face)
        at = rival.box.moved(word.box.left - itself.left, word.box.top - itself.top)
        differences.append(pasted(coverage(rival.ink), at, window) - own)
    return RivalWords(differences)


def _redotted(text: str) -> Iterator[str]:
    for place, letter in enumerate(text):
        for other in OTHER_DOT_COUNTS.get(letter, ""):
            yield text[:place] + other + text[place + 1 :]


def _nearest(text: str, names: Sequence[str]) -> list[str]:
    if not names or not text.isalpha():
        return []
    others = [
        other
        for other in _words_of(tuple(names))
        if other.casefold() != text.casefold() and _is_arabic(other) == _is_arabic(text)
    ]
    nearest = process.extract(text, others, scorer=Levenshtein.distance, limit=NEAREST_NAMES)
    return [other for other, _, _ in nearest]


def _is_arabic(text: str) -> bool:
    return "\u0600" <= text[0] <= "\u06ff"


@functools.lru_cache(maxsize=64)
def _words_of(names: tuple[str, ...]) -> list[str]:
    return sorted({word for name in names for word in name.split() if word.isalpha()})
