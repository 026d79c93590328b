"""The contract of every pixel effect, and the geometry that carries boxes along."""

import random
from dataclasses import replace
from functools import cache
from random import Random

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numba.core.dispatcher import Dispatcher

from tashif.degrade_img import retired
from tashif.degrade_img.augraphy_bridge import _cut_corners, _modules
from tashif.degrade_img.effects import EFFECTS
from tashif.degrade_img.pipeline import Pipeline, geometry_of, in_physical_order, written_on
from tashif.degrade_img.scenes import FAMILIES, SCENES, scenes_for
from tashif.degrade_img.sheet import Sheet, decode, decode_luma
from tashif.degrade_img.step import Damage
from tashif.documents.catalogue import builtin_catalogue
from tashif.kinds import generate
from tashif.render.page import Page
from tashif.search.mutation import random_recipe
from tashif.search.recipe import Recipe
from tashif.search.sources import DrawnSource

ON_PIXELS = list(EFFECTS)
POSES = ["skew", "desk_view", "hand_view", "screen_view", "low_resolution"]
POSES += ["curled_sheet", "folded_sheet", "crumpled_sheet"]


@cache
def note(number=0):
    catalogue = builtin_catalogue()
    document = generate("delivery_note", f"note-{number}", 4, catalogue)
    return DrawnSource(document, (), catalogue).pages()[0].draw(Recipe()).page


@pytest.fixture(scope="module")
def sheet():
    """A small form, filled in."""
    form = np.full((400, 520), 255, np.uint8)
    form[8:26, 30:490] = 200
    form[40:380:48, 30:490] = form[41:380:48, 30:490] = 60
    image = form.copy()
    for row in range(7):
        cv2.putText(
            image, f"Basmati rice {row}2.50", (60, 76 + 48 * row), 0, 0.9, 20, 2, cv2.LINE_AA
        )
    image, form = (np.pad(p, ((70, 0), (70, 70)), constant_values=255) for p in (image, form))
    page = Page(np.dstack([image] * 3), "", (), "form", dpi=200, preprinted=form)
    return replace(Sheet.of_page(page), ems_per_inch=3)  # large print, so that holes find room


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
def test_no_effect_runs_augraphy_s_numba_code(name, sheet):
    """It has its own random state, compiles on first use, and makes a later fork unsafe."""
    for seed in range(3):
        damaged(replace(sheet, dpi=200 if seed else None), Damage(name, seed / 2, seed))
    modules = [module for key, module in _modules.items() if key.startswith("augraphy.")]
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


@pytest.mark.parametrize("dpi", [None, 100])
@pytest.mark.parametrize("size", [(40, 30), (700, 31), (33, 600)])
def test_every_effect_takes_a_small_or_narrow_page(size, dpi):
    luma = np.full(size[::-1], 240, np.uint8)
    cv2.putText(luma, "8.5", (2, 22), cv2.FONT_HERSHEY_SIMPLEX, 0.6, 20, 2)
    for name in ON_PIXELS:
        step = Damage(name, 1.0, 3)
        stored = decode_luma(damaged(replace(Sheet.of(luma, 14), dpi=dpi), step).encode())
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


def test_scenes_use_every_effect_and_no_retired_one():
    assert {name for scene in SCENES.values() for name in scene.effects} == set(EFFECTS)
    assert not EFFECTS.keys() & retired.EFFECTS.keys()


@pytest.mark.parametrize("medium", ["paper", "form", "thermal", "screen"])
def test_an_effect_appears_only_where_its_cause_could_act(medium):
    scenes = scenes_for(medium)
    used = {name for scene in scenes for name in scene.effects}
    assert all(medium in EFFECTS[name].media for name in used)
    assert ("thermal_fade" in used) == ("head_streaks" in used) == (medium == "thermal")
    assert ("carbon_sheet" in used) == ("slipped_print" in used) == (medium == "form")
    assert ("screen_moire" in used) == ("folded_sheet" not in used) == (medium == "screen")
    families = {"scan", "camera"} if medium == "screen" else set(FAMILIES)
    assert {scene.family for scene in scenes} == families


def test_the_scenes_of_the_first_release_keep_their_families():
    released = {
        "print": "worn_photocopy thermal_paper carbon_copy",
        "paper": "handled_paper stored_paper",
        "scan": "office_scan fax screenshot",
        "camera": "desk_photo forwarded_photo screen_photo",
    }
    for family, names in released.items():
        assert {SCENES[name].family for name in names.split()} == {family}


def test_the_effects_of_the_first_release_keep_their_names_and_order():
    released = """stamp dot_matrix worn_ribbon off_the_line double_strike copied_highlight marker
        ink_bleed ink_mottling ink_dropout head_streaks fade carbon signature punch_holes
        paper_texture yellowing damp bleed_through stains grime wrinkles crumple creases recopy
        toner_haze drum_streaks feed_jitter skew perspective curl exposure scan_lines dim_light
        shadow glare moire pixel_grid ghosting vibration blur shake low_resolution sensor_noise
        sharpen fax forwarded jpeg"""
    steps = tuple(Damage(name, 0.5, 0) for name in released.split())
    assert in_physical_order(reversed(steps)) == steps


def test_retired_and_new_effects_can_be_asked_for_together(sheet):
    steps = [Damage(name, 0.5, 1) for name in ("perspective", "crumple", "marker", "hand_view")]
    assert damaged(sheet, *steps).size == geometry_of(sheet.size, steps).size


def test_a_page_that_states_its_resolution_is_damaged_by_the_size_of_its_words():
    page = note()
    first, *_ = page.fields
    words = tuple(replace(word, face=replace(word.face, size=21)) for word in first.words)
    small = replace(page, fields=(replace(first, runs=(replace(first.runs[0], words=words),)),))
    assert Sheet.of_page(replace(small, dpi=None)).zoom == 1
    sheet = Sheet.of_page(replace(small, dpi=254))
    assert (sheet.em, sheet.millimetre) == pytest.approx((21, 10))


def test_slipped_print_moves_the_form_and_leaves_the_words(sheet):
    slipped = damaged(sheet, Damage("slipped_print", 0.6, 1)).luma
    words, rules = (sheet.luma < 40), sheet.preprinted < 100
    assert (slipped[words] < 45).all()
    assert np.median(slipped[rules]) > 250
    assert (slipped < 100).sum() == pytest.approx((sheet.luma < 100).sum(), rel=0.05)


def test_a_carbon_copy_is_blue_and_its_form_is_not(sheet):
    blueness = np.diff(
        decode(damaged(sheet, Damage("carbon_sheet", 0.2, 1)).encode())[..., ::2].astype(int)
    )[..., 0]
    assert blueness[sheet.luma < 40].mean() > blueness[sheet.preprinted < 100].mean() + 25


def test_a_carbon_copy_s_tint_does_not_add_to_that_of_the_top_sheet():
    def tint(paper):
        sheet = Sheet.of(np.full((64, 64, 3), paper, np.uint8))
        return damaged(sheet, Damage("carbon_sheet", 0.2, 1)).chroma()[16, 16].astype(int)

    assert tint((255, 235, 240)) == pytest.approx(tint((255, 255, 255)), abs=2)


@pytest.mark.parametrize("name", ["thermal_fade", "low_toner", "pin_printer"])
def test_a_printer_s_fault_spares_pen_and_stamp(name):
    image = np.full((200, 300, 3), 255, np.uint8)
    image[40:48, 40:260], image[140:148, 40:260] = (20, 20, 20), (30, 50, 170)
    faded = decode(damaged(Sheet.of(image), Damage(name, 0.9, 1)).encode()).astype(int)
    assert faded[42:46, 50:250].mean() > 90
    assert faded[142:146, 50:250].mean(axis=(0, 1)) == pytest.approx((30, 50, 170), abs=25)


@pytest.mark.parametrize("scene", ["desk_photo", "hand_photo", "forwarded_photo"])
def test_a_red_stamp_stays_red_in_a_photo(scene):
    image = np.full((500, 360, 3), 255, np.uint8)
    image[200:240, 150:210] = (190, 40, 50)
    steps = [Damage(name, 0.5, 2) for name in SCENES[scene].always]
    x, y = geometry_of((360, 500), steps).to_image(np.array([180.0, 220.0])).astype(int)
    red, green, blue = decode(damaged(Sheet.of(image), *steps).encode())[y, x].astype(int)
    assert red > max(green, blue) + 50


@pytest.mark.parametrize("seed", range(4))
def test_a_thumb_covers_no_print(seed):
    luma = np.full((1170, 830), 255, np.uint8)
    luma[60:-60:20, 50:-50] = 0
    step = Damage("hand_view", 0.3, seed)
    sheet = Sheet.of(luma, 14)
    flat = geometry_of(sheet.size, [step]).flatten(damaged(sheet, step).luma)
    assert flat[70:-70:20, 50:-50].min() > 160  # the paper between the lines
    assert np.percentile(flat[400:-30, [*range(3, 15), *range(-15, -3)]], 0.5) < 175  # the thumb


@pytest.mark.parametrize("name", ["punch_holes", "staples", "glass_dust"])
@pytest.mark.parametrize("margin", [12, 40, 70])
def test_filing_marks_keep_clear_of_print(name, margin):
    luma = np.full((1170, 830), 255, np.uint8)
    luma[margin:-margin:12, margin:-margin] = 0
    sheet = replace(Sheet.of(luma, 14), dpi=100)
    marked = [damaged(sheet, Damage(name, 1.0, seed)).luma != luma for seed in range(4)]
    assert not np.any([each[margin : -margin - 12, margin:-margin] for each in marked])
    assert np.any(marked) or margin == 12


def test_a_hole_in_tinted_paper_has_no_tint():
    sheet = replace(Sheet.of(np.full((1170, 830, 3), (250, 235, 170), np.uint8), 14), dpi=100)
    image = decode(damaged(sheet, Damage("punch_holes", 1.0, 3)).encode()).astype(int)
    hole = cv2.erode((image.sum(axis=2) < 200).astype(np.uint8), np.ones((7, 7))) > 0
    assert hole.any()
    assert np.ptp(image[hole].mean(axis=0)) < 8


def test_a_fine_fax_keeps_a_dot_of_two_pixels_at_any_skew():
    luma = np.full((200, 200), 255, np.uint8)
    luma[20:180:20, 20:180:20] = luma[20:180:20, 21:181:20] = 0
    for seed in range(4):
        steps = Damage("skew", seed / 4, seed), Damage("fax", 0.1, seed)
        sent = geometry_of((200, 200), steps).flatten(damaged(Sheet(luma, dpi=200), *steps).luma)
        assert cv2.connectedComponents((sent[10:190, 10:190] < 200).astype(np.uint8))[0] == 1 + 64


@pytest.mark.parametrize("bent_by", ["curled_sheet", "folded_sheet", "crumpled_sheet"])
def test_every_polygon_holds_its_word_in_a_slanted_photo_of_a_bent_page(bent_by):
    page = note()
    words = [word for field in page.fields for word in field.words]
    steps = [Damage(bent_by, 1.0, 1), Damage("desk_view", 1.0, 1)]
    geometry = geometry_of(page.size, steps)
    ink = np.full(page.image.shape[:2], 255, np.uint8)
    for word in words:
        ink[word.box.slices] = np.minimum(ink[word.box.slices], 255 - word.ink)
    blank = damaged(Sheet.of(np.full_like(ink, 255)), *steps).luma
    dark = damaged(Sheet.of(ink), *steps).luma < 0.4 * blank
    covered = np.zeros(dark.shape, np.uint8)
    for word in words:
        left, top, right, bottom = word.box
        corners = np.array([[left, top], [right, top], [right, bottom], [left, bottom]], float)
        outline = np.round((geometry.outline(corners) - 0.5) * 16).astype(np.int32)
        cv2.fillPoly(covered, [outline], 1, shift=4)
    assert dark.sum() > 10_000
    assert (dark & (covered == 0)).sum() < 0.001 * dark.sum()


@settings(max_examples=30)
@given(st.dictionaries(st.sampled_from(POSES), st.floats(0, 1)), st.integers(0, 99))
def test_a_point_lands_where_the_geometry_says(severities, seed):
    steps = in_physical_order(Damage(name, value, seed) for name, value in severities.items())
    luma = np.full((300, 240), 255, np.uint8)
    blank = damaged(Sheet.of(luma.copy(), 8), *steps).luma
    luma[147:153, 117:123] = 0
    x, y = geometry_of((240, 300), steps).to_image(np.array([120.0, 150.0]))
    top, left = round(y) - 8, round(x) - 8
    patch = (damaged(Sheet.of(luma, 8), *steps).luma / np.maximum(blank, 1))[
        top : top + 16, left : left + 16
    ]
    moments = cv2.moments(np.maximum(0.9 - patch, 0))
    found = (
        left + 0.5 + moments["m10"] / moments["m00"],
        top + 0.5 + moments["m01"] / moments["m00"],
    )
    assert found == pytest.approx((x, y), abs=0.5)


@settings(max_examples=20)
@given(st.integers(0, 999), st.sampled_from([(1240, 1754), (450, 1000), (900, 60)]))
def test_a_photo_never_folds_print_over_or_off_the_image(seed, size):
    names = "hand_view", "curled_sheet", "folded_sheet", "crumpled_sheet"
    geometry = geometry_of(size, [Damage(name, 1.0, seed + n) for n, name in enumerate(names)])
    grid = np.stack(np.meshgrid(*(np.arange(0.0, side, 10) for side in size)), axis=-1)
    moved = geometry.to_image(grid)
    assert np.diff(moved[..., 0], axis=1).min() > 3 < np.diff(moved[..., 1], axis=0).min()
    assert np.abs(geometry.camera.to_page(moved) - grid).max() < 0.2
    assert (moved > -0.5).all()
    assert (moved < np.array(geometry.size) + 0.5).all()


def test_a_stamp_puts_its_words_in_the_truth():
    pages = [note(number) for number in range(4)]
    pairs = [(page, written_on(page, [Damage("stamp", 0.5, 1)])) for page in pages]
    stamped = [(page, after) for page, after in pairs if after is not page]
    assert stamped
    for page, after in stamped:
        added = [field for field in after.fields if field.id not in {f.id for f in page.fields}]
        assert {field.role for field in added} == {"stamp"}
        assert sorted(after.truth.split()) == sorted(
            [*page.truth.split(), *(word for field in added for word in field.text.split())]
        )
        assert all(after.image[field.box.slices].min() < 140 for field in added)
