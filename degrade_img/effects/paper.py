"""What age, damp and handling do to the paper."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.augraphy_bridge import augment
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.geometry import Bend, Pose
from tashif.degrade_img.relief import Relief, surface
from tashif.degrade_img.sheet import NEUTRAL, Sheet, as_pixels, resized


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


def _folds(severity: float, rng: Generator) -> list[Bend]:
    folds = []
    for index in range(1 + int(severity * 4.5)):
        slant, place, side = rng.uniform(-1, 1, 3).tolist()
        # The first two halve the sheet, as a pocket does; the rest fall anywhere.
        direction = (math.pi / 2, 0)[index] + slant * 0.04 if index < 2 else slant * math.pi
        position = place * (0.05 if index < 2 else 0.45)
        push = math.copysign(0.001 + 0.003 * severity, side)
        folds.append(Bend(direction, position, 0.09, (push * 0.5, push), fold=True))
    return folds


def fold_pose(pose: Pose, severity: float, rng: Generator) -> Pose:
    return replace(pose, bends=(*pose.bends, *_folds(severity, rng)))


def fold_shading(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    size = layers.small_size(sheet, 3)
    points = np.stack(np.broadcast_arrays(*layers.coordinates(size)), axis=-1) * size[0]
    folds = _folds(severity, rng)
    wear = layers.clouds(size, rng, 6, 2)
    light = np.full_like(wear, 0.96)
    for fold in folds:
        distance = fold.across(points, size) + (wear - 0.5) * 0.004
        facing = np.sign(distance * fold.push[1]) / (1 + (distance / 0.07) ** 2)
        light += facing * (0.015 + 0.05 * severity)
        light -= (0.06 + 0.16 * severity) * wear / (1 + (distance / 0.002) ** 2)
    return layers.shaded(sheet, layers.to_pixels(light))


def wrinkles(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    size = layers.small_size(sheet, 4)
    height = np.zeros((size[1], size[0]), np.float32)
    for across in (3, 5, 9, 15):
        # A smooth surface folded at mid height has sharp ridges.
        height += np.abs(layers.clouds(size, rng, across, 2) - 0.5) / across
    slope = cv2.Sobel(height, cv2.CV_32F, 1, 0) + cv2.Sobel(height, cv2.CV_32F, 0, 1)
    relief = slope / max(float(slope.std()), 1e-9) * (0.012 + 0.075 * severity)
    return layers.shaded(sheet, layers.to_pixels(0.96 - 0.17 * severity + relief))


def _relief(severity: float, rng: Generator) -> Relief:
    steepest = 0.06 + 0.5 * severity
    bearing = float(rng.uniform(-0.7, 0.7))  # a page is mostly seen from its foot
    lean = steepest * math.sin(bearing), steepest * math.cos(bearing)
    return Relief(int(rng.integers(2**31)), lean)


def crumple_pose(pose: Pose, severity: float, rng: Generator) -> Pose:
    return replace(pose, relief=_relief(severity, rng))


def crumple_shading(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    down, across = np.gradient(surface(_relief(severity, rng).seed, sheet.size))
    facing = np.tanh(3 * (down + 0.6 * across)) * (0.02 + 0.11 * severity)
    return layers.shaded(sheet, layers.to_pixels(0.97 - 0.12 * severity + facing))


EFFECTS = (
    Effect("paper_texture", Stage.PAPER, "Grey, fibrous paper", paper_texture),
    Effect(
        "yellowing",
        Stage.PAPER,
        "Paper browned by age, most at its edges",
        yellowing,
        wears="surface",
    ),
    Effect("damp", Stage.PAPER, "Ink that ran where the sheet got wet", damp, wears="sharpness"),
    Effect(
        "bleed_through",
        Stage.PAPER,
        "The shadow of print on the back",
        bleed_through,
        wears="surface",
    ),
    Effect("stains", Stage.PAPER, "Spilt tea and the rings of cups", stains, wears="surface"),
    Effect("grime", Stage.PAPER, "Dirt from hands and shelves", grime, wears="surface"),
    Effect("wrinkles", Stage.PAPER, "A sheet crumpled and smoothed out", wrinkles, wears="surface"),
    Effect(
        "crumple",
        Stage.PAPER,
        "A sheet that no longer lies flat, whose lines wander",
        crumple_shading,
        crumple_pose,
        wears="surface",
    ),
    Effect(
        "creases",
        Stage.PAPER,
        "Folds that shade and bend",
        fold_shading,
        fold_pose,
        wears="surface",
    ),
)
