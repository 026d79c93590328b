"""Glyphs gathered into words by their places, and words that plain text cannot stand for."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

import numpy as np
import regex
from scipy.sparse.csgraph import connected_components

from tashif.scans.pdf_glyphs import GlyphBox, PdfGlyph
from tashif.scans.pdf_marks import Marks

RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")

# In ems.
_SAME_BASELINE = 0.1
_SPACE = 0.1
_WIDEST_TRACKING = 0.35
_ARABIC_JOIN, _ARABIC_SPACE = 0.12, 0.2
_WIDEST_SPACED_OUT = 1.0
_FRACTION_REACH = 0.6


@dataclass(frozen=True, slots=True)
class GlyphWord:
    glyphs: tuple[PdfGlyph, ...]  # from left to right; none if it is unscored
    box: GlyphBox
    baseline: float
    em: float

    @classmethod
    def of(cls, glyphs: Sequence[PdfGlyph]) -> "GlyphWord":
        box = GlyphBox.around(glyph.box for glyph in glyphs)
        return cls(tuple(glyphs), box, glyphs[0].baseline, max(glyph.em for glyph in glyphs))

    def unscored(self) -> "GlyphWord":
        return GlyphWord((), self.box, self.baseline, self.em)


def find_words(glyphs: Sequence[PdfGlyph], marks: Marks) -> list[GlyphWord]:
    """Every word and mark. What touches a mark, or is set on two levels, is one unscored word."""
    words = [word for row in _on_baselines(glyphs) for word in _without_spaced_out(_split(row))]
    em = median(word.em for word in words) if words else 1.0
    fractions = [box for bar in marks.bars if (box := _fraction(bar, words))]
    for box in (*marks.drawn, *marks.stray, *fractions):
        words.append(GlyphWord((), box, min(box.bottom, box.middle[1] + em / 3), em))
    return [group[0] if len(group) == 1 else _as_one(group) for group in _touching(words)]


def _on_baselines(glyphs: Sequence[PdfGlyph]) -> list[list[PdfGlyph]]:
    rows: list[list[PdfGlyph]] = []
    for glyph in sorted(glyphs, key=lambda glyph: glyph.baseline):
        if rows and glyph.baseline - rows[-1][-1].baseline < _SAME_BASELINE * glyph.em:
            rows[-1].append(glyph)
        else:
            rows.append([glyph])
    return [sorted(row, key=lambda glyph: glyph.start) for row in rows]


def _split(row: list[PdfGlyph]) -> Iterator[GlyphWord]:
    words, unsure = [[row[0]]], set()
    has_arabic = any(RIGHT_TO_LEFT.search(glyph.text) for glyph in row)
    for before, after in pairwise(row):
        gap = (after.start - max(g.end for g in words[-1][-3:])) / max(before.em, after.em)
        widest_join, least_space = _gap_limits(before.span != after.span, has_arabic)
        if gap > least_space:
            words.append([])
        elif gap > widest_join:
            unsure.add(after)
        words[-1].append(after)
    for glyphs in words:
        word = GlyphWord.of(glyphs)
        is_level = np.ptp([glyph.baseline for glyph in glyphs]) < _SAME_BASELINE * word.em
        is_plain = is_level and not any(g.is_overprinted or g in unsure for g in glyphs)
        yield word if is_plain else word.unscored()


def _gap_limits(is_spaced: bool, has_arabic: bool) -> tuple[float, float]:
    """The widest gap inside a word and the narrowest between two. In between, it may be either."""
    if not has_arabic:
        limit = _SPACE / 2 if is_spaced else _WIDEST_TRACKING
        return limit, limit
    # In a line with Arabic, pdfium loses some of the file's spaces and moves others.
    return _ARABIC_JOIN, _ARABIC_JOIN if is_spaced else _ARABIC_SPACE


def _without_spaced_out(words: Iterable[GlyphWord]) -> Iterator[GlyphWord]:
    """S P A C E D letters as one unscored word, since nothing says where their words end."""
    runs: list[list[GlyphWord]] = []
    for word in words:
        last = runs[-1][-1] if runs else word.unscored()
        is_near = word.box.left - last.box.right < _WIDEST_SPACED_OUT * word.em
        if is_near and _is_fragment(last) and _is_fragment(word):
            runs[-1].append(word)
        else:
            runs.append([word])
    for run in runs:
        yield from [_as_one(run)] if sum(len(w.glyphs) == 1 for w in run) >= 3 else run


def _is_fragment(word: GlyphWord) -> bool:
    """A letter, or two that kerning keeps together."""
    return 0 < len(word.glyphs) <= 2 and all(g.text.lower() != g.text.upper() for g in word.glyphs)


def _fraction(bar: GlyphBox, words: Sequence[GlyphWord]) -> GlyphBox | None:
    """Around the words that stand centred just over and under a bar no wider than they are."""
    near = [word for word in words if bar.grown(0, _FRACTION_REACH * word.em).meets(word.box)]
    over = [word.box for word in near if word.baseline < bar.middle[1]]
    under = [word.box for word in near if word.baseline >= bar.middle[1]]
    if not over or not under:
        return None
    parts, slack = (GlyphBox.around(over), GlyphBox.around(under)), near[0].em / 4
    is_centred = all(abs(part.middle[0] - bar.middle[0]) < slack for part in parts)
    fits = abs(bar.width - max(part.width for part in parts)) < 2 * slack
    return GlyphBox.around(parts) if is_centred and fits else None


def _touching(words: Sequence[GlyphWord]) -> list[list[GlyphWord]]:
    if not words:
        return []
    left, top, right, bottom = np.array([_reach(word) for word in words]).T
    meets = (left[:, None] < right) & (top[:, None] < bottom)
    # Words on one baseline have been told apart already, by the pen and not by their ink.
    baseline = np.array([word.baseline if word.glyphs else np.nan for word in words])
    is_level = abs(baseline[:, None] - baseline) < _SAME_BASELINE * min(w.em for w in words)
    count, labels = connected_components(meets & meets.T & ~is_level, directed=False)
    groups: list[list[GlyphWord]] = [[] for _ in range(count)]
    for word, label in zip(words, labels, strict=True):
        groups[label].append(word)
    return groups


def _reach(word: GlyphWord) -> GlyphBox:
    """Without the ascenders and descenders, which may pass those of the next line."""
    box = word.box
    if word.glyphs:  # an Arabic zero fills little of its room
        start, end = word.glyphs[0].start, word.glyphs[-1].end
        top = word.baseline - 0.65 * word.em
        box = GlyphBox(min(box.left, start), top, max(box.right, end), word.baseline)
    return box.grown(_SPACE * word.em, 0)


def _as_one(words: Sequence[GlyphWord]) -> GlyphWord:
    box, em = GlyphBox.around(word.box for word in words), max(word.em for word in words)
    main = min(words, key=lambda word: abs(word.baseline - box.middle[1] - em / 3))
    return GlyphWord((), box, main.baseline, em)
