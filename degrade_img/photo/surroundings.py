"""What a photo shows around the page: a desk, the floor, the body of a phone.

Nothing here bears text, so the truth stays whole. It is drawn at half the frame's size.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.photo.camera import Camera
from tashif.degrade_img.photo.outlines import filled, laid, rounded
from tashif.degrade_img.sheet import NEUTRAL, Points, Size, as_pixels, half_size, resized
from tashif.render.page import Pixels


class Material(NamedTuple):
    level: int
    colour: tuple[int, int]  # Cb and Cr
    grain: float  # the depth of wood's rings
    speckle: float  # grey levels


DESKS = (
    Material(84, (110, 148), 0.3, 3),  # walnut
    Material(150, (104, 147), 0.17, 3),  # oak
    Material(176, (112, 139), 0.1, 2),  # beech
    Material(52, (119, 141), 0.35, 2),  # mahogany
    Material(150, (128, 127), 0, 3),  # grey laminate
    Material(112, (125, 130), 0, 20),  # granite
    Material(42, (131, 126), 0, 5),  # a dark mat
    Material(138, (106, 144), 0.03, 5),  # cardboard
)
FLOORS = (
    Material(140, (120, 133), 0, 0),
    Material(104, (127, 128), 0, 0),
    Material(78, (117, 138), 0, 0),
)
ON_A_PILE = 0.35  # the share of sheets on a desk that lie on another


def screen(camera: Camera) -> Points:
    """The outline of a phone's lit screen, on the page."""
    return rounded((0, 0), camera.page, 0.045 * min(camera.page))


def behind(
    camera: Camera, edge: Points, millimetre: float, rng: Generator
) -> tuple[Pixels, Callable[[], Pixels]]:
    """The brightness around a page with this edge, and a function that gives the colours."""
    size, setting = half_size(*camera.frame), camera.view.setting
    choices = FLOORS if setting == "hand" else DESKS
    material = choices[rng.integers(len(choices))]
    luma = (_floor if setting == "hand" else _desk)(size, material, rng)
    things = layers.blank(size, 0)  # where something colourless hides the desk
    if setting == "screen":
        luma, things = _with_phone(luma, camera, rng)
    elif setting == "desk":
        if rng.random() < ON_A_PILE:
            luma, things = _with_sheet_below(luma, camera, millimetre, rng)
        heights = camera.at(camera.surface.heights, edge[:, 0], edge[:, 1]) + 0.5 * millimetre
        luma = _shadowed(luma, camera, edge, heights, millimetre)

    def colours() -> Pixels:
        strength = cv2.convertScaleAbs(cv2.subtract(luma, things), alpha=1 / material.level * 128)
        planes = [
            cv2.addWeighted(strength, (value - NEUTRAL) / 128, strength, 0, NEUTRAL)
            for value in material.colour
        ]
        return as_pixels(cv2.merge(planes))

    return luma, colours


def _desk(size: Size, material: Material, rng: Generator) -> Pixels:
    small = max(32, size[0] // 8), max(32, size[1] // 8)
    patches = layers.to_pixels((0.9 + 0.2 * layers.clouds(small, rng, 3, 4)) * material.level / 255)
    luma = resized(patches, size)
    if material.grain:
        luma = as_pixels(cv2.multiply(luma, _wood(size, material.grain, rng), scale=1 / NEUTRAL))
    return layers.with_grain(luma, layers.grain(size, rng, 0.8), material.speckle)


def _wood(size: Size, depth: float, rng: Generator) -> Pixels:
    """Around mid grey: wavering rings and fine pores, drawn short and stretched along the board."""
    across = max(size)
    short = across, max(8, across // 14)
    x, _ = layers.coordinates(short)
    waver = cv2.resize(layers.clouds((64, 32), rng, 4, 2), short, interpolation=cv2.INTER_CUBIC)
    rings = (x * float(rng.uniform(25, 60)) + 7 * waver) % 1
    board = layers.to_pixels(0.5 + depth * 0.5 * (0.33 - rings * rings))
    board = layers.with_grain(board, layers.grain(short, rng, 0.6), 45 * depth)
    return resized(board if rng.random() < 0.4 else as_pixels(board.T), size)


def _floor(size: Size, material: Material, rng: Generator) -> Pixels:
    """Tiles, far below and out of focus."""
    small = max(32, size[0] // 4), max(32, size[1] // 4)
    x, y = layers.coordinates(small)
    turn, tiles, offset = rng.uniform((0, 2, 0), (math.pi / 2, 3.5, 1)).tolist()
    joints = np.ones(small[::-1], np.float32)
    for bearing in (turn, turn + math.pi / 2):
        along = (x * math.cos(bearing) + y * math.sin(bearing)) * tiles / (1 + 0.15 * y) + offset
        joints *= 1 - 0.55 * (along % 1 < 0.025)
    floor = joints * (0.75 + 0.45 * layers.clouds(small, rng, 2, 5)) * material.level / 255
    return resized(layers.blurred(layers.to_pixels(floor), 1.6), size)


def _on_desk(camera: Camera, outline: Points, size: Size) -> Points:
    """An outline that lies flat, in the frame at this size."""
    return camera.to_frame(outline, np.zeros(len(outline))) * size / camera.frame


def _shadowed(
    luma: Pixels, camera: Camera, edge: Points, heights: layers.Layer, millimetre: float
) -> Pixels:
    """The shadow falls farther from an edge that is higher, and a soft one lies all round."""
    size = max(8, luma.shape[1] // 2), max(8, luma.shape[0] // 2)
    cast = filled(size, _on_desk(camera, edge - 0.8 * heights[:, None] * camera.lamp, size))
    below = filled(size, _on_desk(camera, edge, size))
    sharp = layers.blurred(cast, 0.14 * millimetre)
    soft = cv2.blur(cv2.max(cast, below), (round(millimetre) | 1,) * 2)
    light = as_pixels(cv2.addWeighted(sharp, -0.25, soft, -0.3, 255))
    return as_pixels(cv2.multiply(luma, resized(light, luma.shape[::-1]), scale=1 / 255))


def _with_sheet_below(
    luma: Pixels, camera: Camera, millimetre: float, rng: Generator
) -> tuple[Pixels, Pixels]:
    middle = np.array(camera.page) / 2
    turn = cv2.getRotationMatrix2D((0, 0), float(rng.uniform(-5, 5)), 1)[:, :2]
    edge = (camera.border() - middle) @ turn + middle + rng.uniform(-7, 7, 2) * millimetre
    luma = _shadowed(luma, camera, edge, np.full(len(edge), 0.3 * millimetre), millimetre)
    size = luma.shape[1], luma.shape[0]
    outline = _on_desk(camera, edge, size)
    return laid(luma, int(rng.integers(205, 222)), outline), filled(size, outline)


def _with_phone(luma: Pixels, camera: Camera, rng: Generator) -> tuple[Pixels, Pixels]:
    """From the outside in: buttons, case, metal rim, black glass, and the ear's slot."""
    size, (width, height) = (luma.shape[1], luma.shape[0]), camera.page
    unit = min(camera.page) / 70  # a millimetre

    def body(margin: float) -> Points:
        low = -margin * unit, -(margin + 2) * unit
        high = width + margin * unit, height + (margin + 3) * unit
        return rounded(low, high, (margin + 5) * unit)

    def button(top: float, length: float) -> Points:
        return rounded(
            (width, top * height), (width + 5.2 * unit, top * height + length * unit), unit / 2
        )

    case = int(rng.choice((24, 40, 70, 150)))
    slot = rounded((width / 2 - 6 * unit, -3 * unit), (width / 2 + 6 * unit, -2.2 * unit), unit / 3)
    parts = (
        (button(0.18, 19), 0.7 * case),
        (button(0.36, 10), 0.7 * case),
        (body(4.5), 0.7 * case),
        (body(4.0), case),
        (body(3.4), 1.2 * case + 25),
        (body(3.1), 0.6 * case),
        (body(2.4), 75),
        (body(2.1), 12),
        (slot, 38),
    )
    # The camera exposes for the screen, so the room looks dim.
    luma = as_pixels(cv2.convertScaleAbs(luma, alpha=0.55))
    outer = body(4.5)
    luma = _shadowed(luma, camera, outer, np.full(len(outer), 6 * unit), unit)
    for outline, level in parts:
        luma = laid(luma, round(level), _on_desk(camera, outline, size))
    return luma, filled(size, _on_desk(camera, outer, size))
