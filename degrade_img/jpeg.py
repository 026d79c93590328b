"""What a JPEG file does to brightness, without writing or reading one.

This is libjpeg's integer transform and its inverse (Loeffler, Ligtenberg and Moschytz, 1989), so
the pixels are the file's. It leaves out the entropy coding, which loses nothing and costs the most.
"""

import functools
import io

import cv2
import numpy as np
from numba import njit
from numpy.typing import NDArray
from PIL import Image

from tashif.render.page import Pixels

# The 64 values of RUN blocks, value by value, so that every loop over the blocks is vectorised.
Blocks = NDArray[np.int32]
RUN = 64
_LINE = 8 * RUN

_compiled = njit(cache=True, error_model="numpy", no_cfunc_wrapper=True)
_inner = njit(error_model="numpy", no_cfunc_wrapper=True, no_cpython_wrapper=True)


def compressed(luma: Pixels, quality: int) -> Pixels:
    """The pixels that a JPEG file of this quality decodes to."""
    height, width = luma.shape
    padded = cv2.copyMakeBorder(luma, 0, -height % 8, 0, -width % 8, cv2.BORDER_REPLICATE)
    rows = padded.view("<u8").ravel()  # a block's row is one number
    across = padded.shape[1] // 8
    starts = (np.arange(0, len(rows), 8 * across)[:, None] + np.arange(across)).ravel()
    _compress(rows, starts, across, _steps(quality))
    return np.ascontiguousarray(padded[:height, :width], np.uint8)


@functools.cache
def _steps(quality: int) -> NDArray[np.int32]:
    """The quantisation table, by horizontal and then vertical frequency."""
    file = io.BytesIO()
    Image.new("L", (8, 8)).save(file, "JPEG", quality=quality)
    table = Image.open(file).quantization[0]  # type: ignore[attr-defined]
    return np.array(table, np.int32).reshape(8, 8).T.ravel()


@_compiled  # type: ignore[untyped-decorator]
def _compress(
    rows: NDArray[np.uint64], starts: NDArray[np.intp], across: int, steps: NDArray[np.int32]
) -> None:
    one, other = np.empty(64 * RUN, np.int32), np.empty(64 * RUN, np.int32)
    packed, whole = np.empty(RUN, np.uint64), np.int32
    bits = np.intp(11)  # lost in a first pass; as a literal, it would compile each pass twice
    for first in range(0, len(starts), RUN):
        count = min(RUN, len(starts) - first)
        for y in range(8):
            for n in range(count):
                packed[n] = rows[np.uintp(starts[np.uintp(first + n)] + y * across)]
            for x in range(8):
                for n in range(RUN):
                    one[(8 * x + y) * RUN + n] = whole(packed[n] >> np.uint64(8 * x) & 255) - 128
        _forward(one, other, bits)
        _forward(other, one, bits + 4)
        for value in range(64):
            step = steps[value]
            half, inverse = np.float32(4 * step + 0.5), np.float32(1 / (8 * step))
            # The columns are undone first, so the two frequencies change places.
            source, target = value * RUN, (value % 8 * 8 + value // 8) * RUN
            for n in range(RUN):
                exact = np.float32(one[source + n])
                other[target + n] = whole((exact + np.copysign(half, exact)) * inverse) * step
        _backward(other, one, bits)
        _backward(one, other, bits + 7)
        for y in range(8):
            for n in range(RUN):
                row = np.uint64(0)
                for x in range(8):
                    level = min(
                        max(whole(other[(8 * y + x) * RUN + n] + 128), whole(0)), whole(255)
                    )
                    row |= np.uint64(level) << np.uint64(8 * x)
                packed[n] = row
            for n in range(count):
                rows[np.uintp(starts[np.uintp(first + n)] + y * across)] = packed[n]


@_inner  # type: ignore[untyped-decorator]
def _down(value: int, bits: int) -> np.int32:
    return np.int32(np.int32(value) >> (bits & 31))


@_inner  # type: ignore[untyped-decorator]
def _odd_part(a: int, b: int, c: int, d: int) -> tuple[int, int, int, int]:
    """Both directions share it. The factors are cosines, in 8192ths."""
    shared = (a + b + c + d) * 9633
    outer, inner = (a + d) * -7373, (b + c) * -20995
    first, second = shared - (a + c) * 16069, shared - (b + d) * 3196
    return (
        d * 12299 + outer + second,
        c * 25172 + inner + first,
        b * 16819 + inner + second,
        a * 2446 + outer + first,
    )


@_inner  # type: ignore[untyped-decorator]
def _forward(source: Blocks, target: Blocks, bits: int) -> None:
    """Transforms each block along its first axis, and swaps its axes."""
    half = 1 << (bits - 1)
    for line in range(8):
        for n in range(RUN):
            i, o = line * RUN + n, line * _LINE + n
            a, b, c, d = source[i], source[i + _LINE], source[i + 2 * _LINE], source[i + 3 * _LINE]
            e, f = source[i + 4 * _LINE], source[i + 5 * _LINE]
            g, h = source[i + 6 * _LINE], source[i + 7 * _LINE]
            outer, inner = a + h - d - e, b + g - c - f
            shared = (outer + inner) * 4433 + half
            odd = _odd_part(d - e, c - f, b - g, a - h)
            target[o] = _down(((a + h + d + e + b + g + c + f) << 13) + half, bits)
            target[o + RUN] = _down(odd[0] + half, bits)
            target[o + 2 * RUN] = _down(shared + outer * 6270, bits)
            target[o + 3 * RUN] = _down(odd[1] + half, bits)
            target[o + 4 * RUN] = _down(((a + h + d + e - b - g - c - f) << 13) + half, bits)
            target[o + 5 * RUN] = _down(odd[2] + half, bits)
            target[o + 6 * RUN] = _down(shared - inner * 15137, bits)
            target[o + 7 * RUN] = _down(odd[3] + half, bits)


@_inner  # type: ignore[untyped-decorator]
def _backward(source: Blocks, target: Blocks, bits: int) -> None:
    """The inverse of `_forward`."""
    half = 1 << (bits - 1)
    for line in range(8):
        for n in range(RUN):
            i, o = line * RUN + n, line * _LINE + n
            a, b, c, d = source[i], source[i + _LINE], source[i + 2 * _LINE], source[i + 3 * _LINE]
            e, f = source[i + 4 * _LINE], source[i + 5 * _LINE]
            g, h = source[i + 6 * _LINE], source[i + 7 * _LINE]
            high, low = (c + g) * 4433 + c * 6270, (c + g) * 4433 - g * 15137
            both, apart = ((a + e) << 13) + half, ((a - e) << 13) + half
            odd = _odd_part(h, f, d, b)
            target[o] = _down(both + high + odd[0], bits)
            target[o + RUN] = _down(apart + low + odd[1], bits)
            target[o + 2 * RUN] = _down(apart - low + odd[2], bits)
            target[o + 3 * RUN] = _down(both - high + odd[3], bits)
            target[o + 4 * RUN] = _down(both - high - odd[3], bits)
            target[o + 5 * RUN] = _down(apart - low - odd[2], bits)
            target[o + 6 * RUN] = _down(apart + low - odd[1], bits)
            target[o + 7 * RUN] = _down(both + high - odd[0], bits)
