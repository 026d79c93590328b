"""Moves pixels by a smooth map that is known on a grid, three times as fast as `cv2.remap`."""

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray

from tashif.render.page import Pixels

Coordinates = cv2.typing.MatLike
BAND = 128  # rows; a multiple of every grid's step


def enlarged(coarse: Coordinates, size: tuple[int, int], step: int) -> Coordinates:
    """One coordinate at every pixel. `coarse` has it at every `step`, and a spare cell around."""
    whole = cv2.resize(coarse, (coarse.shape[1] * step, coarse.shape[0] * step))
    return whole[step : step + size[1], step : step + size[0]]


def remapped_as_released(
    image: Pixels, coarse: list[Coordinates], size: tuple[int, int], step: int
) -> Pixels:
    """`remapped`, rounded as the first release rounded it."""
    bands = []
    for top in range(0, size[1], BAND):
        cells = slice(top // step, (top + BAND) // step + 2)
        band = size[0], min(BAND, size[1] - top)
        x, y = (enlarged(plane[cells], band, step) for plane in coarse)
        bands.append(cv2.remap(image, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE))
    return np.concatenate(bands).astype(np.uint8, copy=False)


def remapped(image: Pixels, coarse: list[Coordinates], size: tuple[int, int], step: int) -> Pixels:
    """The image as seen through a map of x and y, with its edges drawn out."""
    if image.ndim == 3:
        planes = [remapped(np.asarray(p, np.uint8), coarse, size, step) for p in cv2.split(image)]
        return np.asarray(cv2.merge(planes), np.uint8)
    if min(image.shape) < 2:
        return remapped_as_released(image, coarse, size, step)
    x, y = (cv2.resize(plane, (plane.shape[1] * step, plane.shape[0])) for plane in coarse)
    # Each pixel with its right neighbour, so that one read fetches both.
    source = np.ascontiguousarray(image)
    pairs: NDArray[np.uint16] = np.ndarray((source.size - 1,), "<u2", source.data, 0, (1,))
    pairs.flags.writeable = False
    result = np.empty(size[::-1], np.uint8)
    _interpolate(pairs, image.shape[1], image.shape[0], x, y, step, result)
    return result


@njit(cache=True, error_model="numpy")  # type: ignore[untyped-decorator]
def _interpolate(
    pairs: NDArray[np.uint16],
    width: int,
    height: int,
    xs: NDArray[np.float32],
    ys: NDArray[np.float32],
    step: int,
    result: Pixels,
) -> None:
    """Each row takes three loops, so that all but the reads are vectorised. Weights are 256ths."""
    whole, real, index, short = np.int32, np.float32, np.uintp, np.uint16
    count, spare, stride = index(result.shape[1]), index(step), whole(width)
    places, weights = np.empty(count, np.uint32), np.empty(count, np.uint16)
    uppers, lowers = np.empty(count, np.uint16), np.empty(count, np.uint16)
    last_x, last_y = whole(256 * (width - 1) - 1), whole(256 * (height - 1) - 1)
    for row in range(result.shape[0]):
        cell = (row + step // 2) // step
        below = real(256 * ((row + step // 2) % step + 0.5) / step)
        above = real(256) - below
        x_above, x_below, y_above, y_below = xs[cell], xs[cell + 1], ys[cell], ys[cell + 1]
        for i in range(count):
            x = whole(x_above[i + spare] * above + x_below[i + spare] * below + real(0.5))
            y = whole(y_above[i + spare] * above + y_below[i + spare] * below + real(0.5))
            x, y = min(max(x, whole(0)), last_x), min(max(y, whole(0)), last_y)
            places[i] = whole(y >> 8) * stride + whole(x >> 8)
            weights[i] = (x & 255) | (y & 255) << 8
        for i in range(count):
            place = index(places[i])
            uppers[i], lowers[i] = pairs[place], pairs[place + index(width)]
        target = result[row]
        for i in range(count):
            right, down = short(weights[i] & 255), short(weights[i] >> 8)
            left = short(256 - right)
            upper = short(short(uppers[i] & 255) * left + short(uppers[i] >> 8) * right)
            lower = short(short(lowers[i] & 255) * left + short(lowers[i] >> 8) * right)
            target[i] = np.uint32(upper * short(256 - down) + lower * down + short(32768)) >> 16
