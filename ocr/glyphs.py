"""The glyph matcher: reads a digit at a known place by drawing every character it could be."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tashif.documents.scripts import DIGITS
from tashif.ocr.cleaning import Darkness, EvenPage
from tashif.ocr.optics import Optics, coverage
from tashif.render.page import Box, Face, Glyph, Word
from tashif.render.shaping import draw_word

WESTERN = DIGITS["western"] + ".,/-:"
ARABIC_INDIC = DIGITS["arabic"] + "٫٬/-:"
PERSIAN = DIGITS["persian"] + "٫٬/-:"

_READING_OPTICS = (Optics(0.0), Optics(0.85), Optics(1.45), Optics(2.05), Optics(0.55, 1.0))


@dataclass(frozen=True, slots=True, eq=False)
class Templates:
    """Each character of an alphabet, and last of all nothing, drawn in one window."""

    images: Darkness
    energies: Darkness  # of each: its product with itself
    distances: Darkness  # squared, from each to every other


def alphabet_of(word: Word, glyph: Glyph) -> str:
    """The digits of the script that a glyph is written in, and their separators."""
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
    at = drawn.box.moved(-(drawn.box.width // 2) - drawn.box.left, 0)
    return pasted(coverage(drawn.ink), at, _window(face.size))


@functools.lru_cache(maxsize=384)
def templates(face: Face, alphabet: str, optics: Optics) -> Templates:
    drawn = [optics.seen(_centred(char, face)) for char in alphabet]
    images = np.stack([*drawn, np.zeros_like(drawn[0])])
    rows = images.reshape(len(images), -1)
    overlaps = rows @ rows.T
    energies = overlaps.diagonal().copy()
    distances = np.maximum(energies - 2 * overlaps + energies[:, None], np.float32(1e-6))
    return Templates(images, energies, distances)


def match_glyphs(page: EvenPage, word: Word) -> str:
    """Left to right. Uses the place, typeface and digit script of each glyph, never its value."""
    if not word.glyphs:
        return ""
    seen = [_alone(page, glyph, word) for glyph in word.glyphs]
    alphabets = [alphabet_of(word, glyph) for glyph in word.glyphs]
    readings = (_read(word.glyphs, alphabets, seen, optics) for optics in _READING_OPTICS)
    return max(readings)[1]


def _alone(page: EvenPage, glyph: Glyph, word: Word) -> Darkness:
    """A glyph's window without its neighbours, which reach far into that of a narrow zero."""
    window = window_of(glyph)
    patch = page.darkness(window)
    patch = patch - np.percentile(patch, 30)
    for other in word.glyphs:
        if other is not glyph:
            left, right = other.box.left - window.left, other.box.right - window.left
            patch[:, max(left, 0) : max(right, 0)] = 0
    return np.asarray(patch.ravel(), np.float32)


def _read(
    glyphs: Sequence[Glyph], alphabets: Sequence[str], seen: Sequence[Darkness], optics: Optics
) -> tuple[float, str]:
    """The characters that explain most of the ink under these optics, and how much that is."""
    products, energies = [], []
    for glyph, alphabet, patch in zip(glyphs, alphabets, seen, strict=True):
        drawn = templates(glyph.face, alphabet, optics)
        products.append(drawn.images.reshape(-1, patch.size) @ patch)
        energies.append(drawn.energies)
    pairs = list(zip(products, energies, strict=True))
    best = [int(np.argmax(product / np.sqrt(energy + 1e-6))) for product, energy in pairs]
    explained = 0.0
    for _ in range(2):  # the ink's strength and the characters settle each other
        product = sum(float(p[choice]) for (p, _), choice in zip(pairs, best, strict=True))
        energy = sum(float(e[choice]) for (_, e), choice in zip(pairs, best, strict=True))
        strength = product / max(energy, 1e-6)
        explained = strength * product
        best = [int(np.argmax(2 * p - strength * e)) for p, e in pairs]
    chars = (
        alphabet[choice : choice + 1] for alphabet, choice in zip(alphabets, best, strict=True)
    )
    return round(explained, 3), "".join(chars)
