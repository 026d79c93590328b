"""Light and lens, laid over the picture without regard to the sheet's shape."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.augraphy_bridge import augment
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.sheet import Sheet


def slip(sheet: Sheet, rng: Generator) -> tuple[int, int]:
    """How far right and down a second image lies: a quarter to half of a letter."""
    bearing, length = rng.uniform((0, 7), (1.3, 13)).tolist()
    right, down = (length * sheet.zoom * part(bearing) for part in (math.cos, math.sin))
    return round(right * rng.choice((-1, 1))), round(down)


def dim_light(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    size = layers.small_size(sheet, 16)
    x, y = layers.coordinates(size)
    across, down, warmth = rng.random(3).tolist()
    distance = np.hypot(x - across, y - down * size[1] / size[0])
    light = (0.93 - 0.36 * severity) * (1 - (0.1 + 0.25 * severity) * distance / distance.max())
    cast = (warmth - 0.3) * (6 + 10 * severity)
    return layers.tinted(layers.shaded(sheet, layers.to_pixels(light)), -cast, cast * 0.6)


def shadow(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    opacity = 0.12 + 0.5 * severity
    light = augment(
        "ShadowCast",
        layers.blank((124, 176)),
        rng,
        shadow_side=("left", "right", "top", "bottom")[rng.integers(4)],
        shadow_vertices_range=(2, 5),
        shadow_width_range=(0.5, 0.9),
        shadow_height_range=(0.6, 0.95),
        shadow_opacity_range=(opacity, opacity),
        shadow_iterations_range=(1, 1),
        shadow_blur_kernel_range=(5, 9),
    )
    return layers.shaded(sheet, layers.blurred(light, 1.0))


def glare(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    size = layers.small_size(sheet, 16)
    x, y = layers.coordinates(size)
    across, down, stretch = rng.uniform((0.15, 0.1, 0.6), (0.85, 0.7, 1.6)).tolist()
    distance = np.hypot((x - across) * stretch, (y - down * size[1] / size[0]) / stretch)
    spot = np.exp(-((distance / (0.15 + 0.25 * severity)) ** 2))
    return layers.bleached(sheet, layers.to_pixels(1 - spot * (0.2 + 0.55 * severity)))


def moire(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    size = layers.small_size(sheet, 2)
    x, y = layers.coordinates(size)
    slant, density, bow = rng.uniform((-0.5, 380, -90), (0.5, 700, 90)).tolist()
    bands = np.cos((x + slant * y) * density + bow * (y - 0.7) ** 2 + bow * x * y)
    banded = layers.shaded(sheet, layers.to_pixels(1 - (0.02 + 0.11 * severity) * (1 + bands)))
    return layers.tinted(banded, 6, -3, layers.to_pixels(0.5 + bands / 2))


def ghosting(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    right, down = slip(sheet, rng)
    shift = np.array([[1, 0, right], [0, 1, down]], np.float32)
    second = cv2.warpAffine(
        sheet.luma, shift, sheet.size, None, cv2.INTER_NEAREST, cv2.BORDER_REPLICATE
    )
    share = 0.04 + 0.3 * severity
    return sheet.with_luma(cv2.addWeighted(sheet.luma, 1 - share, second, share, 0))


def vibration(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Scanners and phones take a page row by row, so a shaking one draws upright strokes wavy."""
    period, phase = rng.uniform((11 * sheet.zoom, 0), (17 * sheet.zoom, 2 * math.pi)).tolist()
    rows = np.arange(sheet.size[1], dtype=np.float32)[:, None]
    sway = np.sin(2 * math.pi * rows / period + phase) * (0.25 + 1.05 * severity**0.6) * sheet.zoom
    x = np.arange(sheet.size[0], dtype=np.float32) + sway
    y = np.repeat(rows, sheet.size[0], axis=1)
    return sheet.with_luma(
        cv2.remap(sheet.luma, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    )


def pixel_grid(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    pitch = float(rng.uniform(5, 8.5)) * sheet.zoom
    columns, rows = (
        np.cos(np.pi * np.arange(n, dtype=np.float32) / pitch) ** 2 for n in sheet.size
    )
    grid = np.outer(rows, columns)
    return layers.shaded(sheet, layers.to_pixels(1 - (0.1 + 0.45 * severity) * grid))


def feed_jitter(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    slips = np.clip(rng.standard_normal(sheet.size[1]), -1.8, 1.8) * (0.3 + 0.9 * severity)
    slips = np.round(slips * sheet.zoom).astype(int)
    luma = sheet.luma.copy()
    for slip in np.unique(slips[slips != 0]):
        luma[slips == slip] = np.roll(sheet.luma[slips == slip], slip, axis=1)
    return sheet.with_luma(luma)


FEED = (Effect("feed_jitter", Stage.COPY, "Scan lines that slip sideways", feed_jitter),)
LIGHT = (
    Effect("dim_light", Stage.LIGHT, "One weak, tinted lamp", dim_light, wears="surface"),
    Effect("shadow", Stage.LIGHT, "The shadow of a hand and phone", shadow, wears="surface"),
    Effect("glare", Stage.LIGHT, "A patch washed out by reflection", glare),
    Effect("moire", Stage.LIGHT, "Bands from photographing a screen", moire),
    Effect("pixel_grid", Stage.LIGHT, "A screen's own pixels show", pixel_grid),
)
LENS = (
    Effect("ghosting", Stage.LENS, "A faint second image, from glass or a jolt", ghosting),
    Effect("vibration", Stage.LENS, "Wavy strokes from a shaking scanner or phone", vibration),
)
