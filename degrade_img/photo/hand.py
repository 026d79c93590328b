"""The thumb that holds a sheet up. It rests in the margin, and covers no print."""

import functools
import math
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from tashif.degrade_img import layers
from tashif.degrade_img.photo.camera import Camera
from tashif.degrade_img.sheet import NEUTRAL, Sheet, as_pixels
from tashif.render.page import Box, Pixels

SKINS = ((176, 114, 146), (150, 112, 147), (122, 113, 146), (88, 117, 142))  # brightness, Cb, Cr
# Lengths are in millimetres, along the thumb from its tip.
DETAIL = 6  # pixels to each, as it is drawn
SPAN = (-8, 110), (-38, 46)
HALF_WIDTHS = (0, 14, 24, 31, 42, 56, 75, 110), (8.8, 9.4, 9.8, 10.8, 9.9, 12, 21, 32)
TIP = 11  # the length of its rounded end
THUMBS = 3
DEEPEST_GRIP = 20


class _Thumb(NamedTuple):
    cover: Pixels
    tone: Pixels  # under an even light, where mid grey is the skin's own level
    slopes: tuple[Pixels, Pixels]  # along and across it, around mid grey
    blood: Pixels  # where it is redder


def with_thumb(photo: Sheet, flat: Sheet, camera: Camera, rng: Generator) -> Sheet:
    """`flat` is the sheet before it was photographed, which shows where its margin is free."""
    level, cb, cr = SKINS[rng.integers(len(SKINS))]
    tip, side = _grip(flat, rng)
    bearing, size = float(rng.uniform(0.45, 0.8)), flat.millimetre / DETAIL
    along = np.array([side * math.cos(bearing), math.sin(bearing)]) * size
    beside = np.array([-side * math.sin(bearing), math.cos(bearing)]) * size
    start = camera.to_frame(tip) + DETAIL * (SPAN[0][0] * along + SPAN[1][0] * beside)
    place = np.column_stack([along, beside, start])
    lamp = float(along @ camera.lamp) / size, float(beside @ camera.lamp) / size
    thumb = _thumb(int(rng.integers(THUMBS)))
    light = cv2.addWeighted(
        thumb.slopes[0], -lamp[0], thumb.slopes[1], -lamp[1], NEUTRAL * (1 + sum(lamp))
    )
    skin = as_pixels(cv2.multiply(thumb.tone, light, scale=level / NEUTRAL**2))
    away = np.roll(
        thumb.cover, (round(-2.5 * DETAIL * lamp[1]), round(-2.5 * DETAIL * lamp[0])), (0, 1)
    )
    away[:, : 3 * DETAIL] = 0
    cast, contact = cv2.blur(away, (4 * DETAIL,) * 2), cv2.blur(thumb.cover, (2 * DETAIL,) * 2)
    hidden = as_pixels(cv2.max(thumb.cover, cv2.addWeighted(cast, 0.3, contact, 0.3, 0)))
    shown = as_pixels(cv2.multiply(skin, thumb.cover, scale=1 / 255))

    height, width = skin.shape
    corners = np.array([[0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]]) @ place.T
    box = Box(*corners.min(axis=0).astype(int), *corners.max(axis=0).astype(int)).clipped(
        *photo.size
    )
    if min(box.width, box.height) <= 0:
        return photo
    into_box, luma = place - [[0, 0, box.left], [0, 0, box.top]], photo.luma.copy()
    hidden, shown = (
        as_pixels(cv2.warpAffine(p, into_box, (box.width, box.height))) for p in (hidden, shown)
    )
    luma[box.slices] = cv2.add(cv2.multiply(luma[box.slices], ~hidden, scale=1 / 255), shown)

    def colours(chroma: Pixels) -> Pixels:
        planes = (
            cv2.addWeighted(skin, (tint - NEUTRAL) / level, thumb.blood, flush / 255, NEUTRAL)
            for tint, flush in ((cb, 3), (cr, 9))
        )
        own, cover = (
            as_pixels(cv2.warpAffine(plane, place / 2, chroma.shape[1::-1]))
            for plane in (cv2.merge(list(planes)), thumb.cover)
        )
        return layers.mixed(chroma, own, cover)

    return photo.with_luma(luma).recoloured(colours)


def _grip(flat: Sheet, rng: Generator) -> tuple[np.typing.NDArray[np.float64], int]:
    """Where the tip lies on the page, and -1 or 1 for its left or right edge."""
    (width, height), millimetre = flat.size, flat.millimetre
    side, reach = int(rng.choice((-1, -1, 1))), round(16 * millimetre)
    inward = flat.luma[:, ::-side][:, : max(1, min(width // 3, round(30 * millimetre)))]

    def room(row: int) -> int:
        darkest = inward[max(0, row - reach // 2) : row + reach + 1].min(axis=0)
        inked = np.flatnonzero(darkest < 0.6 * darkest.max())
        return int(inked[0]) if len(inked) else len(darkest)

    row = max((int(share * height) for share in rng.uniform(0.45, 0.85, 6)), key=room)
    depth = min(room(row) - 3 * millimetre, DEEPEST_GRIP * millimetre)
    return np.array([depth if side < 0 else width - depth, row], float), side


@functools.cache
def _thumb(number: int) -> _Thumb:
    rng = default_rng(number)
    u, v = (np.arange(low, high, 1 / DETAIL, dtype=np.float32) for low, high in SPAN)
    size = len(u), len(v)
    radius = cv2.blur(np.interp(u, *HALF_WIDTHS).astype(np.float32)[None], (8 * DETAIL + 1, 1))
    radius = radius * np.sqrt(1 - np.square(np.clip(1 - u / TIP, 0, 1)))
    u, v = u[None, :], v[:, None]
    v = v - 0.002 * np.maximum(u - 28, 0) ** 2  # it bends at the joint
    cover = np.clip((radius - np.abs(v)) * 3, 0, 1)
    mottle = layers.clouds(size, rng, 14, 4) - 0.5

    def noise(long: float, wide: float) -> layers.Layer:
        """Of patches that are so many millimetres long and wide."""
        knots = rng.standard_normal(
            (int(size[1] / DETAIL / wide), int(size[0] / DETAIL / long)), np.float32
        )
        return np.asarray(cv2.resize(knots, size, interpolation=cv2.INTER_CUBIC), np.float32)

    def bell(distance: layers.Layer) -> layers.Layer:
        return np.asarray(np.exp(-np.minimum(np.square(distance), 20)))

    x, y = np.square((u - 9) / 7.4), np.square(v / (6.3 - 0.07 * np.clip(u - 6, 0, 12)))
    outline = 0.6 * np.sqrt(np.sqrt(x * x + y * y)) + 0.4 * np.sqrt(x + y) + 0.012 * noise(1, 1)
    nail, groove = np.clip((1 - outline) * 22, 0, 1), bell((outline - 1) / 0.035)
    fold = bell((outline - 1.14) / 0.11)  # the skin that rises round the nail
    moon = nail * np.clip((4.6 - np.hypot(u - 17.6, 0.9 * v)) * 1.2, 0, 1)
    free_edge = nail * np.clip((3 + 0.04 * v * v - u) * 2.5, 0, 1)
    joint = bell((u - 31) / 6) * bell(v / 9)
    # Lines lie where noise passes through zero: long ones across the joint, a net of fine ones.
    furrows = bell((noise(1.9, 11) + 0.12 * noise(0.8, 0.8)) / 0.3) * joint
    net = (bell(noise(0.7, 2.2) / 0.35) + 0.6 * bell(noise(1.6, 0.8) / 0.35)) * (1 - nail)

    heights = np.sqrt(np.maximum(radius * radius - v * v, 0))
    heights = cv2.blur(heights, (7, 7)) * 0.8 + 0.35 * fold + 0.7 * joint + 0.5 * mottle
    heights += 0.012 * nail * noise(9, 0.4) - 0.1 * groove - 0.09 * furrows - 0.018 * net
    down, across = np.gradient(heights * DETAIL)
    upward = 1 / np.sqrt(1 + across * across + down * down)
    gloss = bell((v - 1.8 + 0.3 * noise(5, 0.5)) / 1.1) * bell((u - 8) / 4)
    tone = (0.55 + 0.5 * upward) * (1 + 0.2 * mottle + 0.025 * noise(0.4, 0.4) - 0.07 * net)
    tone *= 1 + nail * (0.12 + 0.2 * gloss) + 0.12 * moon + 0.26 * free_edge - 0.14 * groove
    tone *= 1 - 0.07 * joint - 0.13 * furrows
    blood = 0.15 + 0.5 * fold + 0.4 * joint + 0.7 * mottle + 0.6 * nail - 0.7 * moon - free_edge
    along, beside = (layers.to_pixels(0.5 + 0.16 * slope * upward) for slope in (across, down))
    return _Thumb(
        layers.to_pixels(cover),
        layers.to_pixels(tone / 2),
        (along, beside),
        layers.to_pixels(blood),
    )
