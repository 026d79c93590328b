"""Which letters and digits a font draws so alike that only a word's sense could tell them apart."""

from functools import lru_cache
from itertools import combinations
from string import ascii_letters, digits

import cv2
import numpy as np

from tashif.render.page import Face
from tashif.render.shaping import draw_word

_EM = 100
_GRID = (24, 24)
# Two characters are twins if they have as many parts, their edges lie this close, in hundredths of
# the em, and they share this much of their ink once stretched to one size.
_NEAREST_EDGES = 7
_SHARED_INK = 0.87


@lru_cache(maxsize=64)
def look_alikes(font: str) -> tuple[str, ...]:
    """The pairs of Latin letters and digits that a font does not tell apart, such as `Il`."""
    drawn = {char: draw_word(char, Face(font, _EM)) for char in digits + ascii_letters}
    edges = {char: np.array([w.box.width, w.box.top, w.box.bottom]) for char, w in drawn.items()}
    parts = {c: cv2.connectedComponents(w.ink // 128)[0] for c, w in drawn.items()}
    shapes = {c: cv2.resize(w.ink, _GRID, interpolation=cv2.INTER_AREA) for c, w in drawn.items()}

    def are_twins(a: str, b: str) -> bool:
        if parts[a] != parts[b] or abs(edges[a] - edges[b]).max() > _NEAREST_EDGES:
            return False
        shared, either = np.minimum(shapes[a], shapes[b]), np.maximum(shapes[a], shapes[b])
        return bool(shared.sum() >= _SHARED_INK * either.sum())

    return tuple(a + b for a, b in combinations(drawn, 2) if are_twins(a, b))


def ambiguous_in(code: str, font: str) -> str:
    """The characters of a code that the font does not tell from others that could stand there.

    A code without small letters is taken to be in capitals, so there its `I` could not be an `l`.
    """
    pairs = [pair for pair in look_alikes(font) if code != code.upper() or pair == pair.upper()]
    return "".join(char for char in code if any(char in pair for pair in pairs))
