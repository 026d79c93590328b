"""The compiled short cuts give what the libraries give."""

import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tashif.degrade_img import layers
from tashif.degrade_img.pipeline import Pipeline, geometry_of
from tashif.degrade_img.sheet import Sheet, decode_luma
from tashif.degrade_img.step import Damage

SIDES = st.integers(1, 150)


def noise(width, height, seed):
    return np.random.default_rng(seed).integers(0, 256, (height, width), np.uint8)


@settings(deadline=None)
@given(SIDES, SIDES, st.integers(1, 100), st.booleans(), st.booleans())
def test_the_stored_brightness_is_that_of_the_file(width, height, quality, stark, bilevel):
    luma = noise(width, height, quality)
    sheet = Sheet((luma >> 7) * 255 if stark else luma, quality=quality, bilevel=bilevel)
    assert np.array_equal(sheet.stored_luma(), decode_luma(sheet.encode()))


@settings(deadline=None, max_examples=30)
@given(SIDES, SIDES, st.floats(0, 1), st.integers(0, 99))
def test_the_quick_warp_is_opencv_s_but_for_rounding(width, height, severity, seed):
    luma, steps = noise(width, height, seed), (Damage("skew", severity, seed),)
    slow, quick = (Pipeline().apply(Sheet(luma, dpi=dpi), steps).luma for dpi in (None, 200))
    released, new = (geometry_of((width, height), steps, dpi) for dpi in (None, 200))
    assert cv2.absdiff(released.flatten(slow), new.flatten(slow)).max() <= 2
    on_page = released.warp(np.full_like(luma, 255), np.zeros_like(slow))
    assert (cv2.absdiff(slow, quick)[cv2.erode(on_page, None, borderValue=0) == 255] <= 2).all()


@settings(deadline=None, max_examples=30)
@given(SIDES, SIDES, st.integers(0, 255), st.integers(0, 40))
def test_fading_in_one_pass_is_enlarging_roughening_and_mixing(width, height, level, spread):
    luma, kept, specks = (
        noise(width, height, 0),
        noise(1, 1 + height // 9, 1),
        noise(width, height, 2),
    )
    rough = layers.with_grain(cv2.resize(kept, (width, height)), specks, spread)
    expected = layers.mixed(np.full_like(luma, level), luma, rough)
    assert cv2.absdiff(layers.faded(luma, level, kept, specks, spread), expected).max() <= 3


@pytest.mark.parametrize("name", ["skew", "desk_view"])
def test_boxes_of_any_length_keep_their_order_and_corners(name):
    geometry = geometry_of((600, 400), [Damage(name, 0.8, 1)])
    boxes = np.array(
        [[[9, y], [x, y], [x, y + 20], [9, y + 20]] for x, y in [(500, 5), (20, 90), (500, 200)]]
    )
    for box, outline in zip(boxes, geometry.outlines(boxes.astype(float)), strict=True):
        half = len(outline) // 2
        assert outline[[0, half - 1, half, -1]] == pytest.approx(geometry.to_image(box * 1.0))


def test_an_augraphy_effect_loads_neither_scikit_learn_nor_half_a_package():
    program = """
import sys, numpy as np
from tashif.degrade_img.augraphy_bridge import augment
augment("Faxify", np.zeros((40, 40), np.uint8), np.random.default_rng(0), monochrome=0, halftone=0)
print([name for name in sys.modules if name.startswith(("augraphy", "sklearn", "skimage"))])"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
