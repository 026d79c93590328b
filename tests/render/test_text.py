import itertools
import string
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tashif.documents.model import Field
from tashif.fonts.families import FAMILIES, families_for
from tashif.fonts.library import coverage, font_source
from tashif.render.look_alikes import ambiguous_in
from tashif.render.markdown import inline_markdown, line_markdown, table_markdown
from tashif.render.page import Face
from tashif.render.paragraph import set_text
from tashif.render.shaping import draw_word
from tashif.textops.markup.markdown import plain_text

ARABIC = families_for("arabic", "sans", "serif", "hand")
LATIN = families_for("latin", "sans", "serif", "mono", "hand")


def smallest_key_face(family):
    return Face(family.font(), round(26 * family.scale))


def test_every_font_file_belongs_to_a_family():
    fonts = {family.font(style) for family in FAMILIES.values() for style in family.styles}
    assert {path.stem for path in font_source(min(fonts)).parent.glob("*.[ot]tf")} == fonts
    assert all(len(coverage(font)) > 90 for font in fonts)


@pytest.mark.parametrize("family", ARABIC, ids=lambda family: family.name)
def test_arabic_dots_and_zeros_are_three_pixels_across(family):
    face = smallest_key_face(family)
    for char in "٠ب":
        solid = (draw_word(char, face).ink > 64).astype(np.uint8)
        assert cv2.connectedComponentsWithStats(solid)[2][1:, 2:4].min() >= 3


@pytest.mark.parametrize("family", ARABIC, ids=lambda family: family.name)
def test_arabic_separators_and_zero_cannot_be_taken_for_one_another(family):
    boxes = [draw_word(char, smallest_key_face(family)).box for char in "٠٫٬"]
    for first, second in itertools.combinations(boxes, 2):
        assert abs(first.top - second.top) + abs(first.bottom - second.bottom) >= 5


@pytest.mark.parametrize("family", [*ARABIC, *LATIN], ids=lambda family: family.name)
def test_digits_stand_apart_and_are_drawn_as_their_rivals_are(family):
    face = smallest_key_face(family)
    text = "١٬٢٣٤٫٥٠٠/٦٧:٨٩" if family.script == "arabic" else "1,234.500/67:89-44"
    word = draw_word(text, face)
    assert "".join(glyph.char for glyph in word.glyphs) == text
    for glyph, following in itertools.pairwise(word.glyphs):
        assert following.box.left - glyph.box.right >= 2
    for glyph in word.glyphs:
        alone = draw_word(glyph.char, glyph.face)
        assert np.array_equal(alone.ink, glyph.ink)
        assert alone.box.top == glyph.box.top - glyph.baseline


def test_each_chinese_region_has_its_own_glyphs(style):
    traditional = replace(style.typefaces, chinese=FAMILIES["NotoSansTC"])
    faces = [each.face("chinese") for each in (style, replace(style, typefaces=traditional))]
    assert len({draw_word("骨", face).ink.tobytes() for face in faces}) == 2


@pytest.mark.parametrize("width", range(120, 330, 28))
def test_chinese_lines_neither_start_with_a_stop_nor_end_with_an_opening_bracket(style, width):
    text = "我们处理了1,200份文件（包括发票），并使用“OCR”技术。" * 2
    words = set_text(Field("f", "text", text), style, width).words
    lines = [
        "".join(w.word.text for w in ws) for _, ws in itertools.groupby(words, lambda w: w.line)
    ]
    assert "".join(lines) == text
    assert len(lines) > 3
    assert not any(line[0] in "，。）”" or line[-1] in "（“" for line in lines)


def test_runs_part_where_the_script_changes_even_without_a_space(write):
    runs = write("أرز ٥كغ pipe 20mm").fields[0].runs
    assert [(run.language, run.text) for run in runs] == [
        ("ara", "أرز"),
        ("indic", "٥"),
        ("ara", "كغ"),
        ("eng", "pipe 20mm"),
    ]


def test_a_correction_is_struck_through_and_rewritten_in_uneven_ink(write):
    page, plain = write("58.250", struck=("68.250",)), write("68.250")
    struck, written = page.fields
    assert [(f.text, f.status) for f in page.fields] == [
        ("68.250", "struck"),
        ("58.250", "handwritten"),
    ]
    assert inline_markdown([Field("f", "price", "5", struck=("6",))]) == "~~6~~ 5"
    assert written.box.left >= struck.box.right + 9
    added = page.image[struck.box.slices] != plain.image[plain.fields[0].box.slices]
    assert added.any(axis=(0, 2)).mean() > 0.8
    word = written.words[0]
    for glyph in word.glyphs:
        assert np.array_equal(
            glyph.ink, word.ink[glyph.box.moved(-word.box.left, -word.box.top).slices]
        )
    even = draw_word("5", word.face).ink
    assert len(np.unique(word.glyphs[0].ink[even == 255])) > 5


@pytest.mark.parametrize("family", ARABIC[:5], ids=lambda family: family.name)
@pytest.mark.parametrize("value", ["٥٠", "١٠٠", "٢٠٫٥٠٠", "٩٠٫٠٠"])
def test_a_stroke_leaves_arabic_zeros_in_sight(write, style, family, value):
    style = replace(style, typefaces=replace(style.typefaces, arabic=family))
    page, plain = write("٧", style=style, struck=(value,)), write(value, style=style)
    for glyph, twin in zip(
        page.fields[0].words[0].glyphs, plain.fields[0].words[0].glyphs, strict=True
    ):
        change = np.abs(page.image[glyph.box.slices].astype(int) - plain.image[twin.box.slices])
        assert (change.max(axis=2) > 40)[glyph.ink > 96].mean() <= 0.4


@given(st.lists(st.text("ab1 |*_~`\\<>[]()#&;$-+.!=/", max_size=12), min_size=1, max_size=3))
def test_whatever_a_user_typed_comes_back_out_of_the_markdown(texts):
    fields = [Field("f", "item", text) for text in texts]
    typed = " ".join(texts).split()
    assert plain_text(line_markdown(fields)).split() == typed
    table = table_markdown([[[Field("h", "heading", "h")]] * len(fields), [[f] for f in fields]])
    assert plain_text(table).split()[len(fields) :] == typed


def test_ordinary_text_is_not_escaped():
    text = "No. 5 * 3 - A\\B pipe_20 <5 & $4 #1 [x]"
    assert line_markdown([Field("f", "item", text)]) == text


def shown(block):
    """The glyphs of a line from left to right."""
    glyphs = [glyph for placed in block.words for glyph in placed.word.glyphs]
    return "".join(glyph.char for glyph in sorted(glyphs, key=lambda glyph: glyph.box.left))


@pytest.mark.parametrize("isolated", [False, True])
@pytest.mark.parametrize("direction", ["ltr", "rtl"])
@given(code=st.from_regex(r"[A-Z0-9٠-٩#(][A-Z0-9٠-٩ /._()-]{0,14}[A-Z0-9٠-٩)-]", fullmatch=True))
def test_a_code_is_drawn_glyph_by_glyph_in_typed_order(style, direction, isolated, code):
    fields = [Field("a", "", "رقم"), Field("b", "", code, kind="code"), Field("c", "", "فقط")]
    block = set_text(fields, style, direction=direction, isolated=isolated)
    assert shown(block) == code.replace(" ", "")


@pytest.mark.parametrize("iban", ["SA03 8000 0000 6080 1016 7519", "AE٠٧ ٠٣٣١ ٢٣٤٥ ٦٧٨٩ ٠١٢٣ ٤٥٦"])
def test_an_iban_within_arabic_text_keeps_its_order(style, iban):
    block = set_text(Field("a", "", f"يحول إلى {iban} لدى البنك"), style, direction="rtl")
    assert shown(block) == iban[2:].replace(" ", "")
    lefts = {placed.word.text[:2]: placed.word.box.left for placed in block.words}
    assert lefts["لد"] < lefts[iban[:2]] < lefts[iban[5:7]] < lefts["إل"]


def test_arabic_indic_figures_stand_closer_than_in_text():
    face = Face("NotoNaskhArabic-Regular", 21)
    figure, text = (draw_word("٣٧٨٤٠٠٫٢٥", face, kind) for kind in ("money", "text"))
    assert figure.box.width < 0.9 * text.box.width
    assert all(b.box.left - a.box.right >= 2 for a, b in itertools.pairwise(figure.glyphs))


def test_a_font_says_which_characters_of_a_code_it_confuses():
    assert ambiguous_in("Il1O0", "LiberationSans-Regular") == "Il"
    assert ambiguous_in("Il1O0", "LiberationMono-Regular") == ""
    for family in LATIN:
        for weight in family.styles:
            assert ambiguous_in(string.ascii_uppercase + string.digits, family.font(weight)) == ""
