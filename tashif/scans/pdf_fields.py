"""A PDF's confirmed glyphs as the fields and words that the judge and the traps work on."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from statistics import median

import cv2
import numpy as np
import regex

from tashif.fonts.families import FAMILIES
from tashif.fonts.library import coverage
from tashif.render.look_alikes import ambiguous_in
from tashif.render.page import Box, Face, Pixels
from tashif.render.shaping import draw_word
from tashif.scans.languages import languages_of
from tashif.scans.page_fields import page_fields
from tashif.scans.pdf_glyphs import GlyphBox, PdfGlyph
from tashif.scans.pdf_order import TypedWord
from tashif.scans.spellings import Span, Spot
from tashif.scans.value_places import Value, WordPage
from tashif.search.pdf_source import PdfField, PdfWord
from tashif.textops.markup.unscored import UNSCORED

_PLAIN_FONT = "LiberationSans-Regular"
_SAMPLES = 4  # words of one font, by which the most alike of ours is chosen
_LEAST_EM = 8  # pixels
_INDIC = regex.compile("[٠-٩۰-۹]")
_FIGURE = regex.compile(r"[0-9٠-٩۰-۹]+(?:[-.,/:٫٬][0-9٠-٩۰-۹]+)*")
_CODE = regex.compile(r"[0-9A-Za-z]+(?:[-.,/:][0-9A-Za-z]+)*")
_IDEOGRAPH = regex.compile(r"\p{Han}")


@dataclass(frozen=True, slots=True)
class _Stretch:
    """Glyphs of one word and one script, in typed order."""

    glyphs: tuple[PdfGlyph, ...]
    language: str
    spaced: bool

    @property
    def text(self) -> str:
        return "".join(glyph.text for glyph in self.glyphs)

    @property
    def box(self) -> Box:
        return _whole(GlyphBox.around(glyph.box for glyph in self.glyphs))

    @property
    def size(self) -> int:
        return max(_LEAST_EM, round(self.glyphs[0].em))

    @property
    def font(self) -> tuple[str, str]:
        return self.glyphs[0].font, self.language


def word_page(lines: Sequence[Sequence[TypedWord]]) -> WordPage:
    """With the words whose typed order is unsure as they stand: a date is one either way."""
    return WordPage([[word.located(word.text or UNSCORED) for word in line] for line in lines])


def pdf_fields(
    lines: Sequence[Sequence[TypedWord]], values: Mapping[Spot, Value], luma: Pixels, chinese: str
) -> tuple[PdfField, ...]:
    """`values` are at their spots in `word_page`. `chinese` is the page's model for ideographs."""
    page, typed = word_page(lines), [word for line in lines for word in line]
    in_truth = list(accumulate((len(word.label) + 1 for word in typed), initial=0))

    def truth_span(span: Span) -> tuple[int, int]:
        first, last = page.word_at(span.start), page.word_at(span.end - 1)
        start = span.start - page.starts[first] if typed[first].is_scored else 0
        end = span.end - page.starts[last] if typed[last].is_scored else len(UNSCORED)
        return in_truth[first] + start, in_truth[last] + end

    located = page_fields(page, values, "")
    stretches = {spot: list(_stretches(page, typed, spot, chinese)) for spot in located}
    fonts = _nearest_fonts([each for own in stretches.values() for each in own], luma)
    usual = Face(_PLAIN_FONT, round(median(s.size for own in stretches.values() for s in own)))
    size = luma.shape[1], luma.shape[0]
    fields = []
    for spot, field in located.items():
        first, value = typed[page.word_at(spot[0].start)], values.get(spot)
        kind, text, role = value.part.kind if value else "text", field.text, field.role
        if value or first.is_scored:
            words = [_word(each, fonts, kind == "code") for each in stretches[spot]]
        else:  # like a formula, it has a place and is never read
            box, text, role = _whole(first.box), UNSCORED, "unscored"
            words = [PdfWord(text, "math", usual, box, box.bottom, (box.left, box.right))]
        if words := [replace(word, box=word.box.clipped(*size)) for word in words]:
            spans = tuple(map(truth_span, spot))
            line, path = field.line or 0, field.path or ""
            fields.append(PdfField(role, text, line, tuple(words), spans, kind, path))
    return tuple(fields)


def _whole(box: GlyphBox) -> Box:
    left, top = max(0, math.floor(box.left)), max(0, math.floor(box.top))
    return Box(left, top, max(left + 1, math.ceil(box.right)), max(top + 1, math.ceil(box.bottom)))


def _stretches(
    page: WordPage, typed: Sequence[TypedWord], spot: Spot, chinese: str
) -> Iterator[_Stretch]:
    for span in spot:
        for index in range(page.word_at(span.start), page.word_at(span.end - 1) + 1):
            glyphs = typed[index].glyphs
            starts = accumulate((len(glyph.text) for glyph in glyphs), initial=page.starts[index])
            own = [g for g, at in zip(glyphs, starts, strict=False) if span.start <= at < span.end]
            languages = [_language(glyph.text, chinese) for glyph in own]
            # Punctuation goes with what stands before it.
            first = next(filter(None, languages), "eng")
            filled = list(accumulate(languages, lambda a, b: b or a, initial=first))[1:]
            spaced = True
            for language, group in groupby(zip(own, filled, strict=True), lambda pair: pair[1]):
                run = tuple(glyph for glyph, _ in group)
                for part in [(glyph,) for glyph in run] if language == chinese else [run]:
                    yield _Stretch(part, language, spaced)
                    spaced = False


def _language(text: str, chinese: str) -> str:
    if _INDIC.match(text):
        return "indic"
    if _IDEOGRAPH.match(text):
        return chinese
    return "" if not text.isalnum() else "eng" if text.isascii() else languages_of(text)[0]


def _word(stretch: _Stretch, fonts: Mapping[tuple[str, str], str], is_code: bool) -> PdfWord:
    glyphs, text, font = stretch.glyphs, stretch.text, fonts[stretch.font]
    # Where a font draws O as 0, no damage is to blame for that.
    has_letters = is_code and text.isascii() and not ambiguous_in(text, font)
    spans = [found.span() for found in (_CODE if has_letters else _FIGURE).finditer(text)]
    starts = accumulate((len(glyph.text) for glyph in glyphs), initial=0)
    figures = [
        (glyph.text, _whole(glyph.box).left, _whole(glyph.box).right)
        for glyph, at in zip(glyphs, starts, strict=False)
        if len(glyph.text) == 1 and any(start <= at < end for start, end in spans)
    ]
    return PdfWord(
        text,
        stretch.language,
        Face(font, stretch.size),
        stretch.box,
        round(glyphs[0].baseline),
        (round(min(glyph.start for glyph in glyphs)), round(max(glyph.end for glyph in glyphs))),
        tuple(sorted(figures, key=lambda figure: figure[1])),
        stretch.spaced,
        list(fonts).index(stretch.font),
    )


def _nearest_fonts(stretches: Sequence[_Stretch], luma: Pixels) -> dict[tuple[str, str], str]:
    """For each of the PDF's fonts in each language, the one of ours that draws it most alike."""
    by_font = defaultdict(list)
    for stretch in stretches:
        by_font[stretch.font].append(stretch)
    nearest = {}
    for (own, language), words in by_font.items():
        script = {"ara": "arabic", "indic": "arabic", "eng": "latin"}.get(language, language)
        fonts = [
            family.font(style)
            for family in FAMILIES.values()
            if family.script in (script, "symbols") and family.genre != "hand"
            for style in family.styles
        ]
        # Figures first, since their rivals are drawn in it.
        words.sort(key=lambda word: (-sum(map(str.isdecimal, word.text)), -len(word.text)))
        nearest[own, language] = min(
            fonts, key=lambda font: sum(_unlikeness(word, font, luma) for word in words[:_SAMPLES])
        )
    return nearest


def _unlikeness(stretch: _Stretch, font: str, luma: Pixels) -> float:
    seen = luma[stretch.box.slices].astype(np.float32)
    if not seen.size or any(c.isalnum() and c not in coverage(font) for c in stretch.text):
        return 2.0
    ink = draw_word(stretch.text, Face(font, stretch.size)).ink
    fitted = cv2.resize(ink, seen.shape[::-1], interpolation=cv2.INTER_LINEAR).astype(np.float32)
    likeness = abs(float(cv2.matchTemplate(seen, fitted, cv2.TM_CCOEFF_NORMED)[0, 0]))
    return 1 - likeness + float(abs(np.log(np.divide(ink.shape, seen.shape))).sum())
