"""What a photo shows around the page: a desk, the floor, the body of a phone.

Nothing here bears text, so the truth stays whole. It is drawn at half the frame's size.
"""

import functools
import math
from collections.abc import Callable
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from tashif.degrade_img import layers
from tashif.degrade_img.photo.camera import Camera
from tashif.degrade_img.photo.outlines import filled, paint_inside, rounded
from tashif.degrade_img.photo.things import Thing, on_desk, phone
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
_DESK_SIDE = 1400  # pixels of each material that are kept, to cut desks from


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
    things: list[Thing] = []
    if setting == "screen":
        # The camera exposes for the screen, so the room looks dim.
        luma, things = as_pixels(cv2.convertScaleAbs(luma, alpha=0.55)), [phone(camera.page, rng)]
    elif setting == "desk":
        sides = np.array([[0, 0.5], [1, 0.5]]) * camera.frame
        things = on_desk(camera.page, camera.to_page(sides), millimetre, rng)
    painted = []
    for parts, height in things:
        points = _on_desk(camera, np.vstack([part.outline for part in parts]), size)
        outlines = np.split(
            points, np.cumsum([len(part.outline) for part in parts[:-1]], dtype=int)
        )
        if height > millimetre:
            luma = _shadowed(luma, camera, parts[0].outline, np.array([height]), height / 3)
        else:  # a sheet, whose shadow is a line
            paint_inside(luma, outlines[0] - np.array(camera.lamp) * 1.5, 0.55 * parts[0].level)
        for outline, part in zip(outlines, parts, strict=True):
            paint_inside(luma, outline, part.level)
            painted.append((outline, part.tint))
    if setting == "desk":
        heights = camera.at(camera.surface.heights, edge[:, 0], edge[:, 1]) + 0.5 * millimetre
        luma = _shadowed(luma, camera, edge, heights, millimetre)

    def colours() -> Pixels:
        gains = ((value - NEUTRAL) / material.level for value in material.colour)
        chroma = as_pixels(cv2.merge([cv2.addWeighted(luma, g, luma, 0, NEUTRAL) for g in gains]))
        for outline, tint in painted:
            paint_inside(chroma, outline, tint)
        return chroma

    return luma, colours


def _desk(size: Size, material: Material, rng: Generator) -> Pixels:
    whole = _whole_desk(material, bool(material.grain and rng.random() < 0.6))
    shrink = min(1.0, _DESK_SIDE / max(size))
    width, height = (max(1, int(side * shrink)) for side in size)
    left, top = (int(rng.integers(_DESK_SIDE - side + 1)) for side in (width, height))
    cut = cv2.flip(whole[top : top + height, left : left + width], int(rng.integers(-1, 2)))
    return resized(as_pixels(cut), size)


@functools.cache
def _whole_desk(material: Material, crosswise: bool) -> Pixels:
    """With the scratches of use."""
    size, rng = (_DESK_SIDE, _DESK_SIDE), default_rng([material.level, crosswise])
    patches = (0.9 + 0.2 * layers.clouds((128, 128), rng, 3, 4)) * material.level / 255
    luma = resized(layers.to_pixels(patches), size)
    if material.grain:
        board = _wood(material.grain, rng)
        board = resized(as_pixels(board.T) if crosswise else board, size)
        luma = as_pixels(cv2.multiply(luma, board, scale=1 / NEUTRAL))
    for start in rng.uniform(0, _DESK_SIDE, (70, 2)):
        scratch = start + np.cumsum(rng.normal(0, 9, 2) + rng.normal(0, 1.5, (5, 2)), axis=0)
        level = material.level + float(rng.uniform(-14, 22))
        cv2.polylines(luma, [scratch.astype(np.int32)], False, (level,), 1, cv2.LINE_AA)
    return layers.with_grain(luma, layers.grain(size, rng, 0.8), material.speckle)


def _wood(depth: float, rng: Generator) -> Pixels:
    """Around mid grey: wavering rings and fine pores, drawn short and stretched along the board."""
    short = _DESK_SIDE, _DESK_SIDE // 14
    x, _ = layers.coordinates(short)
    waver = cv2.resize(layers.clouds((64, 32), rng, 4, 2), short, interpolation=cv2.INTER_CUBIC)
    rings = (x * float(rng.uniform(25, 60)) + 7 * waver) % 1
    board = layers.to_pixels(0.5 + depth * 0.5 * (0.33 - rings * rings))
    return layers.with_grain(board, layers.grain(short, rng, 0.6), 45 * depth)


def _floor(size: Size, material: Material, rng: Generator) -> Pixels:
    """Tiles, far below and out of focus."""
    small = max(32, size[0] // 8), max(32, size[1] // 8)
    x, y = layers.coordinates(small)
    turn, tiles, offset = rng.uniform((0, 2, 0), (math.pi / 2, 3.5, 1)).tolist()
    joints = np.ones(small[::-1], np.float32)
    for bearing in (turn, turn + math.pi / 2):
        along = (x * math.cos(bearing) + y * math.sin(bearing)) * tiles / (1 + 0.15 * y) + offset
        joints *= (1 - 0.25 * (along % 1 < 0.025)) * (1 + 0.04 * np.sin(2.4 * np.floor(along)))
    floor = joints * (0.75 + 0.45 * layers.clouds(small, rng, 2, 5)) * material.level / 255
    return resized(layers.blurred(layers.to_pixels(floor), 1.1), size)


def _on_desk(camera: Camera, outline: Points, size: Size) -> Points:
    """An outline that lies flat, in the frame at this size."""
    return camera.to_frame(outline, np.zeros(len(outline))) * size / camera.frame


def _shadowed(
    luma: Pixels, camera: Camera, edge: Points, heights: layers.Layer, softness: float
) -> Pixels:
    """The shadow falls farther from an edge that is higher, and a soft one lies all round."""
    size = max(8, luma.shape[1] // 3), max(8, luma.shape[0] // 3)
    cast = filled(size, _on_desk(camera, edge - 0.8 * heights[:, None] * camera.lamp, size))
    below = filled(size, _on_desk(camera, edge, size))
    sharp = cv2.blur(cast, (round(0.3 * softness) | 1,) * 2)
    soft = cv2.blur(cv2.max(cast, below), (round(0.7 * softness) | 1,) * 2)
    return layers.faded(luma, 0, as_pixels(cv2.addWeighted(sharp, -0.25, soft, -0.3, 255)))
