"""Faults that users of similar tools meet while running them.

Those that need a whole build (seeds, workers, the working folder, huge scans) are in test_build.py.
"""

import json
import shlex
import sys

import pytest
from PIL import Image

from tashif.cli.main import main
from tashif.documents.catalogue import builtin_catalogue
from tashif.errors import EngineError
from tashif.ocr.engines import EngineSpec, open_engine
from tashif.scoring.page_reading import page_error, read_page, text_lines
from tashif.validate.parser import parse
from tashif.workers import WorkerSettings, open_workers
from tashif.workers.system import ONE_THREAD


@pytest.fixture
def blank_set(tmp_path):
    root = tmp_path / "set"
    for name in ("images", "ground_truth"):
        (root / name).mkdir(parents=True)
    Image.new("L", (200, 100), 255).save(root / "images/page.png")
    (root / "ground_truth/page.txt").write_text("١٩٩٦", "utf-8")
    return root


def evaluated(root, *options):
    result = root.with_name("result.json")
    code = main(["eval", str(root), "--json", str(result), "--jobs", "1", *map(str, options)])
    return code, json.loads(result.read_text("utf-8"))["samples"][0]


def test_no_library_starts_threads_in_a_worker_whatever_the_shell_says(tasks, monkeypatch):
    for name in ONE_THREAD:
        monkeypatch.setenv(name, "8")
    with open_workers(WorkerSettings(jobs=1)) as workers:
        (started,) = workers.map(tasks.threads_started_by_libraries, [None])
        variables = [outcome.result for outcome in workers.map(tasks.noisy_environment, ONE_THREAD)]
    assert started.result == 0
    assert variables == ["1"] * len(ONE_THREAD)


def test_one_missing_language_of_two_is_named_with_its_package(blank_set, capsys):
    assert main(["eval", str(blank_set), "--engine", "tesseract", "--languages", "eng+xyz"]) == 3
    assert "tesseract-ocr-xyz" in capsys.readouterr().err


def test_a_blank_page_is_a_result(blank_set):
    code, sample = evaluated(blank_set, "--engine", "tesseract", "--languages", "eng")
    assert (code, sample["cer"], sample.get("failure")) == (0, 1, None)


@pytest.mark.parametrize("script", ["raise SystemExit(9)", "import time; time.sleep(60)"])
def test_a_crash_or_time_out_is_not_a_blank_page(blank_set, script):
    command = f"{shlex.join([sys.executable, '-c', script])} {{image}}"
    code, sample = evaluated(
        blank_set, "--engine", "command", "--command", command, "--timeout", 0.3
    )
    assert (code, sample["failure"]) == (1, "engine")


def test_an_image_too_wide_for_tesseract_is_refused_with_the_limit(tmp_path):
    Image.new("1", (32_768, 8), 1).save(tmp_path / "wide.png")
    with open_engine(EngineSpec("tesseract")) as engine, pytest.raises(EngineError, match="32,767"):
        engine.read((tmp_path / "wide.png").read_bytes(), ["eng"])


def test_reversed_digits_are_wrong_to_the_score_the_search_and_the_parser(blank_set, tmp_path):
    (tmp_path / "read").mkdir()
    (tmp_path / "read/page.txt").write_text("٦٩٩١", "utf-8")
    _, sample = evaluated(blank_set, "--predictions", tmp_path / "read", "--normalize", "lenient")
    assert (sample["cer"], sample["number_accuracy"]) == (0.5, 0)
    assert page_error(read_page(text_lines("١٩٩٦"), "٦٩٩١")) > 0
    (item,) = parse("basmati rice ٦٩٩١ bag 4.50", builtin_catalogue()).items
    assert item.quantity == 6991
