"""The light in a photo: the room's, the phone's shadow, glare, and a screen's glow and moiré."""

import math

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.effect import PAPERS, Effect, Stage
from tashif.degrade_img.geometry import Geometry
from tashif.degrade_img.photo.outlines import filled, rounded
from tashif.degrade_img.sheet import Sheet, Size, as_pixels, resized
from tashif.render.page import Pixels

# What a phone's white balance leaves of each, in Cb and Cr: bulb, warm tube, cool tube, daylight.
CASTS = ((-9, 5), (-5, 2), (2, -2), (5, -2))
SHADOW_SHRINK = 12  # the phone's shadow is drawn so many times smaller


def _on_page(geometry: Geometry, size: Size) -> tuple[layers.Layer, layers.Layer]:
    """The point of the page that each pixel shows, in the frame at this size."""
    x, y = geometry.sources(size, geometry.page)
    return np.asarray(x, np.float32), np.asarray(y, np.float32)


def _within(geometry: Geometry, x: layers.Layer, y: layers.Layer, soft: float) -> layers.Layer:
    """1 on the page and 0 beyond it, changing over `soft` pixels."""
    width, height = geometry.page
    inside = np.minimum(np.minimum(x, width - x), np.minimum(y, height - y))
    return np.asarray(np.clip(inside / soft + 0.5, 0, 1))


def room_light(sheet: Sheet, geometry: Geometry, severity: float, rng: Generator) -> Sheet:
    """Light falls off away from the lamp and toward the corners; stray light greys the ink."""
    size = layers.small_size(sheet, 16)
    x, y = layers.coordinates(size)
    tall = size[1] / size[0]
    x, y = (x - 0.5) / max(1, tall), (y - tall / 2) / max(1, tall)
    lamp = geometry.camera.lamp if geometry.camera else (0.0, -1.0)
    distance = (x - 0.4 * lamp[0]) ** 2 + (y - 0.4 * lamp[1]) ** 2
    light = (1.06 - 0.36 * severity) / (1 + (0.14 + 0.4 * severity) * distance)
    light *= 1 - 0.22 * (x * x + y * y) - 0.05 * layers.clouds(size, rng, 2, 2)
    stray = 14 + 50 * severity
    veiled = sheet.with_luma(cv2.convertScaleAbs(sheet.luma, alpha=1 - stray / 255, beta=stray))
    cb, cr = np.array(CASTS[rng.integers(len(CASTS))]) * (0.5 + 0.7 * severity)
    veiled = layers.dulled(veiled, layers.blank((2, 2), round(225 - stray)))
    room = layers.lit(veiled, layers.to_pixels(light))
    return layers.tinted(room, cb, cr, room.luma)


def phone_shadow(sheet: Sheet, geometry: Geometry, severity: float, rng: Generator) -> Sheet:
    """Phone, hand and arm, from the near edge. It follows the sheet's bends."""
    size = layers.small_size(sheet, SHADOW_SHRINK)
    phone = rounded((-0.17, -0.36), (0.17, 0.36), 0.05)
    fingers = [rounded((-0.24, top), (0, top + 0.08), 0.04) for top in (0.02, 0.11, 0.2)]
    palm, arm = rounded((-0.12, 0.08), (0.3, 0.62), 0.17), rounded((0, 0.4), (0.3, 2.5), 0.1)
    across, down, turn, softness = rng.uniform((0.25, 0.75, -35, 0.009), (0.8, 1.05, 35, 0.028))
    turned = cv2.getRotationMatrix2D((0, 0), turn, 0.8 * max(size))[:, :2]
    place = across * size[0], down * size[1]
    parts = [filled(size, part @ turned + place) for part in (phone, *fingers, palm, arm)]
    shadow = layers.blurred(as_pixels(np.max(parts, axis=0)), softness * max(size))
    if camera := geometry.camera:
        lift = camera.at(camera.surface.heights, *_on_page(geometry, size)) * (0.8 / SHADOW_SHRINK)
        x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in size))
        x, y = x - lift * camera.lamp[0], y - lift * camera.lamp[1]
        shadow = as_pixels(cv2.remap(shadow, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))
    depth = 0.14 + 0.34 * severity
    shaded = layers.lit(sheet, ~as_pixels(cv2.convertScaleAbs(shadow, alpha=depth)))
    return layers.tinted(shaded, 8 * depth, -3 * depth, shadow)  # what light is left is the sky's


def lamp_glare(sheet: Sheet, geometry: Geometry, severity: float, rng: Generator) -> Sheet:
    """The sheet shines wherever its slope mirrors the lamp into the lens."""
    x, y = _on_page(geometry, layers.small_size(sheet, 10))
    (width, height), camera = geometry.page, geometry.camera
    across, down, stretch = rng.uniform((0.15, 0.15, 0.6), (0.85, 0.7, 1.6)).tolist()
    # The slope that would mirror the lamp at each point.
    off_x, off_y = (
        (x - across * width) / max(width, height),
        (y - down * height) / max(width, height),
    )
    if camera:
        off_x = off_x - camera.at(camera.surface.across, x, y)
        off_y = off_y - camera.at(camera.surface.down, x, y)
    miss = ((off_x * stretch) ** 2 + (off_y / stretch) ** 2) / (0.12 + 0.14 * severity) ** 2
    shine = np.exp(-miss) * _within(geometry, x, y, 10) * (0.25 + 0.5 * severity)
    return layers.paled(sheet, layers.to_pixels(1 - shine))


def screen_glow(sheet: Sheet, geometry: Geometry, severity: float, rng: Generator) -> Sheet:
    """A screen is its own lamp: bluish, dimmer where seen aslant, and blooming in the lens."""
    size = layers.small_size(sheet, 8)
    x, y = _on_page(geometry, size)
    (width, height), (across, down) = geometry.page, rng.uniform(0.2, 0.8, 2).tolist()
    aslant = ((x - across * width) ** 2 + (y - down * height) ** 2) / max(width, height) ** 2
    shining = layers.to_pixels(_within(geometry, x, y, 8))
    dimmed = layers.faded(
        sheet.luma, 0, layers.to_pixels(1 / (1 + (0.1 + 0.4 * severity) * aslant))
    )
    bloom = layers.blurred(as_pixels(cv2.min(layers.reduced(dimmed, size), shining)), 4)
    veil = 0.08 + 0.34 * severity
    glowing = cv2.addWeighted(dimmed, 1.02 - veil, resized(bloom, sheet.size), veil, 4)
    return layers.tinted(sheet.with_luma(glowing), float(rng.uniform(4, 11)), -4, bloom)


def screen_moire(sheet: Sheet, geometry: Geometry, severity: float, rng: Generator) -> Sheet:
    """The screen's columns of pixels beat against the sensor's.

    Where the two nearly agree the bands are broad. Perspective and the lens curve them.
    """
    size = layers.small_size(sheet, 2)
    x, y = _on_page(geometry, size)
    row, column = (int(side * rng.uniform(0.3, 0.7)) for side in size[::-1])
    rows, columns = np.ogrid[: size[1], : size[0]]
    bearing, period = rng.uniform((0, 9), (math.pi, 22)).tolist()
    sensor_x = float(x[row, column + 1] - x[row, column]) + math.cos(bearing) / period
    sensor_y = float(x[row + 1, column] - x[row, column]) + math.sin(bearing) / period
    sensor = (columns * sensor_x).astype(np.float32) + (rows * sensor_y).astype(np.float32)
    phase = (x - sensor) * np.float32(2 * math.pi)
    within = _within(geometry, x, y, 4)

    def beats(wave: layers.Layer, middle: float, depth: float) -> Pixels:
        """Those that are finer than the lens resolves fade out."""
        levels = cv2.convertScaleAbs(
            cv2.multiply(wave, within), alpha=255 * depth, beta=255 * middle
        )
        return as_pixels(cv2.GaussianBlur(levels, (7, 7), 0))

    depth = 0.025 + 0.085 * severity
    banded = sheet.with_luma(layers.faded(sheet.luma, 0, beats(np.cos(phase), 1 - depth, -depth)))
    # Red, green and blue stand side by side in a pixel, so each beats at its own phase.
    cb, cr = 110 * depth, -90 * depth
    rainbow = layers.tinted(banded, cb, cr, beats(np.sin(phase), 0.5, 0.5))
    return layers.tinted(rainbow, -cb / 2, -cr / 2)


EFFECTS = (
    Effect(
        "screen_moire",
        Stage.LIGHT,
        "A screen's pixels beat against the camera's",
        expose=screen_moire,
        media=("screen",),
    ),
    Effect(
        "screen_glow",
        Stage.LIGHT,
        "A bright screen blooms, and its blacks turn grey",
        expose=screen_glow,
        wears="surface",
        media=("screen",),
    ),
    Effect("lamp_glare", Stage.LIGHT, "A lamp mirrored in the sheet or screen", expose=lamp_glare),
    Effect(
        "phone_shadow",
        Stage.LIGHT,
        "The shadow of the phone and the hand that holds it",
        expose=phone_shadow,
        wears="surface",
        media=PAPERS,
    ),
    Effect(
        "room_light",
        Stage.LIGHT,
        "A dim, uneven, tinted lamp",
        expose=room_light,
        wears="surface",
        media=PAPERS,
    ),
)
