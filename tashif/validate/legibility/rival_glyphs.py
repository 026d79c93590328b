"""The other characters that each glyph of a figure could be taken for, drawn in its place."""

import functools
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from tashif.ocr.cleaning import Darkness
from tashif.ocr.glyphs import alphabet_of, templates, window_of
from tashif.ocr.optics import Optics
from tashif.render.look_alikes import look_alikes
from tashif.render.page import Box, Face, Word
from tashif.validate.legibility import kernels, limits


class RivalGlyphs(NamedTuple):
    """The glyphs of one word that share a face and an alphabet."""

    face: Face
    alphabet: str
    claimed: tuple[int, ...]  # their places in the alphabet
    table: kernels.Places  # a row for each: that place, and its window's corner within the word's
    most_lean: float

    def loads(self, residue: Darkness, optics: Optics, noise: float) -> dict[str, float]:
        drawn, rivals, distances, margins, alike = _contest(self.face, self.alphabet, optics)
        digit, separator = kernels.glyph_loads(
            residue, self.table, drawn, rivals, distances, margins, self.most_lean, noise
        )
        nearest = max([alike[claimed] for claimed in self.claimed])
        return {"digits alike": nearest, "rival digit": digit, "rival separator": separator}


def rival_glyphs(word: Word, window: Box, letters: str, most_lean: float) -> Iterator[RivalGlyphs]:
    """`letters` are those that the word's field could hold."""
    for face, glyphs in groupby(word.glyphs, key=lambda glyph: glyph.face):
        groups: dict[str, list[tuple[int, int, int]]] = {}
        for glyph in glyphs:
            alphabet, at = alphabet_of(word, glyph, letters), window_of(glyph)
            row = alphabet.index(glyph.char), at.left - window.left, at.top - window.top
            groups.setdefault(alphabet, []).append(row)
        for alphabet, rows in groups.items():
            claimed = tuple({row[0] for row in rows})
            yield RivalGlyphs(face, alphabet, claimed, np.array(rows, np.intp), most_lean)


class _Contest(NamedTuple):
    """An alphabet under some optics, as `kernels.glyph_loads` takes it."""

    templates: Darkness
    rivals: kernels.Places
    distances: Darkness
    margins: Darkness
    alike: list[float]  # each character's load for being too like another, whatever the noise


@functools.lru_cache(maxsize=384)
def _contest(face: Face, alphabet: str, optics: Optics) -> _Contest:
    drawn = templates(face, alphabet, optics)
    count, has_letters = len(drawn), alphabet[-1].isalpha()
    is_separator = np.array([not char.isalnum() for char in alphabet] + [True])  # or nothing
    is_other = ~np.eye(count, dtype=bool)
    are_separators = np.outer(is_separator, is_separator)
    are_characters = np.outer(~is_separator, ~is_separator) & is_other

    # A letter that loses a tail or an arm does not move to the middle of its place. So in a code
    # each rival also stands where it is most like the claimed character, and a close one a pixel
    # to either side of that.
    reach = round(limits.RIVAL_SHIFT * face.size) if has_letters else 0
    steps = np.array(sorted(range(-reach, reach + 1), key=abs))
    rows = drawn.reshape(count, -1)
    overlaps = np.stack([rows @ np.roll(rows, step, axis=1).T for step in steps])
    energies = overlaps[0].diagonal()
    apart = np.maximum(energies - 2 * overlaps + energies[:, None], np.float32(1e-6))
    nearest, off_best = apart.min(axis=0), abs(steps[:, None, None] - steps[apart.argmin(axis=0)])
    is_rival = are_characters & (off_best <= (nearest < limits.CLOSE_RIVAL * energies[:, None]))
    is_rival[0] = is_other

    # For each claimed character, its rivals at any step come first.
    is_listed = np.hstack(list(is_rival))
    order = np.argsort(~is_listed, axis=1, kind="stable")[:, : is_listed.sum(axis=1).max()]
    step, claimed, rival = order // count, np.arange(count)[:, None], order % count
    checks = are_separators[claimed, rival]
    which = np.where(is_rival[step, claimed, rival], rival, -1)
    rivals = np.stack([which, steps[step], checks], axis=2).astype(np.intp)
    margins = np.where(checks, limits.SEPARATOR_MARGIN, limits.RIVAL_MARGIN).astype(np.float32)

    least = limits.LEAST_UNLIKE_CLOGGED if optics.spread > 0 else limits.LEAST_UNLIKE
    alike = least * np.sqrt(energies / np.where(are_characters, nearest, np.inf).min(axis=1))
    for pair in look_alikes(face.font) if has_letters else ():
        if set(pair) <= set(alphabet):  # what their pixels differ by is no help to a reader
            alike[[alphabet.index(char) for char in pair]] = limits.TWIN_LOAD
    return _Contest(drawn, rivals, apart[step, claimed, rival], margins, alike.tolist())
