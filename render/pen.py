"""What a pen adds to a page: uneven handwriting, strokes through values, and signatures."""

import math
import random
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.render.page import Box, Pixels, Word
from tashif.render.shaping import merge_ink

Mark = tuple[Box, Pixels]  # coverage that is no part of any word

_OVERSAMPLING = 4
_OVERSHOOT = 3
_STROKE_TRIES = 32
_MOST_HIDDEN = 0.3  # of any one dot or letter, under a stroke
_LARGEST_DOT = 45  # in pixels


def handwrite(word: Word, rng: random.Random) -> Word:
    """The word with its digits off the line by a pixel, and its ink as uneven as a ballpoint's."""
    if len(word.glyphs) == len(word.text):
        glyphs = tuple(glyph.moved(0, rng.randint(-1, 1)) for glyph in word.glyphs)
        box, ink = merge_ink(glyphs)
        word = replace(word, box=box, ink=ink, glyphs=glyphs)
    else:
        word = word.moved(0, rng.randint(-1, 1))
    flow = _flow(word.box, rng)
    corner = -word.box.left, -word.box.top
    glyphs = tuple(
        replace(glyph, ink=_thinned(glyph.ink, flow[glyph.box.moved(*corner).slices]))
        for glyph in word.glyphs
    )
    return replace(word, ink=_thinned(word.ink, flow), glyphs=glyphs)


def strike(words: Sequence[Word], rng: random.Random, *, ruled: bool = False) -> Mark:
    """A stroke through words on one line. It avoids dots: a struck `٥٠` must still read 50."""
    inked, ink = merge_ink(words)
    box = inked.grown(_OVERSHOOT, 2)
    solid = np.pad(ink > 96, ((2, 2), (_OVERSHOOT, _OVERSHOOT))).astype(np.uint8)
    count, pieces = cv2.connectedComponents(solid)
    areas = np.maximum(np.bincount(pieces.ravel(), minlength=count), 1)
    along = np.linspace(0, 1, 12)
    strokes: list[tuple[float, Pixels]] = []
    for _ in range(_STROKE_TRIES):
        middle = rng.uniform(0.2, 0.75)
        slope, bow = (0.0, 0.0) if ruled else (rng.uniform(-0.5, 0.15), rng.uniform(-0.07, 0.07))
        heights = middle + slope * (along - 0.5) + bow * np.sin(along * math.pi)
        points = np.column_stack([1 + along * (box.width - 2), 2 + heights * inked.height])
        stroke = _stroke(box, points, 2)
        hidden = np.bincount(pieces[stroke > 96], minlength=count) / areas
        # A dot that merely touches the stroke looks like a blot on it.
        beside = cv2.dilate(stroke, np.ones((5, 1), np.uint8)) > 96
        touched = np.bincount(pieces[beside], minlength=count) / areas
        hidden = np.where(areas <= _LARGEST_DOT, touched, hidden)
        strokes.append((float(hidden[1:].max(initial=0)), stroke))
        if strokes[-1][0] <= _MOST_HIDDEN:
            break
    stroke = min(strokes, key=lambda tried: tried[0])[1]
    return box, stroke if ruled else _thinned(stroke, _flow(box, rng))


def scribble(box: Box, rng: random.Random) -> Mark:
    """A signature that spells nothing: a wide ring, a tangle across it, and a last sweep."""
    turn = np.linspace(0, rng.uniform(2.1, 2.7) * math.pi, 60) + rng.uniform(0, 2)
    ring = 2.5 - rng.uniform(1.8, 3) * np.cos(turn) + 1j * np.sin(turn) * np.linspace(1, 0.7, 60)
    corners = [
        complex(1 + step * 0.7 + rng.uniform(-1.3, 1.3), (-1) ** step * rng.uniform(0.1, 1.1))
        for step in range(rng.randint(6, 10))
    ]
    corners += [
        complex(rng.uniform(-1, 2), rng.uniform(0.3, 0.9)),
        complex(9, rng.uniform(-0.3, 0.3)),
    ]
    path = np.concatenate([ring, corners])
    for _ in range(3):  # Chaikin's corner cutting
        near, far = 0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]
        path = np.column_stack([near, far]).ravel()
    x, y = path.real - 0.6 * path.imag, path.imag - rng.uniform(0, 0.1) * path.real
    points = np.column_stack([x, y])
    points = (points - points.min(0)) / np.ptp(points, axis=0) * (box.width - 6, box.height - 6) + 3
    return box, _thinned(_stroke(box, points, 2), _flow(box, rng))


def _stroke(box: Box, points: NDArray[np.float64], thickness: int) -> Pixels:
    large = np.zeros((box.height * _OVERSAMPLING, box.width * _OVERSAMPLING), np.uint8)
    path = np.rint(points * _OVERSAMPLING).astype(np.int32)
    cv2.polylines(large, [path], False, (255,), thickness * _OVERSAMPLING - 1)
    small = cv2.resize(large, (box.width, box.height), interpolation=cv2.INTER_AREA)
    return np.asarray(small, np.uint8)


def _flow(box: Box, rng: random.Random) -> Pixels:
    """How much ink the pen gave at each pixel, out of 255."""
    rows, columns = box.height // 7 + 2, box.width // 7 + 2
    coarse = 255 - np.frombuffer(rng.randbytes(rows * columns), np.uint8) // 4
    smooth = cv2.resize(
        coarse.reshape(rows, columns), (box.width, box.height), interpolation=cv2.INTER_LINEAR_EXACT
    )
    return np.asarray(smooth, np.uint8)


def _thinned(ink: Pixels, flow: Pixels) -> Pixels:
    # Rounded up, so that the box stays tight.
    return ((ink.astype(np.uint16) * flow + 254) // 255).astype(np.uint8)
