"""Lens, sensor and file."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from tashif.degrade_img import layers
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.geometry import Geometry
from tashif.degrade_img.sheet import Sheet, as_pixels, resized
from tashif.render.page import Pixels

FOCUS_BAND = 192  # rows; a phone is tilted mostly toward the head of the page
DEPTH_OF_FIELD = 0.12  # as a share of the distance to the sheet


def focus_falloff(sheet: Sheet, geometry: Geometry, severity: float, rng: Generator) -> Sheet:
    """Blur grows with each point's distance from the plane in focus."""
    softest = (0.5 + 1.8 * severity) * sheet.zoom
    if geometry.camera is None:
        return sheet.with_luma(layers.blurred(sheet.luma, softest))
    # Band by band: the blur of neighbours differs too little to show a seam.
    tops = np.arange(0, sheet.size[1], FOCUS_BAND)
    middles = np.column_stack([np.full(len(tops), sheet.size[0] / 2), tops + FOCUS_BAND / 2])
    away = np.abs(geometry.camera.depths(middles) - rng.uniform(0.96, 1.04)) / DEPTH_OF_FIELD
    luma, reach = np.empty_like(sheet.luma), math.ceil(2.5 * softest) + 1
    for top, share in zip(tops.tolist(), 0.65 + 0.35 * np.minimum(away, 1), strict=True):
        start = max(0, top - reach)
        soft = layers.softened(sheet.luma[start : top + FOCUS_BAND + reach], share * softest)
        luma[top : top + FOCUS_BAND] = soft[top - start :][:FOCUS_BAND]
    return sheet.with_luma(luma)


def phone_grain(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    noise = layers.grain(sheet.size, rng, 0.8)
    noisy = sheet.with_luma(layers.with_grain(sheet.luma, noise, 1 + 9 * severity**1.3))
    size, seed = layers.small_size(sheet, 8), int(rng.integers(2**31))
    weight = 0.012 + 0.045 * severity

    def blotched(chroma: Pixels) -> Pixels:
        cb, cr = (layers.grain(size, default_rng([seed, plane]), 0.8) for plane in range(2))
        blotches = resized(as_pixels(cv2.merge([cb, cr])), (chroma.shape[1], chroma.shape[0]))
        return layers.with_grain(chroma, blotches, weight * layers.GRAIN_SPREAD)

    return noisy.recoloured(blotched)


def blur(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    return sheet.with_luma(layers.blurred(sheet.luma, (0.4 + 2.0 * severity) * sheet.zoom))


def shake(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    length = (1.5 + 6 * severity) * sheet.zoom
    bearing = float(rng.uniform(0, math.pi))
    reach = math.ceil(length / 2) + 1
    y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
    along = np.abs(x * math.cos(bearing) + y * math.sin(bearing))
    beside = np.abs(y * math.cos(bearing) - x * math.sin(bearing))
    trail = np.clip(length / 2 + 0.5 - along, 0, 1) * np.clip(1 - beside, 0, 1)
    return sheet.with_luma(cv2.filter2D(sheet.luma, -1, trail / trail.sum()))


def sensor_noise(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    noise = layers.grain(sheet.size, rng, (0.0, 0.5, 0.6)[rng.integers(3)])
    return sheet.with_luma(layers.with_grain(sheet.luma, noise, 1.5 + 26 * severity**1.5))


def sharpen(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    amount = 0.45 + 2.3 * severity
    soft = cv2.GaussianBlur(sheet.luma, (5, 5), 0)  # binomial, which needs no multiplication
    return sheet.with_luma(cv2.addWeighted(sheet.luma, 1 + amount, soft, -amount, 0, soft))


def forwarded(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """An earlier compression whose blocks lie off the grid of the last one."""
    top, left = rng.integers(1, 8, 2).tolist()
    shifted = cv2.copyMakeBorder(sheet.luma, top, 0, left, 0, cv2.BORDER_REPLICATE)
    earlier = replace(sheet.with_luma(shifted), quality=_quality(severity * 0.9))
    return sheet.with_luma(earlier.stored_luma()[top:, left:])


def jpeg(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    return replace(sheet, quality=_quality(severity))


def _quality(severity: float) -> int:
    return round(80 * math.pow(0.1, severity))


EFFECTS = (
    Effect(
        "focus_falloff",
        Stage.LENS,
        "Only part of a tilted sheet is in focus",
        expose=focus_falloff,
        wears="sharpness",
    ),
    Effect("blur", Stage.LENS, "Out of focus", blur, wears="sharpness"),
    Effect("shake", Stage.LENS, "The hand moved", shake, wears="sharpness"),
    Effect(
        "low_resolution",
        Stage.SAMPLING,
        "Fewer pixels, down to two fifths a side",
        scale=lambda severity: 0.9 * math.pow(0.44, severity),
        wears="sharpness",
    ),
    Effect("sensor_noise", Stage.SENSOR, "Grain from the sensor", sensor_noise),
    Effect(
        "phone_grain",
        Stage.SENSOR,
        "Noise in poor light, smeared by the phone into blotches",
        phone_grain,
    ),
    Effect("sharpen", Stage.SENSOR, "Halos from a phone's sharpening", sharpen),
    Effect(
        "forwarded",
        Stage.FILE,
        "Compressed once before, by a chat app",
        forwarded,
        wears="sharpness",
    ),
    Effect("jpeg", Stage.FILE, "Saved at JPEG quality 80 down to 8", jpeg, wears="sharpness"),
)
