"""The ink of a PDF's words, taken from its page's pixels in the form that the judge needs."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from tashif.degrade_img.sheet import USUAL_EM
from tashif.ocr.cleaning import EvenPage
from tashif.render.page import Box, Face, Glyph, Pixels, SampledFace, Word, dark_on_light
from tashif.search.pdf_source import PdfWord
from tashif.textops.markup.unscored import UNSCORED

_WIDEST_STROKE = 0.4  # in ems
_SAME_TONE = 24  # grey levels


class PdfInk:
    def __init__(self, luma: Pixels, words: Sequence[PdfWord]) -> None:
        words = [word for word in words if word.text != UNSCORED]
        self.dark_ground = _dark_ground(luma, words)
        self._even = EvenPage(dark_on_light(luma, self.dark_ground), USUAL_EM)
        # A digit's rivals are the font's own other digits, wherever the page shows them.
        seen: dict[tuple[Face, int], dict[str, list[Glyph]]] = defaultdict(
            lambda: defaultdict(list)
        )
        for word in words:
            for glyph in self._word(word, word.face).glyphs:
                seen[word.face, word.typeface][glyph.char].append(glyph)
        self._faces = {
            (face, typeface): SampledFace(face.font, face.size, tuple(map(_specimen, own.values())))
            for (face, typeface), own in seen.items()
        }

    def word(self, word: PdfWord) -> Word:
        return self._word(word, self._faces.get((word.face, word.typeface), word.face))

    def _word(self, word: PdfWord, face: Face) -> Word:
        """One that is unscored has no ink, and so is not judged."""
        box = word.box
        dark = np.maximum(self._even.darkness(box), 0) * (word.text != UNSCORED)
        ink = np.rint(dark * (255 / max(float(dark.max()), 1e-6))).astype(np.uint8)
        glyphs = tuple(
            Glyph(
                char,
                face,
                box._replace(left=left, right=right),
                ink[:, left - box.left : right - box.left],
                word.baseline,
            )
            for char, left, right in word.figures
            if box.left <= left < right <= box.right
        )
        return Word(word.text, word.face, box, ink, word.baseline, glyphs, word.spaced)


def wipe(image: Pixels, room: Box) -> None:
    """With the colour around it, so that no pixel is left that a value there had a part in."""
    size = image.shape[1], image.shape[0]
    image[room.clipped(*size).slices] = np.median(_rim(image, room.grown(1, 1)), axis=0)


def _specimen(uses: Sequence[Glyph]) -> tuple[str, Box, bytes]:
    """The use with a middling amount of ink, since a rule or a neighbour may touch some."""
    glyph = sorted(uses, key=lambda use: int(use.ink.sum()))[(len(uses) - 1) // 2]
    return glyph.char, glyph.box.moved(-glyph.box.left, -glyph.baseline), glyph.ink.tobytes()


def _rim(image: Pixels, box: Box) -> Pixels:
    patch = image[box.clipped(image.shape[1], image.shape[0]).slices]
    return np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])


def _dark_ground(luma: Pixels, words: Sequence[PdfWord]) -> NDArray[np.bool_] | None:
    """The bands and cells in which words are lighter than what is behind them."""
    light: dict[int, list[PdfWord]] = defaultdict(list)  # by the tone of their ground
    dark: list[PdfWord] = []
    for word in words:
        tone, patch = int(np.median(_rim(luma, word.box.grown(2, 2)))), luma[word.box.slices]
        is_light = int(patch.max()) - tone > tone - int(patch.min())
        (light[tone] if is_light else dark).append(word)
    if not light:
        return None
    side = round(_WIDEST_STROKE * max(w.face.size for own in light.values() for w in own)) | 1
    ground = cv2.morphologyEx(luma, cv2.MORPH_OPEN, np.ones((side, side), np.uint8))
    mask = np.zeros(luma.shape, bool)
    for tone, own in light.items():
        is_alike = abs(ground.astype(np.int16) - tone) < _SAME_TONE
        labels = cv2.connectedComponents(is_alike.view(np.uint8))[1]
        under = {int(label) for word in own for label in np.unique(labels[word.box.slices])}
        mask |= np.isin(labels, list(under - {0}))
    for word in dark:
        mask[word.box.slices] = False
    return mask
