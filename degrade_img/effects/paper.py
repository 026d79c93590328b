"""What age, damp and handling do to the paper."""

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.augraphy_bridge import augment
from tashif.degrade_img.effect import CUT_SHEETS, Effect, Stage
from tashif.degrade_img.sheet import NEUTRAL, Sheet, as_pixels, resized


def punch_holes(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    width, height = sheet.size
    radius = max(2, round(width * 0.013))
    x = round(width * 0.024) if rng.random() < 0.7 else round(width * 0.976)
    middle = height * float(rng.uniform(0.46, 0.54))
    luma = sheet.luma.copy()
    for offset in (-0.5, 0.5) if severity < 0.6 else (-1.5, -0.5, 0.5, 1.5):
        centre = (x, round(middle + offset * min(width * 0.38, height * 0.27)))
        cv2.circle(luma, centre, radius, round(110 - 80 * severity), -1, cv2.LINE_AA)
    return sheet.with_luma(luma)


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
    size = layers.small_size(sheet, 8)
    x, y = layers.coordinates(size)
    edge = np.minimum(np.minimum(x, 1 - x), np.minimum(y, size[1] / size[0] - y))
    age = 0.5 + 0.3 * layers.clouds(size, rng, 3, 4) + 0.3 * np.exp(-edge * 14)
    aged = layers.shaded(sheet, layers.to_pixels(1 - age * (0.06 + 0.3 * severity)))
    return layers.tinted(aged, -8 - 24 * severity, 4 + 12 * severity, layers.to_pixels(age))


def stains(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    size = layers.small_size(sheet, 4)
    x, y = layers.coordinates(size)
    ragged = layers.clouds(size, rng, 7, 4) - 0.5
    soaked = np.zeros_like(ragged)
    for _ in range(1 + int(severity * 4)):
        across, down, radius, kind = rng.random(4)
        distance = np.hypot(x - across, y - down * size[1] / size[0])
        if kind < 0.4:  # the ring of a cup
            rim = (distance - 0.17 + 0.02 * ragged) / 0.008
            soaked += np.exp(-rim * rim) * np.clip(0.7 + 2 * ragged, 0, 1)
        else:  # a spill, darkest where it dried
            inside = (0.06 + 0.2 * radius - distance + 0.2 * ragged) / 0.006
            soaked += np.clip(inside, 0, 1) * (0.55 + 0.35 * np.exp(-np.abs(inside) / 4))
    soaked = np.minimum(soaked, 1.2) * (0.3 + 0.7 * severity)
    stained = layers.shaded(sheet, layers.to_pixels(1 - 0.42 * soaked))
    return layers.tinted(stained, -34, 20, layers.to_pixels(soaked))


def grime(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    size = layers.small_size(sheet, 6)
    dirt = augment("Stains", layers.blank(size), rng, stains_type="rough_stains")
    return layers.shaded(sheet, as_pixels(255 - (255 - dirt) * (0.08 + 0.42 * severity)))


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
    front = resized(sheet.luma, layers.small_size(sheet, max(2, round(4 * sheet.zoom))))
    offsets = (int(rng.integers(1, 8)), int(rng.integers(2, 9)))
    back = augment("BleedThrough", front, rng, alpha=1.0, ksize=(3, 3), offsets=offsets)
    weight = 0.12 + 0.5 * severity
    return layers.shaded(sheet, as_pixels(255 - (255 - back) * weight))


EFFECTS = (
    Effect(
        "punch_holes",
        Stage.PAPER,
        "Holes from a ring binder",
        punch_holes,
        wears="surface",
        media=CUT_SHEETS,
    ),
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
