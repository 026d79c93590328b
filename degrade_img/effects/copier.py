"""Photocopiers, scanners and fax machines."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.augraphy_bridge import augment
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.sheet import Sheet, as_pixels, resized

FINE_FAX = 0.2  # up to this severity, a fax keeps every line of the page
FAX_SHARPENING = 1.2
FAX_LEVEL = 0.68  # of the paper's brightness: anything darker is sent as black


def recopy(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Each copy of a copy blurs the strokes, then hardens them again with ragged edges."""
    soft = layers.blurred(sheet.luma, (0.5 + 1.1 * severity) * sheet.zoom)
    ragged = layers.with_grain(soft, layers.grain(sheet.size, rng, 0.6), 4 + 13 * severity)
    middle = 140 + 42 * severity
    curve = 25 + 222 / (1 + np.exp((middle - np.arange(256)) / (26 - 8 * severity)))
    return sheet.with_luma(cv2.LUT(ragged, as_pixels(curve))).in_grey()


def toner_haze(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    density = layers.clouds(layers.small_size(sheet, 16), rng, 2) * 0.5 + 0.5
    weight = 0.2 + 2.6 * severity
    noise = layers.grain(sheet.size, rng)
    clear = as_pixels(cv2.addWeighted(noise, -weight, noise, 0, 255 + 140 * weight))
    light = layers.faded(clear, 255, layers.to_pixels(density))
    return sheet.with_luma(cv2.multiply(sheet.luma, light, scale=1 / 255))


def drum_streaks(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """A few grainy bands along the paper's path, which swell with each turn of the drum."""
    size = max(64, sheet.size[0] // 2), 48
    x, turns = layers.coordinates(size)[0], np.linspace(0, 3.2 * math.tau, size[1])[:, None]
    dirt = np.zeros(size[::-1])
    for place, width, depth, phase in rng.random((2 + round(7 * severity), 4)):
        band = np.exp(-np.minimum(np.abs(x - place) / (0.002 + 0.03 * width**3), 20))
        dirt += band * (0.3 + 0.7 * depth) * (1 + 0.35 * np.sin(turns + math.tau * phase))
    dirt *= 0.5 + layers.clouds((size[0], 2), rng, 90, 2)[:1]
    toner = layers.with_grain(layers.blank(sheet.size, 150), layers.grain(sheet.size, rng, 0.6), 40)
    light = layers.faded(
        toner, 255, layers.to_pixels(np.minimum(dirt, 1) * (0.18 + 0.4 * severity))
    )
    return sheet.with_luma(cv2.multiply(sheet.luma, light, scale=1 / 255))


def scan_lines(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    count = 1 + round(5 * severity)
    lines = augment(
        "NoisyLines",
        layers.blank((48, max(64, sheet.size[0]))),
        rng,
        noisy_lines_direction=0,
        noisy_lines_number_range=(count, count),
        noisy_lines_thickness_range=(1, 1),
        noisy_lines_length_interval_range=(0, 0),
        noisy_lines_gaussian_kernel_value_range=(1, 1),
        noisy_lines_overlay_method="darken",
    )
    return layers.shaded(sheet, as_pixels(255 - (255 - lines.T) * (0.25 + 0.4 * severity)))


def exposure(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    black, white = severity * float(rng.uniform(80, 125)), 255 - severity * 55
    return sheet.with_luma(cv2.LUT(sheet.luma, as_pixels(np.linspace(black, white, 256))))


def fax(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """From fine mode to standard, which has half the lines. The machine sharpens what it reads."""
    (width, height), paper = sheet.size, float(np.median(sheet.luma[::16, ::16]))
    lines = max(1, round(height / (1 + max(0.0, severity - FINE_FAX) * min(sheet.zoom, 1.5))))
    read = cv2.resize(sheet.luma, (width, lines))
    sharp = cv2.addWeighted(
        read, 1 + FAX_SHARPENING, cv2.GaussianBlur(read, (5, 5), 0), -FAX_SHARPENING, 0
    )
    sent = cv2.threshold(sharp, paper * (FAX_LEVEL + 0.12 * severity), 255, cv2.THRESH_BINARY)[1]
    printed = sent[(2 * np.arange(height) + 1) * lines // (2 * height)] if lines < height else sent
    return replace(sheet.with_luma(printed).in_grey(), bilevel=True)


def black_and_white(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Each pixel is compared with the paper around it, so shaded bands drop out."""
    small = as_pixels(cv2.resize(sheet.luma, layers.small_size(sheet, max(1, round(sheet.em / 4)))))
    paper = cv2.blur(cv2.dilate(small, np.ones((5, 5), np.uint8)), (5, 5))
    limit = as_pixels(cv2.convertScaleAbs(paper, alpha=0.68 + 0.14 * severity))
    soft = layers.softened(sheet.luma, (0.3 + 0.7 * severity) * sheet.zoom)
    bilevel = cv2.compare(soft, resized(limit, sheet.size), cv2.CMP_GT)
    return replace(sheet.with_luma(bilevel).in_grey(), bilevel=True)


EFFECTS = (
    Effect(
        "recopy", Stage.COPY, "A copy of a copy: thick, ragged strokes", recopy, wears="sharpness"
    ),
    Effect("toner_haze", Stage.COPY, "Toner dust over the whole sheet", toner_haze),
    Effect("drum_streaks", Stage.COPY, "Bands from a dirty drum", drum_streaks, wears="surface"),
    Effect(
        "exposure",
        Stage.LIGHT,
        "A scanner set badly: washed-out blacks on a grey ground",
        exposure,
        wears="surface",
    ),
    Effect("scan_lines", Stage.LIGHT, "Lines from dust on the scanner's glass", scan_lines),
    Effect(
        "black_and_white",
        Stage.FILE,
        "Scanned as pure black and white",
        black_and_white,
        wears="sharpness",
    ),
    Effect("fax", Stage.FILE, "Coarse, pure black and white", fax, wears="sharpness"),
)
