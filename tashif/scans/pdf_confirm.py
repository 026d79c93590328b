"""Confirms that a PDF's glyphs are the characters that the file says they are.

A glyph is confirmed by its shape, or by Tesseract reading it in the words that hold it.
"""

import unicodedata
from collections import Counter, defaultdict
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
from tashif.scans.pdf_glyphs import GlyphBox, Grey, PageInk, PdfGlyph
from tashif.scans.pdf_shapes import Dots, dots_of, looks_like
from tashif.scans.pdf_words import RIGHT_TO_LEFT, GlyphWord

MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")

_READINGS = ((RAW_LINE, 36), (LINE, 48), (RAW_LINE, 26), (RAW_LINE, 56))  # mode, pixels an em
_LEAST_LEAD = 2  # of readings for a glyph over those against: one alone may have lost a dot
_LEAST_AGREEMENT = 0.6  # between a reading and its word, for any of its letters to count
_ALEF_LAM = regex.compile("^([اأإآ])ل$")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")


class GlyphBook:
    """How the glyphs of one file have been read, so that few words need reading."""

    def __init__(self) -> None:
        self._votes: defaultdict[Hashable, Counter[str]] = defaultdict(Counter)

    def confirmed(self, words: Sequence[GlyphWord], ink: PageInk) -> list[GlyphWord]:
        """The words with each glyph's text as it is seen. Any other word is unscored."""
        by_shape = {g: _by_shape(g, ink.layers[g.layer]) for word in words for g in word.glyphs}
        dots = {g: dots_of(g, ink.layers[g.layer]) for g in by_shape if RIGHT_TO_LEFT.match(g.text)}
        keys = {glyph: _key(glyph, dots.get(glyph)) for glyph in by_shape}

        def seen(glyph: PdfGlyph) -> str:
            if glyph in dots and dots[glyph].rule_out(glyph.text):
                return ""
            return by_shape[glyph] or self._as_read(keys[glyph])

        for mode, em in _READINGS:
            for word in words:
                if not all(map(seen, word.glyphs)):
                    for glyph, text in _read_glyphs(word, ink.text, mode, em):
                        self._votes[keys[glyph]][text] += 1
        parts = []
        for word in words:
            glyphs = tuple(replace(glyph, text=seen(glyph)) for glyph in word.glyphs)
            parts += _parts(replace(word, glyphs=_composed(glyphs)))
        return parts

    def _as_read(self, key: Hashable) -> str:
        votes = self._votes[key]
        leads = (text for text, count in votes.items() if 2 * count - votes.total() >= _LEAST_LEAD)
        return next(leads, "")


def _composed(glyphs: Sequence[PdfGlyph]) -> tuple[PdfGlyph, ...]:
    """An accent that is drawn apart is one glyph with its letter, as a truth writes the two."""
    joined: list[PdfGlyph] = []
    for glyph in glyphs:
        pair = unicodedata.normalize("NFC", joined[-1].text + glyph.text) if joined else ""
        if joined and len(pair) < len(joined[-1].text + glyph.text):
            joined[-1] = replace(
                joined[-1], text=pair, box=GlyphBox.around((joined[-1].box, glyph.box))
            )
        else:
            joined.append(glyph)
    return tuple(joined)


def _key(glyph: PdfGlyph, dots: Dots | None) -> Hashable:
    """Equal for two uses of one glyph of a font. Letters may differ in nothing but their dots."""
    if glyph.text.isdigit():  # digits are of one size, so one cannot speak for another
        return glyph
    size = round(50 * glyph.box.width / glyph.em), round(50 * glyph.box.height / glyph.em)
    return glyph.font, glyph.text, size, dots


def _by_shape(glyph: PdfGlyph, layer: Grey) -> str:
    if len(glyph.text) > 1 or (glyph.text.isalpha() and RIGHT_TO_LEFT.match(glyph.text)):
        return ""
    # Beside Arabic a file may give either bracket of a pair.
    alike = looks_like(glyph, layer)
    return next((t for t in (glyph.text, glyph.text.translate(MIRRORED)) if t in alike), "")


def _read_glyphs(word: GlyphWord, ink: Grey, mode: int, em: int) -> Iterator[tuple[PdfGlyph, str]]:
    """Each glyph with its letters in order, or with none if Tesseract reads it as others."""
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
        else:
            yield glyph, ""
        start += len(text)


def _in_order(ligature: str, reading: str) -> str:
    """A ligature's letters come out of a PDF in either order. Alef never joins a later lam."""
    if ligature in ("لا", "لأ", "لإ", "لآ") or _ALEF_LAM.match(ligature):
        return _ALEF_LAM.sub(r"ل\1", ligature)
    return ligature if ligature in reading else ligature[::-1]


def _crop(word: GlyphWord, ink: Grey, em: int) -> Grey:
    """The word alone, black on white."""
    own = ink[word.box.grown(1, 1).window]
    scale = em / word.em
    size = max(1, round(own.shape[1] * scale)), max(1, round(own.shape[0] * scale))
    sized = cv2.resize(own, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    padded = np.pad(sized * (255 / max(int(sized.max()), 1)), em // 4)
    return (255 - padded).astype(np.uint8)


def _parts(word: GlyphWord) -> list[GlyphWord]:
    """Where words are not spaced, a character that is not confirmed costs only itself."""
    if all(glyph.text for glyph in word.glyphs):
        return [word]
    runs = [list(run) for _, run in groupby(word.glyphs, lambda g: bool(_UNSPACED.match(g.text)))]
    parts = [GlyphWord.of(run) for run in runs]
    return [part if all(g.text for g in part.glyphs) else part.unscored() for part in parts]
