"""The pieces of a page that we drew, whose every glyph is known."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from tashif.ocr.cleaning import Darkness, EvenPage
from tashif.ocr.glyphs import letters_of, pasted, window_of
from tashif.ocr.optics import coverage
from tashif.render.page import Box, Face, Page, PlacedField, Word
from tashif.render.shaping import draw_word
from tashif.validate.legibility import limits
from tashif.validate.legibility import piece as pieces
from tashif.validate.legibility.landmarks import (
    find_clear,
    find_gaps,
    find_marks,
    find_strokes,
    with_fine_marks,
)
from tashif.validate.legibility.piece import Piece
from tashif.validate.legibility.rival_glyphs import rival_glyphs
from tashif.validate.legibility.rival_words import nearest_names, rival_words

SCRIPTS = {
    "ara": "arabic",
    "indic": "indic",
    "chi_sim": "chinese",
    "chi_tra": "chinese",
    "math": "math",
}


class Rivalry(NamedTuple):
    """What a word's field says that it could be taken for."""

    names: tuple[str, ...]  # the nearest words among the other names that the field could hold
    letters: str  # that its glyphs could be


def drawn_pieces(
    page: Page, even: EvenPage, rivals: Mapping[str, Sequence[str]], known: dict[object, Piece]
) -> Iterator[Piece]:
    """`known` holds pieces by what they look like, so none is prepared twice, wherever it is."""
    # Small print needs closer checks. A page that states no resolution has none, and stands in a
    # stored set, whose measured damage must not move.
    closely = page.dpi is not None
    for field in page.fields:
        letters = letters_of(field.words)
        names = () if letters else rivals.get(field.id, ())
        is_struck = field.status == "struck"
        for run in field.runs:
            script = SCRIPTS.get(run.language, "latin")
            for word in run.words:
                window = _window(word)
                clean, paper = even.darkness(window), even.paper_level(word.box)
                rivalry = Rivalry(nearest_names(word.text, names), letters)
                shape = word.ink.shape, word.baseline - word.box.top, len(word.glyphs)
                pixels = hash((clean.shape, clean.tobytes(), word.ink.tobytes()))
                key = (
                    word.text,
                    word.face,
                    script,
                    is_struck,
                    rivalry,
                    closely,
                    paper,
                    shape,
                    pixels,
                )
                if piece := known.get(key):
                    drawn = None if is_struck else word
                    yield replace(piece, field=field.id, box=word.box, window=window, word=drawn)
                elif word.ink.any():
                    known[key] = _piece(field, word, script, window, clean, paper, rivalry, closely)
                    yield known[key]


def _window(word: Word) -> Box:
    em = word.face.size
    window = word.box.grown(round(limits.WINDOW_BESIDE * em), round(limits.WINDOW_ABOVE * em))
    return Box.around([window, *map(window_of, word.glyphs)]) if word.glyphs else window


@functools.lru_cache(maxsize=256)
def _dot_area(face: Face, script: str) -> float:
    """Of the smallest mark that has a meaning in the script."""
    if script == "indic":
        return max(
            limits.SMALLEST_DOT,
            min(float(coverage(draw_word(mark, face).ink).sum()) for mark in "٠٫"),
        )
    if script != "arabic":
        return max(limits.SMALLEST_DOT, float(coverage(draw_word(".", face).ink).sum()))
    ink = draw_word("ب", face).ink
    count, _, stats, _ = cv2.connectedComponentsWithStats((ink > 127).astype(np.uint8))
    if count < 3:  # the dot touches its letter
        return (limits.JOINED_DOT * face.size) ** 2
    return max(limits.SMALLEST_DOT, float(stats[1:, cv2.CC_STAT_AREA].min()))


@functools.lru_cache(maxsize=256)
def _gauge(face: Face, script: str) -> float:
    if script == "arabic":
        return float(2 * (_dot_area(face, script) / np.pi) ** 0.5)
    if script == "indic":
        return max(draw_word("٩", face).box.height, draw_word("٢", face).box.height)
    if script == "latin":
        return draw_word("8", face).box.height
    return limits.PLAIN_GAUGE * face.size


def _ink_limits(word: Word, script: str, is_struck: bool, closely: bool) -> limits.InkLimits:
    if script == "indic":
        usual = limits.INDIC_NUMBERS
    elif not is_struck and len(word.glyphs) == len(word.text):
        usual = limits.NUMBERS
    else:
        usual = limits.IDEOGRAPHS if script == "chinese" else limits.WORDS
    is_lone_letter = len(word.text) == 1 and not word.glyphs
    return limits.closer(usual, script, is_lone_letter) if closely else usual


def _piece(
    field: PlacedField,
    word: Word,
    script: str,
    window: Box,
    clean: Darkness,
    paper_level: float,
    rivalry: Rivalry,
    closely: bool,
) -> Piece:
    em = word.face.size
    inner = pieces.within(word.box, window)
    own = pasted(coverage(word.ink), word.box, window)
    strength = max(limits.FAINTEST_PRINT, float(np.vdot(clean, own) / np.vdot(own, own)))
    is_struck = field.status == "struck"
    if is_struck:  # the stroke through it has to last as well
        pieces.part(own, inner)[:] = np.clip(pieces.part(clean, inner) / strength, 0, 1)

    dot_area = _dot_area(word.face, script)
    # The dot of a Latin i carries no meaning; points and commas, which sit low, do.
    first_row = (
        round(word.baseline - window.top - limits.POINT_HEIGHT * em) if script == "latin" else 0
    )
    marks, mark_weights = find_marks(own, dot_area, first_row)
    if closely and script == "arabic":
        marks, mark_weights = with_fine_marks(own, dot_area, marks, mark_weights)
    zones = () if is_struck else _speck_zones(word, script)
    clear = find_clear(clean, strength, [(pieces.within(z, window), g) for z, g in zones])
    gaps, gap_weights = find_gaps(
        clean,
        strength,
        dot_area,
        _points(word, script, window) if closely and not is_struck else (),
    )
    stroke_window = 2 * round(limits.STROKE_REACH * em) + 1
    strokes, least_ink = find_strokes(own, stroke_window, limits.THINNEST_STROKE[closely])
    is_lone_digit = closely and script == "indic" and len(word.glyphs) == 1
    lean = limits.LONE_DIGIT_LEAN if is_lone_digit else limits.RIVAL_LEAN
    # A lone stroke fills its box, and has a shape only against the paper beside it.
    is_stroke = closely and min(word.box.width, word.box.height) < limits.LONE_STROKE * em
    glanced = pieces.within(word.box.grown(2, 2), window) if is_stroke else inner
    return Piece(
        field=field.id,
        text=word.text,
        script=script,
        box=word.box,
        window=window,
        inner=inner,
        ink_limits=_ink_limits(word, script, is_struck, closely),
        em=em,
        gauge=_gauge(word.face, script),
        clean=clean,
        own=own,
        neighbours=pieces.neighbours_of(own, clean, strength),
        strength=strength,
        levels=strength * paper_level,
        dot_area=dot_area,
        marks=marks,
        mark_weights=mark_weights,
        clear=clear,
        gaps=gaps,
        gap_weights=gap_weights,
        strokes=strokes,
        stroke_window=stroke_window,
        least_ink=least_ink,
        glance=pieces.glance_at(clean, glanced),
        glanced=glanced,
        word=None if is_struck else word,
        rivals=None if is_struck else rival_words(word, window, own, marks, rivalry.names, closely),
        rival_glyphs=() if is_struck else tuple(rival_glyphs(word, window, rivalry.letters, lean)),
    )


def _speck_zones(word: Word, script: str) -> Iterator[tuple[Box, int]]:
    """Where a speck would change the reading, and the pixels of paper that it needs around it."""
    em = word.face.size
    if script == "arabic" and any(char.isalpha() for char in word.text):
        yield word.box.grown(0, round(limits.DOT_REACH * em)), 1
    if word.glyphs:
        glyphs = word.glyphs
        beside, into = round(limits.SPECK_BESIDE * em), round(limits.SPECK_WITHIN * em)
        low, bottom = word.baseline - round(limits.SPECK_HEIGHT * em), word.baseline + into
        top = word.baseline - round(limits.ZERO_HEIGHT * em) if script == "indic" else low
        first, last = glyphs[0].box, glyphs[-1].box
        yield Box(first.left - beside, top, first.left + into, bottom), 0
        yield Box(last.right - into, top, last.right + beside, bottom), 0
        for left, right in pairwise(glyphs):
            # Beside a separator, a speck could only turn it into another, which a rival covers.
            if (left.char + right.char).isalnum():
                yield Box(left.box.right - into, low, right.box.left + into, bottom), 0


def _points(word: Word, script: str, window: Box) -> Iterator[tuple[int, int, Darkness]]:
    """Each point or Arabic zero that could be added: its corner in the window, and its ink."""
    if script == "indic":
        reach = round(limits.ZERO_BESIDE * word.face.size)
        char, middles = "٠", [word.box.left - reach, word.box.right + reach]
    else:
        pairs = (pair for pair in pairwise(word.glyphs) if (pair[0].char + pair[1].char).isalnum())
        char, middles = ".", [(left.box.right + right.box.left) // 2 for left, right in pairs]
    if middles:
        point = draw_word(char, word.face)
        ink, top = coverage(point.ink), word.baseline + point.box.top - window.top
        for middle in middles if word.glyphs and top >= 0 else ():
            yield middle - point.box.width // 2 - window.left, top, ink
