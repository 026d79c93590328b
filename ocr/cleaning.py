"""Takes light and paper out of a page, leaving how dark its ink is."""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.render.page import Box, Pixels

Darkness = NDArray[np.float32]  # 0 is paper, 1 is black; noise goes below 0

# The level that paper gets. It is below 255 so that noise brighter than the paper is not clipped.
_PAPER = 180
_DARKNESS = np.arange(256, dtype=np.float32) * np.float32(-1 / _PAPER) + 1


class EvenPage:
    """A page divided by its own background."""

    def __init__(self, luma: Pixels, em: float) -> None:
        height, width = luma.shape
        self._step = step = max(1, round(em / 7))
        padded = cv2.copyMakeBorder(luma, 0, -height % step, 0, -width % step, cv2.BORDER_REPLICATE)
        size = padded.shape[1], padded.shape[0]
        small = cv2.resize(padded, (size[0] // step, size[1] // step), interpolation=cv2.INTER_AREA)
        # Closing wipes out whatever is smaller than a letter and keeps the edges of shadows.
        closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, np.ones((7, 7), np.uint8))
        self._paper = cv2.max(cv2.blur(closed, (3, 3)), np.ones_like(closed))
        self._ratio = cv2.divide(padded, cv2.resize(self._paper, size), scale=_PAPER)
        self._size = width, height

    def darkness(self, box: Box) -> Darkness:
        """What lies outside the page counts as paper."""
        width, height = self._size
        left, top, right, bottom = box
        if 0 <= left < right <= width and 0 <= top < bottom <= height:
            return cast(Darkness, cv2.LUT(self._ratio[top:bottom, left:right], _DARKNESS))
        patch = np.zeros((box.height, box.width), np.float32)
        inside = box.clipped(width, height)
        if inside.width > 0 and inside.height > 0:
            patch[inside.moved(-left, -top).slices] = self.darkness(inside)
        return patch

    def paper_level(self, box: Box) -> float:
        rows, columns = self._paper.shape
        row = min(max((box.top + box.bottom) // 2 // self._step, 0), rows - 1)
        column = min(max((box.left + box.right) // 2 // self._step, 0), columns - 1)
        return float(self._paper[row, column])
