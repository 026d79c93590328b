"""The guided reading: each run of text at its known place and in its known language.

Tesseract is never told what a run says. It cannot read Arabic-Indic digits at all, so the glyph
matcher reads those.
"""

from typing import NamedTuple

import cv2
import numpy as np

from tashif.ocr.cleaning import Darkness, EvenPage
from tashif.ocr.glyphs import match_glyphs
from tashif.ocr.optics import gaussian
from tashif.ocr.warm import LINE, RAW_LINE, CropReading, read_crop
from tashif.render.page import Pixels, PlacedField, Run


class _View(NamedTuple):
    mode: int
    beside: int  # blank pixels added on each side
    above: int
    scale: float = 1.0


_MARGIN = 3  # enough for blurred edges, and short of any rule
_ARABIC_VIEWS = (_View(RAW_LINE, 0, 4), _View(RAW_LINE, 0, 8, 1.5))
_OTHER_VIEWS = (_View(LINE, 6, 4), _View(RAW_LINE, 1, 6))
_SURE = 85  # the confidence below which a careful reading looks again
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f"))


def read_field(page: EvenPage, field: PlacedField, careful: bool = False) -> str:
    """A careful reading, for undamaged pages, looks again at any run that it is unsure of."""
    parts = (" " * run.words[0].spaced + read_run(page, run, careful) for run in field.runs)
    return " ".join("".join(parts).split())


def read_run(page: EvenPage, run: Run, careful: bool = False) -> str:
    if run.language == "math":  # Tesseract writes no LaTeX
        return ""
    if run.language == "indic":
        return "".join(" " * word.spaced + match_glyphs(page, word) for word in run.words).strip()
    # Blur joins broken strokes and seldom harms Latin print. Dots and ideographs need sharpness.
    blurs = [0.035 * run.words[0].face.size if run.language == "eng" else 0.0]
    if careful and run.language == "eng":
        blurs.append(0.0)
    crops = [cleaned(page.darkness(run.box.grown(_MARGIN, _MARGIN)), blur) for blur in blurs]
    best = CropReading(-1, "")
    for view in _ARABIC_VIEWS if run.language == "ara" else _OTHER_VIEWS:
        readings = [read_crop(_framed(crop, view), run.language, view.mode) for crop in crops]
        texts = {reading.text.strip() for reading in readings}
        for reading in readings:
            # Tesseract can drop a digit and be the surer for it.
            is_part = any(reading.text.strip() in text for text in texts - {reading.text.strip()})
            if reading.text.strip() and not is_part and reading.confidence > best.confidence:
                best = reading
        if len(texts) == 1 and best.confidence >= (_SURE if careful else 0):
            break
    text = best.text.translate(_DIRECTION_MARKS).strip()
    return text.replace(" ", "") if run.language.startswith("chi") else text


def read_uncleaned(page: EvenPage, run: Run) -> str:
    """A Latin run as it stands, for where cleaning does more harm than good."""
    dark = page.darkness(run.box.grown(2 * _MARGIN, 2 * _MARGIN))
    crop = np.clip(240 * (1 - dark), 0, 255).astype(np.uint8)
    text = read_crop(crop, run.language, LINE).text.strip()
    return text or read_crop(crop, run.language, RAW_LINE).text.strip()


def cleaned(dark: Darkness, least_blur: float) -> Pixels:
    """What a competent user would do first: smooth away speckle and stretch the contrast.

    Without this the search finds nothing but speckle, which only stops a careless reader.
    """
    border = np.concatenate([dark[0], dark[-1]])
    speckle = float(np.abs(np.diff(border)).mean()) / max(float(dark.max()), 0.05)
    blur = min(1.2, 0.4 + 8 * speckle) if speckle > 0.012 else 0
    smooth = gaussian(dark, round(max(blur, least_blur), 1))
    levels = np.sort(smooth, axis=None)
    paper, ink = levels[len(levels) * 3 // 10], levels[len(levels) * 99 // 100]
    stretched = (ink - smooth) * (255 / max(float(ink - paper), 0.04))
    return np.asarray(np.clip(stretched, 0, 255), np.uint8)


def _framed(crop: Pixels, view: _View) -> Pixels:
    y, x = view.above, view.beside
    framed = cv2.copyMakeBorder(crop, y, y, x, x, cv2.BORDER_CONSTANT, value=(255,))
    if view.scale != 1:
        framed = cv2.resize(framed, None, None, view.scale, view.scale, cv2.INTER_CUBIC)
    return np.asarray(framed, np.uint8)
