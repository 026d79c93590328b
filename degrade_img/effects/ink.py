"""Faults of the printer and its ink."""

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.augraphy_bridge import augment
from tashif.degrade_img.effect import CUT_SHEETS, Effect, Stage
from tashif.degrade_img.sheet import Sheet, as_pixels, resized
from tashif.render.page import Pixels


def ink_bleed(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Ink creeps along some fibres and not others."""
    crept = as_pixels(cv2.erode(sheet.luma, np.ones((3, 3), np.uint8)))
    share = layers.blank((2, 2), round(255 * (0.1 + 0.8 * severity) * min(1.0, sheet.zoom)))
    fibres, halo = layers.grain(sheet.size, rng, 0.6), as_pixels(cv2.subtract(sheet.luma, crept))
    wet = layers.faded(halo, 0, share, fibres, 12 + 40 * severity)
    return sheet.with_luma(cv2.subtract(sheet.luma, wet))


def ink_mottling(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """augraphy mottles a small patch of solid ink, which is then repeated over the sheet."""
    alpha, (width, height) = 0.15 + 0.8 * severity, sheet.size
    patch = augment(
        "InkMottling",
        as_pixels(np.pad(layers.blank((211, 197), 0), 8, constant_values=255)),
        rng,
        ink_mottling_alpha_range=(alpha, alpha),
        ink_mottling_gaussian_kernel_range=(1, 1),
    )[8:-8, 8:-8]
    kept = np.tile(~patch, (height // len(patch) + 1, width // patch.shape[1] + 1))
    return sheet.with_luma(layers.faded(sheet.luma, 255, kept[:height, :width]))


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


def low_toner(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """A cartridge runs dry in bands along the paper's path. Pens and stamps are spared."""
    bands = layers.clouds((max(32, sheet.size[0] // 4), 3), rng, 4, 5)
    kept = layers.to_pixels(1 - severity**0.8 * (0.5 + 0.3 * bands))
    return _faded(sheet, kept, layers.coloured_ink(sheet), 3 + 4 * severity, rng)


def thermal_fade(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Heat and light take the print toward a pale brown, in patches, and yellow the coating."""
    size = layers.small_size(sheet, 8)
    patches = layers.clouds(size, rng, 2, 4)
    columns = layers.clouds((size[0], 2), rng, 12, 3)[:1]
    kept = layers.to_pixels(1 - severity**0.8 * (0.5 + 0.22 * patches + 0.1 * columns))
    pens = layers.coloured_ink(sheet)
    faded = _faded(sheet, kept, pens, 3 + 6 * severity, rng)
    dye = as_pixels(cv2.subtract(~as_pixels(cv2.resize(faded.luma, pens.shape[::-1])), pens))
    faded = layers.tinted(faded, -22 * severity, 22 * severity, dye)
    coating = layers.to_pixels(1 - severity * (0.04 + 0.06 * patches))
    faded = faded.with_luma(layers.faded(faded.luma, 0, coating))
    return layers.tinted(faded, -1 - 8 * severity, 1 + 6 * severity)


def _faded(sheet: Sheet, kept: Pixels, spared: Pixels, spread: float, rng: Generator) -> Sheet:
    """Fades the print toward the paper's own level, in specks."""
    kept = as_pixels(cv2.max(resized(kept, (spared.shape[1], spared.shape[0])), spared))
    paper = round(float(np.percentile(sheet.luma[::16, ::16], 80)))
    specks = layers.grain(sheet.size, rng, 0.6)
    return sheet.with_luma(layers.faded(sheet.luma, paper, kept, specks, spread))


EFFECTS = (
    Effect(
        "ink_bleed",
        Stage.INK,
        "Ink spreads into the paper",
        ink_bleed,
        wears="sharpness",
        media=CUT_SHEETS,
    ),
    Effect("ink_mottling", Stage.INK, "Uneven, blotchy ink", ink_mottling, media=CUT_SHEETS),
    Effect(
        "ink_dropout", Stage.INK, "Ink misses the paper's hollows", ink_dropout, media=CUT_SHEETS
    ),
    Effect(
        "head_streaks",
        Stage.INK,
        "Pale lines from a worn thermal head",
        head_streaks,
        media=("thermal",),
    ),
    Effect(
        "low_toner",
        Stage.INK,
        "Grey, banded print from a cartridge that is running out",
        low_toner,
        wears="surface",
        media=("paper",),
    ),
    Effect(
        "thermal_fade",
        Stage.INK,
        "A till roll's print fades and browns",
        thermal_fade,
        wears="surface",
        media=("thermal",),
    ),
)
