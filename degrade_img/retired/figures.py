"""Effects that fell on the figures alone, as nothing does on real papers."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.retired.camera import slip
from tashif.degrade_img.sheet import Sheet, as_pixels
from tashif.render.page import Box, Pixels, Word

MARKERS = ((-34, -30), (8, 44), (40, -34), (-46, 30))  # Cb and Cr: green, pink, blue, orange
FIGURE_ROLES = ("quantity", "price", "date", "amount", "total")


class Figure(NamedTuple):
    box: Box
    baseline: int
    separators: tuple[Box, ...] = ()
    is_western: bool = True

    @classmethod
    def of(cls, word: Word) -> "Figure":
        separators = tuple(glyph.box for glyph in word.glyphs if not glyph.char.isdigit())
        return cls(word.box, word.baseline, separators, word.text.isascii())


def _figures(sheet: Sheet) -> list[Figure]:
    numbers = [
        (field.role, Figure.of(word))
        for field in sheet.fields
        for word in field.words
        if field.status == "printed" and 2 * len(word.glyphs) > len(word.text)
    ]
    entries = [figure for role, figure in numbers if role in FIGURE_ROLES]
    return entries or [figure for _, figure in numbers]


def _places(sheet: Sheet, beside: float, above: float) -> Iterator[Figure]:
    """With a margin in ems."""
    for figure in _figures(sheet):
        grown = figure.box.grown(round(beside * sheet.em), round(above * sheet.em))
        yield figure._replace(box=grown.clipped(*sheet.size))


def _with_tops_to_spare(figures: Iterable[Figure]) -> Iterator[Figure]:
    """١, ٢, ٣ and ٦ differ only in their tops, so Arabic-Indic figures have none to spare."""
    return (figure for figure in figures if figure.is_western)


def _ink(patch: Pixels) -> tuple[layers.Layer, float]:
    """How much darker than its paper each pixel is, and the paper's level."""
    paper = float(np.percentile(patch[::2, ::2], 75))
    return np.maximum(paper - patch.astype(np.float32), 0), paper


def _heights(figure: Figure) -> layers.Layer:
    """A column of each row's height above the baseline."""
    return figure.baseline - 0.5 - np.arange(figure.box.top, figure.box.bottom)[:, None]


def dot_matrix(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    pitch = (3.5 + 4.5 * severity) * sheet.zoom * float(rng.uniform(0.9, 1.1))
    depth = min(0.8, 2 * severity)
    luma = sheet.luma.copy()
    for figure in _places(sheet, 0.04, 0.04):
        box = figure.box
        rows = np.abs(np.sin(np.pi * (_heights(figure) - 1.3 * sheet.zoom) / pitch))
        columns = np.cos(np.pi * np.arange(box.width) / (2.6 * sheet.zoom)) ** 2
        struck = (1 - depth * rows ** (2 + 4 * severity)) * (1 - 0.2 * depth * columns)
        luma[box.slices] = luma[box.slices] + _ink(luma[box.slices])[0] * (1 - struck)
        for separator in figure.separators:  # a printer's own points and dashes fall on its pins
            luma[separator.slices] = sheet.luma[separator.slices]
    return sheet.with_luma(luma)


def worn_ribbon(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    worn_at = float(rng.uniform(0.6, 0.8))
    luma = sheet.luma.copy()
    for figure in _with_tops_to_spare(_places(sheet, 0.04, 0.04)):
        height = _heights(figure) / sheet.em
        lost = 0.8 * severity**0.55 * np.exp(-(((height - worn_at) / 0.3) ** 2))
        patch = luma[figure.box.slices]
        patch[:] = patch + _ink(patch)[0] * lost
    return sheet.with_luma(luma)


def off_the_line(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    below_top = float(rng.uniform(0, 0.07)) * sheet.em
    luma = sheet.luma.copy()
    for figure in _with_tops_to_spare(_places(sheet, 0.6, 0.12)):
        distance = np.arange(figure.box.height)[:, None] + 0.5 - 0.12 * sheet.em - below_top
        ink = np.clip(0.9 * sheet.zoom + 0.5 - np.abs(distance), 0, 1)
        patch = luma[figure.box.slices]
        patch[:] = np.minimum(patch, _ink(patch)[1] * (1 - 0.85 * severity**0.7 * ink))
    return sheet.with_luma(luma)


def double_strike(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    right, down = slip(sheet, rng)
    luma = sheet.luma.copy()
    for box, *_ in _places(sheet, 0.04, 0.04):
        ink, paper = _ink(sheet.luma[box.slices])
        copy = box.moved(right, down).clipped(*sheet.size)
        if copy.width > 0 and copy.height > 0:
            shown = ink[copy.moved(-box.left - right, -box.top - down).slices] / max(paper, 1)
            luma[copy.slices] = luma[copy.slices] * (1 - 0.52 * severity**0.6 * shown)
    return sheet.with_luma(luma)


def copied_highlight(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    pitch = float(rng.uniform(6, 9)) * sheet.zoom * 2**0.5
    luma = sheet.luma.copy()
    for box, *_ in _places(sheet, 0.45, 0.25):
        y, x = np.ogrid[: box.height, : box.width]
        edge = np.minimum(np.minimum(y, y[::-1]), np.minimum(x, x[:, ::-1]))
        x, y = x + box.left, y + box.top
        screen = (np.cos(np.pi * (x + y) / pitch) * np.cos(np.pi * (x - y) / pitch)) ** 2
        tone = 0.5 * severity**0.7 * screen + 0.03
        luma[box.slices] = luma[box.slices] * (1 - np.clip(edge / 3, 0, 1) * tone)
    return sheet.with_luma(luma)


def marker(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    colour = MARKERS[rng.integers(len(MARKERS))]
    too_high = float(rng.uniform(0.3, 0.6))
    ink = layers.blank(sheet.size, 0)
    for box, baseline, *_ in _with_tops_to_spare(_figures(sheet)):
        height = baseline - box.top
        ends = box.top + height * (0.5 - too_high + rng.uniform(-0.08, 0.08, 2))
        start, end = (box.left + 2, round(ends[0])), (box.right - 2, round(ends[1]))
        cv2.line(ink, start, end, (255,), max(1, round(0.75 * height)), cv2.LINE_AA)
    soft = layers.blurred(ink, 0.8 * sheet.zoom)
    light = cv2.bitwise_not(cv2.convertScaleAbs(soft, alpha=0.08 + 0.42 * severity**0.7))
    return layers.tinted(layers.shaded(sheet, as_pixels(light)), *colour, soft)


EFFECTS = tuple(
    Effect(paint.__name__, Stage.INK, summary, paint, wears="figures")
    for paint, summary in (
        (dot_matrix, "Figures filled in by a pin printer"),
        (worn_ribbon, "The tops of Western figures barely print"),
        (off_the_line, "A line of the form runs along Western figures' tops"),
        (double_strike, "The form slipped, and its figures printed twice"),
        (copied_highlight, "Highlighter on the figures, copied as a dot screen"),
        (marker, "A marker swiped carelessly across Western figures"),
    )
)
