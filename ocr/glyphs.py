"""The glyph matcher: reads a glyph at a known place by drawing every character it could be."""

import functools
from collections.abc import Iterable
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from tashif.documents.scripts import DIGITS
from tashif.ocr.cleaning import Darkness, EvenPage
from tashif.ocr.optics import Optics, coverage
from tashif.render.page import Box, Face, Glyph, SampledFace, Word
from tashif.render.shaping import draw_word

WESTERN = DIGITS["western"] + ".,/-:"
ARABIC_INDIC = DIGITS["arabic"] + "٫٬/-:"
PERSIAN = DIGITS["persian"] + "٫٬/-:"

_READING_OPTICS = (Optics(0.0), Optics(0.85), Optics(1.45), Optics(2.05), Optics(0.55, 1.0))


def letters_of(words: Iterable[Word]) -> str:
    """The letters that a field's glyphs could be: none unless it is a code that has some."""
    drawn = {glyph.char for word in words for glyph in word.glyphs}
    if not drawn.isdisjoint(ascii_lowercase):
        return ascii_uppercase + ascii_lowercase
    return "" if drawn.isdisjoint(ascii_uppercase) else ascii_uppercase


def alphabet_of(word: Word, glyph: Glyph, letters: str = "") -> str:
    """The digits of a glyph's script and their separators; with Western digits, `letters` too."""
    if glyph.char in letters:
        return WESTERN + letters
    alphabet = _digits_of(word, glyph)
    return alphabet + letters if alphabet[0] == "0" else alphabet


def _digits_of(word: Word, glyph: Glyph) -> str:
    for alphabet in (WESTERN, ARABIC_INDIC, PERSIAN):
        if glyph.char in alphabet[:10]:
            return alphabet
    digits = [glyph.char, *(other.char for other in word.glyphs)]
    digit = next((char for char in digits if char.isdigit()), "0")
    alphabet = next((a for a in (ARABIC_INDIC, PERSIAN) if digit in a), WESTERN)
    if glyph.char in alphabet:
        return alphabet
    # A point among Arabic-Indic digits, say: it stands in for its twin, which may look the same.
    twin = {".": "٫", ",": "٬", "٫": ".", "٬": ","}.get(glyph.char)
    if twin is None:
        return alphabet + glyph.char
    other = WESTERN if glyph.char in WESTERN else ARABIC_INDIC
    return alphabet[:10] + other[10:]


@functools.lru_cache(maxsize=256)
def _window(size: int) -> Box:
    """Around a glyph's middle and baseline; the same whatever the glyph is."""
    return Box(-round(0.45 * size), -round(0.95 * size), round(0.45 * size), round(0.4 * size))


def window_of(glyph: Glyph) -> Box:
    box = glyph.box
    x, y = (box.left + box.right) // 2, glyph.baseline
    left, top, right, bottom = _window(glyph.face.size)
    return Box(x + left, y + top, x + right, y + bottom)


def pasted(ink: Darkness, at: Box, window: Box) -> Darkness:
    """`ink`, which fills the box `at`, as it shows in `window`."""
    left, top, right, bottom = window
    patch = np.zeros((bottom - top, right - left), np.float32)
    x, y = max(at.left, left), max(at.top, top)
    x_end, y_end = min(at.right, right), min(at.bottom, bottom)
    if x < x_end and y < y_end:
        shown = ink[y - at.top : y_end - at.top, x - at.left : x_end - at.left]
        patch[y - top : y_end - top, x - left : x_end - left] = shown
    return patch


@functools.lru_cache(maxsize=2048)
def _centred(char: str, face: Face) -> Darkness:
    drawn = draw_word(char, face)
    box, ink = drawn.box, drawn.ink
    for own, place, pixels in face.specimens if isinstance(face, SampledFace) else ():
        if own == char:
            box, ink = place, np.frombuffer(pixels, np.uint8).reshape(place.height, place.width)
    at = box.moved(-(box.width // 2) - box.left, 0)
    return pasted(coverage(ink), at, _window(face.size))


@functools.lru_cache(maxsize=128)
def templates(face: Face, alphabet: str, optics: Optics) -> Darkness:
    """Each character of an alphabet, and last of all nothing, drawn in one window."""
    drawn = [optics.seen(_centred(char, face)) for char in alphabet]
    return np.stack([*drawn, np.zeros_like(drawn[0])])


@functools.lru_cache(maxsize=32)
def _readings(face: Face, alphabet: str) -> tuple[Darkness, Darkness]:
    """The templates under each of the reading optics, as rows, and their energies."""
    drawn = np.stack([templates(face, alphabet, optics) for optics in _READING_OPTICS])
    rows = drawn.reshape(*drawn.shape[:2], -1)
    return rows, (rows * rows).sum(axis=2)


def match_glyphs(page: EvenPage, word: Word, letters: str = "") -> str:
    """Left to right. Uses the place, typeface and digit script of each glyph, never its value."""
    if not word.glyphs:
        return ""
    alphabets = [alphabet_of(word, glyph, letters) for glyph in word.glyphs]
    # Optics x glyphs x characters. Places beyond the end of an alphabet can never win.
    shape = len(_READING_OPTICS), len(alphabets), max(map(len, alphabets)) + 1
    products, energies = np.full(shape, -1e9), np.ones(shape)
    for n, (glyph, alphabet) in enumerate(zip(word.glyphs, alphabets, strict=True)):
        rows, energies[:, n, : len(alphabet) + 1] = _readings(glyph.face, alphabet)
        products[:, n, : len(alphabet) + 1] = rows @ _alone(page, glyph, word)
    best = (products / np.sqrt(energies + 1e-6)).argmax(axis=2)
    for _ in range(2):  # the ink's strength and the characters settle each other
        product, energy = (
            np.take_along_axis(table, best[..., None], axis=2).sum(axis=(1, 2))
            for table in (products, energies)
        )
        strength = product / np.maximum(energy, 1e-6)
        best = (2 * products - strength[:, None, None] * energies).argmax(axis=2)
    chosen = zip(alphabets, best[(strength * product).argmax()].tolist(), strict=True)
    return "".join(alphabet[choice : choice + 1] for alphabet, choice in chosen)


def _alone(page: EvenPage, glyph: Glyph, word: Word) -> Darkness:
    """A glyph's window without its neighbours, which reach far into that of a narrow zero."""
    window = window_of(glyph)
    patch = page.darkness(window)
    third = patch.size * 3 // 10
    patch -= np.partition(patch, third, axis=None)[third]
    for other in word.glyphs:
        if other is not glyph and other.box.left < window.right and other.box.right > window.left:
            patch[:, max(other.box.left - window.left, 0) : other.box.right - window.left] = 0
    return patch.ravel()
