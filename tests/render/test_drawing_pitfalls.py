"""Faults that other generators draw under a full label. Most run with and without Raqm."""

import gzip
import io
import re
from dataclasses import replace

import cv2
import numpy as np
import pytesseract
import pytest
import regex
from bidi import get_display
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageFont

from tashif.documents.model import Field
from tashif.fonts.families import FAMILIES, families_for
from tashif.fonts.library import font_source, register_font
from tashif.render.bidi import embedding_levels, first_direction, visual_order
from tashif.render.markdown import line_markdown
from tashif.render.page import Face
from tashif.render.shaping import MissingGlyphError, draw_word, shaper_name

NASKH = Face("NotoNaskhArabic-Regular", 48)
ARABIC_FAMILIES = families_for("arabic", "sans", "serif", "hand")


def left_to_right(page):
    return [word.text for word in sorted(page.fields[0].words, key=lambda word: word.box.left)]


def pieces(ink):
    return cv2.connectedComponents((ink > 100).astype(np.uint8))[0] - 1


def drawn_unshaped(forms):
    """Presentation forms as they stand, from left to right, with no shaper at all."""
    font = ImageFont.truetype(
        io.BytesIO(font_source(NASKH.font).read_bytes()),
        NASKH.size,
        layout_engine=ImageFont.Layout.BASIC,
    )
    sheet = Image.new("L", (400, 120))
    ImageDraw.Draw(sheet).text((20, 80), forms, 255, font, anchor="ls")
    return np.asarray(sheet.crop(sheet.getbbox()))


def likeness(first, second):
    first, second = (cv2.resize(cv2.blur(ink, (5, 5)), (96, 32)) for ink in (first, second))
    return np.corrcoef(first.ravel(), second.ravel())[0, 1]


def test_the_shaper_in_use_is_named(shaper):
    assert shaper_name() == shaper


@pytest.mark.parametrize("family", ARABIC_FAMILIES, ids=lambda family: family.name)
def test_letters_join_in_every_family(shaper, family):
    face = Face(family.font(), 48)
    assert pieces(draw_word("سلمع", face).ink) == 1
    assert pieces(draw_word("س ل م ع", face).ink) == 4


def test_the_first_word_is_rightmost_and_tesseract_reads_it(shaper, write, style):
    naskh = replace(style, typefaces=replace(style.typefaces, arabic=FAMILIES["NotoNaskhArabic"]))
    page = write("أرز بسمتي", style=naskh)
    assert left_to_right(page) == ["بسمتي", "أرز"]
    crop = page.image[page.fields[0].box.grown(20, 15).slices]
    assert "أرز بسمتي" in pytesseract.image_to_string(crop, "ara", "--psm 7")


def test_a_word_is_shaped_exactly_once(shaper):
    forms = "\ufe8d\ufef9\ufee3\ufe8e\ufead\ufe8d\ufe95"
    ink = draw_word("الإمارات", NASKH).ink
    assert likeness(ink, drawn_unshaped(forms[::-1])) > 0.85
    assert likeness(ink, drawn_unshaped(forms)) < 0.5


def test_vowel_marks_are_in_both_image_and_truth(shaper, write):
    assert pieces(draw_word("مُؤَكَّد", NASKH).ink) >= pieces(draw_word("مؤكد", NASKH).ink) + 2
    assert write("مُؤَكَّد").fields[0].text == "مُؤَكَّد"


@pytest.mark.parametrize(
    "typed", ["السلام", "\ufe8d\ufedf\ufeb4\ufefc\ufee1", "\u200fالسلام\u202c"]
)
def test_the_label_has_plain_letters_in_logical_order(shaper, write, typed):
    assert write(typed).fields[0].text == line_markdown([Field("f", "text", typed)]) == "السلام"


def test_mixed_runs_are_ordered_and_brackets_mirrored(shaper, write):
    page = write("الصنف UHT milk 12 (كرتون)")
    assert left_to_right(page) == ["(كرتون)", "UHT", "milk", "12", "الصنف"]
    ink = page.fields[0].words[-1].ink
    for edge in (ink, ink[:, ::-1]):  # a bracket bulges outwards at half its height
        rows = np.flatnonzero(edge[:, :8].max(axis=1) > 100)
        reach = (edge[rows] > 100).argmax(axis=1)
        assert reach[len(rows) // 2] < min(reach[0], reach[-1])


def test_levels_and_order_follow_unicodes_own_test(shared_data):
    with gzip.open(
        shared_data / "unicode" / "BidiCharacterTest.txt.gz", "rt", encoding="utf-8"
    ) as file:
        cases = [line.strip().split(";") for line in file if line[0] not in "#\n"]
    assert len(cases) > 90_000
    wrong = []
    for codes, _, paragraph, levels, order in cases:
        text = "".join(chr(int(code, 16)) for code in codes.split())
        # Drawn text has no tabs, embeddings or isolates.
        if regex.search("[\t\u202a-\u202e\u2066-\u2069]", text):
            continue
        found = embedding_levels(text, "rtl" if paragraph == "1" else "ltr")
        kept = {i: int(level) for i, level in enumerate(levels.split()) if level != "x"}
        shown = [list(kept)[i] for i in visual_order([found[i] for i in kept])]
        if {i: found[i] for i in kept} != kept or shown != list(map(int, order.split())):
            wrong.append(codes)
    assert wrong == []


PLAIN_WORDS = [
    "أرز",
    "كيس",
    "rice",
    "3ali",
    "5",
    "120",
    "٩",
    "٧٥",
    "@",
    "(",
    ")",
    "(أرز)",
    "milk)",
    "و12",
]


@given(
    st.lists(st.sampled_from(PLAIN_WORDS), min_size=2, max_size=7), st.sampled_from(["ltr", "rtl"])
)
def test_words_stand_where_the_algorithm_puts_their_characters(write, words, base):
    text = " ".join(words)
    field = write(text, base=base).fields[0]
    shown = "".join(
        word.text[::-1]
        if word.text.strip("()").isalpha() and not word.text.isascii()
        else word.text
        for word in sorted(field.words, key=lambda word: word.box.left)
    )
    expected = get_display(text, base_dir=base[0].upper())
    assert re.sub("[ ()]", "", shown) == re.sub("[ ()]", "", expected)
    for run in field.runs:  # a reader given the run's box meets its words in their order
        lefts = [word.box.left for word in run.words]
        if run.language != "ara" and any(char.isalnum() for char in run.text):
            assert lefts == sorted(lefts)


def test_direction_comes_from_the_first_letter():
    assert [first_direction(text) for text in ("12 أرز a", "(a) أرز", "12")] == ["rtl", "ltr", None]


@pytest.mark.parametrize(
    "value",
    [
        *("2026-10-16", "INV-20-7", "20-7-INV", "+968 2412 3456", "04 123 4567", "050-123-4567"),
        *("٢٠٢٦-١٠-١٦", "+٩٦٨ ٢٤١٢ ٣٤٥٦", "16.10.2026", "15%"),
    ],
)
def test_a_value_after_arabic_is_drawn_as_typed(shaper, write, value):
    page = write(f"التاريخ {value}")
    assert "".join(left_to_right(page)) == value.replace(" ", "") + "التاريخ"
    glyphs = sorted((g for w in page.fields[0].words for g in w.glyphs), key=lambda g: g.box.left)
    assert [g.char for g in glyphs if g.char.isdigit()] == [c for c in value if c.isdigit()]
    assert page.fields[0].text == f"التاريخ {value}"


@pytest.mark.parametrize("family", FAMILIES.values(), ids=lambda family: family.name)
def test_a_fallback_font_draws_what_a_family_lacks(shaper, family):
    face = Face(family.font(), 30)
    inks = {draw_word(char, face).ink.tobytes() for char in "A\\B٫٬۲臺发@%☑☐•Ω€"}
    assert len(inks) == 15  # an empty box would be the same for several


def test_a_latin_font_given_for_arabic_falls_back(shaper):
    latin_only = register_font("mine.ttf", font_source("Roboto-Regular").read_bytes(), "arabic")
    assert pieces(draw_word("سلمع", Face(latin_only.font(), 48)).ink) == 1


@pytest.mark.parametrize(("text", "code"), [("rice ก", "0E01"), ("🧾", "1F9FE")])
def test_a_character_in_no_font_is_named_with_the_font(text, code):
    with pytest.raises(MissingGlyphError, match=rf"U\+{code}.*Roboto-Regular"):
        draw_word(text, Face("Roboto-Regular", 28))


WORDS = st.one_of(
    st.text("abcWM019.,-()/%", min_size=1, max_size=30),
    st.text("ابتجسعلميءأ٠١٩٫()", min_size=1, max_size=30),
    st.text("发票，。（）a1", min_size=1, max_size=12),
)


@given(
    st.lists(WORDS, min_size=1, max_size=8), st.integers(90, 600), st.sampled_from(["ltr", "rtl"])
)
def test_long_text_is_wrapped_inside_its_box_and_never_overprinted(write, words, width, direction):
    page = write(" ".join(words), width, direction=direction, align="justify")
    drawn = page.fields[0].words
    assert "".join(word.text for word in drawn) == "".join(words)
    layers = np.zeros(page.image.shape[:2], int)
    for word in drawn:
        assert 40 <= word.box.left < word.box.right <= 40 + width
        layers[word.box.slices] += word.ink > 0
    assert layers.max() == 1
    assert np.array_equal(layers > 0, page.image.min(axis=2) < 255)
