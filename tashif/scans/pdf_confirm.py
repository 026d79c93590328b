"""Confirms that a PDF's glyphs are the characters that the file says they are.

A glyph is confirmed by its shape, or by Tesseract reading it in any word that holds it.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import cv2
import numpy as np
import regex
from rapidfuzz.distance import Levenshtein

from tashif.documents.truth_form import truth_form
from tashif.ocr.tesseract_setup import installed_languages
from tashif.ocr.warm import LINE, RAW_LINE, read_crop
from tashif.scans.languages import languages_of
from tashif.scans.pdf_glyphs import Glyph, Grey, PageInk
from tashif.scans.pdf_shapes import looks_like
from tashif.scans.pdf_words import RIGHT_TO_LEFT, Word

MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")

_READINGS = ((RAW_LINE, 36), (LINE, 48), (RAW_LINE, 26))  # Tesseract's mode, pixels to the em
_LEAST_AGREEMENT = 0.6  # between a reading and its word, for any of its letters to count
_ALEF_LAM = regex.compile("^([اأإآ])ل$")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


class GlyphBook:
    """The glyphs of one file that have been read, so that few words need reading."""

    def __init__(self) -> None:
        self._read: dict[Hashable, str] = {}

    def confirmed(self, words: Sequence[Word], ink: PageInk) -> list[Word]:
        """The words with each glyph's text as it is seen. Any other word is unscored."""
        by_shape = {g: _by_shape(g, ink.layers[g.layer]) for word in words for g in word.glyphs}
        by_place: dict[Hashable, str] = {}

        def book(glyph: Glyph) -> tuple[dict[Hashable, str], Hashable]:
            if glyph.text.isdigit():  # digits are of one size, so one cannot speak for another
                return by_place, glyph
            size = round(50 * glyph.box.width / glyph.em), round(50 * glyph.box.height / glyph.em)
            return self._read, (glyph.font, glyph.text, size)

        def seen(glyph: Glyph) -> str:
            texts, key = book(glyph)
            return by_shape[glyph] or texts.get(key, "")

        for mode, em in _READINGS:
            for word in words:
                if not all(map(seen, word.glyphs)):
                    for glyph, text in _read_glyphs(word, ink.text, mode, em):
                        texts, key = book(glyph)
                        texts.setdefault(key, text)
        return [
            part
            for word in words
            for part in _parts(
                replace(word, glyphs=tuple(replace(g, text=seen(g)) for g in word.glyphs))
            )
        ]


def _by_shape(glyph: Glyph, layer: Grey) -> str:
    if len(glyph.text) > 1 or (glyph.text.isalpha() and RIGHT_TO_LEFT.match(glyph.text)):
        return ""
    # Beside Arabic a file may give either bracket of a pair.
    alike = looks_like(glyph, layer)
    return next((t for t in (glyph.text, glyph.text.translate(MIRRORED)) if t in alike), "")


def _read_glyphs(word: Word, ink: Grey, mode: int, em: int) -> Iterator[tuple[Glyph, str]]:
    """The glyphs that Tesseract reads as the file gives them, with their letters in order."""
    claimed = "".join(glyph.text for glyph in word.glyphs)
    is_backwards = bool(RIGHT_TO_LEFT.search(claimed))
    language = languages_of(claimed)[0]
    if language not in installed_languages():
        return
    reading = truth_form("".join(read_crop(_crop(word, ink, em), language, mode).text.split()))
    glyphs = word.glyphs[::-1] if is_backwards else word.glyphs
    texts = [_in_order(g.text, reading) if is_backwards else g.text for g in glyphs]
    if Levenshtein.normalized_similarity("".join(texts), reading) < _LEAST_AGREEMENT:
        return
    agreed = [
        block for block in Levenshtein.opcodes("".join(texts), reading) if block.tag == "equal"
    ]
    start = 0
    for glyph, text in zip(glyphs, texts, strict=True):
        if any(block.src_start <= start <= block.src_end - len(text) for block in agreed):
            is_bracket = text != text.translate(MIRRORED)  # which way it faces is not read
            if not (is_bracket and is_backwards):
                yield glyph, text
        start += len(text)


def _in_order(ligature: str, reading: str) -> str:
    """A ligature's letters come out of a PDF in either order. Alef never joins a later lam."""
    if ligature in ("لا", "لأ", "لإ", "لآ") or _ALEF_LAM.match(ligature):
        return _ALEF_LAM.sub(r"ل\1", ligature)
    return ligature if ligature in reading else ligature[::-1]


def _crop(word: Word, ink: Grey, em: int) -> Grey:
    """The word alone, black on white."""
    own = ink[word.box.grown(1, 1).window]
    scale = em / word.em
    size = max(1, round(own.shape[1] * scale)), max(1, round(own.shape[0] * scale))
    sized = cv2.resize(own, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    padded = np.pad(sized * (255 / max(int(sized.max()), 1)), em // 4)
    return (255 - padded).astype(np.uint8)


def _parts(word: Word) -> list[Word]:
    """Where words are not spaced, a character that is not confirmed costs only itself."""
    if all(glyph.text for glyph in word.glyphs):
        return [word]
    runs = [list(run) for _, run in groupby(word.glyphs, lambda g: bool(_UNSPACED.match(g.text)))]
    parts = [Word.of(run) for run in runs]
    return [part if all(g.text for g in part.glyphs) else part.unscored() for part in parts]
