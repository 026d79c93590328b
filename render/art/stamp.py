"""A rubber stamp. Its rim may cross rules and signatures and graze words. Its words stay clear."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.documents.model import Block
from tashif.documents.scripts import has_arabic
from tashif.render.canvas import Canvas
from tashif.render.page import Box, Pixels, PlacedField, Run, Word
from tashif.render.paragraph import TextBlock, set_text
from tashif.render.runs import placed_field
from tashif.render.shaping import UndrawableError
from tashif.render.style import Style

Plane = NDArray[np.float32]
# From each pixel of the stamp, counted from its centre, to a place in a line of text.
Bend = Callable[[Plane, Plane], tuple[Plane, Plane]]

_LONGEST_ARC = 0.82 * math.pi
_STEP = 8  # pixels between the places that are tried
_EDGE = 24  # pixels of paper that are left beyond the rim
_GRAZED = 0.2  # of a word's height, at its top and its bottom, that the rim may cross
_DETOUR = 1.6  # in its own widths: how far a stamp goes so that no rule crosses its words
_DARK = 160  # the grey under which a shape is a rule, and no shading


def press_stamp(canvas: Canvas, block: Block, style: Style, near: Box, rng: Random) -> None:
    """A round or oval stamp has its first line around the top and its last around the bottom."""
    lines = [line for line in block.lines() if any(field.text for field in line.fields)]
    if not lines:
        return
    texts = [set_text(line.fields, replace(style, leading=1.15)) for line in lines]
    design = _box_design if block.format.shape == "box" or len(texts) < 2 else _ring_design
    size, rim, bends = design(texts, style.size, 1.35 if block.format.shape == "oval" else 1)
    angle = math.radians(rng.uniform(-14, 14))
    y, x = (np.mgrid[:size, :size] - size / 2).astype(np.float32)
    x, y = x * math.cos(angle) + y * math.sin(angle), y * math.cos(angle) - x * math.sin(angle)
    pressure = _pressure(size, rng)
    # The rim, which nobody has to read, takes the ink far less evenly than the words.
    ring = (rim(x, y) * _pressure(size, rng) ** 2).astype(np.uint8)
    fields = [
        field
        for text, bend in zip(texts, bends, strict=True)
        for field in _bent_fields(text, bend(x, y), pressure)
    ]
    left, top = _place(canvas, ring, fields, near, rng)
    canvas.stencil(Box(left, top, left + size, top + size), ring, style.colour)
    for field in fields:
        runs = tuple(_run(r, [word.moved(left, top) for word in r.words]) for r in field.runs)
        canvas.add_field(replace(field, box=field.box.moved(left, top), runs=runs), style.colour)


def _box_design(
    texts: Sequence[TextBlock], em: int, _: float
) -> tuple[int, Callable[[Plane, Plane], Plane], list[Bend]]:
    across = max(text.width for text in texts) / 2 + 0.7 * em
    down = sum(text.height for text in texts) / 2 + 0.45 * em

    def rim(x: Plane, y: Plane) -> Plane:
        return _band(np.maximum(np.abs(x) - across, np.abs(y) - down), 0, 0.14 * em)

    return 2 * round(math.hypot(across, down) + em / 2), rim, _straight(texts)


def _ring_design(
    texts: Sequence[TextBlock], em: int, stretch: float
) -> tuple[int, Callable[[Plane, Plane], Plane], list[Bend]]:
    upper, *middle, lower = texts
    band = max(upper.height, lower.height) + 0.2 * em
    core = math.hypot(
        max((text.width for text in middle), default=0) / 2 / stretch,
        sum(text.height for text in middle) / 2,
    )
    longest = max(upper.width, lower.width) / (1 + stretch) * 2
    radius = max(core + 0.2 * em + band / 2, longest / _LONGEST_ARC, 3 * em)
    along = radius * (1 + stretch) / 2

    def rim(x: Plane, y: Plane) -> Plane:
        out = np.hypot(x / stretch, y) - radius
        edge = band / 2 + 0.08 * em
        rings = ((-edge, 0.09), (edge, 0.09), (edge + 0.28 * em, 0.18))
        return np.max([_band(out, at, width * em) for at, width in rings], axis=0)  # type: ignore[no-any-return]

    def arc(text: TextBlock, side: int) -> Bend:
        return lambda x, y: (
            np.arctan2(x / stretch, side * y) * along + text.width / 2,
            side * (np.hypot(x / stretch, y) - radius) + text.height / 2,
        )

    size = 2 * round((radius + band / 2 + 0.6 * em) * stretch)
    return size, rim, [arc(upper, -1), *_straight(middle), arc(lower, 1)]


def _straight(texts: Sequence[TextBlock]) -> list[Bend]:
    def centred(text: TextBlock, top: float) -> Bend:
        return lambda x, y: (x + text.width / 2, y - top)

    top = -sum(text.height for text in texts) / 2
    return [centred(t, top + sum(above.height for above in texts[:n])) for n, t in enumerate(texts)]


def _band(distance: Plane, at: float, width: float) -> Plane:
    return np.asarray(255 * np.clip(width / 2 + 0.5 - np.abs(distance - at), 0, 1), np.float32)


def _pressure(size: int, rng: Random) -> Plane:
    """The share of full ink: a hand rocks a stamp, and a pad wets it unevenly."""
    noise = np.random.default_rng(rng.getrandbits(32))
    broad, fine = (
        cv2.resize(noise.random((cells, cells), np.float32), (size, size))
        for cells in (3, size // 3)
    )
    return np.asarray(1 - 0.18 * broad - 0.14 * fine, np.float32)


def _bent_fields(
    text: TextBlock, places: tuple[Plane, Plane], pressure: Plane
) -> Iterator[PlacedField]:
    x, y = (np.asarray(plane, np.float32) for plane in places)

    def bent(word: Word) -> Word:
        ink = cv2.remap(word.ink, x - word.box.left, y - word.box.top, cv2.INTER_LINEAR)
        ink = np.asarray(ink * pressure, np.uint8)
        left, top, width, height = cv2.boundingRect(ink)
        box = Box(left, top, left + width, top + height)
        return Word(word.text, word.face, box, ink[box.slices], box.bottom, (), word.spaced)

    for index, group in groupby(text.words, key=lambda member: member.token.span):
        members = list(group)
        field = placed_field(text.spans[index], members, [bent(m.word) for m in members])
        yield replace(field, role="stamp")


def _run(run: Run, words: Sequence[Word]) -> Run:
    return Run(run.language, Box.around(word.box for word in words), tuple(words))


def _place(
    canvas: Canvas, ring: Pixels, fields: Sequence[PlacedField], near: Box, rng: Random
) -> tuple[int, int]:
    """The stamp's corner: the place nearest to where it was aimed at which all stays legible."""
    size = len(ring)
    lettered = np.zeros_like(ring)
    for word in (word for field in fields for word in field.words):
        lettered[word.box.slices] |= word.ink
    lettered = np.asarray(cv2.dilate(lettered, np.ones((9, 9), np.uint8)) > 64, np.uint8)
    sums = [cv2.integral(mask) for mask in (lettered, (ring > 64).astype(np.uint8))]
    x, y, width, height = cv2.boundingRect(ring)
    inked = Box(x, y, x + width, y + height)
    others = [
        word.box.grown(0, -round(_GRAZED * word.box.height * _may_be_grazed(field, word)))
        for field in canvas.fields
        for word in field.words
    ]
    boxes = np.array([*others, *canvas.kept_clear]).reshape(-1, 4)
    aim = (
        near.left - size // 2 + rng.randint(-size // 5, size // 5),
        near.top - size // 2 + rng.randint(-size // 8, size // 8),
    )
    lefts, tops = np.mgrid[
        _EDGE - inked.left : canvas.width - _EDGE - inked.right : _STEP,
        _EDGE - inked.top : canvas.height - _EDGE - inked.bottom : _STEP,
    ].reshape(2, -1)
    distances = (lefts - aim[0]) ** 2 + (tops - aim[1]) ** 2
    order = np.argsort(distances, kind="stable")
    nearby = order[distances[order] < (_DETOUR * size) ** 2]
    rules = (
        Box(0, 0, canvas.width, canvas.height),
        np.asarray(canvas.without_text() < _DARK, np.uint8),
    )
    for places, marks in ((nearby, [rules, *canvas.signed]), (order, canvas.signed)):
        for left, top in zip(map(int, lefts[places]), map(int, tops[places]), strict=True):
            if any(_touches(lettered, box.moved(-left, -top), ink) for box, ink in marks):
                continue
            a, b, c, d = np.clip(boxes - (left, top, left, top), 0, size).T
            words, rim = (total[d, c] - total[b, c] - total[d, a] + total[b, a] for total in sums)
            if not words.any() and not rim.any():
                return left, top
    raise UndrawableError("A stamp finds no place on the page. Leave it more room.")


def _may_be_grazed(field: PlacedField, word: Word) -> bool:
    """By a rim, which could hide a part of a figure or the dots of light Arabic print."""
    is_dotted = has_arabic(word.text) and not word.face.font.endswith("Bold")
    return field.kind == "text" and not word.glyphs and not is_dotted


def _touches(mask: Pixels, box: Box, ink: Pixels) -> bool:
    """Whether any of the ink, which stands at `box` on the mask, lies on it."""
    size = len(mask)
    if min(box.right, box.bottom) <= 0 or max(box.left, box.top) >= size:
        return False
    both = box.clipped(size, size)
    return bool(
        np.logical_and(ink[both.moved(-box.left, -box.top).slices], mask[both.slices]).any()
    )
