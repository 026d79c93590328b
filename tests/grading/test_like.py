import json
import shutil

import cv2
import numpy as np
import pytest
from PIL import Image

import tashif
from tashif.cli.main import main
from tashif.evaluate.bootstrap import Sums
from tashif.evaluate.results import SampleResult, Tally
from tashif.like.photos import measure_file


def photo(page, scale=1.0, sigma=1.2):
    """Dim, yellow, soft, grainy, 3 degrees clockwise, and upside down."""
    view = cv2.getRotationMatrix2D((300, 280), -3, 1)
    skewed = cv2.warpAffine(page, view, (600, 560), borderValue=255)
    soft = cv2.resize(cv2.GaussianBlur(skewed, (0, 0), sigma), None, fx=scale, fy=scale)
    grain = np.random.default_rng(0).normal(0, 3, soft.shape)
    lit = (soft * 0.8 + grain)[::-1, ::-1, None] * (1, 1, 0.85)
    return Image.fromarray(lit.clip(0, 255).astype(np.uint8))


def test_the_measures_are_those_that_the_photo_was_made_with(page, tmp_path):
    photo(page).save(tmp_path / "soft.jpg", quality=93)
    photo(page, sigma=0.4).save(tmp_path / "sharp.png")
    soft, sharp = (measure_file(tmp_path / name)[0][0] for name in ("soft.jpg", "sharp.png"))
    assert (soft.quality, sharp.quality, soft.turn, soft.has_desk) == (93, 100, 180, False)
    assert (soft.skew, sharp.noise) == pytest.approx((3, 3), abs=0.4)
    assert (sharp.print_size, sharp.brightness, sharp.blueness) == pytest.approx(
        (16, 200, -15), abs=2
    )
    assert soft.blur > sharp.blur + 0.5 and soft.contrast < sharp.contrast


@pytest.fixture(scope="module")
def built(page, tmp_path_factory):
    """A scan, as a fair photo shows it and as one that is too small. The photos are then gone."""
    root = tmp_path_factory.mktemp("like")
    for folder in ("photos", "scans"):
        (root / folder).mkdir()
    photo(page).save(root / "photos" / "secret-a.jpg", quality=85)
    photo(page, 0.33, 0.6).save(root / "photos" / "secret-b.png")
    Image.new("L", (200, 200), 255).save(root / "photos" / "secret-blank.png")
    Image.fromarray(page).save(root / "scans" / "a.png")
    (root / "scans" / "a.txt").write_text("Basmati rice")
    for name in ("set", "again"):
        options = {"like": root / "photos", "scans": root / "scans", "effort": "quick", "jobs": 0}
        tashif.build_set(root / name, **options)
        next((root / "photos").glob("*.jpg")).rename(root / "photos" / "z.jpg")
    shutil.rmtree(root / "photos")
    return root


def test_the_set_repeats_and_verifies_and_holds_no_name_of_a_photo(built):
    manifest = (built / "set" / "manifest.json").read_bytes()
    assert manifest == (built / "again" / "manifest.json").read_bytes()
    assert b"secret" not in manifest
    assert tashif.verify_set(built / "set", jobs=0)


def test_a_page_measures_as_its_photo_unless_its_label_would_not_hold(built):
    manifest = json.loads((built / "set" / "manifest.json").read_bytes())
    small, fair = manifest["generator"]["settings"]["like"]["measures"]
    pages = {each["like"]["photo"]: each for each in manifest["samples"] if "like" in each}
    assert [pages[number]["like"]["eased"] for number in (0, 1)] == [True, False]
    assert pages[0]["like"]["measures"]["print_size"] > small["print_size"]
    got = measure_file(built / "set" / pages[1]["image"])[0][0]
    for name in ("print_size", "blur", "brightness", "contrast", "blueness", "skew"):
        assert getattr(got, name) == pytest.approx(fair[name], rel=0.15), name
    assert (got.quality, got.turn) == (85, 180)


def test_eval_opens_with_the_scores_of_the_imitations_alone(built, tmp_path, capsys):
    for sample in tashif.load_set(built / "set"):
        (tmp_path / f"{sample.id}.txt").write_text("Basmati ri" if sample.rung else "Basmati rice")
    result = tmp_path / "out" / "result.json"
    scoring = ["eval", built / "set", "--predictions", tmp_path, "--json", result]
    assert main(list(map(str, scoring))) == 0
    assert "1. On photos like yours, expect 16.7% of characters wrong." in capsys.readouterr().out
    like = json.loads(result.read_bytes())["like"]
    assert (like["pages"], like["eased_share"]) == (2, 0.5)
    assert like["beyond_share"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    ("content", "more", "cause"),
    [
        (b"no image", [], "a.png: not an image"),
        (None, [], "no text was found"),
        (None, ["--traps", "all"], "--traps has no effect on --like"),
    ],
)
def test_bad_photos_are_refused_before_anything_is_written(tmp_path, capsys, content, more, cause):
    Image.new("L", (200, 200), 255).save(tmp_path / "a.png")
    if content:
        (tmp_path / "a.png").write_bytes(content)
    build = ["build", tmp_path / "set", "--like", tmp_path, "--category", "chat", "--documents", 1]
    assert main([*map(str, build), *more]) == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "set").exists()


def test_the_interval_allows_for_few_photos_however_many_documents_there_are():
    pages = [
        SampleResult(id="", document=str(n), category="", tallies={"cer": Tally(count=hard, of=2)})
        for n in range(20)
        for hard in (0, 1)
    ]
    sums = Sums.of_samples(pages)
    draws = sums.resampled_both_ways([page.document for page in pages], [0, 1] * 20)
    assert sums.intervals(draws)["cer"] == (0, 0.5)
