"""What happens to a form's figures alone: they are filled in later, marked and thumbed.

Arabic dots give out long before digits do, so damage spread over a whole page leaves its numbers
easy. These effects are what makes them hard.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.sheet import NEUTRAL, Sheet
from tashif.render.page import Box, Pixels


def _places(sheet: Sheet, rng: Generator, beside: float, above: float) -> Iterator[Box]:
    """With a margin in ems. Where no figure is known, as on a scan, one band across the sheet."""
    width, height = sheet.size
    top = int(rng.uniform(0, 0.7) * height)
    for box in sheet.figures or [Box(0, top, width, top + height * 3 // 10 + 1)]:
        yield box.grown(round(beside * sheet.em), round(above * sheet.em)).clipped(width, height)


def _ink(patch: Pixels) -> tuple[layers.Layer, float]:
    """How much darker than its paper each pixel is, and the paper's level."""
    paper = float(np.percentile(patch[::2, ::2], 75))
    return np.maximum(paper - patch.astype(np.float32), 0), paper


def dot_matrix(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    pitch = (2.8 + 3.0 * severity) * sheet.zoom
    depth = min(0.9, 0.4 + 2 * severity)
    luma = sheet.luma.copy()
    phase = float(rng.random())
    for box in _places(sheet, rng, 0.04, 0.04):
        y, x = np.ogrid[: box.height, : box.width]
        between_pins = depth * np.cos(np.pi * (y / pitch + phase)) ** 2
        struck = (1 - between_pins) * (1 - 0.3 * np.cos(np.pi * x / (0.6 * pitch)) ** 2)
        luma[box.slices] = luma[box.slices] + _ink(luma[box.slices])[0] * (1 - struck)
    return sheet.with_luma(luma)


def double_strike(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    right = round(rng.uniform(-3, 3) * sheet.zoom)
    down = round(rng.choice((-1, 1)) * rng.uniform(4.5, 7) * sheet.zoom)
    luma = sheet.luma.copy()
    for box in _places(sheet, rng, 0.04, 0.04):
        ink, paper = _ink(sheet.luma[box.slices])
        copy = box.moved(right, down).clipped(*sheet.size)
        shown = ink[copy.moved(-box.left - right, -box.top - down).slices]
        if copy.width > 0 and copy.height > 0:
            luma[copy.slices] = luma[copy.slices] * (1 - 0.6 * severity * shown / max(paper, 1))
    return sheet.with_luma(luma)


def copied_highlight(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    pitch = (4.2 + 2.6 * severity) * sheet.zoom * 2**0.5
    luma = sheet.luma.copy()
    for box in _places(sheet, rng, 0.3, 0.17):
        y, x = np.ogrid[: box.height, : box.width]
        slant = float(rng.uniform(-0.02, 0.02)) * (x - box.width / 2)
        edge = np.minimum(np.minimum(y + slant, box.height - y - slant), np.minimum(x, x[:, ::-1]))
        x, y = x + box.left, y + box.top
        screen = (np.cos(np.pi * (x + y) / pitch) * np.cos(np.pi * (x - y) / pitch)) ** 2
        tone = (0.2 + 0.6 * severity) * screen + 0.04
        luma[box.slices] = luma[box.slices] * (1 - np.clip(edge / 3, 0, 1) * tone)
    return sheet.with_luma(luma)


def thumbed(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    luma = sheet.luma.copy()
    for box in _places(sheet, rng, 0.12, 0.12):
        size = box.width, box.height
        across, down, grip = (
            (layers.grain(size, rng, 0.8).astype(np.float32) - NEUTRAL) / layers.GRAIN_SPREAD
            for _ in range(3)
        )
        y, x = np.mgrid[: box.height, : box.width].astype(np.float32)
        drag = 0.8 * severity * sheet.zoom
        ink, paper = _ink(luma[box.slices])
        dragged = cv2.remap(
            ink, x + across * drag, y + down * drag, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )
        kept = np.clip(1 - severity * (0.3 + 0.2 * grip), 0.1, 1)
        luma[box.slices] = np.maximum(luma[box.slices], paper) - dragged * kept
    return sheet.with_luma(luma)


EFFECTS = tuple(
    Effect(paint.__name__, stage, summary, paint, wears="figures")
    for paint, stage, summary in (
        (dot_matrix, Stage.INK, "Figures filled in by a pin printer"),
        (double_strike, Stage.INK, "The form slipped, and its figures printed twice"),
        (copied_highlight, Stage.INK, "Highlighter on the figures, copied as a dot screen"),
        (thumbed, Stage.PAPER, "Figures frayed by a thumb that checked them"),
    )
)
