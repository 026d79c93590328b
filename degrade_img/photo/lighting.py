"""Lays the light of a shaped sheet over its print, with the hairlines of its creases."""

import cv2
import numpy as np

from tashif.degrade_img import layers
from tashif.degrade_img.photo.shape import Surface
from tashif.degrade_img.sheet import Sheet, as_pixels

# A crease's broken fibres are a dark line, with a bright one on the lamp's side: the distance
# toward the lamp in pixels, and the change in brightness at the steepest crease.
HAIRLINES = ((0.0, -0.3), (-1.0, -0.14), (1.5, 0.2))


def shaded_by(
    sheet: Sheet, light: cv2.typing.MatLike, surface: Surface, lamp: tuple[float, float]
) -> Sheet:
    """`light` is a layer of any size, where 255 leaves the sheet as it is."""
    luma = layers.faded(sheet.luma, 0, as_pixels(light))
    x, y, depth = surface.creases
    pixels, (width, height) = luma.reshape(-1), sheet.size
    for distance, change in HAIRLINES:
        columns = (x + distance * lamp[0]).astype(np.intp).clip(0, width - 1)
        places = (y + distance * lamp[1]).astype(np.intp).clip(0, height - 1) * width + columns
        pixels[places] = np.minimum(pixels[places] * (1 + change * depth) + 0.5, 255)
    return sheet.with_luma(luma)
