"""Takes the picture: shades the sheet by its shape, and sets it in its surroundings."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from tashif.degrade_img import layers
from tashif.degrade_img.geometry import Geometry
from tashif.degrade_img.photo import outlines, surroundings
from tashif.degrade_img.photo.camera import Camera
from tashif.degrade_img.photo.hand import with_thumb
from tashif.degrade_img.photo.lighting import shaded_by
from tashif.degrade_img.sheet import Points, Sheet, Size, as_pixels, half_size, resized
from tashif.render.page import Pixels

PAPER_WHITE = 0.91  # a phone exposes paper as light grey, which leaves room for what faces the lamp
PHONE_QUALITY = 90  # of its own JPEG files
TOOTH = 1.4  # millimetres between the teeth that tear a till roll


def photographed(sheet: Sheet, geometry: Geometry, camera: Camera) -> Sheet:
    rng = default_rng([camera.view.seed, 1])
    setting, frame = camera.view.setting, geometry.frame
    if setting == "screen":
        page, edge = sheet.luma, surroundings.screen(camera)
    else:
        # Slopes that face the lamp are bright, and the bottoms of creases dark.
        surface = camera.surface
        relief = cv2.addWeighted(surface.facing(camera.lamp), 0.5, surface.hollows, -0.22, 1)
        light = as_pixels(cv2.convertScaleAbs(relief, alpha=255 * PAPER_WHITE))
        # The cloudiness of the paper itself.
        light = layers.with_grain(light, layers.grain(light.shape[::-1], rng, 0.8), 1.1)
        page, edge = (
            shaded_by(sheet, light, surface, camera.lamp).luma,
            _paper_edge(sheet, camera, rng),
        )
    behind, colours_behind = surroundings.behind(camera, edge, sheet.millimetre, rng)
    outline = camera.to_frame(edge)

    def laid(plane: Pixels, under: Pixels, size: Size) -> Pixels:
        return outlines.lay(
            resized(under, size), geometry.spread(plane, size), outline * size / frame
        )

    photo = sheet.with_luma(laid(page, behind, frame)).in_grey()
    photo = photo.recoloured(lambda _: laid(sheet.chroma(), colours_behind(), half_size(*frame)))
    photo = replace(photo, quality=PHONE_QUALITY)
    return with_thumb(photo, sheet, camera, rng) if setting == "hand" else photo


def _paper_edge(sheet: Sheet, camera: Camera, rng: Generator) -> Points:
    """The outline of the paper on the page. A till roll's ends are torn, outside its print."""
    if sheet.medium != "thermal":
        return camera.border()
    points = max(8, round(2 * sheet.size[0] / (TOOTH * sheet.millimetre)))
    edge = camera.border(points)
    teeth = (np.arange(points) % 2 + rng.uniform(0, 0.6, points)) * 0.45 * sheet.millimetre
    edge[:points, 1] -= teeth
    edge[2 * points : 3 * points, 1] += teeth
    return edge
