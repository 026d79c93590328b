"""What people add to a sheet: stamps, signatures and punched holes."""

from random import Random

import cv2
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.effects.stamp import stamp
from tashif.degrade_img.sheet import Sheet
from tashif.render.page import Box, Pixels
from tashif.render.pen import scribble


def _place(luma: Pixels, size: tuple[int, int], rng: Generator, tries: int) -> Box:
    """The emptiest of a few places: people mostly keep clear of the text."""
    height, width = luma.shape
    boxes = []
    for across, down in rng.random((tries, 2)):
        left, top = int(across * max(0, width - size[0])), int(down * max(0, height - size[1]))
        boxes.append(Box(left, top, left + size[0], top + size[1]).clipped(width, height))
    return min(boxes, key=lambda box: int((luma[box.slices] < 140).sum()))


def signature(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    """In the emptiest of a few places."""
    width = round((170 + 170 * severity) * sheet.zoom)
    box = _place(sheet.luma, (width, width // 3), rng, 12)
    ink = layers.blank(sheet.size, 0)
    if min(box.width, box.height) < 20:
        return sheet
    ink[box.slices] = scribble(box, Random(int(rng.integers(2**31))))[1] * 0.75
    return layers.tinted(layers.shaded(sheet, ~ink), 85, -20, ink)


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


EFFECTS = (
    Effect(
        "stamp",
        Stage.INK,
        "An office stamp, whose words join the truth",
        write=stamp,
        wears="surface",
    ),
    Effect("signature", Stage.PAPER, "A scrawl in blue pen", signature, wears="surface"),
    Effect("punch_holes", Stage.PAPER, "Holes from a ring binder", punch_holes, wears="surface"),
)
