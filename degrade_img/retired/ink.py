"""Ink that took no notice of what it was printed on, and marks that floated on the page."""

from random import Random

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


MARKS = (
    Effect(
        "stamp",
        Stage.INK,
        "An office stamp, whose words join the truth",
        write=stamp,
        wears="surface",
    ),
    Effect("signature", Stage.PAPER, "A scrawl in blue pen", signature, wears="surface"),
)
INK = (
    Effect("fade", Stage.INK, "The print fades, in patches", fade),
    Effect(
        "carbon", Stage.INK, "Soft blue print on a tinted under-sheet", carbon, wears="sharpness"
    ),
)
