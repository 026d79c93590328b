"""Photocopiers, scanners and fax machines."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.augraphy_bridge import augment
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.sheet import Sheet, as_pixels, resized


def recopy(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Each copy of a copy blurs the strokes, then hardens them again with ragged edges."""
    soft = layers.blurred(sheet.luma, (0.5 + 1.1 * severity) * sheet.zoom)
    ragged = layers.with_grain(soft, layers.grain(sheet.size, rng, 0.6), 4 + 13 * severity)
    middle = 140 + 42 * severity
    curve = 25 + 222 / (1 + np.exp((middle - np.arange(256)) / (26 - 8 * severity)))
    return sheet.with_luma(cv2.LUT(ragged, as_pixels(curve))).in_grey()


def toner_haze(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    density = layers.clouds(layers.small_size(sheet, 16), rng, 2) * 0.5 + 0.5
    dust = cv2.subtract(layers.grain(sheet.size, rng), layers.blank(sheet.size, 140))
    haze = layers.shaded(sheet.with_luma(dust), layers.to_pixels(density)).luma
    return layers.shaded(sheet, ~as_pixels(cv2.convertScaleAbs(haze, alpha=0.2 + 2.6 * severity)))


def drum_streaks(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    strip = layers.blank((max(200, sheet.size[0] // 2), 48))
    streaks = augment(
        "DirtyDrum", strip, rng, direction=1, line_concentration=0.05 + 0.35 * severity
    )
    smeared = cv2.blur(streaks, (1, 25))
    return layers.shaded(sheet, as_pixels(255 - (255 - smeared) * (0.3 + 0.5 * severity)))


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
    scale = 1 + 1.1 * severity * min(sheet.zoom, 1.5)
    # Toward the harsh end the machine is also set darker, which keeps thin strokes and clogs thick.
    level = int(np.median(sheet.luma[::8, ::8]) * (0.64 + 0.08 * severity))
    smoothed = layers.blurred(sheet.luma, 0.4 * scale)
    sent = augment(
        "Faxify",
        smoothed,
        rng,
        scale_range=(scale, scale),
        monochrome=1,
        monochrome_method="cv2.threshold",
        monochrome_arguments={"thresh": level, "maxval": 255, "type": cv2.THRESH_BINARY},
        halftone=0,
    )
    # Faxify's last resize brings greys back.
    bilevel = cv2.threshold(sent, 127, 255, cv2.THRESH_BINARY)[1]
    return replace(sheet.with_luma(bilevel).in_grey(), bilevel=True)


def black_and_white(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Each pixel is compared with the paper around it, so shaded bands drop out."""
    small = resized(sheet.luma, layers.small_size(sheet, max(1, round(sheet.em / 4))))
    paper = cv2.blur(cv2.dilate(small, np.ones((5, 5), np.uint8)), (5, 5))
    limit = as_pixels(cv2.convertScaleAbs(paper, alpha=0.68 + 0.14 * severity))
    soft = layers.blurred(sheet.luma, (0.3 + 0.7 * severity) * sheet.zoom)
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
