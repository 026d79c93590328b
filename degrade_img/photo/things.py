"""Things that lie under or beside the page, as flat parts. None bears text."""

import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img.photo.outlines import rounded
from tashif.degrade_img.sheet import NEUTRAL, Points, Size

Tint = tuple[float, float]  # Cb and Cr
GREY = NEUTRAL, NEUTRAL
# Brightness and tint: manila, blue, green, red, and a hardboard clipboard.
FOLDERS = (
    (186, (100, 143)),
    (92, (166, 104)),
    (128, (116, 108)),
    (84, (116, 176)),
    (96, (108, 148)),
)
PENS = ((58, (180, 108)), (30, GREY), (74, (112, 190)), (200, GREY))


class Part(NamedTuple):
    outline: Points
    level: float
    tint: Tint = GREY


class Thing(NamedTuple):
    parts: list[Part]  # in the page's pixels, from the lowest up; the first casts the shadow
    height: float  # in pixels


def on_desk(page: Size, frame_edge: Points, millimetre: float, rng: Generator) -> list[Thing]:
    """What lies under the page, then what lies beside it, where the frame leaves the most room."""
    things = []
    if rng.random() < 0.3 and page[1] < 2 * page[0]:  # nobody files a till roll alone
        level, tint = FOLDERS[rng.integers(len(FOLDERS))]
        things.append(_under(page, Part(_box(-8, -8, 8, 8, 3), level, tint), millimetre, rng))
    for _ in range(rng.choice((0, 0, 1, 2))):
        blank = Part(_box(-1, -1, 1, 1, 0.05), int(rng.integers(200, 224)))
        things.append(_under(page, blank, millimetre, rng))
    rooms = -frame_edge[:, 0].min(), frame_edge[:, 0].max() - page[0]
    roomiest = int(np.argmax(rooms))
    for side, draw in ((roomiest, (_pen, _pen, _keyboard, _cup)), (1 - roomiest, (_pen, _clip))):
        if rng.random() < (0.85 if side == roomiest else 0.4):
            parts, height = draw[rng.integers(len(draw))](rng)
            turn = cv2.getRotationMatrix2D((0, 0), float(rng.uniform(-7, 7)), millimetre)[:, :2]
            turn = turn * (1 if side else -1)
            inmost = (parts[0].outline @ turn)[:, 0]
            gap = float(rng.uniform(1, 4)) * millimetre
            left = page[0] + gap - inmost.min() if side else -gap - inmost.max()
            place = left, page[1] * float(rng.uniform(0.1, 0.8))
            moved = [part._replace(outline=part.outline @ turn + place) for part in parts]
            things.append(Thing(moved, height * millimetre))
    return things


def _box(left: float, top: float, right: float, bottom: float, radius: float) -> Points:
    return rounded((left, top), (right, bottom), radius)


def _under(page: Size, part: Part, millimetre: float, rng: Generator) -> Thing:
    """A sheet or folder, whose outline is that of its edges beyond the page's, in millimetres."""
    middle = np.array(page) / 2
    edge = part.outline * millimetre + np.sign(part.outline) * middle
    edge = np.linspace(edge, np.roll(edge, -1, axis=0), 3, endpoint=False, axis=1).reshape(-1, 2)
    turn = cv2.getRotationMatrix2D((0, 0), float(rng.uniform(-5, 5)), 1)[:, :2]
    outline = edge @ turn + middle + rng.uniform(-7, 7, 2) * millimetre
    return Thing([part._replace(outline=outline)], 0.4 * millimetre)


def _pen(rng: Generator) -> Thing:
    """In millimetres, as are the next three."""
    level, tint = PENS[rng.integers(len(PENS))]
    body = np.array([[-4.2, -70], [4.2, -70], [4.2, 56], [0.5, 72], [-0.5, 72], [-4.2, 56]])
    parts = [Part(body, 0.5 * level, tint), Part(body[2:], 120), Part(body[2:] * (0.4, 1), 205)]
    for width, light in ((3.5, 0.75), (2.6, 0.92), (1.6, 1.05)):  # round, so brightest on top
        parts.append(Part(_box(-width - 0.3, -69.5, width - 0.3, 55.5, 1), level * light, tint))
    parts += [
        Part(_box(-1.4, -66, -0.7, 52, 0.3), 0.5 * level + 125),
        Part(_box(-4.3, -16, 4.3, -14, 0.3), 165),
        Part(_box(1, -68, 3.2, -28, 1), 70),
        Part(_box(1.2, -68, 2.6, -28.5, 0.6), 200),
    ]
    return Thing(parts, 4)


def _keyboard(rng: Generator) -> Thing:
    """Its nearest rows, with the lettering worn off."""
    level = int(rng.choice((34, 46, 190)))
    parts = [Part(_box(0, -150, 124, 150, 5), 0.8 * level), Part(_box(1, -149, 123, 149, 4), level)]
    key = _box(-8.7, -8.7, 8.7, 8.7, 1.5)[::8]
    for row, stagger in enumerate((0, 9, 0, 5, 14, 0)):
        for middle in range(-138 + stagger, 138, 19):
            for size, light in ((1.05, 0.4), (0.9, 1.2)):
                parts.append(Part(key * size + (14 + 19 * row, middle), level * light))
    return Thing(parts, 7)


def _cup(rng: Generator) -> Thing:
    """Of tea, on its saucer."""
    turns = np.linspace(0, 2 * math.pi, 96, endpoint=False)
    circle = np.column_stack([np.cos(turns), np.sin(turns)])
    china = int(rng.integers(190, 220))
    rings = (
        (62, 0.8),
        (61, 1.05),
        (58, 1),
        (52, 0.96),
        (46, 0.9),
        (42, 0.72),
        (39, 1.08),
        (36, 0.8),
    )
    parts = [Part(circle * radius, china * light) for radius, light in rings]
    turn = cv2.getRotationMatrix2D((0, 0), float(rng.uniform(0, 360)), 1)[:, :2]
    parts += [
        Part(_box(38, -5, 57, 5, 3) @ turn, 0.7 * china),
        Part(_box(37, -3.5, 56, 3.5, 3) @ turn, 1.08 * china),
        Part(circle * 32.5, 96, (100, 158)),
        Part(circle * 31, 58, (106, 156)),
        Part(circle * (5, 2.5) @ turn + (12, -16), 150, (120, 136)),  # the lamp's reflection
    ]
    return Thing(parts, 6)


def _clip(rng: Generator) -> Thing:
    """A binder clip."""
    arm = np.array([[5, -5], [20, -3], [24, -7], [28, 0], [24, 7], [20, 3], [5, 5]])
    wire = np.vstack([arm, (arm * (0.95, 0.76))[::-1]])
    level, tint = PENS[rng.integers(len(PENS) - 1)]
    parts = [
        Part(_box(0, -12, 12, 12, 1), 0.7 * level, tint),
        Part(_box(1, -11, 3, 11, 0.8), level + 30, tint),
    ]
    return Thing([*parts, Part(wire, 190)], 3)


def phone(page: Size, rng: Generator) -> Thing:
    """Around a screen: case, buttons, metal rim, black glass, and the ear's slot."""
    (width, height), unit = page, min(page) / 70  # a millimetre

    def body(margin: float) -> Points:
        low = -margin * unit, -(margin + 2) * unit
        high = width + margin * unit, height + (margin + 3) * unit
        return rounded(low, high, (margin + 5) * unit)

    def button(top: float, length: float) -> Points:
        return _box(width, top * height, width + 5.2 * unit, top * height + length * unit, unit / 2)

    case = int(rng.choice((24, 40, 70, 150)))
    slot = _box(width / 2 - 6 * unit, -3 * unit, width / 2 + 6 * unit, -2.2 * unit, unit / 3)
    parts = (
        (body(4.5), 0.7 * case),
        (button(0.18, 19), 0.7 * case),
        (button(0.36, 10), 0.7 * case),
        (body(4.0), case),
        (body(3.4), 1.2 * case + 25),
        (body(3.1), 0.6 * case),
        (body(2.4), 75),
        (body(2.1), 12),
        (slot, 38),
    )
    return Thing([Part(*part) for part in parts], 6 * unit)
