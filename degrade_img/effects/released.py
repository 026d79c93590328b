"""The first release's forms of effects that have since become quicker or more lifelike.

A page that states no resolution gets these. They must never change, since old sets replay by them.
"""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.augraphy_bridge import augment, augment_ink
from tashif.degrade_img.sheet import Sheet, as_pixels, resized


def ink_bleed(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    share = (0.1 + 0.8 * severity) * min(1.0, sheet.zoom)
    strength = 0.4 + 0.6 * severity
    return sheet.with_luma(
        augment_ink(
            "InkBleed",
            sheet.luma,
            rng,
            intensity_range=(strength, strength),
            kernel_size=(3, 3),
            severity=(share, share),
        )
    )


def ink_mottling(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    alpha = 0.15 + 0.8 * severity
    return sheet.with_luma(
        augment_ink(
            "InkMottling",
            sheet.luma,
            rng,
            ink_mottling_alpha_range=(alpha, alpha),
            ink_mottling_gaussian_kernel_range=(1, 1),
        )
    )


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


def bleed_through(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    # At a quarter of the size the mirrored text is a shadow, never something to read.
    front = resized(sheet.luma, layers.small_size(sheet, max(2, round(4 * sheet.zoom))))
    offsets = (int(rng.integers(1, 8)), int(rng.integers(2, 9)))
    back = augment("BleedThrough", front, rng, alpha=1.0, ksize=(3, 3), offsets=offsets)
    weight = 0.12 + 0.5 * severity
    return layers.shaded(sheet, as_pixels(255 - (255 - back) * weight))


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


def sharpen(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    amount = 0.4 + 2 * severity
    soft = layers.blurred(sheet.luma, 1.3)
    return sheet.with_luma(cv2.addWeighted(sheet.luma, 1 + amount, soft, -amount, 0))


PAINTS = {
    paint.__name__: paint
    for paint in (
        ink_bleed,
        ink_mottling,
        punch_holes,
        yellowing,
        stains,
        grime,
        bleed_through,
        toner_haze,
        drum_streaks,
        fax,
        sharpen,
    )
}
