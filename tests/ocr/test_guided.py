"""The guided reading, with the real Tesseract."""

from dataclasses import replace
from pathlib import Path
from random import Random

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tashif import fonts
from tashif.ocr import warm
from tashif.ocr.cleaning import EvenPage
from tashif.ocr.glyphs import match_glyphs
from tashif.ocr.guided import read_run
from tashif.ocr.warm import LINE, read_crop, read_crop_cold
from tashif.render.page import Face, Run
from tashif.render.shaping import draw_word

LATIN = Face("LiberationSans-Regular", 30)
ARABIC = [
    Face(path.stem, size)
    for path in sorted(Path(fonts.__file__).with_name("files").glob("*.ttf"))
    if any(name in path.stem for name in ("Arabic", "Amiri", "Almarai"))
    for size in (28, 35)
]


def alone(text, face):
    word = draw_word(text, face).moved(30, 60)
    luma = np.full((100, word.box.right + 30), 250, np.uint8)
    luma[word.box.slices] = 250 - word.ink * 0.9
    return luma, word


@given(st.from_regex(r"[٠-٩]{1,4}(٫[٠-٩]{2})?", fullmatch=True), st.sampled_from(ARABIC))
def test_the_matcher_reads_arabic_indic_numbers_in_every_face(number, face):
    luma, word = alone(number, face)
    assert match_glyphs(EvenPage(luma, 28), word) == number


@pytest.mark.parametrize("face", ARABIC, ids=str)
def test_a_zero_is_not_taken_for_its_neighbours(face):
    luma, word = alone("١٠٠٣٠٥", face)
    assert match_glyphs(EvenPage(luma, 28), word) == "١٠٠٣٠٥"


@pytest.mark.parametrize(
    ("text", "face", "language"),
    [
        ("46.50", LATIN, "eng"),
        ("صندوق", Face("NotoNaskhArabic-Regular", 32), "ara"),
        ("١٩٩٦", Face("NotoNaskhArabic-Regular", 32), "indic"),
    ],
)
def test_the_reading_comes_from_the_pixels_and_not_from_the_label(text, face, language):
    luma, word = alone(text, face)
    glyphs = tuple(replace(g, char="٧") for g in word.glyphs) if language == "indic" else ()
    mislabelled = replace(word, text="?", glyphs=glyphs)
    assert read_run(EvenPage(luma, 28), Run(language, word.box, (mislabelled,))) == text


@pytest.mark.parametrize(
    ("text", "face"),
    [("11", Face("LiberationMono-Regular", 26)), ("56", Face("LiberationSerif-Regular", 28))],
)
def test_a_careful_reading_gets_numbers_that_need_blur_and_ones_that_blur_harms(text, face):
    luma, word = alone(text, face)
    assert read_run(EvenPage(luma, 28), Run("eng", word.box, (word,)), careful=True) == text


def test_speckle_alone_does_not_stop_it():
    luma, word = alone("1,284.75", LATIN)
    noisy = np.clip(luma * 0.6 + np.random.default_rng(0).normal(30, 22, luma.shape), 0, 255)
    page = EvenPage(noisy.astype(np.uint8), 28)
    assert read_run(page, Run("eng", word.box, (word,))) == "1,284.75"


def test_a_warm_engine_reads_the_same_in_any_order():
    rng, crops = Random(0), []
    for seed in range(30):
        luma = cv2.GaussianBlur(alone(f"{rng.uniform(1, 999):.2f}", LATIN)[0][28:70], (0, 0), 2.2)
        noise = np.random.default_rng(seed).normal(0, 14, luma.shape)
        crops.append(np.clip(luma + noise, 0, 255).astype(np.uint8))
    forwards = [read_crop(crop, "eng", LINE) for crop in crops]
    warm._read.cache_clear()
    assert [read_crop(crop, "eng", LINE) for crop in reversed(crops)] == forwards[::-1]
    assert len(set(forwards)) > 10


def test_without_tesserocr_the_program_reads_the_same():
    crop = np.ascontiguousarray(alone("46.50", LATIN)[0][28:70])
    assert read_crop_cold(crop, "eng", LINE).text == read_crop(crop, "eng", LINE).text.strip()
