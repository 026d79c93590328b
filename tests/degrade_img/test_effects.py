"""The contract of every pixel effect, and the geometry that carries boxes along."""

import random
import sys
from dataclasses import replace
from random import Random

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numba.core.dispatcher import Dispatcher

from tashif.degrade_img.augraphy_bridge import _cut_corners
from tashif.degrade_img.effects import EFFECTS
from tashif.degrade_img.pipeline import Pipeline, geometry_of, in_physical_order, written_on
from tashif.degrade_img.scenes import FAMILIES, SCENES, scenes_for
from tashif.degrade_img.sheet import Figure, Sheet, decode_luma
from tashif.degrade_img.step import Damage
from tashif.documents.business import generate_document
from tashif.documents.catalogue import builtin_catalogue
from tashif.render.draw import render
from tashif.render.look import Look
from tashif.render.page import Box
from tashif.search.mutation import random_recipe

ON_PIXELS = [name for name, effect in EFFECTS.items() if not effect.write]
POSES = ["skew", "perspective", "curl", "creases", "crumple", "low_resolution"]


def note(number=0):
    document = generate_document(f"note-{number}", 4, builtin_catalogue(), "delivery_note")
    return render(document, Look())


@pytest.fixture(scope="module")
def sheet():
    """The part of a page around its first figures."""
    whole = Sheet.of_page(note())
    last = whole.figures[-1].box
    left, top = min(max(last.left - 200, 0), whole.size[0] - 520), last.bottom - 330
    window = Box(left, top, left + 520, top + 400)
    inside = [f for f in whole.figures if window.union(f.box) == window]
    figures = tuple(Figure(f.box.moved(-left, -top), f.baseline - top) for f in inside)
    assert figures
    return replace(Sheet.of(note().image[window.slices]), figures=figures)


def damaged(sheet, *steps):
    return Pipeline().apply(sheet, in_physical_order(steps))


@pytest.mark.parametrize("name", ON_PIXELS)
def test_an_effect_repeats_and_touches_nothing_else(name, sheet, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    before = sheet.luma.copy()
    first = damaged(sheet, Damage(name, 0.7, 5)).encode()
    random.seed(1)
    np.random.seed(1)
    assert damaged(sheet, Damage(name, 0.7, 5)).encode() == first != sheet.encode()
    assert (random.random(), np.random.rand()) == (
        Random(1).random(),
        np.random.RandomState(1).rand(),
    )
    assert np.array_equal(sheet.luma, before)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ON_PIXELS)
def test_no_effect_runs_numba_code(name, sheet):
    """It has its own random state, compiles on first use, and makes a later fork unsafe."""
    for seed in range(3):
        damaged(sheet, Damage(name, seed / 2, seed))
    modules = [module for key, module in sys.modules.items() if key.startswith("augraphy.")]
    found = [value for module in modules for value in vars(module).values()]
    classes = [value for value in found if isinstance(value, type)]
    found += [getattr(each, key, None) for each in classes for key in vars(each)]
    assert [code for code in found if isinstance(code, Dispatcher) and code.signatures] == []


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(0, 200)), min_size=2, max_size=7))
def test_a_shadow_is_rounded_as_augraphy_rounds_it(corners):
    from augraphy.augmentations.lib import smooth

    points = np.array(corners) / 3
    assert np.array_equal(_cut_corners(points, 4), smooth.py_func(points, 4))


@pytest.mark.parametrize("name", ON_PIXELS)
def test_more_severity_is_more_damage(name, sheet):
    def distance(severity, seed):
        step = Damage(name, severity, seed)
        geometry = geometry_of(sheet.size, [step])
        luma = decode_luma(damaged(sheet, step).in_grey().encode())
        return cv2.absdiff(geometry.flatten(luma), sheet.luma).mean() + 10 * geometry.pose.strain

    mild, harsh = (sum(distance(severity, seed) for seed in range(3)) for severity in (0.1, 0.9))
    assert mild < harsh


@pytest.mark.parametrize("size", [(40, 30), (700, 31), (33, 600)])
def test_every_effect_takes_a_small_or_narrow_scan(size):
    luma = np.full(size[::-1], 240, np.uint8)
    cv2.putText(luma, "8.5", (2, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.6, 20, 2)
    for name in ON_PIXELS:
        step = Damage(name, 1.0, 3)
        stored = decode_luma(damaged(Sheet.of(luma, 14), step).encode())
        assert stored.shape[::-1] == geometry_of(size, [step]).size, name


@pytest.mark.parametrize("scene", SCENES)
def test_the_stored_colour_file_has_the_brightness_that_was_checked(scene, sheet):
    result = damaged(sheet, *random_recipe(SCENES[scene], 0.4, Random(1)).pixels)
    assert np.array_equal(decode_luma(result.encode()), decode_luma(result.in_grey().encode()))


def test_reused_stages_give_the_same_pixels_as_fresh_ones(sheet):
    shared = Pipeline()
    steps = random_recipe(SCENES["desk_photo"], 0.4, Random(2)).pixels
    for place, step in enumerate(steps):
        changed = (*steps[:place], replace(step, severity=0.9), *steps[place + 1 :])
        assert shared.apply(sheet, changed).encode() == Pipeline().apply(sheet, changed).encode()


def test_scenes_cover_every_effect_and_family_and_screens_are_never_paper():
    assert {name for scene in SCENES.values() for name in scene.effects} == set(EFFECTS)
    assert {scene.family for scene in scenes_for("paper")} == set(FAMILIES)
    on_screens = {name for scene in scenes_for("screen") for name in scene.effects}
    assert not on_screens & {
        "creases",
        "crumple",
        "wrinkles",
        "curl",
        "stains",
        "stamp",
        "fade",
        "fax",
    }


@pytest.mark.parametrize("bent_by", ["creases", "crumple"])
def test_every_polygon_holds_its_word_on_a_page_turned_ten_degrees_and_bent(bent_by):
    page = note()
    words = [word for field in page.fields for word in field.words]
    steps = [Damage(bent_by, 1.0, 1), Damage("skew", 1.0, 1)]
    geometry = geometry_of(page.size, steps)
    assert abs(geometry.pose.angle) == pytest.approx(10)
    ink = np.full(page.image.shape[:2], 255, np.uint8)
    for word in words:
        ink[word.box.slices] = np.minimum(ink[word.box.slices], 255 - word.ink)
    dark = damaged(Sheet.of(ink), *steps).luma < 90
    covered = np.zeros(dark.shape, np.uint8)
    for word in words:
        left, top, right, bottom = word.box
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)
        outline = np.round((geometry.outline(corners) - 0.5) * 16).astype(np.int32)
        cv2.fillPoly(covered, [outline], 1, shift=4)
    assert dark.sum() > 10_000
    assert (dark & (covered == 0)).sum() < 0.001 * dark.sum()


@given(st.dictionaries(st.sampled_from(POSES), st.floats(0, 1)), st.integers(0, 99))
def test_a_point_lands_where_the_geometry_says(severities, seed):
    steps = in_physical_order(Damage(name, value, seed) for name, value in severities.items())
    luma = np.full((300, 240), 255, np.uint8)
    luma[147:153, 57:63] = 0
    x, y = geometry_of((240, 300), steps).to_image(np.array([60.0, 150.0]))
    top, left = round(y) - 8, round(x) - 8
    patch = damaged(Sheet.of(luma), *steps).luma[top : top + 16, left : left + 16]
    moments = cv2.moments(np.maximum(170 - patch.astype(np.float32), 0))
    found = (
        left + 0.5 + moments["m10"] / moments["m00"],
        top + 0.5 + moments["m01"] / moments["m00"],
    )
    assert found == pytest.approx((x, y), abs=0.5)


@given(st.integers(0, 999), st.sampled_from([(1240, 1754), (450, 1000), (900, 60)]))
def test_a_crumple_never_folds_print_over_or_off_the_image(seed, size):
    geometry = geometry_of(size, [Damage("crumple", 1.0, seed)])
    grid = np.stack(np.meshgrid(*(np.arange(0.0, side, 10) for side in size)), axis=-1)
    moved = geometry.to_image(grid)
    assert np.diff(moved[..., 0], axis=1).min() > 5 < np.diff(moved[..., 1], axis=0).min()
    assert (moved > -0.5).all()
    assert (moved < np.array(geometry.size) + 0.5).all()


def test_a_stamp_puts_its_words_in_the_truth():
    pages = [note(number) for number in range(4)]
    pairs = [(page, written_on(page, [Damage("stamp", 0.5, 1)])) for page in pages]
    stamped = [(page, after) for page, after in pairs if after is not page]
    assert stamped
    for page, after in stamped:
        added = [field for field in after.fields if field.role == "stamp"]
        assert sorted(after.truth.split()) == sorted(
            [*page.truth.split(), *(f.text for f in added)]
        )
        assert all(after.image[field.box.slices].min() < 140 for field in added)
