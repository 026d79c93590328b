"""Explains a damaged piece as its clean self, softened and faded. What is left over is evidence."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from tashif.ocr.cleaning import Darkness
from tashif.ocr.optics import BLURS, SPREADS, Optics, gaussian, thickened
from tashif.validate.legibility.piece import Piece, unit_length


@dataclass(frozen=True, slots=True, eq=False)
class Fit:
    optics: Optics
    gain: float  # of the ink's darkness
    model: Darkness  # in units of the piece's full ink, as is the residue
    residue: Darkness  # positive where there is ink that should not be

    @property
    def softness(self) -> float:
        """Ink that spreads closes counters much as blur does."""
        return math.hypot(self.optics.blur, 0.6 * max(self.optics.spread, 0))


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
    models = {BLURS.index(start.blur): gaussian(ink, start.blur)}
    if piece.neighbours is not None:
        seen = _without(start.seen(piece.neighbours), seen, *models.values())
    mean = cv2.mean(seen)[0]
    centred = seen.ravel() - np.float32(mean)
    gains: dict[int, tuple[float, float]] = {}

    def likeness(level: int) -> float:
        if level not in models:
            models[level] = gaussian(ink, BLURS[level])
        flat = models[level].ravel()
        model_mean = cv2.mean(models[level])[0]
        energy = max(float(flat @ flat) - model_mean * model_mean * flat.size, 1e-9)
        product = float(flat @ centred)
        gains[level] = max(product / energy, 1e-3), model_mean
        return product / math.sqrt(energy)

    level, _ = _climb(likeness, BLURS.index(start.blur))
    gain, model_mean = gains[level]
    residue = cv2.addWeighted(seen, 1 / gain, models[level], -1, model_mean - mean / gain)
    optics = Optics(BLURS[level], start.spread)
    return Fit(optics, gain / piece.strength, models[level], np.asarray(residue, np.float32))


def _without(neighbours: Darkness, seen: Darkness, own: Darkness) -> Darkness:
    """Rules and other words get a strength of their own: they need not fade with this piece."""
    near, word = unit_length(neighbours), unit_length(own)
    overlap, flat = float(near @ word), seen.ravel()
    apart = float(near @ flat) - overlap * float(word @ flat)
    gain = apart / max((1 - overlap * overlap) * float(near @ neighbours.ravel()), 1e-6)
    return np.asarray(cv2.scaleAdd(neighbours, -min(max(gain, 0), 2.5), seen), np.float32)


def _climb(score_of: Callable[[int], float], level: int) -> tuple[int, float]:
    score = score_of(level)
    for step in (1, -1):
        start = level
        while 0 <= level + step < len(BLURS) and (next_score := score_of(level + step)) > score:
            level, score = level + step, next_score
        if level != start:
            break
    return level, score
