"""The parts of a messaging app that hold no text: bars, icons, wallpaper, bubbles and ticks."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from tashif.frozen.model import Direction
from tashif.render.canvas import WHITE, Canvas
from tashif.render.page import Box
from tashif.render.style import Colour
from tashif.templates.toml_format import Chat

WIDTH = 900
STATUS_BAR = 52
INPUT_BAR = 130
TICKS_WIDTH = 34

_ICON: Colour = (84, 101, 111)
_READ: Colour = (60, 170, 230)

Points = Sequence[tuple[float, float]]


@dataclass(frozen=True, slots=True)
class Phone:
    """Its methods count from the side where reading starts: an Arabic phone is mirrored."""

    canvas: Canvas
    chat: Chat
    direction: Direction

    def box(self, start: int, top: int, width: int, height: int) -> Box:
        left = start if self.direction == "ltr" else WIDTH - start - width
        return Box(left, top, left + width, top + height)

    def wallpaper(self, rng: random.Random) -> None:
        colour = _darker(self.chat.wallpaper, 9)
        for row in range(self.chat.height // 120 - 1):
            for column in range(7):
                x = 50 + 125 * column + 50 * (row % 2) + rng.randint(-20, 20)
                y = 90 + 120 * row + rng.randint(-20, 20)
                corners, radius, turn = (
                    rng.choice((3, 4, 10, 24)),
                    rng.randint(14, 30),
                    rng.random(),
                )
                doodle = [
                    (x + r * math.cos(angle), y + r * math.sin(angle))
                    for n in range(corners + 1)
                    for angle in [2 * math.pi * (n / corners + turn)]
                    for r in [radius / 2 if corners == 10 and n % 2 else radius]
                ]
                self.canvas.polyline(doodle, colour, 1)

    def top_bar(self, bottom: int) -> None:
        fill, middle = self.canvas.fill, (STATUS_BAR + bottom) // 2
        fill(Box(0, 0, WIDTH, bottom), self.chat.bar)
        fill(Box(0, bottom, WIDTH, bottom + 2), _darker(self.chat.bar, 30))
        fill(self.box(822, 17, 42, 21), _ICON, 5)
        fill(self.box(865, 23, 4, 9), _ICON)
        self._shape([(778, 37), (804, 37), (804, 15)], _ICON)
        self._shape([(734, 22), (742, 17), (750, 16), (758, 17), (766, 22), (750, 38)], _ICON)

        self._line([(44, middle - 15), (29, middle), (44, middle + 15)], _ICON)
        self._line([(30, middle), (62, middle)], _ICON)
        fill(self.box(82, middle - 40, 80, 80), (200, 210, 216), 40)
        fill(self.box(108, middle - 25, 28, 28), WHITE, 14)
        fill(self.box(99, middle + 7, 46, 22), WHITE, 11)
        fill(self.box(752, middle - 14, 34, 28), _ICON, 6)
        self._shape([(784, middle), (800, middle - 12), (800, middle + 12)], _ICON)
        for step in (-14, 0, 14):
            fill(self.box(852, middle + step - 4, 8, 8), _ICON, 4)

    def input_bar(self, top: int) -> None:
        fill, middle = self.canvas.fill, top + 64
        fill(self.box(14, middle - 46, 766, 92), self.chat.received, 46)
        fill(self.box(40, middle - 21, 42, 42), _ICON, 21)
        fill(self.box(44, middle - 17, 34, 34), self.chat.received, 17)
        for start in (51, 65):
            fill(self.box(start, middle - 9, 6, 6), _ICON, 3)
        self._line([(52, middle + 5), (57, middle + 9), (64, middle + 9), (69, middle + 5)], _ICON)
        fill(self.box(704, middle - 15, 44, 33), _ICON, 7)
        fill(self.box(717, middle - 20, 18, 10), _ICON, 3)
        fill(self.box(717, middle - 7, 18, 18), self.chat.received, 9)
        fill(self.box(794, middle - 46, 92, 92), (29, 170, 97), 46)
        fill(self.box(832, middle - 22, 16, 29), WHITE, 8)
        cradle = [(826, 0), (830, 10), (840, 14), (840, 21), (840, 14), (850, 10), (854, 0)]
        self._line([(x, middle + y) for x, y in cradle], WHITE)

    def bubble(self, start: int, top: int, width: int, height: int, sent: bool, tail: bool) -> None:
        colour = self.chat.sent if sent else self.chat.received
        box = self.box(start, top, width, height)
        self.canvas.fill(box.moved(0, 2), _darker(self.chat.wallpaper, 22), self.chat.corners)
        self.canvas.fill(box, colour, self.chat.corners)
        if tail:
            edge, out = (start + width, 1) if sent else (start, -1)
            corners = ((-30, 0.5), (16, 0.5), (17, 4), (-1, 24), (-30, 24))
            self._shape([(edge + out * x, top + y) for x, y in corners], colour)

    def ticks(self, start: int, baseline: int, read: bool) -> None:
        left = self.box(start, 0, TICKS_WIDTH, 0).left + 3
        for tick in (((0, -8), (6, -2), (19, -16)), ((13, -4), (15, -2), (28, -16))):
            points = [(left + x, baseline + y) for x, y in tick]
            self.canvas.polyline(points, _READ if read else (134, 150, 160))

    def _line(self, points: Points, colour: Colour) -> None:
        self.canvas.polyline(self._mirrored(points), colour, 2)

    def _shape(self, points: Points, colour: Colour) -> None:
        self.canvas.polygon(self._mirrored(points), colour)

    def _mirrored(self, points: Points) -> Points:
        return points if self.direction == "ltr" else [(WIDTH - 1 - x, y) for x, y in points]


def _darker(colour: Colour, amount: int) -> Colour:
    return colour[0] - amount, colour[1] - amount, colour[2] - amount
