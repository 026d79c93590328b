"""Other ways to see a drawn piece that fails. On a dense page, some word meets every mishap.

Each takes out one harmless thing that a reader sees past. The piece must then pass every check.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from tashif.ocr.cleaning import Darkness, EvenPage
from tashif.ocr.optics import Optics
from tashif.validate.legibility import limits
from tashif.validate.legibility.fit import fit_piece
from tashif.validate.legibility.piece import Piece, part
from tashif.validate.legibility.veil import unveiled


def second_looks(
    piece: Piece, seen: Darkness, optics: Optics, page: EvenPage, clean: EvenPage
) -> Iterator[tuple[Darkness, Optics]]:
    """Each look keeps what the ones before it took out."""
    if (aligned := _without_slips(piece, page, clean, optics)) is not None:
        yield (seen := aligned), optics
    if (wiped := _without_streaks(piece, seen, optics)) is not None:
        yield (seen := wiped), optics
    # Small dots swell less than the strokes on which the page's spread was measured.
    if optics.spread > 0 and piece.script == "arabic":
        yield seen, Optics(optics.blur, optics.spread - limits.SPREAD_DOUBT)


def _without_streaks(piece: Piece, seen: Darkness, optics: Optics) -> Darkness | None:
    """Without pale, thin, upright lines far taller than the print, or None if there is none."""
    fit = fit_piece(piece, seen, optics)
    rank = round((1 - limits.STREAK_HEIGHT) * len(seen))
    columns = np.partition(fit.residue, rank, axis=0)[rank] * (fit.gain * piece.strength)
    narrow = np.ones((1, limits.WIDEST_STREAK + 1), np.uint8)  # what is wider could be a blot
    streaks = np.asarray(cv2.morphologyEx(columns[None], cv2.MORPH_TOPHAT, narrow), np.float32)
    darkest = limits.VEIL_AGAINST_INK * float(part(seen, piece.inner).max())
    return unveiled(seen, streaks) if limits.FAINTEST_STREAK <= streaks.max() <= darkest else None


def _without_slips(
    piece: Piece, page: EvenPage, clean: EvenPage, optics: Optics
) -> Darkness | None:
    """With rows that slipped sideways in a feeder put back, or None if none did.

    Slips are measured beside the piece and never on it, so no change to it can pass for one.
    """
    reach = round(limits.SLIP_REACH * piece.em)
    strip, own = piece.window.grown(reach, 0), slice(reach, -reach)
    seen, model = page.darkness(strip), optics.seen(clean.darkness(strip))
    beside = model.copy()
    beside[:, own] = 0
    gain = float(np.vdot(beside, seen)) / max(float(np.vdot(beside, beside)), 1e-6)
    # What the model gains when it moves one pixel.
    right, left = (np.roll(model, step, axis=1) - model for step in (1, -1))
    slope = (right - left) / 2
    slope[:, own] = slope[:, [0, -1]] = 0
    evidence = (slope * slope).sum(axis=1) + limits.SLIP_DOUBT
    slips = ((seen / max(gain, 1e-3) - model) * slope).sum(axis=1) / evidence
    slips = np.clip(slips, -1, 1)[:, None]
    if np.abs(slips).max() < limits.LEAST_SLIP:
        return None
    moved = np.maximum(slips, 0) * right[:, own] + np.maximum(-slips, 0) * left[:, own]
    return np.asarray(seen[:, own] - gain * moved, np.float32)
