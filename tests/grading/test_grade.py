import json

import cv2
import numpy as np
import pytest
from PIL import Image

from tashif.cli.main import main
from tashif.dataset.bundle import Bundle
from tashif.dataset.schema import Annotation, Generator, Source
from tashif.dataset.writer import write_set
from tashif.degrade_img.sheet import encode_png
from tashif.grading.estimator import BEYOND, fitted_estimator
from tashif.grading.features import measure
from tashif.photos.letters import scaled

ITEM = {"item": "Rice", "quantity": "2", "unit": "bag", "price": "4.5"}
ANSWER = {"date": "2026-03-04", "items": [ITEM]}


def estimate(luma):
    return fitted_estimator().estimate(measure(np.ascontiguousarray(luma, np.uint8)))


def blurred(page, sigma):
    return cv2.GaussianBlur(page, (0, 0), sigma)


def noisy(page, sigma):
    return (page + np.random.default_rng(0).normal(0, sigma, page.shape)).clip(0, 255)


def grade(capsys, *arguments, code=0):
    assert main(["grade", *map(str, arguments), "--json", "-"]) == code
    return json.loads(capsys.readouterr().out)


def test_the_model_fits_the_present_rungs_and_features(page):
    assert fitted_estimator().features == measure(page).names


def test_more_blur_is_more_damage(page):
    damages = [estimate(each).damage for each in (page, blurred(page, 1.2), blurred(page, 2.2))]
    assert damages == sorted(set(damages))
    assert estimate(page).rung <= 1


@pytest.mark.parametrize("change", [lambda p: scaled(p, 2.5), np.invert], ids=["larger", "dark"])
@pytest.mark.parametrize("sigma", [0.3, 1.4])
def test_neither_pixels_nor_a_dark_theme_move_a_page_far(page, change, sigma):
    soft = blurred(page, sigma)
    assert abs(estimate(change(soft)).rung - estimate(soft).rung) <= 1


RUINS = {
    "out of focus": lambda page: blurred(page, 5),
    "a smudge": lambda page: blurred(page, 25),
    "a thumbnail": lambda page: scaled(page, 0.1),
    "an icon": lambda page: scaled(page, 0.05),
    "too few pixels": lambda page: scaled(page, 0.28),
    "an enlarged thumbnail": lambda page: scaled(scaled(page, 0.15), 6),
    "in the dark": lambda page: noisy(page * 0.04, 2),
    "faded away": lambda page: noisy(255 - (255 - page) * 0.05, 1),
    "noise alone": lambda page: noisy(page * 0 + 128, 60),
    "blank": lambda page: page * 0 + 255,
    "black": lambda page: page * 0,
    "one pixel": lambda page: page[:1, :1],
    "a sliver": lambda page: page[:, 300:309],
}


@pytest.mark.parametrize("ruin", RUINS)
def test_a_ruined_page_is_never_mild(page, ruin):
    assert estimate(RUINS[ruin](page)).rung >= 3


def test_every_page_is_listed_and_a_bad_file_goes_to_review(page, tmp_path, capsys):
    first, second = Image.fromarray(page), Image.fromarray(blurred(page, 5))
    first.save(tmp_path / "فاكس.TIF", save_all=True, append_images=[second])
    (tmp_path / "cut.png").write_bytes(encode_png(page)[:900])
    grades = grade(capsys, tmp_path, "--max-rung", 2, code=2)
    assert [(p.get("page"), p.get("reason"), p["review"]) for p in grades["pages"]] == [
        (None, "unreadable", True),
        (1, None, False),
        (2, None, True),
    ]
    assert grades["thresholds"][2] == {"max_rung": 2, "to_review": 2, "review_share": 2 / 3}


@pytest.fixture(scope="module")
def scored(page, tmp_path_factory):
    """A set whose rung 4 looks clean, and a result with one wrong value on that page alone."""
    root = tmp_path_factory.mktemp("scored")
    bundle, answer = Bundle(), Annotation(answer=ANSWER)
    (root / "replies").mkdir()
    for rung in (0, 4):
        source = Source(name="test", id="a")
        bundle.add_sample(
            f"r{rung}", encode_png(page), ".png", "x", "forms", source, answer, rung=rung
        )
        reply = answer.model_dump(mode="json")["answer"]
        reply["date"] = "1999-01-01" if rung else reply["date"]
        (root / "replies" / f"r{rung}.txt").write_text(json.dumps(reply))
    write_set(root / "set", Generator(command="import"), [bundle])
    scoring = ["eval", root / "set", "--predictions", root / "replies", "--task", "extract"]
    assert main([*map(str, scoring), "--json", str(root / "r.json"), "--min-accuracy", "0.9"]) == 0
    for name in "ab":
        Image.fromarray(page).save(root / f"{name}.png")
    Image.new("L", (200, 200), 255).save(root / "blank.png")
    return root, [*root.glob("*.png"), "--result", root / "r.json"]


def test_wrong_values_follow_the_rungs_of_the_result(scored, capsys):
    grades = grade(capsys, *scored[1], "--max-rung", 1)
    values = 4 * len(ANSWER["items"]) + 1
    assert grades["by_rung"]["0"] == 2 and grades["by_rung"][str(BEYOND)] == 1
    assert grades["thresholds"][1]["review_share"] == 1 / 3
    assert grades["thresholds"][1]["through"]["values"] == 2 * values
    assert grades["thresholds"][1]["through"]["wrong_values"] == 0


def test_with_the_set_a_hard_page_that_looks_clean_counts_against_the_threshold(scored, capsys):
    root, arguments = scored
    through = grade(capsys, *arguments, "--set", root / "set")["thresholds"][1]["through"]
    assert through["wrong_values"] == through["faulty_pages"] == 2 * 0.5


def test_a_rung_that_the_result_lacks_is_unknown_and_not_free_of_errors(scored, page, tmp_path):
    Image.fromarray(blurred(page, 1.0)).save(tmp_path / "soft.png")
    result, out = scored[0] / "r.json", tmp_path / "grades.json"
    assert main(["grade", str(tmp_path), "--result", str(result), "--json", str(out)]) == 0
    assert "through" not in json.loads(out.read_text())["thresholds"][4]


def test_where_no_rung_holds_every_page_goes_to_review(scored, capsys):
    assert all(page["review"] for page in grade(capsys, *scored[1])["pages"])
    assert main(["grade", *map(str, scored[1])]) == 0
    assert "No rung holds" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("fields", "values", "wrong"),
    [("date", 1, 0.5), ("items", 4, 0), ("items/0/price,date", 2, 0.5)],
)
def test_only_the_chosen_fields_count(scored, capsys, fields, values, wrong):
    root = scored[0]
    given = root / "a.png", "--result", root / "r.json", "--set", root / "set"
    through = grade(capsys, *given, "--field", fields)["thresholds"][4]["through"]
    assert (through["values"], through["wrong_values"]) == (values, wrong)


@pytest.mark.parametrize(("field", "max_rung"), [("date", 0), ("price", 4)])
def test_the_threshold_follows_the_chosen_fields(scored, capsys, field, max_rung):
    given = scored[0] / "blank.png", "--result", scored[0] / "r.json", "--min-accuracy", 0.04
    assert grade(capsys, *given, "--field", field)["max_rung"] == max_rung


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.png --result r.json --field vat", "no field 'vat'. Choose from: date, "),
        ("a.png --field date", "without --result"),
        ("a.png --csv r.json", "would be lost"),
        ("nowhere", "no such file"),
        ("replies", "holds no image"),
        ("a.png --set set", "without --result"),
        ("a.png --result set/manifest.json", "is not a result"),
        ("a.png --result r.json --json r.json", "would be lost"),
    ],
)
def test_bad_input_is_named(scored, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(scored[0])
    assert main(["grade", *arguments.split()]) == 2
    assert cause in capsys.readouterr().err
