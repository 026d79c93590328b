"""What a PDF's page prints besides its whole glyphs: rules, and marks that may be writing."""

from dataclasses import dataclass

import cv2
import numpy as np

from tashif.scans.pdf_glyphs import VISIBLE_CONTRAST, GlyphBox, Mask, PageInk

# In points.
_STRAIGHT = 8  # the shortest stretch of a rule
_LEAST_FRAME = 30
_LEAST_MARK = 4  # high; less is a dash or a speck
_MARK_GAP = 8  # marks that are closer on a line are one

_LEAST_STRAIGHT_SHARE = 0.8  # of a frame; the rest is rounded corners
_GLYPH_MARGIN = 2  # pixels
_LEAST_STRAY = 4  # pixels


@dataclass(frozen=True, slots=True)
class Marks:
    drawn: list[GlyphBox]  # pictures, logos and lettering made of outlines
    stray: list[GlyphBox]  # ink of text that is cut, covered, slanted or without characters
    bars: list[GlyphBox]  # level lines that stand alone
    rules: Mask


def find_marks(ink: PageInk, scale: float) -> Marks:
    """`scale` is in pixels to the point."""
    gradient = cv2.morphologyEx(ink.background, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    edges = (gradient > VISIBLE_CONTRAST).astype(np.uint8)
    line = np.ones((1, round(_STRAIGHT * scale) | 1), np.uint8)
    straight = np.logical_or(*(cv2.morphologyEx(edges, cv2.MORPH_OPEN, k) for k in (line, line.T)))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(edges)
    rules, drawn, bars = np.zeros_like(straight), np.zeros_like(straight), []
    for label, (left, top, width, height, _) in enumerate(stats[1:].tolist(), 1):
        box = GlyphBox(left, top, left + width, top + height)
        own = labels[box.window] == label
        ruled = own & straight[box.window]
        if height < _LEAST_MARK * scale:
            bars.append(box)
        elif _is_frame(own, ruled, scale):
            rules[box.window] |= own
            drawn[box.window] |= own & ~ruled
        else:
            drawn[box.window] |= own

    stray = ink.text > 2 * VISIBLE_CONTRAST
    for glyph in ink.glyphs:
        stray[glyph.box.grown(_GLYPH_MARGIN, _GLYPH_MARGIN).window] = False
    return Marks(
        drawn=_in_lines([b for b in _patches(drawn, scale) if b.height >= _LEAST_MARK * scale]),
        stray=[box for box in _patches(stray, scale) if stray[box.window].sum() >= _LEAST_STRAY],
        bars=bars,
        rules=rules,
    )


def _is_frame(edges: Mask, straight: Mask, scale: float) -> bool:
    """True of a table's rules, and of the inside edge of one cell where the rules are thick."""
    if straight.sum() < _LEAST_STRAIGHT_SHARE * edges.sum():
        return False
    if min(edges.shape) < _LEAST_MARK * scale:
        return bool(max(edges.shape) >= _LEAST_FRAME * scale)
    is_hollow = min(edges.shape) >= _STRAIGHT * scale and not edges[4:-4, 4:-4].any()
    return is_hollow or bool(max(edges.shape) >= _LEAST_FRAME * scale and edges.mean() < 0.4)


def _patches(mask: Mask, scale: float) -> list[GlyphBox]:
    if not mask.any():
        return []
    reach = np.ones((3, round(_MARK_GAP * scale) | 1), np.uint8)
    closed = cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_CLOSE, reach)
    stats = cv2.connectedComponentsWithStats(closed)[2]
    return [GlyphBox(x, y, x + width, y + height) for x, y, width, height, _ in stats[1:].tolist()]


def _in_lines(boxes: list[GlyphBox]) -> list[GlyphBox]:
    """Neighbours of like height as one box, as the words of a logo are."""
    lines: list[GlyphBox] = []
    for box in sorted(boxes):
        for index, line in enumerate(lines):
            low, high = sorted((line.height, box.height))
            if high < 2 * low and line.grown(low, 0).meets(box):
                lines[index] = GlyphBox.around((line, box))
                break
        else:
            lines.append(box)
    return lines
