"""Ways to make a page's label false. Each repaints one word, and knows nothing of the judge."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from random import Random

import cv2
import numpy as np

from tashif.render.page import Box, Pixels, Word
from tashif.render.shaping import draw_word

# Each gives False, and leaves the image alone, where it does not apply to the word.
Forgery = Callable[[Pixels, Word, Random], bool]

LOOK_ALIKES = ("38", "68", "08", "56", "17", "89", "06", "09", "35", "49", "27")
LOOK_ALIKES += ("٢٣", "٧٨", "١٩", "٥٠", "٦١", "٦٩", "٢٤", "۲۳", "۷۸", "۱۹", "۵۰", "۳۴")
LETTER_ALIKES = ("O0", "I1", "B8", "S5", "Z2", "G6", "D0", "OQ", "OD", "CG", "EF", "PR", "UV", "T7")
LETTER_ALIKES += ("A4", "MN", "HN", "KX", "LI", "JI", "YV", "WM", "l1", "lI", "o0")
ONE_DOT_FEWER = {"ت": "ن", "ث": "ت", "ي": "ب", "ج": "ح", "خ": "ح", "ذ": "د", "ز": "ر", "ض": "ص"}
ONE_DOT_FEWER |= {"ظ": "ط", "غ": "ع", "ق": "ف"}
ONE_DOT_MORE = {fewer: more for more, fewer in ONE_DOT_FEWER.items()}


def _colours(image: Pixels, word: Word) -> tuple[np.ndarray, np.ndarray]:
    around = image[word.box.grown(3, 3).clipped(*image.shape[1::-1]).slices].reshape(-1, 3)
    order = around.sum(axis=1, dtype=int).argsort()
    return around[order[len(order) * 9 // 10]].astype(float), around[order[0]].astype(float)


def _paint(image: Pixels, box: Box, coverage: Pixels, colour: np.ndarray) -> None:
    alpha = coverage[..., None] / 255
    image[box.slices] = image[box.slices] * (1 - alpha) + colour * alpha


def _wipe(image: Pixels, box: Box, ink: Pixels, paper: np.ndarray) -> None:
    image[box.slices][ink > 0] = paper


def _is_turned(word: Word) -> bool:
    """As the words of a stamp are."""
    return not word.glyphs and draw_word(word.text, word.face).ink.shape != word.ink.shape


def _centred(drawn: Word, x: int, baseline: int) -> Word:
    return drawn.moved(x - drawn.box.width // 2 - drawn.box.left, baseline)


def _swapped(image: Pixels, word: Word, rng: Random, pairs: Sequence[str]) -> bool:
    glyphs = [g for g in word.glyphs if any(g.char in pair for pair in pairs)]
    if not glyphs:
        return False
    glyph = rng.choice(glyphs)
    other = rng.choice([pair for pair in pairs if glyph.char in pair]).replace(glyph.char, "")
    paper, ink = _colours(image, word)
    drawn = draw_word(other, glyph.face)
    if other.isalpha() and rng.random() < 0.5:  # as when a letter has lost or gained a part
        drawn = drawn.moved(glyph.box.left - drawn.box.left, glyph.baseline)
    else:
        drawn = _centred(drawn, glyph.box.left + glyph.box.width // 2, glyph.baseline)
    _wipe(image, glyph.box, glyph.ink, paper)
    _paint(image, drawn.box, drawn.ink, ink)
    return True


def digit_swapped(image: Pixels, word: Word, rng: Random) -> bool:
    return _swapped(image, word, rng, LOOK_ALIKES)


def letter_swapped(image: Pixels, word: Word, rng: Random) -> bool:
    """In a code with letters. Among capitals, an `l` would be read as the `I` that it replaced."""
    if not any(glyph.char.isalpha() for glyph in word.glyphs):
        return False
    pairs = [pair for pair in LETTER_ALIKES if pair.isupper() or not word.text.isupper()]
    return _swapped(image, word, rng, pairs)


def point_lost(image: Pixels, word: Word, rng: Random) -> bool:
    points = [glyph for glyph in word.glyphs if glyph.char in ".٫"]
    if points:
        point = rng.choice(points)
        _wipe(image, point.box, point.ink, _colours(image, word)[0])
    return bool(points)


def point_or_zero_added(image: Pixels, word: Word, rng: Random) -> bool:
    """A point between two Western digits, or a zero after an Arabic-Indic number."""
    glyphs = word.glyphs
    if not glyphs or len(glyphs) != len(word.text):
        return False
    if word.text.isascii():
        gaps = [
            (a.box.right + b.box.left) // 2
            for a, b in pairwise(glyphs)
            if (a.char + b.char).isdigit()
        ]
        if not gaps:
            return False
        speck = _centred(draw_word(".", glyphs[0].face), rng.choice(gaps), word.baseline)
    else:
        middle = word.box.right + round(0.2 * word.face.size)
        speck = _centred(draw_word("٠", glyphs[-1].face), middle, word.baseline)
    _paint(image, speck.box, speck.ink, _colours(image, word)[1])
    return True


def _redotted(changes: dict[str, str]) -> Forgery:
    def forge(image: Pixels, word: Word, rng: Random) -> bool:
        places = [place for place, letter in enumerate(word.text) if letter in changes]
        if not places or _is_turned(word):
            return False
        place = rng.choice(places)
        text = word.text[:place] + changes[word.text[place]] + word.text[place + 1 :]
        drawn, own = draw_word(text, word.face), draw_word(word.text, word.face)
        # The letters' bodies stay where they were, whichever way the dots change the box.
        drawn = drawn.moved(word.box.left - own.box.left, word.baseline)
        paper, ink = _colours(image, word)
        _wipe(image, word.box, word.ink, paper)
        _paint(image, drawn.box, drawn.ink, ink)
        return True

    return forge


def erased(image: Pixels, word: Word, rng: Random) -> bool:
    _wipe(image, word.box, word.ink, _colours(image, word)[0])
    return True


def covered(image: Pixels, word: Word, rng: Random) -> bool:
    """A blot over a letter or two."""
    paper, ink = _colours(image, word)
    em = word.face.size
    column = rng.choice(np.flatnonzero(word.ink.max(axis=0) > 127).tolist())
    centre = word.box.left + column, word.box.top + int(word.ink[:, column].argmax())
    colour = ink + (paper - ink) * rng.uniform(0, 0.2)
    axes = round(em * rng.uniform(0.3, 0.6)), round(em * 0.45)
    cv2.ellipse(image, centre, axes, 0, 0, 360, colour.tolist(), -1, cv2.LINE_AA)
    return True


def blurred_away(image: Pixels, word: Word, rng: Random) -> bool:
    region = word.box.grown(4, 4).clipped(*image.shape[1::-1]).slices
    image[region] = cv2.GaussianBlur(image[region], (0, 0), word.face.size * rng.uniform(0.16, 0.3))
    return True


def cropped(image: Pixels, word: Word, rng: Random) -> bool:
    """One end, or the foot, is cut away with a third to a half of the ink."""
    # Thinning a lone stroke would leave it legible, so it is cut across.
    sides = (word.box.width, word.box.height)
    axis = rng.choice(
        [n for n in (0, 0, 1) if sides[n] > 0.55 * word.face.size] or [np.argmax(sides)]
    )
    mass = np.cumsum(word.ink.sum(axis=axis, dtype=int))
    cut = int(np.searchsorted(mass, mass[-1] * rng.uniform(0.5, 0.67)))
    lost = word.ink.copy()
    lost[(slice(None), slice(cut)) if axis == 0 else slice(cut)] = 0
    _wipe(image, word.box, lost, _colours(image, word)[0])
    return True


def struck(image: Pixels, word: Word, rng: Random) -> bool:
    if word.box.height < 0.3 * word.face.size:  # a line through a dash is a dash
        return False
    if _is_turned(word):  # a level line would only cross it
        return False
    row = word.baseline - round(word.face.size * rng.uniform(0.22, 0.36))
    slope = rng.randint(-1, 1)
    ends = (word.box.left - 5, row - slope), (word.box.right + 5, row + slope)
    ink = _colours(image, word)[1].tolist()
    for down in (0, 1):
        cv2.line(image, (ends[0][0], ends[0][1] + down), (ends[1][0], ends[1][1] + down), ink, 1)
    return True


FORGERIES: dict[str, Forgery] = {
    "digit swapped": digit_swapped,
    "letter swapped": letter_swapped,
    "point lost": point_lost,
    "point or zero added": point_or_zero_added,
    "dot lost": _redotted(ONE_DOT_FEWER),
    "dot gained": _redotted(ONE_DOT_MORE),
    "erased": erased,
    "covered": covered,
    "blurred away": blurred_away,
    "cropped": cropped,
    "struck": struck,
}
