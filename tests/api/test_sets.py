import json
import pickle
import shutil

import pytest
from PIL import Image

import tashif


def faultless_reader(dataset):
    truths = {sample.image.tobytes(): sample.truth for sample in dataset}
    return lambda image: truths[image.tobytes()]


def test_a_dataset_is_a_sequence_that_survives_pickling(tiny_set, tmp_path, monkeypatch):
    monkeypatch.chdir(tiny_set.parent)
    dataset = tashif.load_set("set")
    monkeypatch.chdir(tmp_path)
    assert [sample.id for sample in dataset] == [s["id"] for s in dataset.manifest["samples"]]
    assert pickle.loads(pickle.dumps(dataset))[-1] == list(dataset)[len(dataset) - 1]
    with pytest.raises(IndexError):
        dataset[len(dataset)]


def test_a_plain_folder_is_a_dataset(tmp_path):
    for name in ("images", "ground_truth"):
        (tmp_path / name).mkdir()
    Image.new("L", (40, 20), 200).save(tmp_path / "images" / "a.png")
    (tmp_path / "ground_truth" / "a.txt").write_text("rice")
    (sample,) = tashif.load_set(tmp_path)
    assert (sample.truth.strip(), sample.rung, sample.answer) == ("rice", None, None)
    assert (sample.image.mode, sample.image.size) == ("RGB", (40, 20))


def test_any_callable_is_scored_and_the_result_is_its_json(tiny_set, tmp_path):
    dataset = tashif.load_set(tiny_set)
    good = tashif.evaluate_set(dataset, faultless_reader(dataset), json_file=tmp_path / "r.json")
    bad = tashif.evaluate_set(dataset, lambda image: "")
    assert good == json.loads((tmp_path / "r.json").read_bytes())
    assert (good["overall"]["cer"], bad["overall"]["cer"]) == (0, 1)
    comparison = tashif.compare_results(tmp_path / "r.json", bad, max_cer_rise=0.25)
    assert comparison["overall"]["metrics"]["cer"]["difference"] == 1
    assert comparison["limits"]["cer"] == 0.25


def test_an_extractor_is_given_transcripts(tiny_set):
    answers = {each.text: each.answer for each in tashif.load_set(tiny_set).transcripts()}
    result = tashif.evaluate_set(tiny_set, answers.get, task="extract", inputs="transcripts")
    assert result["overall"]["field_accuracy"] == 1


def test_a_model_that_always_fails_is_an_error_and_not_a_score(tiny_set):
    with pytest.raises(tashif.TashifError, match="ZeroDivisionError"):
        tashif.evaluate_set(tiny_set, lambda image: 1 / 0, progress=False)


def test_a_changed_file_and_an_overlap_fail_verification(tiny_set, tmp_path):
    copy = shutil.copytree(tiny_set, tmp_path / "set")
    assert any("shared image" in f for f in tashif.verify_set(tiny_set, copy).faults)
    sample = tashif.load_set(copy)[0]
    (copy / "ground_truth" / f"{sample.id}.txt").write_text("another")
    verdict = tashif.verify_set(copy, quick=True)
    assert not verdict
    assert sample.id in verdict.faults[0]


def test_a_document_that_gives_no_samples_is_raised_after_the_rest(tmp_path):
    for name in ("images", "ground_truth"):
        (tmp_path / "scans" / name).mkdir(parents=True)
    Image.new("L", (300, 300), 255).save(tmp_path / "scans" / "images" / "blank.png")
    (tmp_path / "scans" / "ground_truth" / "blank.txt").write_text("rice")
    with pytest.raises(tashif.CheckFailedError, match="blank: no dark text"):
        tashif.build_set(tmp_path / "out", scans=tmp_path / "scans", jobs=0, progress=False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"effort": "fast"}, "effort should be 'quick', 'standard' or 'thorough'"),
        ({"seed": -1}, "seed should be from 0"),
        ({"seed": 0.5}, "seed should be a valid integer"),
        ({"jobs": -1}, "jobs should be from 0"),
        ({"deadline": float("nan")}, "deadline should be from 1"),
        ({"documents": 0}, "at least 1"),
        ({"category": "poems"}, "no category 'poems'"),
        ({"column": ["item=Name"]}, "column should be a valid dictionary"),
        ({"target_options": {"psm": 6}}, "no effect without target"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(options, message, tmp_path):
    with pytest.raises(tashif.InputError, match=message):
        tashif.build_set(tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


def test_options_are_keyword_only():
    with pytest.raises(TypeError, match="build_set"):
        tashif.build_set("out", 3)
