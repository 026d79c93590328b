import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest
from PIL import Image

from tashif.building.included import included_part
from tashif.building.release import CATEGORIES, category_counts, damaged_cell
from tashif.cli.main import main
from tashif.dataset.load import load_set
from tashif.dataset.verify import verify_sets
from tashif.workers import IN_PROCESS

PROJECT = Path(__file__).parents[2]
SCRIPT = PROJECT / "eval_dataset" / "build_release_set.py"


@pytest.fixture(scope="module")
def own_pages(tmp_path_factory):
    root = tmp_path_factory.mktemp("own")
    for name in ("images", "ground_truth"):
        (root / name).mkdir()
    Image.new("1", (60, 40), 1).save(root / "images/my page.tif")
    (root / "ground_truth/my page.txt").write_text("mine")
    return root


def test_a_release_holds_every_category_and_replays(tmp_path, own_pages):
    options = ["--generator-seed", "0", "--scale", "0.01", "--include", own_pages, "--jobs", "1"]
    command = [sys.executable, SCRIPT, "--clean", "--output-root", tmp_path, *options]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    loaded = load_set(tmp_path)
    *generated, included = loaded.manifest.samples
    assert [sample.category for sample in generated] == list(CATEGORIES)
    assert [sample.category for sample in generated if sample.rung] == ["low_quality_scans"]
    assert (included.image[-4:], loaded.truth(included)) == (".png", "mine")
    _, (result,) = verify_sets([loaded], workers=IN_PROCESS)
    assert (result.faults, result.replayed, result.without_source) == ([], len(generated), 1)


def test_the_set_in_the_repository_is_whole_small_and_has_every_category(set_bytes):
    loaded = load_set(PROJECT / "benchmarks" / "eval_data")  # `make eval-data` makes it
    assert next(verify_sets([loaded], quick=True)[1]).faults == []
    assert {sample.category for sample in loaded.manifest.samples} == set(CATEGORIES)
    assert sum(map(len, set_bytes(loaded.root).values())) < 5_000_000


def test_scale_multiplies_the_counts_exactly():
    assert sum(category_counts(1).values()) == 700
    assert category_counts(1.1)["forms"] == 55  # 50 * 1.1 is a little over 55 in binary
    assert set(category_counts(1e-9).values()) == {1}


def test_damaged_pages_are_spread_evenly_over_all_cells():
    cells = Counter(map(damaged_cell, range(50)))
    assert (len(cells), set(cells.values())) == (16, {3, 4})


def test_included_sets_whose_ids_clash_are_told_apart(own_pages):
    taken = set()
    first, second = (included_part(own_pages, n, taken).make(0).samples[0].id for n in (1, 2))
    assert second == f"set2-{first}"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--scale", "0"], "--scale"),
        (["--scale", "nan"], "--scale"),
        (["--funsd-ids", "0,x"], "whole numbers"),
        (["--funsd-ids", "0"], "--funsd-dir"),
        (["--funsd-dir", "."], "--funsd-ids"),
        (["--include", "set"], "itself"),
        (["--include", "nowhere"], "no such folder"),
        (["--latin-font", "nowhere.ttf"], "nowhere.ttf"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(
    tmp_path, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(tmp_path)
    assert main(["release", "--output-root", "set", "--generator-seed", "1", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert not any(tmp_path.iterdir())
