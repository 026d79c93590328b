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
from tashif.degrade_img.photo.shape import Shape, Surface, surface_of
from tashif.degrade_img.sheet import Points, Sheet, Size, as_pixels, half_size, resized
from tashif.render.page import Pixels

PAPER_WHITE = 0.91  # a phone exposes paper as light grey, which leaves room for what faces the lamp
PHONE_QUALITY = 90  # of its own JPEG files
TOOTH = 1.4  # millimetres between the teeth that tear a till roll


def _shading(surface: Surface, lamp: tuple[float, float], white: float, depth: float) -> Pixels:
    """Slopes that face the lamp are bright, and the bottoms of creases dark."""
    facing = cv2.addWeighted(surface.across, -lamp[0], surface.down, -lamp[1], 0)
    relief = cv2.addWeighted(facing, depth, surface.hollows, -0.22, 1)
    return as_pixels(cv2.convertScaleAbs(relief, alpha=255 * white))


def pressed(sheet: Sheet, shape: Shape) -> Sheet:
    """Under a scanner's lid: the slopes are nearly gone, and the creases remain."""
    surface = surface_of(shape, sheet.size)
    across, down = (slope - cv2.blur(slope, (11, 11)) for slope in (surface.across, surface.down))
    flattened = Surface(surface.heights, across, down, np.abs(surface.hollows))
    return layers.shaded(sheet, _shading(flattened, (0.25, 0.97), 0.98, 0.32))


def photographed(sheet: Sheet, geometry: Geometry, camera: Camera) -> Sheet:
    rng = default_rng([camera.view.seed, 1])
    setting, frame = camera.view.setting, geometry.frame
    if setting == "screen":
        page, edge = sheet.luma, surroundings.screen(camera)
    else:
        light = _shading(camera.surface, camera.lamp, PAPER_WHITE, 0.5)
        # The cloudiness of the paper itself.
        light = layers.with_grain(light, layers.grain(light.shape[::-1], rng, 0.8), 1.1)
        page, edge = layers.shaded(sheet, light).luma, _paper_edge(sheet, camera, rng)
    behind, colours_behind = surroundings.behind(camera, edge, sheet.millimetre, rng)
    outline = camera.to_frame(edge)

    def laid(plane: Pixels, under: Pixels, size: Size) -> Pixels:
        return outlines.laid(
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
