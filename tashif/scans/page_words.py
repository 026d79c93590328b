"""The places of a scan's words: as Tesseract reads them, or a transcript's laid over those."""

import os
import shlex
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import cv2
import numpy as np
import pytesseract
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from scipy.spatial import KDTree

from tashif.dataset.polygons import around, bounds, rectangle
from tashif.degrade_img.sheet import as_pixels
from tashif.documents.images import Size
from tashif.documents.truth_form import truth_form
from tashif.errors import EngineError
from tashif.ocr.cleaning import EvenPage
from tashif.ocr.tesseract_setup import MAX_SIDE, require_languages, tessdata_dir, tesseract_program
from tashif.render.page import Box, Pixels
from tashif.scans.spellings import folded
from tashif.search.results import LocatedWord, Polygon
from tashif.validate.legibility.scan_pieces import text_size

WordLines = list[list[LocatedWord]]

_EM = 34  # pixels, at which Tesseract reads
_MOST_ENLARGED = 3
_SKEWS = np.arange(-8, 8.01, 0.25)  # degrees
_MOST_POINTS = 40_000
_RULE = 2.2  # in ems: no letter has so long a straight stroke
_INK = 0.25  # of black
_UPRIGHT = 65  # of 100: with less confidence, the page may be upside down
_TIME_LIMIT = 300  # seconds


@dataclass(frozen=True, slots=True, eq=False)
class OcrPage:
    """Its polygons are on the page as it was read: upright, level and at another size."""

    lines: WordLines
    size: Size
    back: NDArray[np.float64]  # an affine map to the scan's pixels
    scan_size: Size

    def in_scan(self, polygon: Polygon) -> Polygon:
        moved = np.clip(np.array(polygon) @ self.back[:, :2].T + self.back[:, 2], 0, self.scan_size)
        return tuple((x, y) for x, y in moved.round(1).tolist())


def read_scan(luma: Pixels, languages: Sequence[str]) -> OcrPage:
    """Whichever way it is turned, and without its rules, which Tesseract takes for letters."""
    scale = min(_EM / (text_size(luma) or _EM), _MOST_ENLARGED, MAX_SIDE / (2 * max(luma.shape)))
    kind = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    sized = as_pixels(cv2.resize(luma, None, fx=scale, fy=scale, interpolation=kind))
    height, width = sized.shape
    dark = EvenPage(sized, _EM).darkness(Box(0, 0, width, height))
    ink = as_pixels(cv2.convertScaleAbs(np.maximum(dark, 0), alpha=255))
    slope, readings = _slope(ink), []
    for degrees in (slope, slope + 180):
        turn = cv2.getRotationMatrix2D((0, 0), degrees, 1)
        corners = np.array([[0, 0], [width, 0], [width, height], [0, height]]) @ turn[:, :2].T
        turn[:, 2] = -corners.min(axis=0)
        across, down = np.ptp(corners, axis=0).round().astype(int).tolist()
        level = _without_rules(as_pixels(cv2.warpAffine(ink, turn, (across, down))))
        confidence, lines = _read(level, languages)
        back = np.asarray(cv2.invertAffineTransform(turn), np.float64) / scale
        readings.append((confidence, OcrPage(lines, (across, down), back, luma.shape[::-1])))
        if confidence >= _UPRIGHT:
            break
    return max(readings, key=lambda reading: reading[0])[1]


def _read(ink: Pixels, languages: Sequence[str]) -> tuple[float, WordLines]:
    """The words, after their mean confidence."""
    tesseract_program()
    require_languages(languages)
    os.environ["OMP_THREAD_LIMIT"] = "1"
    options = f"--tessdata-dir {shlex.quote(tessdata_dir().as_posix())} --psm 6"
    options += " -c tessedit_do_invert=0"
    try:
        table = pytesseract.image_to_data(
            255 - ink, "+".join(languages), options, timeout=_TIME_LIMIT
        )
    except RuntimeError as error:
        raise EngineError(f"Tesseract failed: {error}") from error
    rows = [row.split("\t") for row in table.splitlines()[1:]]
    words = [row for row in rows if len(row) == 12 and truth_form(row[11]).strip()]
    confidence = sum(float(row[10]) * len(row[11]) for row in words)
    return confidence / max(1, sum(len(row[11]) for row in words)), [
        [_word(truth_form(row[11]).strip(), *map(int, row[6:10])) for row in line]
        for _, line in groupby(words, lambda row: row[2:5])
    ]


def _word(text: str, left: int, top: int, width: int, height: int) -> LocatedWord:
    return LocatedWord(text, rectangle(left, top, left + width, top + height))


def _slope(ink: Pixels) -> float:
    """The turn, in degrees, after which the letters lie in the sharpest rows."""
    _, labels, stats, middles = cv2.connectedComponentsWithStats((ink > 255 * _INK).view(np.uint8))
    longest = stats[:, [cv2.CC_STAT_WIDTH, cv2.CC_STAT_HEIGHT]].max(axis=1)
    is_letter = (longest > _EM / 3) & (longest < 3 * _EM)
    if is_letter.sum() < 2:
        return 0.0
    # A table's columns are as sharp as its rows, but a letter's nearest neighbour is in its word.
    letters = middles[is_letter]
    across, down = abs(letters - letters[KDTree(letters).query(letters, 2)[1][:, 1]]).T
    quarter = 90 if np.mean(down > across) > 0.5 else 0
    rows, columns = np.nonzero(is_letter[labels])
    step = len(rows) // _MOST_POINTS + 1

    def sharpness(degrees: float) -> float:
        angle = np.radians(degrees)
        heights = rows[::step] * np.cos(angle) - columns[::step] * np.sin(angle)
        return float(np.square(np.bincount(((heights - heights.min()) / 4).astype(int))).sum())

    return float(max(sorted(_SKEWS, key=abs), key=lambda skew: sharpness(quarter + skew)) + quarter)


def _without_rules(ink: Pixels) -> Pixels:
    solid = cv2.dilate((ink > 255 * _INK).view(np.uint8), np.ones((2, 2), np.uint8))
    line = np.ones((1, round(_RULE * _EM) | 1), np.uint8)
    # Arabic has long level strokes of its own.
    level = cv2.morphologyEx(solid, cv2.MORPH_OPEN, np.hstack([line, line, line]))
    rules = np.maximum(level, cv2.morphologyEx(solid, cv2.MORPH_OPEN, line.T))
    return as_pixels(np.where(cv2.dilate(rules, np.ones((3, 3), np.uint8)), 0, ink))


def laid_over(lines: Sequence[str], seen: Sequence[LocatedWord], size: Size) -> WordLines:
    """A transcript's words. One that is not among `seen` has all the room between two that are."""
    texts = [word for line in lines for word in line.split()]
    own, others = [folded(text) for text in texts], [folded(word.text) for word in seen]
    found: dict[int, Polygon] = {}
    for block in Levenshtein.opcodes(own, others):
        pairs = zip(
            range(block.src_start, block.src_end),
            range(block.dest_start, block.dest_end),
            strict=False,
        )
        for at, other in pairs:
            if Levenshtein.normalized_similarity(own[at], others[other]) >= 0.5:
                found[at] = seen[other].polygon
    counts, where = Counter(own) + Counter(others), {text: n for n, text in enumerate(others)}
    for at, text in enumerate(own):  # the two may be in different orders
        if counts[text] == 2 and text in where:
            found[at] = seen[where[text]].polygon
    numbers = [number for number, line in enumerate(lines) for _ in line.split()]
    left, top, right, bottom = 0, 0, *size
    words: WordLines = [[] for _ in lines]
    for is_found, group in groupby(range(len(texts)), found.__contains__):
        run = list(group)
        before = found.get(run[0] - 1, rectangle(left, top, right, top))
        after = found.get(run[-1] + 1, rectangle(left, bottom, right, bottom))
        room = around([before, after])
        if not (run[0] and numbers[run[0] - 1] in numbers[run[-1] + 1 : run[-1] + 2]):
            room = rectangle(left, bounds(room)[1], right, bounds(room)[3])
        for at in run:
            words[numbers[at]].append(LocatedWord(texts[at], found[at] if is_found else room))
    return words


def words_of(line: LocatedWord) -> list[LocatedWord]:
    """Each with the whole line's polygon."""
    return [LocatedWord(text, line.polygon) for text in line.text.split()]
