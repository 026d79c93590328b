"""The parts of a messaging app that hold no text: bars, icons, wallpaper, bubbles and ticks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tashif.render.art.brush import Brush
from tashif.render.canvas import WHITE, Canvas
from tashif.render.page import Box
from tashif.render.style import Colour

_STATUS_BAR = 52
_ICON: Colour = (84, 101, 111)
_SEND: Colour = (29, 170, 97)
_AVATAR: Colour = (200, 210, 216)
Points = Sequence[tuple[float, float]]


@dataclass(frozen=True, slots=True)
class _Icons:
    """Draws from a point of a box. Places count from where reading starts, or if negative, ends."""

    canvas: Canvas
    box: Box
    y: int
    brush: Brush

    def fill(self, x: int, y: int, size: tuple[int, int], colour: Colour, radius: int = 0) -> None:
        left = round(min(self._x(x), self._x(x + size[0])))
        box = Box(left, self.y + y, left + size[0], self.y + y + size[1])
        self.canvas.fill(box, colour, radius)

    def line(self, points: Points, colour: Colour = _ICON) -> None:
        self.canvas.polyline([(self._x(x), self.y + y) for x, y in points], colour, 2)

    def shape(self, points: Points, colour: Colour = _ICON) -> None:
        self.canvas.polygon([(self._x(x), self.y + y) for x, y in points], colour)

    def _x(self, x: float) -> float:
        start = x if x >= 0 else self.box.width + x
        return self.box.left + start if self.brush.direction == "ltr" else self.box.right - start


def wallpaper(canvas: Canvas, box: Box, brush: Brush) -> None:
    rng, colour = brush.rng, _darker(brush.fill, 9)
    for row in range(box.height // 120):
        for column in range(box.width // 125):
            x = 50 + 125 * column + 50 * (row % 2) + rng.randint(-20, 20)
            y = 90 + 120 * row + rng.randint(-20, 20)
            corners, radius, turn = rng.choice((3, 4, 10, 24)), rng.randint(14, 30), rng.random()
            doodle = [
                (x + r * math.cos(angle), y + r * math.sin(angle))
                for n in range(corners + 1)
                for angle in [2 * math.pi * (n / corners + turn)]
                for r in [radius / 2 if corners == 10 and n % 2 else radius]
            ]
            canvas.polyline(doodle, colour, 1)


def top_bar(canvas: Canvas, box: Box, brush: Brush) -> None:
    canvas.fill(box, brush.fill)
    canvas.fill(box._replace(top=box.bottom - 2), _darker(brush.fill, 30))
    status = _Icons(canvas, box, box.top, brush)
    status.fill(-78, 17, (42, 21), _ICON, 5)
    status.fill(-35, 23, (4, 9), _ICON)
    status.shape([(-122, 37), (-96, 37), (-96, 15)])
    status.shape([(-166, 22), (-158, 17), (-150, 16), (-142, 17), (-134, 22), (-150, 38)])
    bar = _Icons(canvas, box, (box.top + _STATUS_BAR + box.bottom) // 2, brush)
    bar.line([(44, -15), (29, 0), (44, 15)])
    bar.line([(30, 0), (62, 0)])
    bar.fill(82, -40, (80, 80), _AVATAR, 40)
    bar.fill(108, -25, (28, 28), WHITE, 14)
    bar.fill(99, 7, (46, 22), WHITE, 11)
    bar.fill(-148, -14, (34, 28), _ICON, 6)
    bar.shape([(-116, 0), (-100, -12), (-100, 12)])
    for step in (-18, -4, 10):
        bar.fill(-48, step, (8, 8), _ICON, 4)


def input_bar(canvas: Canvas, box: Box, brush: Brush) -> None:
    bar = _Icons(canvas, box, (box.top + box.bottom) // 2, brush)
    bar.fill(14, -46, (box.width - 134, 92), brush.fill, 46)
    bar.fill(40, -21, (42, 42), _ICON, 21)
    bar.fill(44, -17, (34, 34), brush.fill, 17)
    for eye in (51, 65):
        bar.fill(eye, -9, (6, 6), _ICON, 3)
    bar.line([(52, 5), (57, 9), (64, 9), (69, 5)])
    bar.fill(-196, -15, (44, 33), _ICON, 7)
    bar.fill(-183, -20, (18, 10), _ICON, 3)
    bar.fill(-183, -7, (18, 18), brush.fill, 9)
    bar.fill(-106, -46, (92, 92), _SEND, 46)
    bar.fill(-68, -22, (16, 29), WHITE, 8)
    bar.line([(-74, 0), (-70, 10), (-60, 14), (-60, 21), (-60, 14), (-50, 10), (-46, 0)], WHITE)


def sent(canvas: Canvas, box: Box, brush: Brush) -> None:
    _bubble(canvas, box, brush, tail_on_right=brush.direction == "ltr")


def received(canvas: Canvas, box: Box, brush: Brush) -> None:
    _bubble(canvas, box, brush, tail_on_right=brush.direction == "rtl")


def ticks(canvas: Canvas, box: Box, brush: Brush) -> None:
    for tick in (((0, -8), (6, -2), (19, -16)), ((13, -4), (15, -2), (28, -16))):
        canvas.polyline([(box.left + x, box.bottom + y) for x, y in tick], brush.stroke)


def _bubble(canvas: Canvas, box: Box, brush: Brush, tail_on_right: bool) -> None:
    canvas.fill(box.moved(0, 2), _darker(canvas.background, 22), brush.radius)
    canvas.fill(box, brush.fill, brush.radius)
    edge, out = (box.right, 1) if tail_on_right else (box.left, -1)
    corners = ((-30, 0.5), (16, 0.5), (17, 4), (-1, 24), (-30, 24))
    canvas.polygon([(edge + out * x, box.top + y) for x, y in corners], brush.fill)


def _darker(colour: Colour, amount: int) -> Colour:
    red, green, blue = (max(0, channel - amount) for channel in colour)
    return red, green, blue
