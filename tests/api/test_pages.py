import pickle
from pathlib import Path

import pytest
from PIL import Image

import tashif

LAYOUT = Path(__file__).parents[2] / "examples" / "layout.toml"


@pytest.fixture(scope="module")
def page():
    return tashif.render_page(category="chat_orders", seed=1)


def test_a_drawn_page_holds_its_answer(page, schema_faults):
    assert page.verdict
    assert (page.rung, page.image.mode, page.suffix) == (0, "RGB", ".png")
    assert tashif.validate_text(page.truth, page.answer)
    assert schema_faults("annotation", page.annotation) == []
    assert pickle.loads(pickle.dumps(page)).file == page.file
    assert tashif.render_page(category="chat_orders", seed=2).truth != page.truth


def test_damage_depends_on_the_seed_and_not_on_the_order(page):
    both = tashif.degrade_page(page, {"sensor_noise": 0.1, "skew": 0.4})
    in_turn = tashif.degrade_page(tashif.degrade_page(page, {"skew": 0.4}), {"sensor_noise": 0.1})
    assert both.verdict
    assert both.file == in_turn.file
    assert both.file != tashif.degrade_page(page, {"sensor_noise": 0.1, "skew": 0.4}, seed=1).file
    assert (both.truth, both.answer) == (page.truth, page.answer)
    assert both.annotation["words"][0]["polygon"] != page.annotation["words"][0]["polygon"]


@pytest.mark.parametrize("role", ["quantity", "price", "date", "item"])
@pytest.mark.parametrize("level", [0, 255])
def test_a_page_that_lost_a_value_says_so_and_claims_nothing(page, role, level):
    field = next(field for field in page.annotation["fields"] if field["role"] == role)
    (left, top), _, (right, bottom), _ = ((int(x), int(y)) for x, y in field["polygon"])

    def cover(grey, severity, rng):
        grey[top:bottom, left:right] = level
        return grey

    tashif.register_effect("cover", cover, family="paper")
    covered = tashif.degrade_page(page, {"cover": 1})
    assert not covered.verdict
    assert any(field["text"].split()[0] in fault for fault in covered.verdict.faults)
    assert covered.rung is None
    assert not any("evidence" in each for each in covered.annotation["fields"])


def test_a_scan_is_judged_against_its_own_ink(page, tmp_path):
    (tmp_path / "scan.png").write_bytes(page.file)
    scan = tashif.load_page(tmp_path / "scan.png", truth="a\r\nb")
    assert (scan.rung, scan.answer, scan.truth.splitlines()) == (0, None, ["a", "b"])
    assert tashif.degrade_page(scan, {"skew": 0.2}).verdict
    assert not tashif.degrade_page(scan, {"blur": 1, "low_resolution": 1, "shake": 1}).verdict


def test_what_cannot_be_a_page_says_why(page, tmp_path):
    blank = Image.new("L", (300, 300), 255)
    blank.save(tmp_path / "blank.png")
    blank.save(tmp_path / "two.tiff", save_all=True, append_images=[blank])
    calls = {
        "no dark text": lambda: tashif.load_page(tmp_path / "blank.png"),
        "several pages": lambda: tashif.load_page(tmp_path / "two.tiff"),
        "no category 'x'.*tables": lambda: tashif.render_page(category="x"),
        "lays out": lambda: tashif.render_page(category="tables", template=LAYOUT),
        "no effect 'blurr'.*blur": lambda: tashif.degrade_page(page, {"blurr": 0.1}),
        "from 0 to 1, not 30": lambda: tashif.degrade_page(page, {"blur": 30}),
        "not nan": lambda: tashif.degrade_page(page, {"blur": float("nan")}),
        "instance of Page": lambda: tashif.degrade_page(blank, {"blur": 0.1}),
    }
    for message, call in calls.items():
        with pytest.raises(tashif.InputError, match=message):
            call()
