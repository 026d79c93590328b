import csv

import cv2
import numpy as np
import pytest
from PIL import Image

import tashif
from tashif.cli.main import main
from tashif.photos.flaws import inspect


def on_desk(page):
    lit = np.dstack([(page * 0.82).astype(np.uint8)] * 3)
    view = cv2.getRotationMatrix2D((300, 280), 2, 1) + np.array([[0, 0, 50], [0, 0, 50]])
    return cv2.warpAffine(lit, view, (700, 660), borderValue=(110, 84, 60))


def with_spot(photo, colour, softness):
    spot = cv2.ellipse(np.zeros(photo.shape[:2], "f4"), (540, 490), (70, 90), 0, 0, 360, 1, -1)
    share = cv2.GaussianBlur(spot, (0, 0), softness)[..., None]
    return (photo * (1 - share) + np.array(colour) * share).astype(np.uint8)


def said(image):
    return [flaw.text for flaw in inspect(np.ascontiguousarray(image)).flaws]


def test_a_whole_page_has_no_flaw_even_in_shadow_or_cropped_to_its_print(page):
    photo = on_desk(page)
    shaded = (photo * (with_spot(photo * 0 + 255, (150,) * 3, 12) / 255)).astype(np.uint8)
    assert said(photo) == said(shaded) == said(page[44:508, 34:566]) == []


@pytest.mark.parametrize(
    ("colour", "softness", "words"),
    [
        ((255, 255, 255), 10, "glare has wiped out print at the bottom right"),
        ((190, 140, 110), 0.6, "something covers print at the bottom right"),
        ((20, 20, 20), 0.6, "something covers print at the bottom right"),
    ],
)
def test_a_lost_region_is_named_with_its_place(page, colour, softness, words):
    assert said(with_spot(on_desk(page), colour, softness)) == [words]


def test_a_cut_is_named_with_its_sides(page):
    assert said(on_desk(page)[:420, :560]) == ["the page is cut off at the right and the bottom"]
    assert said(page[:, 120:]) == ["the page is cut off at the left"]


@pytest.mark.parametrize("script", ["page", "arabic_page"])
def test_every_turn_is_found(script, request):
    upright = request.getfixturevalue(script)
    assert [said(np.rot90(upright, -turns)) for turns in range(4)] == [
        [],
        ["the page is sideways, its top to the right"],
        ["the page is upside down"],
        ["the page is sideways, its top to the left"],
    ]


def test_a_flawed_photo_never_passes_and_every_output_says_why(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(page[::-1, ::-1]).save("=مقلوب.png")
    assert main(["grade", "=مقلوب.png", "--max-rung", "4", "--csv", "grades.csv"]) == 0
    assert "(the page is upside down)  -> review" in capsys.readouterr().out
    (row,) = csv.DictReader((tmp_path / "grades.csv").read_text("utf-8-sig").splitlines())
    assert ",".join(row.values()) == "./=مقلوب.png,,5,,true,upside_down,the page is upside down"


def test_images_in_memory_are_graded_as_their_files_would_be(page):
    sideways, tagged = Image.fromarray(np.rot90(page)), Image.fromarray(np.rot90(page))
    tagged.getexif()[274] = 6
    pages = tashif.grade_images([sideways, tagged], max_rung=4)["pages"]
    assert [(each["file"], each.get("flaws"), each["review"]) for each in pages] == [
        ("images[0]", ["sideways"], True),
        ("images[1]", None, False),
    ]
