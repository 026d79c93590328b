"""A stain or a marker is a veil: broader than any stroke, and an eye sees the print through it."""

import cv2
import numpy as np

from tashif.ocr.cleaning import Darkness
from tashif.ocr.optics import gaussian
from tashif.validate.legibility import limits
from tashif.validate.legibility.fit import Fit
from tashif.validate.legibility.piece import Piece, part


def veil_over(piece: Piece, seen: Darkness, fit: Fit) -> Darkness | None:
    """The share of the light that it takes at each pixel, where there is one worth the name."""
    # Only a figure has rivals to beat. Among a word's many strokes, a line would pass for a veil.
    if not piece.is_figure:
        return None
    rows, columns = (round(side * piece.em) | 1 for side in limits.NARROWEST_VEIL)
    shape = np.ones((rows, columns), np.uint8)

    def broad(dark: Darkness) -> Darkness:
        return np.asarray(cv2.morphologyEx(gaussian(dark, 0.8), cv2.MORPH_OPEN, shape), np.float32)

    # Blurred print has a broad tone of its own, which is no veil.
    veil = broad(seen) - broad(fit.optics.seen(piece.clean)) * np.float32(fit.gain)
    # What is nearly as dark as the print is a blot, however faint the whole page is.
    darkest = min(
        limits.DARKEST_VEIL, limits.VEIL_AGAINST_INK * float(part(seen, piece.inner).max())
    )
    return np.maximum(veil, 0) if limits.FAINTEST_VEIL <= veil.max() <= darkest else None


def unveiled(seen: Darkness, veil: Darkness) -> Darkness:
    return np.asarray((seen - veil) / (1 - veil), np.float32)
