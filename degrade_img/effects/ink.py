"""Faults of the printer and its ink."""

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.augraphy_bridge import augment, augment_ink
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.sheet import Sheet, as_pixels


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


def ink_dropout(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    tooth = layers.grain(sheet.size, rng, 0.7)
    kept = np.clip(150 + 3.0 * (np.arange(256) - 40 - 75 * severity), 40, 255)
    return layers.bleached(sheet, as_pixels(cv2.LUT(tooth, as_pixels(kept))))


def head_streaks(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    # Drawn on a narrow black strip and turned: a worn head leaves lines along the paper's feed.
    strip = layers.blank((24, max(64, round(sheet.size[0] / max(1.0, sheet.zoom)))), 0)
    count = round(len(strip) * (0.01 + 0.3 * severity))
    streaks = augment("LowInkRandomLines", strip, rng, count_range=(count, count))
    return layers.bleached(sheet, as_pixels(255 - streaks.T * (0.5 + 0.3 * severity)))


def fade(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    patches = layers.clouds(layers.small_size(sheet, 16), rng, 3)
    return layers.bleached(sheet, layers.to_pixels(1 - severity * (0.6 + 0.25 * patches)))


def carbon(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    spread = sheet.with_luma(layers.blurred(sheet.luma, (0.5 + 1.3 * severity) * sheet.zoom))
    pressure = layers.with_grain(
        layers.blank(sheet.size, round(215 - 50 * severity)),
        layers.grain(sheet.size, rng, 0.5),
        15 + 45 * severity,
    )
    copy = layers.bleached(spread, pressure).in_grey()
    ink = ~copy.luma
    paper = [(-4, 9), (-16, 3), (5, -4)][rng.integers(3)]  # pink, yellow or blue
    copy = layers.shaded(copy, layers.blank((2, 2), 236))
    return layers.tinted(layers.tinted(copy, 80, -14, ink), *paper)


EFFECTS = (
    Effect("ink_bleed", Stage.INK, "Ink spreads into the paper", ink_bleed, wears="sharpness"),
    Effect("ink_mottling", Stage.INK, "Uneven, blotchy ink", ink_mottling),
    Effect("ink_dropout", Stage.INK, "Ink misses the paper's hollows", ink_dropout),
    Effect("head_streaks", Stage.INK, "Pale lines from a worn print head", head_streaks),
    Effect("fade", Stage.INK, "The print fades, in patches", fade),
    Effect(
        "carbon", Stage.INK, "Soft blue print on a tinted under-sheet", carbon, wears="sharpness"
    ),
)
