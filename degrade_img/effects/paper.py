"""What age, damp and handling do to the paper."""

import functools
import math

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from tashif.degrade_img import layers
from tashif.degrade_img.augraphy_bridge import augment
from tashif.degrade_img.effect import CUT_SHEETS, Effect, Stage
from tashif.degrade_img.sheet import NEUTRAL, Sheet, as_pixels, resized
from tashif.render.page import Box, Pixels

UNPRINTED_MARGIN = 15  # millimetres; what is dark there, such as a hole, does not show through
_SMUDGES = 480  # the side of the one patch of dirt that all are cut from


def paper_texture(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    size = layers.small_size(sheet, 6)
    mottle = augment(
        "NoiseTexturize",
        layers.blank(size, NEUTRAL),
        rng,
        sigma_range=(12, 12),
        turbulence_range=(7, 7),
        texture_width_range=(size[0] // 8, size[0]),
        texture_height_range=(size[1] // 8, size[1]),
    )
    light = layers.with_grain(layers.blank(size, round(246 - 50 * severity)), mottle, 14 * severity)
    fibres = layers.grain(sheet.size, rng, 0.6)
    light = layers.with_grain(resized(light, sheet.size), fibres, 2 + 20 * severity)
    return layers.shaded(sheet, light)


def yellowing(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Air and light reach the edges first, and leave rusty spots."""
    size = layers.small_size(sheet, 8)
    x, y = layers.coordinates(size)
    edge = np.minimum(np.minimum(x, 1 - x), np.minimum(y, size[1] / size[0] - y))
    spots = np.maximum(layers.grain(size, rng, 0.8).astype(np.float32) - 215, 0) / 60
    age = (
        0.4
        + 0.25 * layers.clouds(size, rng, 3, 4)
        + (0.45 + spots) * np.exp(-edge * 16)
        + spots / 3
    )
    light = layers.to_pixels(1 - age * (0.05 + 0.24 * severity))
    aged = sheet.with_luma(layers.faded(sheet.luma, 0, light))
    return layers.tinted(aged, -8 - 18 * severity, 5 + 12 * severity, layers.to_pixels(age))


def stains(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Tea dries to a pale patch with a thin dark rim."""
    size = layers.small_size(sheet, 3)
    soaked, millimetre = layers.blank(size, 0), sheet.millimetre * size[0] / sheet.size[0]
    for _ in range(1 + int(severity * 4)):
        across, down, radius, kind = rng.random(4).tolist()
        is_ring = kind < 0.4
        radius = (34 if is_ring else 5 + 28 * radius**2) * millimetre
        half = math.ceil(radius * (1.1 if is_ring else 1.6)) + 2
        whole = Box(-half, -half, half, half).moved(int(across * size[0]), int(down * size[1]))
        box = whole.clipped(*size)
        stain = _stain(half, radius, is_ring, millimetre, rng) * (0.3 + 0.7 * severity)
        seen = stain[box.moved(-whole.left, -whole.top).slices]
        soaked[box.slices] = cv2.add(soaked[box.slices], layers.to_pixels(seen))
    light = as_pixels(cv2.convertScaleAbs(soaked, alpha=-0.42, beta=255))
    return layers.tinted(sheet.with_luma(layers.faded(sheet.luma, 0, light)), -33, 20, soaked)


def _stain(
    half: int, radius: float, is_ring: bool, millimetre: float, rng: Generator
) -> layers.Layer:
    """The ring of a cup or a spill, in the middle of a square."""
    steps = np.arange(-half, half, dtype=np.float32)
    size = len(steps), len(steps)
    ragged = cv2.resize(layers.clouds((64, 64), rng, 3, 4) - 0.5, size)
    distance = np.sqrt(np.square(steps) + np.square(steps[:, None]))
    if is_ring:
        inside = (1.1 + 4 * ragged) * millimetre - np.abs(distance - radius)
    else:
        inside = radius * (1 + 1.1 * ragged) - distance
    fibres = layers.grain(size, rng, 0.8).astype(np.float32)
    inside = np.maximum(inside + (fibres - NEUTRAL) * (0.003 * millimetre), 0)
    return np.asarray(np.minimum(inside, 1) * (0.4 + 0.6 / (1 + inside * (1.2 / millimetre))))


def grime(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Dirt catches on the paper's tooth."""
    top, left = rng.integers(0, _SMUDGES // 3, 2)
    cut = _smudges()[top:, left:][: 2 * _SMUDGES // 3, : _SMUDGES // 2]
    dirt = as_pixels(
        cv2.convertScaleAbs(~np.rot90(cut, 2 * int(rng.integers(2))), alpha=0.16 + 0.84 * severity)
    )
    tooth = as_pixels(cv2.convertScaleAbs(layers.grain(sheet.size, rng, 0.6), alpha=0.5, beta=64))
    return sheet.with_luma(cv2.multiply(sheet.luma, layers.faded(tooth, 255, dirt), scale=1 / 255))


@functools.cache
def _smudges() -> Pixels:
    return augment(
        "Stains", layers.blank((_SMUDGES, _SMUDGES)), default_rng(0), stains_type="rough_stains"
    )


def damp(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    wet = layers.clouds(layers.small_size(sheet, 8), rng, 2) * 1.5 - 0.7 + 1.1 * severity
    share = resized(layers.to_pixels(wet), sheet.size)
    run = layers.blurred(sheet.luma, (0.8 + 1.7 * severity) * sheet.zoom)
    dry_part = cv2.multiply(sheet.luma, ~share, scale=1 / 255)
    mixed = sheet.with_luma(cv2.add(dry_part, cv2.multiply(run, share, scale=1 / 255)))
    tide = np.exp(-(((wet - 0.5) / 0.03) ** 2))
    return layers.shaded(mixed, layers.to_pixels(1 - 0.07 * np.clip(wet, 0, 1) - 0.06 * tide))


def bleed_through(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    # At a quarter of the size the mirrored text is a shadow, never something to read.
    front = layers.reduced(sheet.luma, layers.small_size(sheet, max(2, round(4 * sheet.zoom))))
    margin = round(UNPRINTED_MARGIN * sheet.millimetre * front.shape[1] / sheet.size[0])
    if margin := min(margin, front.shape[1] // 8):
        front[:, :margin] = front[:, -margin:] = np.median(front[::4, ::4])
    back = cv2.GaussianBlur(np.roll(front[:, ::-1], rng.integers(2, 9, 2), (0, 1)), (5, 5), 1.4)
    weight = 0.07 + 0.33 * severity
    light = as_pixels(cv2.convertScaleAbs(back, alpha=weight, beta=255 * (1 - weight)))
    return sheet.with_luma(layers.faded(sheet.luma, 0, light))


EFFECTS = (
    Effect(
        "paper_texture",
        Stage.PAPER,
        "Grey, fibrous recycled paper",
        paper_texture,
        media=CUT_SHEETS,
    ),
    Effect(
        "yellowing",
        Stage.PAPER,
        "Paper browned by age, most at its edges",
        yellowing,
        wears="surface",
    ),
    Effect(
        "damp",
        Stage.PAPER,
        "Ink that ran where the sheet got wet",
        damp,
        wears="sharpness",
        media=CUT_SHEETS,
    ),
    Effect(
        "bleed_through",
        Stage.PAPER,
        "The shadow of print on the back",
        bleed_through,
        wears="surface",
        media=CUT_SHEETS,
    ),
    Effect("stains", Stage.PAPER, "Spilt tea and the rings of cups", stains, wears="surface"),
    Effect("grime", Stage.PAPER, "Dirt from hands and shelves", grime, wears="surface"),
)
