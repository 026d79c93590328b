"""The thumb that holds a sheet up. It rests in the margin, and covers no print."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.photo.camera import Camera
from tashif.degrade_img.sheet import Sheet, as_pixels, resized
from tashif.render.page import Pixels

SKINS = ((176, 114, 146), (150, 112, 147), (122, 113, 146), (88, 117, 142))  # brightness, Cb, Cr
# Lengths are in millimetres, along the thumb from its tip.
DETAIL = 4  # pixels to each, as it is drawn
SPAN = (-10, 110), (-45, 45)
HALF_WIDTHS = (
    (0, 1, 3, 7, 14, 24, 31, 42, 56, 75, 110),
    (0, 3.6, 6, 8, 9.2, 9.8, 10.7, 9.9, 12, 21, 32),
)
DEEPEST_GRIP = 20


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
    skin, cover, nail = _thumb(level, lamp, rng)
    away = np.array([[1, 0, -2.5 * DETAIL * lamp[0]], [0, 1, -2.5 * DETAIL * lamp[1]]])
    cast = cv2.blur(cv2.warpAffine(cover, away, cover.shape[::-1]), (4 * DETAIL, 4 * DETAIL))
    shadow = cv2.addWeighted(cast, 0.3, cv2.blur(cover, (2 * DETAIL, 2 * DETAIL)), 0.3, 0)
    hidden = as_pixels(cv2.max(cover, shadow))
    shown = as_pixels(cv2.multiply(skin, cover, scale=1 / 255))

    def placed(plane: Pixels, shrink: int = 2) -> Pixels:
        half = -(-photo.size[0] // shrink), -(-photo.size[1] // shrink)
        return as_pixels(cv2.warpAffine(plane, place / shrink, half))

    def colours(chroma: Pixels) -> Pixels:
        return layers.mixed(chroma, np.full_like(chroma, (cb, cr)), placed(cover))

    under = layers.shaded(photo, ~placed(hidden))
    held = under.with_luma(cv2.add(under.luma, resized(placed(shown), photo.size)))
    return layers.tinted(held.recoloured(colours), 4, -1, placed(nail, 4))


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


def _thumb(level: int, lamp: tuple[float, float], rng: Generator) -> tuple[Pixels, Pixels, Pixels]:
    """The brightness of the skin, what it covers, and where the nail is."""
    u, v = (np.arange(low, high, 1 / DETAIL, dtype=np.float32) for low, high in SPAN)
    size = len(u), len(v)
    radius = cv2.blur(np.interp(u, *HALF_WIDTHS).astype(np.float32)[None], (9, 1))
    u, v = u[None, :], v[:, None]
    v = v - 0.002 * np.maximum(u - 28, 0) ** 2  # it bends at the joint
    cover = np.clip((radius - np.abs(v)) * 2, 0, 1)
    heights = cv2.blur(np.sqrt(np.maximum(radius * radius - v * v, 0)), (5, 5)) * 0.8
    down, across = np.gradient(heights * DETAIL)
    facing = (1 - 0.55 * (across * lamp[0] + down * lamp[1])) / np.sqrt(1 + across**2 + down**2)
    light = 0.5 + 0.5 * np.maximum(facing, 0)

    mottle = layers.clouds(size, rng, 12, 4) - 0.5
    outline = np.sqrt(np.sqrt(np.square(np.square((u - 9) / 7.2)) + np.square(np.square(v / 5.8))))
    outline = 0.5 * outline + 0.5 * np.hypot((u - 9) / 7.2, v / 5.8)
    nail = np.clip((1 - outline) * 14, 0, 1)
    cuticle = np.exp(-np.square((outline - 1.03) / 0.06))
    gloss = np.exp(-np.square((v - 2.2 * lamp[1]) / 1.5) - np.square((u - 9) / 5))
    free_edge = np.clip(3.6 + 0.045 * v * v - u, 0, 1)
    wrinkles = np.sin((u + 0.004 * v * v * (u - 31) + 3 * mottle) * 2.6) ** 2
    joint = np.exp(-np.square((u - 31) / 4.5) - np.square(v / 8))
    light *= 1 + nail * (0.1 + 0.16 * gloss + 0.18 * free_edge) - 0.14 * cuticle
    light *= 1 + 0.16 * mottle - joint * (0.05 + 0.13 * wrinkles * wrinkles)
    skin = layers.with_grain(
        layers.to_pixels(light * level / 255), layers.grain(size, rng, 0.6), 2.5
    )
    return skin, layers.to_pixels(cover), layers.to_pixels(nail)
