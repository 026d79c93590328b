"""The judge of legibility: true words pass, and each way of making one false is refused."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tashif.degrade_img.geometry import Geometry, Pose
from tashif.render.page import Face, Page, PlacedField, Run
from tashif.render.shaping import draw_word
from tashif.validate.legibility.judge import Judge
from tashif.validate.legibility.kernels import filtered

LATIN = Face("LiberationSerif-Regular", 30)
NASKH = Face("NotoNaskhArabic-Regular", 34)
ARABIC = [NASKH, Face("Amiri-Bold", 32), Face("NotoNaskhArabic-Bold", 32), Face("Almarai-Bold", 30)]
SIZE = (420, 220)
FLAT = Geometry(SIZE, Pose())
WORDS = [
    ("46.50", LATIN, "eng"),
    ("cartons", LATIN, "eng"),
    ("صندوق", NASKH, "ara"),
    ("١٢٫٧٥", NASKH, "indic"),
    ("梁", Face("NotoSansSC-Regular", 30), "chi_sim"),
]


def drawn(text, face, language, kind="text"):
    """The word, above another that stays whole."""
    image = np.full((*SIZE[::-1], 3), 250, np.uint8)
    fields = []
    for word, code in (
        (draw_word(text, face, kind).moved(60, 70), language),
        (draw_word("Delivered", LATIN).moved(60, 170), "eng"),
    ):
        image[word.box.slices] = (250 - word.ink * 0.9)[..., None]
        run = Run(code, word.box, (word,))
        fields.append(PlacedField(word.text, "price", word.text, "printed", word.box, (run,)))
    return Page(image, text, tuple(fields))


def worn(luma, blur=1.0, noise=5):
    soft = cv2.GaussianBlur(luma, (0, 0), blur) * 0.7 + 30
    return np.clip(soft + np.random.default_rng(1).normal(0, noise, luma.shape), 0, 255).astype(
        "u1"
    )


def passes(page, luma, **wear):
    return Judge.of_page(page, {}).verdict(worn(luma, **wear), FLAT).legible


def luma_of(page):
    return page.image[..., 0].copy()


@pytest.mark.parametrize("word", WORDS, ids=lambda word: word[0])
@pytest.mark.parametrize("harm", ["erased", "covered", "blurred", "cropped", "struck", "faint"])
def test_a_destroyed_word_is_refused(word, harm):
    page = drawn(*word)
    luma, box = luma_of(page), page.fields[0].box
    assert passes(page, luma)
    middle = (box.left + box.right) // 2, (box.top + box.bottom) // 2
    around = box.grown(6, 6).slices
    if harm == "erased":
        luma[around] = 250
    elif harm == "covered":
        cv2.circle(luma, middle, 12, 50, -1)
    elif harm == "blurred":
        luma[around] = cv2.GaussianBlur(luma[around], (0, 0), 5)
    elif harm == "cropped":
        luma[box.top : box.bottom, middle[0] + 2 : box.right] = 250
    elif harm == "struck":
        luma[middle[1] - 1 : middle[1] + 1, box.left - 5 : box.right + 5] = 25
    else:
        luma[around] = 250 - (250 - luma[around]) * 0.12
    assert not passes(page, luma)


@given(st.sampled_from(["0123456789", "٠١٢٣٤٥٦٧٨٩"]), st.integers(0, 9), st.integers(1, 9))
def test_no_digit_passes_for_another(digits, digit, step):
    face, language = (LATIN, "eng") if digits.isascii() else (NASKH, "indic")
    page = drawn(digits[4] + digits[digit], face, language)
    other = drawn(digits[4] + digits[(digit + step) % 10], face, language)
    assert passes(page, luma_of(page))
    assert not passes(page, luma_of(other))


@pytest.mark.parametrize("face", ARABIC, ids=str)
@pytest.mark.parametrize(
    "pair", ["برتقال برنقال", "الرياض الرباض", "للتجارة للثجارة", "ثلاثة تلاثة", "جبس حبس", "رز زز"]
)
def test_a_dot_more_or_fewer_is_refused(face, pair):
    first, second = (drawn(text, face, "ara") for text in pair.split())
    for page, other in ((first, second), (second, first)):
        assert passes(page, luma_of(page))
        assert not passes(page, luma_of(other))


@pytest.mark.parametrize("font", ["NotoKufiArabic-Bold", "ArefRuqaa-Regular"])
@pytest.mark.parametrize("pair", ["دجاج دجاح", "برج برح", "حفظ حفط"])
def test_a_dot_that_joins_its_letter_is_missed_at_no_size(font, pair):
    for size in range(21, 35):
        page, other = (drawn(text, Face(font, size), "ara") for text in pair.split())
        assert not passes(page, luma_of(other), noise=1), size


def test_a_lost_or_added_point_is_refused():
    page = drawn("46.50", LATIN, "eng")
    glyphs = page.fields[0].words[0].glyphs
    lost, added = luma_of(page), luma_of(page)
    lost[glyphs[2].box.slices] = 250
    between = glyphs[2].box.moved(glyphs[0].box.right - glyphs[2].box.left - 1, 0)
    added[between.slices] = np.minimum(
        added[between.slices], page.image[glyphs[2].box.slices][..., 0]
    )
    assert not passes(page, lost)
    assert not passes(page, added)


def test_a_speck_that_would_be_an_arabic_zero_is_refused():
    page = drawn("١٢", NASKH, "indic")
    assert not passes(page, luma_of(drawn("١٢٠", NASKH, "indic")))


@pytest.mark.parametrize("face", [NASKH, Face("NotoKufiArabic-Regular", 30)], ids=str)
@pytest.mark.parametrize("harm", ["line", "fade"])
def test_arabic_indic_digits_need_their_tops(face, harm):
    page = drawn("٢٦٢", face, "indic")
    luma, box = luma_of(page), page.fields[0].box
    if harm == "line":
        luma[box.top : box.top + 2, box.left - 15 : box.right + 15] = 70
    else:
        luma[box.top : box.top + 8] = 250 - (250 - luma[box.top : box.top + 8]) * 0.25
    assert not passes(page, luma)


def test_ink_that_turns_a_dotted_zero_into_an_eight_is_refused():
    page = drawn("500", Face("LiberationMono-Bold", 28), "eng")
    assert passes(page, luma_of(page), blur=0.5)
    assert not passes(page, cv2.erode(luma_of(page), cv2.getStructuringElement(1, (3, 3))))


@pytest.mark.parametrize("text", ["wall", "you", "9", "tea", "84"])
@pytest.mark.parametrize("font", ["LiberationSans-Regular", "Roboto-Regular"])
def test_a_strike_is_found_under_heavy_blur(text, font):
    page = drawn(text, Face(font, 33), "eng")
    luma, word = luma_of(page), page.fields[0].words[0]
    assert passes(page, luma, blur=2.2, noise=1)
    luma[word.baseline - 10 : word.baseline - 8, word.box.left - 5 : word.box.right + 5] = 25
    assert not passes(page, luma, blur=2.2, noise=1)


def test_blur_past_reading_is_refused_though_nothing_else_changed():
    page = drawn("46.50", LATIN, "eng")
    assert not passes(page, luma_of(page), blur=3.2, noise=0)


def test_a_faded_figure_beside_a_black_rule_passes():
    page = drawn("46.50", LATIN, "eng")
    box = page.fields[0].box
    page.image[:, box.right + 8 : box.right + 11] = 20
    luma = luma_of(page)
    luma[box.slices] = 250 - (250 - luma[box.slices]) * 0.4
    assert passes(page, luma, noise=2)


def test_damage_rises_with_wear():
    page = drawn("46.50", LATIN, "eng")
    judge = Judge.of_page(page, {})
    damages = [judge.verdict(worn(luma_of(page), blur), FLAT).damage for blur in (0.5, 1.2, 2)]
    assert judge.verdict(luma_of(page), FLAT).damage < 0.01 < damages[0] < damages[1] < damages[2]


@pytest.mark.parametrize("strength", [1.0, 0.2])
def test_a_scan_keeps_its_points_however_faint_it_came(strength):
    page = drawn("46.50", LATIN, "eng")
    scan = (250 - (250 - luma_of(page)) * strength).astype(np.uint8)
    judge = Judge.of_scan(scan, 28)
    dimmer = (cv2.GaussianBlur(scan, (0, 0), 0.7) * 0.7).astype(np.uint8)
    assert judge.verdict(dimmer, FLAT).legible
    dimmer[page.fields[0].words[0].glyphs[2].box.grown(1, 1).slices] = 175
    assert not judge.verdict(dimmer, FLAT).legible


def veiled(luma, box, share):
    luma = luma.copy()
    band = luma[box.top - 7 : box.top + 9, box.left - 8 : box.right + 8]
    band[:] = band * (1 - share)
    return luma


def test_a_figure_is_read_through_a_marker_but_not_through_a_dark_one():
    page = drawn("46.50", LATIN, "eng")
    box = page.fields[0].box
    assert passes(page, veiled(luma_of(page), box, 0.35), noise=2)
    assert not passes(page, veiled(luma_of(page), box, 0.75), noise=2)


@pytest.mark.parametrize("other", ["46.60", "45.50", "48.50", "46,50", "struck"])
def test_a_marker_hides_no_forgery(other):
    page = drawn("46.50", LATIN, "eng")
    box = page.fields[0].box
    luma = luma_of(page if other == "struck" else drawn(other, LATIN, "eng"))
    if other == "struck":
        luma[box.top + 9 : box.top + 11, box.left - 5 : box.right + 5] = 25
    assert not passes(page, veiled(luma, box, 0.35), noise=2)


@pytest.mark.parametrize("text", ["flour", "2.350", "Thank"])
@pytest.mark.parametrize("contrast", [0.35, 0.5, 0.7, 1.0])
@pytest.mark.parametrize("blur", [0.8, 1.8])
def test_a_blot_is_no_veil_however_faint_the_page(text, contrast, blur):
    page = drawn(text, Face("LiberationSans-Regular", 30), "eng")
    luma, box = luma_of(page), page.fields[0].box
    cv2.ellipse(luma, (box.left + 30, box.top + 6), (13, 13), 0, 0, 360, 55, -1)
    assert not passes(page, 250 - (250 - luma) * contrast, blur=blur, noise=1)


@pytest.mark.parametrize("side", [1, 2, 3])
def test_dust_on_a_scan_is_no_damage(side):
    scan = luma_of(drawn("46.50", LATIN, "eng"))
    scan[79 : 79 + side, 80 : 80 + side] = 20
    judge = Judge.of_scan(scan, 28)
    assert any(piece.box.height <= side for piece in judge.pieces)
    assert judge.verdict(scan, FLAT).damage < 0.01


CODE_FONTS = ["LiberationMono-Regular", "LiberationSans-Bold", "Carlito-Regular", "Roboto-Regular"]


@pytest.mark.parametrize("size", [17, 24])
@pytest.mark.parametrize("font", CODE_FONTS)
@pytest.mark.parametrize("pair", ["O0", "I1", "B8", "S5", "Z2", "G6", "OQ", "EF"])
def test_no_character_of_a_code_passes_for_its_look_alike(pair, font, size):
    first, second = (drawn(f"K7{char}", Face(font, size), "eng", "code") for char in pair)
    for page, other in ((first, second), (second, first)):
        assert passes(page, luma_of(page), blur=0.6, noise=2)
        assert not passes(page, luma_of(other), blur=0.6, noise=2)


@pytest.mark.parametrize(
    ("code", "font", "legible"),
    [
        ("K7Il", "LiberationSans-Regular", False),
        ("K7Ia", "Roboto-Regular", False),
        ("K7IA", "Roboto-Regular", True),
        ("K7Il1", "LiberationMono-Regular", True),
    ],
)
def test_a_code_needs_a_font_that_tells_its_characters_apart(code, font, legible):
    page = drawn(code, Face(font, 26), "eng", "code")
    assert Judge.of_page(page, {}).verdict(luma_of(page), FLAT).legible == legible


def test_a_word_is_prepared_once_and_judged_where_it_stands():
    page, known = drawn("Delivered", LATIN, "eng"), {}
    judge, luma = Judge.of_page(page, {}, known), luma_of(page)
    assert len(known) == 1
    luma[page.fields[1].box.slices] = 250
    assert judge.verdict(luma, FLAT).worst.box == page.fields[1].box


@given(st.data(), st.integers(1, 12), st.integers(1, 12), st.integers(1, 15), st.integers(1, 15))
def test_the_compiled_filter_is_opencvs(data, rows, columns, across, down):
    rng = np.random.default_rng(0)
    patch, x, y = (rng.random(shape, np.float32) for shape in ((rows, columns), across, down))
    left, top = data.draw(st.integers(0, columns - 1)), data.draw(st.integers(0, rows - 1))
    right, bottom = data.draw(st.integers(left + 1, columns)), data.draw(st.integers(top + 1, rows))
    expected = cv2.sepFilter2D(patch, -1, x, y)[top:bottom, left:right]
    assert np.allclose(filtered(patch, x, y, (left, top, right, bottom)), expected, rtol=1e-4)


def dense_line(texts, face, language):
    """Words side by side, on a page that states its resolution."""
    image, fields, left = np.full((*SIZE[::-1], 3), 250, np.uint8), [], 20
    for number, text in enumerate(texts):
        word = draw_word(text, face, "number").moved(left, 70)
        image[word.box.slices] = (250 - word.ink * 0.9)[..., None]
        run = Run(language, word.box, (word,))
        fields.append(PlacedField(str(number), "", text, "printed", word.box, (run,)))
        left += 80
    return Page(image, "", tuple(fields), dpi=200)


@pytest.mark.parametrize("font", ["Almarai-Regular", "Almarai-Bold", "NotoSansArabic-Regular"])
@pytest.mark.parametrize("pair", ["دقيق ذقيق", "عربية غربية", "عربية عزبية", "خلاص خلاض"])
def test_a_dot_gained_in_small_print_is_refused(font, pair):
    page, other = (dense_line([text], Face(font, 18), "ara") for text in pair.split())
    assert passes(page, luma_of(page), blur=0.8, noise=2)
    assert not passes(page, luma_of(other), blur=0.8, noise=2)


@pytest.mark.parametrize(
    ("font", "size", "pair"),
    [
        ("Almarai-Regular", 18, "غرام عرام"),  # the dot hardly fills a pixel
        ("Tajawal-Regular", 17, "خل حل"),
        ("Cairo-Regular", 16, "لوز لور"),
        ("Amiri-Bold", 18, "غرام عرام"),  # it touches its letter
    ],
)
def test_a_dot_lost_in_small_print_is_refused(font, size, pair):
    page, other = (dense_line([text], Face(font, size), "ara") for text in pair.split())
    assert passes(page, luma_of(page), blur=0.6, noise=2)
    assert not passes(page, luma_of(other), blur=0.6, noise=2)


@pytest.mark.parametrize("face", [Face("Amiri-Regular", 16), Face("PlaypenSansArabic-Regular", 22)])
def test_a_lone_nine_does_not_pass_for_a_smeared_one(face):
    page = dense_line(["١", "٣٠٠", "٨٧", "٩٦", "٥٤"], face, "indic")
    luma, one, nine = luma_of(page), page.fields[0].words[0], draw_word("٩", face)
    middle = one.box.left + one.box.width // 2
    nine = nine.moved(middle - nine.box.width // 2 - nine.box.left, one.baseline)
    luma[nine.box.union(one.box).slices] = 250
    luma[nine.box.slices] = 250 - nine.ink * 0.9
    assert passes(page, luma_of(page), blur=0.6, noise=2)
    assert not passes(page, luma, blur=0.6, noise=2)


def test_a_word_of_one_stroke_is_no_more_damaged_than_the_others():
    ones, others = (dense_line([text] * 4, Face("Cairo-Regular", 19), "indic") for text in "١٧")
    damages = [
        Judge.of_page(page, {}).verdict(worn(luma_of(page), 0.6, 2), FLAT).damage
        for page in (ones, others)
    ]
    assert damages[0] == pytest.approx(damages[1], abs=0.03)


def slipped(luma):
    slips = np.random.default_rng(3).choice([-1, 0, 1], len(luma))
    return np.stack([np.roll(row, slip) for row, slip in zip(luma, slips, strict=True)])


def streaked(luma, column):
    luma[:, column : column + 2] = luma[:, column : column + 2] * 0.68
    return luma


@pytest.mark.parametrize("mishap", ["slips", "streak"])
@pytest.mark.parametrize("forged", ["46.60", "48.50", "46,50"])
def test_a_second_look_sees_past_a_mishap_and_hides_no_forgery(mishap, forged, monkeypatch):
    face = Face("LiberationSans-Regular", 17)
    page, other = (
        dense_line(["108.75", "3,914", text, "20.16", "774"], face, "eng")
        for text in ("46.50", forged)
    )
    column = page.fields[2].words[0].glyphs[2].box.left
    true, false = (
        slipped(luma_of(each)) if mishap == "slips" else streaked(luma_of(each), column)
        for each in (page, other)
    )
    assert passes(page, true, blur=0.6, noise=2)
    assert not passes(page, false, blur=0.6, noise=2)
    monkeypatch.setattr("tashif.validate.legibility.judge.second_looks", lambda *_: ())
    assert not passes(page, true, blur=0.6, noise=2)


@pytest.mark.parametrize("size", [22, 27])
@pytest.mark.parametrize("shift", [-1, 0, 1])
def test_a_close_rival_is_found_a_pixel_off_its_place(size, shift):
    face = Face("LiberationSerif-Regular", size)
    page = drawn("OM1152", face, "eng", "code")
    luma, one = luma_of(page), page.fields[0].words[0].glyphs[3]
    rival = draw_word("I", face)
    rival = rival.moved(one.box.left - rival.box.left + shift, one.baseline)
    luma[one.box.slices] = 250
    luma[rival.box.slices] = np.minimum(luma[rival.box.slices], 250 - rival.ink * 0.9)
    assert passes(page, luma_of(page), blur=1.3, noise=2)
    assert not passes(page, luma, blur=1.3, noise=2)


@pytest.mark.parametrize(
    "font", ["LiberationSans-Regular", "LiberationSerif-Regular", "Roboto-Regular"]
)
@pytest.mark.parametrize("text", ["10", "97", "56", "30", "88"])
def test_a_small_point_between_two_digits_is_refused(font, text):
    page = dense_line([text], Face(font, 17), "eng")
    luma, (left, right) = luma_of(page), page.fields[0].words[0].glyphs
    point = draw_word(".", left.face)
    middle = (left.box.right + right.box.left) // 2
    point = point.moved(middle - point.box.width // 2 - point.box.left, left.baseline)
    luma[point.box.slices] = np.minimum(luma[point.box.slices], 250 - point.ink * 0.9)
    assert passes(page, luma_of(page), blur=0.8, noise=2)
    assert not passes(page, luma, blur=0.8, noise=2)


def test_an_arabic_zero_gained_on_a_cells_rule_is_refused():
    page = dense_line(["١٢"], Face("Tajawal-Bold", 20), "indic")
    word = page.fields[0].words[0]
    page.image[:, word.box.right + 4 : word.box.right + 6] = 25
    luma, zero = luma_of(page), draw_word("٠", word.face)
    zero = zero.moved(word.box.right + 4 - zero.box.width // 2 - zero.box.left, word.baseline)
    luma[zero.box.slices] = np.minimum(luma[zero.box.slices], 250 - zero.ink * 0.9)
    assert passes(page, luma_of(page), blur=0.8, noise=2)
    assert not passes(page, luma, blur=0.8, noise=2)
