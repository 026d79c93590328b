"""Signatures that spell nothing: an opening stroke, a run of loops, and a closing sweep."""

import math
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.render.art.brush import Brush
from tashif.render.canvas import Canvas
from tashif.render.page import Box, Pixels

Path = NDArray[np.complex128]  # in heights of a small letter, with y upwards

_OVERSAMPLING = 4
_TALLEST, _LONGEST = 115, 330  # pixels
_MARGIN = 4


def signature(canvas: Canvas, box: Box, brush: Brush) -> None:
    """It stands at the bottom of its box, where the line to sign on is, and dips just below."""
    rng = brush.rng
    width = int(min(box.width * 0.9, _LONGEST) * rng.uniform(0.55, 1))
    height = int(min(box.height, _TALLEST) * rng.uniform(0.65, 1))
    if min(width, height) <= 4 * _MARGIN:
        return
    left = box.left + int((box.width - width) * rng.uniform(0.25, 0.75))
    bottom = box.bottom + rng.randint(0, 2 * _MARGIN)
    place = Box(left, bottom - height, left + width, bottom)
    ink = _inked(_strokes(rng), width, height, rng)
    canvas.stencil(place, ink, brush.pen)
    canvas.signed.append((place, ink))


def _strokes(rng: Random) -> list[Path]:
    letters = _letters(rng)
    length, end = letters[-1].real, letters[-1]
    lead = [complex(x + rng.uniform(-0.5, 0.5), y * rng.uniform(0.8, 1.2)) for x, y in _lead(rng)]
    sweeps = (
        [end + 2 + 1j, end + 1.5 - 1.2j, length / 2 - 1.3j, -2 - 1.8j],  # back, underneath
        [end + 1.5, end + rng.uniform(3, 6) + rng.uniform(0, 1.5) * 1j],  # trailing off
        [end + 2 + 2.5j, length / 2 + 4j, -4 + 2j, -3 - 2j, length - 1.5j, end + 4],  # all round
        [end + 0.8 + 3j, end - 0.5 - 3j, end - 2 - 1.5j, end + 4 + 0.8j],  # a last tall loop
    )
    opening, closing = _rounded([*lead, letters[0]]), _rounded([end, *rng.choice(sweeps)])
    strokes = [np.concatenate([opening, letters, closing])]
    if rng.random() < 0.4:
        y = rng.uniform(-1.2, 1.4) * 1j
        strokes.append(_rounded([y - 2.5, y + length / 2 + 0.5j, y + length + 2 + 0.4j]))
    for _ in range(rng.choice((0, 0, 1, 2))):
        dot = complex(rng.uniform(1, length + 2), rng.choice((-2, 2.3)))
        strokes.append(_rounded([dot, dot + 0.3 + 0.1j]))
    slant, tilt = rng.uniform(-0.1, 0.6), np.exp(1j * rng.uniform(-0.03, 0.2))
    if rng.random() < 0.4:  # written from the right
        strokes = [-stroke.conj() for stroke in strokes]
    return [(stroke + slant * stroke.imag) * tilt for stroke in strokes]


def _lead(rng: Random) -> tuple[tuple[float, float], ...]:
    return rng.choice(
        (
            ((-4, -1), (-2, 4.5), (-1.5, 4.5), (-1, -1), (-3, 1.2)),
            ((-0.5, 3), (-2, 4.5), (-4.5, 1), (-2.5, -1.2)),
            ((-3, 4), (-3, -1.5), (-3.5, 3.5), (0.5, 3.8), (-3, 1), (-1, -0.6)),
            ((-1, 3.8), (-4, 3), (-0.5, 0.5), (-3, -1.5), (-4.5, 0)),
            ((-4.5, -1), (-3.6, 4), (-2.8, 0), (-1.6, 3.6), (-1, -0.6)),
        )
    )


def _letters(rng: Random) -> Path:
    """A hand that swings up and down as it moves along, and less as it hurries to the end."""
    count = rng.randint(2, 9)
    time = np.linspace(0, count, 24 * count)

    def varied(values: list[float]) -> NDArray[np.float64]:
        return np.asarray(np.interp(time, np.arange(count) + 0.5, values), np.float64)

    heights = varied([rng.choice((0.4, 0.8, 1, 1, 1.3, 3, -1.8)) for _ in range(count)])
    loops = varied([rng.uniform(-0.25, 0.6) for _ in range(count)])
    along = np.cumsum(varied([rng.uniform(0.7, 1.9) for _ in range(count)])) / 24
    swing = 2 * math.pi * time
    up = heights * (1 - np.cos(swing)) / 2 * np.linspace(1.15, 0.7, len(time))
    return np.asarray(along + loops * np.sin(swing) + 1j * up, np.complex128)


def _rounded(corners: list[complex]) -> Path:
    """By Chaikin's corner cutting, which here keeps both ends."""
    path = np.array(corners, np.complex128)
    for _ in range(4):
        cuts = np.column_stack([3 * path[:-1] + path[1:], path[:-1] + 3 * path[1:]]) / 4
        path = np.concatenate([path[:1], cuts.ravel(), path[-1:]])
    return path


def _inked(strokes: list[Path], width: int, height: int, rng: Random) -> Pixels:
    """A pen presses on its way down, and lifts at the end of a stroke."""
    whole = np.concatenate(strokes)
    large = np.zeros((height * _OVERSAMPLING, width * _OVERSAMPLING), np.uint8)
    nib = rng.uniform(1.7, 2.7) * _OVERSAMPLING
    for stroke in strokes:
        x = (stroke.real - whole.real.min()) / np.ptp(whole.real) * (width - 2 * _MARGIN)
        y = (whole.imag.max() - stroke.imag) / np.ptp(whole.imag) * (height - 2 * _MARGIN)
        points = np.rint((np.column_stack([x, y]) + _MARGIN) * _OVERSAMPLING).astype(int).tolist()
        lifting = np.minimum(1, np.linspace(8, 0.4, len(stroke) - 1))
        pressure = (0.8 - 0.2 * np.sin(np.angle(np.diff(stroke)))) * lifting
        for start, end, force in zip(points, points[1:], pressure.tolist(), strict=False):
            cv2.line(large, start, end, (round(150 + 100 * force),), max(2, round(nib * force)))
    return np.asarray(cv2.resize(large, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
