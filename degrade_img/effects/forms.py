"""What happens to the print that fills in a pre-printed form, apart from the form itself."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.sheet import NEUTRAL, Sheet, as_pixels, half_size, resized
from tashif.render.page import Pixels

# Brightness, Cb and Cr: pink, yellow, blue, green.
UNDER_SHEETS = ((232, -1, 10), (243, -18, 4), (234, 7, -8), (237, -4, -6))
CARBONS = ((80, -26), (64, -8), (30, -6))  # Cb and Cr: blue, violet and blue-black
PIN_PITCH = 25.4 / 72  # millimetres between the pins of a nine-pin head


def _apart(sheet: Sheet) -> tuple[Pixels, Pixels]:
    """The blank form, and the print as the share of light that it lets through."""
    if sheet.preprinted is None:
        return layers.blank(sheet.size), sheet.luma
    # One grey level of rounding on a dark rule must not pass for print.
    lifted = cv2.convertScaleAbs(sheet.luma, beta=2)
    form = as_pixels(cv2.max(sheet.preprinted, np.ones(1)))
    return form, as_pixels(cv2.divide(lifted, form, scale=255))


def _together(sheet: Sheet, form: Pixels, print: Pixels) -> Sheet:
    return sheet.with_luma(cv2.multiply(form, print, scale=1 / 255))


def _moved(plane: Pixels, right: int, down: int) -> Pixels:
    (height, width), reach = plane.shape[:2], max(abs(right), abs(down))
    framed = cv2.copyMakeBorder(plane, reach, reach, reach, reach, cv2.BORDER_REPLICATE)
    return as_pixels(framed[reach - down :, reach - right :][:height, :width])


def slipped_print(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """It is the form that moves under the print, so every word stays in its box."""
    if sheet.preprinted is None:
        return sheet
    form, print = _apart(sheet)
    reach = (0.08 + 0.42 * severity) * sheet.em / 2  # in the colour planes' pixels
    right, down = (round(reach * rng.uniform(0.6, 1) * rng.choice((-1, 1))) for _ in range(2))
    form = _moved(form, 2 * right, 2 * down)

    def colours(chroma: Pixels) -> Pixels:
        ink = cv2.convertScaleAbs(resized(~print, half_size(*sheet.size)), alpha=6)
        ink_here_or_moved = as_pixels(cv2.max(ink, _moved(as_pixels(ink), right, down)))
        return layers.mixed(_moved(chroma, right, down), chroma, ink_here_or_moved)

    slipped = replace(_together(sheet, form, print), preprinted=form)
    return slipped.recoloured(colours) if sheet.colour else slipped


def pin_printer(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """Rows of dots through a ribbon that is drying out. Pens and stamps are spared."""
    form, print = _apart(sheet)
    pitch = max(2.5, PIN_PITCH * sheet.millimetre)
    rows = np.arange(sheet.size[1], dtype=np.float32)[:, None]
    gaps = np.sin(math.pi * rows / pitch + rng.uniform(0, math.pi)) ** 4
    ribbon = layers.clouds((2, sheet.size[1]), rng, 1, 1)[:, :1]
    struck = (1 - (0.25 + 0.3 * severity) * gaps) * (1 - severity * (0.35 + 0.15 * ribbon))
    weave = layers.grain(sheet.size, rng, 0.6)
    pens = layers.coloured_ink(sheet)
    pens = as_pixels(
        cv2.resize(pens, (pens.shape[1], len(struck)), interpolation=cv2.INTER_NEAREST)
    )
    kept = np.maximum(pens, layers.to_pixels(struck))
    return _together(sheet, form, layers.faded(print, 255, kept, weave, 14))


def carbon_sheet(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """The form stays crisp on its tinted paper. What was pressed through is soft and grainy."""
    form, print = _apart(sheet)
    level, cb, cr = UNDER_SHEETS[rng.integers(len(UNDER_SHEETS))]
    carbon = CARBONS[rng.integers(len(CARBONS))]
    patches = layers.clouds(layers.small_size(sheet, 16), rng, 4)
    pressure = layers.to_pixels(0.88 - severity * (0.3 + 0.2 * patches))
    tooth = layers.grain(sheet.size, rng, 0.6)
    spread = layers.softened(print, (0.5 + 0.7 * severity) * sheet.zoom)
    pressed = layers.faded(spread, 255, pressure, tooth, 12 + 22 * severity)
    copy = sheet.with_luma(cv2.multiply(form, pressed, scale=level / 255**2))

    def colours(chroma: Pixels) -> Pixels:
        direct = layers.coloured_ink(sheet)  # each sheet of a set is stamped for itself
        dark = resized(~pressed, half_size(*sheet.size))
        paper = np.full_like(dark, np.median(dark[::16, ::16]))
        ink = layers.mixed(as_pixels(cv2.subtract(dark, paper)), np.zeros_like(direct), direct)
        # The under-sheet's tint takes the place of the top sheet's.
        own_cb, own_cr = np.median(chroma[::16, ::16], axis=(0, 1)) - NEUTRAL
        under = layers.tinted(
            sheet.in_grey().recoloured(lambda _: chroma), cb - own_cb, cr - own_cr
        )
        return layers.tinted(under, *carbon, ink).chroma()

    return copy.recoloured(colours)


EFFECTS = tuple(
    Effect(paint.__name__, Stage.INK, summary, paint, media=("form",))
    for paint, summary in (
        (slipped_print, "The form was fed in badly, so the print misses its boxes"),
        (pin_printer, "Filled in by a dot-matrix printer"),
        (carbon_sheet, "The blue copy on a tinted under-sheet"),
    )
)
