"""Noise and smooth layers, and the ways that effects lay them over a sheet."""

import functools

import cv2
import numpy as np
from numba import njit
from numpy.random import Generator
from numpy.typing import NDArray

from tashif.degrade_img.sheet import NEUTRAL, Sheet, Size, as_pixels, resized
from tashif.render.page import Pixels

Layer = NDArray[np.floating]

GRAIN_SPREAD = 32  # grey levels to one standard deviation of `grain`
_GRAIN_TILE = (1531, 1279)


@functools.cache
def _grain_tile(coarseness: float) -> Pixels:
    noise: Layer = np.random.default_rng(0).standard_normal(_GRAIN_TILE, dtype=np.float32)
    if coarseness:
        noise = np.asarray(cv2.GaussianBlur(noise, (0, 0), coarseness), np.float32)
    return as_pixels(np.clip(NEUTRAL + noise * (GRAIN_SPREAD / noise.std()), 0, 255).round())


def grain(size: Size, rng: Generator, coarseness: float = 0.0) -> Pixels:
    """Gaussian noise around mid grey, cut from a fixed tile: ten times cheaper than drawing it."""
    top, left = (int(rng.integers(side)) for side in _GRAIN_TILE)
    tile, (rows, columns) = _grain_tile(coarseness), _GRAIN_TILE
    noise = np.empty((size[1], size[0]), np.uint8)
    for y in range(-top, size[1], rows):
        for x in range(-left, size[0], columns):
            part = noise[max(y, 0) : y + rows, max(x, 0) : x + columns]
            part[:] = tile[max(-y, 0) :, max(-x, 0) :][: len(part), : part.shape[1]]
    return noise


def with_grain(luma: Pixels, noise: Pixels, deviation: float) -> Pixels:
    weight = deviation / GRAIN_SPREAD
    return as_pixels(cv2.addWeighted(luma, 1, noise, weight, -NEUTRAL * weight))


def small_size(sheet: Sheet, factor: int) -> Size:
    return max(32, sheet.size[0] // factor), max(32, sheet.size[1] // factor)


def blank(size: Size, level: int = 255) -> Pixels:
    return np.full((size[1], size[0]), level, np.uint8)


def coordinates(size: Size) -> tuple[Layer, Layer]:
    """A row of x and a column of y, both in shares of the width."""
    x = (np.arange(size[0], dtype=np.float32) + 0.5) / size[0]
    y = (np.arange(size[1], dtype=np.float32) + 0.5) / size[0]
    return x[None, :], y[:, None]


def clouds(size: Size, rng: Generator, across: int, octaves: int = 3) -> Layer:
    """Smooth noise from 0 to 1, with about `across` patches over the width."""
    total = np.zeros((size[1], size[0]), np.float32)
    for octave in range(octaves):
        columns = across * 2**octave + 1
        rows = max(2, round(columns * size[1] / size[0]))
        knots = rng.standard_normal((rows, columns), dtype=np.float32)
        total += cv2.resize(knots, size, interpolation=cv2.INTER_CUBIC) / 2**octave
    return np.asarray((total - total.min()) / max(float(np.ptp(total)), 1e-6))


def to_pixels(layer: Layer) -> Pixels:
    return as_pixels(cv2.convertScaleAbs(np.clip(layer, 0, 1), alpha=255))


def shaded(sheet: Sheet, light: Pixels) -> Sheet:
    """Multiplies by a layer of any size, where 255 leaves the sheet as it is."""
    return sheet.with_luma(cv2.multiply(sheet.luma, resized(light, sheet.size), scale=1 / 255))


def bleached(sheet: Sheet, kept: Pixels) -> Sheet:
    """Takes the sheet toward white, where 255 leaves it as it is."""
    darkness = cv2.multiply(~sheet.luma, resized(kept, sheet.size), scale=1 / 255)
    return sheet.with_luma(cv2.bitwise_not(darkness))


def faded(
    luma: Pixels, level: int, kept: Pixels, noise: Pixels | None = None, spread: float = 0
) -> Pixels:
    """Takes pixels toward a level in one pass, where 255 in a layer of any size leaves them.

    `noise` is `grain`, which roughens the layer by `spread` grey levels.
    """
    luma, result = as_pixels(luma), np.empty(luma.shape, np.uint8)
    rows = as_pixels(cv2.resize(kept, (luma.shape[1], len(kept))))
    weight = 0 if noise is None else min(255, round(128 * spread / GRAIN_SPREAD))
    noise = luma if noise is None else noise
    _fade(_fixed(luma), level, rows, _fixed(noise), weight, result)
    return result


def _fixed(pixels: Pixels) -> Pixels:
    """Numba compiles once for arrays that can be written, and again for those that cannot."""
    view = pixels.view()
    view.flags.writeable = False
    return view


@njit(cache=True, error_model="numpy")  # type: ignore[untyped-decorator]
def _fade(
    luma: Pixels, level: int, rows: Pixels, noise: Pixels, weight: int, result: Pixels
) -> None:
    short, signed, last = np.uint16, np.int16, len(rows) - 1
    for y in range(len(luma)):
        place = min(max((y + 0.5) * len(rows) / len(luma) - 0.5, 0.0), last)
        above, below = rows[int(place)], rows[min(int(place) + 1, last)]
        down = short(256 * (place - int(place)))
        up, source, specks, target = short(256 - down), luma[y], noise[y], result[y]
        for x in range(len(target)):
            # Numba widens every result to 64 bits. Narrowing each again keeps the vectors long.
            smooth = signed(short(short(above[x] * up) + short(below[x] * down) + short(128)) >> 8)
            rough = signed(signed(signed(signed(specks[x]) - signed(128)) * signed(weight)) >> 7)
            kept = short(min(max(signed(smooth + rough), signed(0)), signed(255)))
            total = short(short(source[x] * kept) + short(short(level) * short(255 - kept)))
            total = short(total + short(128))
            target[x] = short(total + short(total >> 8)) >> 8


def tinted(sheet: Sheet, cb: float, cr: float, where: Pixels | None = None) -> Sheet:
    """Shifts the colour, in full where the layer is 255."""

    def shift(chroma: Pixels) -> Pixels:
        size = (chroma.shape[1], chroma.shape[0])
        amount = blank(size) if where is None else resized(where, size)
        planes = zip(cv2.split(chroma), (cb, cr), strict=True)
        return as_pixels(cv2.merge([cv2.addWeighted(p, 1, amount, s / 255, 0) for p, s in planes]))

    return sheet.recoloured(shift)


def blurred(luma: Pixels, sigma: float) -> Pixels:
    reach = 2 * int(sigma * 2.5 + 1) + 1
    return as_pixels(cv2.GaussianBlur(luma, (reach, reach), sigma)) if sigma > 0.2 else luma


def reduced(luma: Pixels, size: Size) -> Pixels:
    """A small copy, from 16 samples to a pixel, which is quicker than the mean of them all."""
    samples = cv2.resize(luma, (4 * size[0], 4 * size[1]), interpolation=cv2.INTER_NEAREST)
    return as_pixels(cv2.resize(cv2.resize(samples, (2 * size[0], 2 * size[1])), size))


def softened(luma: Pixels, sigma: float) -> Pixels:
    """`blurred` without its faintest tails, which is twice as quick."""
    reach = 2 * int(sigma * 2 + 0.7) + 1
    return as_pixels(cv2.GaussianBlur(luma, (reach, reach), sigma)) if sigma > 0.3 else luma


def mixed(under: Pixels, over: Pixels, share: Pixels) -> Pixels:
    """`over` where the share, a layer of any size, is 255, and `under` where it is 0."""
    share = resized(share, (under.shape[1], under.shape[0]))
    if under.ndim == 3:
        share = as_pixels(cv2.merge([share] * under.shape[2]))
    shown = cv2.multiply(over, share, scale=1 / 255)
    return as_pixels(cv2.add(shown, cv2.multiply(under, cv2.bitwise_not(share), scale=1 / 255)))


def dulled(sheet: Sheet, kept: Pixels) -> Sheet:
    """Weakens the colours, as shade or fading does, where 255 leaves them as they are."""
    if not sheet.colour:
        return sheet
    return sheet.recoloured(lambda chroma: mixed(np.full_like(chroma, NEUTRAL), chroma, kept))


def lit(sheet: Sheet, light: Pixels) -> Sheet:
    """`shaded`, with the colours dimmed alike."""
    return dulled(sheet.with_luma(faded(sheet.luma, 0, light)), light)


def paled(sheet: Sheet, kept: Pixels) -> Sheet:
    """`bleached`, with the colours weakened alike."""
    return dulled(sheet.with_luma(faded(sheet.luma, 255, kept)), kept)


def coloured_ink(sheet: Sheet) -> Pixels:
    """At half size, 255 around ink of a strong colour, such as a pen's or a stamp's."""
    chroma = sheet.chroma()
    cb, cr = (
        cv2.absdiff(plane, np.full_like(plane, np.median(plane[::16, ::16])))
        for plane in cv2.split(chroma)
    )
    strong = cv2.convertScaleAbs(
        cv2.threshold(cv2.max(cb, cr), 12, 0, cv2.THRESH_TOZERO)[1], alpha=12
    )
    return as_pixels(cv2.dilate(strong, np.ones((3, 3), np.uint8)))
