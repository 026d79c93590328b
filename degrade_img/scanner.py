"""A sheet under a scanner's lid: pressed flat, and outlined by the shadow of its own edge."""

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img.geometry import Geometry
from tashif.degrade_img.photo.lighting import shaded_by
from tashif.degrade_img.photo.outlines import paint_inside
from tashif.degrade_img.photo.shape import Shape, surface_of
from tashif.degrade_img.sheet import NEUTRAL, Sheet, half_size

SCANNER_LID = 246
BACKINGS = (SCANNER_LID, SCANNER_LID, 232, 214)  # a lid's white, or a feeder's grey
SCANNER_LAMP = (0.25, 0.97)


def pressed(sheet: Sheet, shape: Shape) -> Sheet:
    """The slopes are nearly gone, and the creases remain."""
    surface = surface_of(shape, sheet.size)
    facing = surface.facing(SCANNER_LAMP)
    steps = cv2.subtract(facing, cv2.blur(facing, (9, 9)))
    relief = cv2.addWeighted(steps, 0.32, np.abs(surface.hollows), -0.22, 1)
    return shaded_by(sheet, cv2.convertScaleAbs(relief, alpha=250), surface, SCANNER_LAMP)


def scanned(sheet: Sheet, geometry: Geometry, rng: Generator) -> Sheet:
    """The sheet in its frame. Two of its edges cast a shadow, wider where they lift."""
    luma = geometry.spread(sheet.luma, geometry.frame, BACKINGS[rng.integers(len(BACKINGS))])
    corners = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]], float) * sheet.size
    outward = np.array([[0, -1], [1, 0], [0, 1], [-1, 0]])
    first, along = int(rng.integers(4)), np.linspace(0, 1, 40)
    for turn, (darkest, widest) in enumerate(((45, 1.0), (110, 0.45), (200, 0.2), (200, 0.2))):
        side = (first + turn) % 4
        edge = corners[side] + along[:, None] * (corners[side + 1] - corners[side])
        lift = np.interp(along, np.linspace(0, 1, 5), rng.uniform(0.3, 1, 5) ** 2)
        reach = outward[side] * lift[:, None] * widest * sheet.millimetre
        for width, level in ((1.8, (darkest + 3 * BACKINGS[-1]) // 4), (1, darkest)):
            shadow = np.vstack([edge + outward[side], (edge + outward[side] + width * reach)[::-1]])
            paint_inside(luma, geometry.to_frame(shadow), level)
    posed, half = sheet.with_luma(luma), half_size(*geometry.frame)
    return posed.recoloured(lambda c: geometry.spread(c, half, NEUTRAL)) if sheet.colour else posed
