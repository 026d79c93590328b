"""Named clean-up steps that can be put before an engine. Such results are always labelled."""

from collections.abc import Callable, Sequence
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.errors import InputError
from tashif.ocr.engines.pictures import decode

Grey = NDArray[Any]

_WIDEST_SKEW = 15.0  # degrees
_SKEW_SEARCH_SIDE = 1000


def binarise(page: Grey) -> Grey:
    """Otsu's threshold, after dividing out uneven light."""
    size = max(15, min(page.shape) // 25) | 1
    paper = cv2.blur(cv2.dilate(page, np.ones((size, size), np.uint8)), (size, size))
    even = cv2.divide(page, paper, scale=255)
    return cv2.threshold(even, 0, 255, cv2.THRESH_BINARY | cv2.THRESH_OTSU)[1]


def denoise(page: Grey) -> Grey:
    return cv2.medianBlur(page, 3)


def deskew(page: Grey) -> Grey:
    """Turn the page until its rows of ink are sharpest, on a canvas that loses no corner."""
    angle = skew_angle(page)
    if abs(angle) < 0.1:
        return page
    height, width = page.shape
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1)
    size = np.ceil(np.abs(turn[:, :2]) @ (width, height)).astype(int)
    turn[:, 2] += (size - (width, height)) / 2
    paper = (float(np.median(page)),)
    return cv2.warpAffine(page, turn, size.tolist(), flags=cv2.INTER_CUBIC, borderValue=paper)


def skew_angle(page: Grey) -> float:
    scale = min(1.0, _SKEW_SEARCH_SIDE / max(page.shape))
    size = [max(1, round(side * scale)) for side in page.shape[::-1]]
    ys, xs = np.nonzero(binarise(cv2.resize(page, size, interpolation=cv2.INTER_AREA)) == 0)
    if len(ys) < 20:
        return 0.0

    def sharpness(degrees: float) -> float:
        rows = ys * np.cos(np.radians(degrees)) - xs * np.sin(np.radians(degrees))
        return float(np.square(np.bincount(np.rint(rows - rows.min()).astype(np.intp))).sum())

    rough = max(np.arange(-_WIDEST_SKEW, _WIDEST_SKEW + 0.1, 0.5).tolist(), key=sharpness)
    return float(max((rough + step / 10 for step in sorted(range(-4, 5), key=abs)), key=sharpness))


STEPS: dict[str, Callable[[Grey], Grey]] = {
    "deskew": deskew,
    "denoise": denoise,
    "binarise": binarise,
}


def check_steps(names: Sequence[str]) -> tuple[str, ...]:
    steps = tuple(name.strip().replace("binarize", "binarise") for name in names)
    for step in steps:
        if step not in STEPS:
            raise InputError(f"There is no preprocessing step {step!r}. Choose {', '.join(STEPS)}.")
    return steps


def preprocess(image: bytes, steps: Sequence[str]) -> bytes:
    page: Grey = np.asarray(decode(image).convert("L"))
    for step in steps:
        page = STEPS[step](page)
    return cv2.imencode(".png", page)[1].tobytes()
