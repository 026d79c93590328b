"""The other characters that each glyph of a figure could be taken for, drawn in its place."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tashif.ocr.cleaning import Darkness
from tashif.ocr.glyphs import alphabet_of, templates, window_of
from tashif.ocr.optics import Optics
from tashif.render.page import Box, Face, Word
from tashif.validate.legibility import kernels, limits


class RivalGlyphs(NamedTuple):
    """The glyphs of one word that share a face and an alphabet."""

    face: Face
    alphabet: str
    claimed: kernels.Places  # in the alphabet
    corners: kernels.Places  # of their windows, within the word's

    def loads(self, residue: Darkness, optics: Optics, noise: float) -> dict[str, float]:
        drawn = templates(self.face, self.alphabet, optics)
        pulls = kernels.glyph_pulls(residue, self.corners, drawn.images)
        loads = {
            check: kernels.glyph_loads(
                pulls, self.claimed, drawn.distances, margins, limits.RIVAL_LEAN, noise
            )
            for check, margins in _margins(self.alphabet).items()
        }
        alike = _likeness_loads(self.face, self.alphabet, optics)
        loads["digits alike"] = max([alike[claimed] for claimed in self.claimed.tolist()])
        return loads


def rival_glyphs(word: Word, window: Box) -> Iterator[RivalGlyphs]:
    groups: dict[tuple[Face, str], list[tuple[int, int, int]]] = {}
    for glyph in word.glyphs:
        alphabet, at = alphabet_of(word, glyph), window_of(glyph)
        place = alphabet.index(glyph.char), at.left - window.left, at.top - window.top
        groups.setdefault((glyph.face, alphabet), []).append(place)
    for (face, alphabet), places in groups.items():
        table = np.array(places, np.intp)
        yield RivalGlyphs(face, alphabet, table[:, 0].copy(), table[:, 1:].copy())


def _is_separator(alphabet: str) -> np.typing.NDArray[np.bool_]:
    """For each template. The last, which is nothing, counts as one."""
    return np.array([not char.isalnum() for char in alphabet] + [True])


@functools.lru_cache(maxsize=64)
def _margins(alphabet: str) -> dict[str, Darkness]:
    """For each check, the margin that each claimed character needs over each rival."""
    is_separator = _is_separator(alphabet)
    twins, others = np.outer(is_separator, is_separator), ~np.eye(len(is_separator), dtype=bool)
    return {
        "rival digit": (others & ~twins) * np.float32(limits.RIVAL_MARGIN),
        "rival separator": (others & twins) * np.float32(limits.SEPARATOR_MARGIN),
    }


@functools.lru_cache(maxsize=1024)
def _likeness_loads(face: Face, alphabet: str, optics: Optics) -> list[float]:
    """For each character, how near it comes to being too like another, whatever the noise."""
    drawn, is_separator = templates(face, alphabet, optics), _is_separator(alphabet)
    is_no_rival = is_separator | np.eye(len(is_separator), dtype=bool)
    nearest = np.where(is_no_rival, np.inf, drawn.distances).min(axis=1)
    least = limits.LEAST_UNLIKE_CLOGGED if optics.spread > 0 else limits.LEAST_UNLIKE
    loads = least * np.sqrt(drawn.energies / nearest)
    return list(map(float, np.where(is_separator, 0, loads)))
