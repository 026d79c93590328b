"""Explains a damaged piece as its clean self, softened and faded. What is left over is evidence."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from tashif.ocr.cleaning import Darkness
from tashif.ocr.optics import BLURS, SPREADS, Optics, gaussian, gaussian_taps, thickened
from tashif.validate.legibility import kernels
from tashif.validate.legibility.limits import SPREAD_AS_BLUR
from tashif.validate.legibility.piece import Piece, unit_length

_TAP_COUNTS = np.array([len(gaussian_taps(blur)) for blur in BLURS], np.intp)
_TAPS = np.stack([np.resize(gaussian_taps(blur), _TAP_COUNTS.max()) for blur in BLURS])
_NO_INK = np.empty((0, 0), np.float32)


class Fit(NamedTuple):
    optics: Optics
    gain: float  # of the ink's darkness
    model: Darkness  # in units of the piece's full ink, as is the residue
    residue: Darkness  # positive where there is ink that should not be

    @property
    def softness(self) -> float:
        """The blur, together with what spreading ink does of the same."""
        return math.hypot(self.optics.blur, SPREAD_AS_BLUR * max(self.optics.spread, 0))


def page_optics(samples: Sequence[tuple[Piece, Darkness]]) -> Optics:
    """The optics that best explain a few pieces and what is seen of them."""
    units = [unit_length(seen) for _, seen in samples]
    best, level = (-math.inf, Optics()), 2
    for spread in SPREADS:
        inks = [thickened(piece.clean, spread) for piece, _ in samples]

        def likeness(level: int, inks: list[Darkness] = inks) -> float:
            models = (unit_length(gaussian(ink, BLURS[level])) for ink in inks)
            return sum(float(model @ unit) for model, unit in zip(models, units, strict=True))

        level, score = _climb(likeness, level)
        if score > best[0] + 1e-4:
            best = score, Optics(BLURS[level], spread)
    return best[1]


def fit_piece(piece: Piece, seen: Darkness, start: Optics) -> Fit:
    """Blur is fitted anew for each piece, so one that alone is smeared does not pass as sharp."""
    ink = thickened(piece.own, start.spread)
    near = _NO_INK if piece.neighbours is None else thickened(piece.neighbours, start.spread)
    level, gain, model, residue = kernels.fitted(
        ink, near, seen, BLURS.index(start.blur), _TAPS, _TAP_COUNTS
    )
    return Fit(Optics(BLURS[level], start.spread), gain / piece.strength, model, residue)


def _climb(score_of: Callable[[int], float], level: int) -> tuple[int, float]:
    score = score_of(level)
    for step in (1, -1):
        start = level
        while 0 <= level + step < len(BLURS) and (next_score := score_of(level + step)) > score:
            level, score = level + step, next_score
        if level != start:
            break
    return level, score
