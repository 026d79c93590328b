"""Predictions are saved as they arrive, and reused only on request."""

import pytest
from PIL import Image

from tashif.errors import InputError
from tashif.evaluate.run import evaluate


class Model:
    """Under one name whatever it says, as a served model is."""

    def __init__(self, reply="text", stop_at=None):
        self.reply, self.stop_at, self.seen = reply, stop_at, []

    def __call__(self, image):
        if len(self.seen) == self.stop_at:
            raise KeyboardInterrupt
        self.seen.append(image.width - 20)
        return self.reply


@pytest.fixture
def root(make_set):
    return make_set(["text"] * 4)


@pytest.fixture
def saved(tmp_path):
    return tmp_path / "saved"


def pages_read(root, saved, model=None, **options):
    model = model or Model()
    try:
        evaluate(root, model, save_predictions=saved, **options)
    except KeyboardInterrupt:
        assert model.stop_at is not None
    return model.seen


def test_an_interrupted_run_goes_on_where_it_stopped(root, saved):
    assert pages_read(root, saved, Model(stop_at=2)) == [0, 1]
    with (saved / "predictions.jsonl").open("a") as journal:
        journal.write('{"id": "p2", "inp')  # as a kill leaves it
    assert pages_read(root, saved, resume=True) == [2, 3]
    assert pages_read(root, saved, resume=True) == []


def test_without_resume_nothing_is_reused(root, saved):
    pages_read(root, saved)
    assert evaluate(root, Model("tent"), save_predictions=saved).overall.cer == 0.25


@pytest.mark.parametrize("stop_at", [0, 1, 3])
def test_a_changed_model_never_inherits_old_answers(root, saved, stop_at):
    pages_read(root, saved, Model("text"))
    pages_read(root, saved, Model("tent", stop_at))
    result = evaluate(root, Model("tent"), save_predictions=saved, resume=True)
    assert [sample.cer for sample in result.samples] == [0.25] * 4


def test_a_run_that_never_got_a_reply_destroys_none(root, saved):
    pages_read(root, saved)
    pages_read(root, saved, Model(stop_at=0))
    assert evaluate(root, predictions=saved).overall.cer == 0


def test_a_changed_image_or_preprocessing_is_read_again(root, saved):
    pages_read(root, saved)
    Image.new("L", (21, 20), 200).save(root / "images/p1.png")
    assert pages_read(root, saved, resume=True) == [1]
    assert pages_read(root, saved, resume=True, preprocess=["denoise"]) == [0, 1, 2, 3]


def test_saved_replies_score_as_the_run_did(root, saved):
    def model(image):
        return "te\r\nxt" if image.width > 20 else 1 / 0

    live = evaluate(root, model, save_predictions=saved, preprocess=["denoise"])
    assert (live.overall.failures, live.samples[0].cer) == (1, 1)
    assert evaluate(root, predictions=saved) == live


def test_files_of_others_are_never_overwritten(root, saved):
    with pytest.raises(InputError, match="not written by Tashif"):
        pages_read(root, root / "ground_truth")
    pages_read(root, saved)
    (saved / "p0.txt").write_text("corrected by hand")
    with pytest.raises(InputError, match=r"p0\.txt"):
        pages_read(root, saved)
    assert (saved / "p0.txt").read_text() == "corrected by hand"


def test_a_broken_image_is_found_before_any_page_is_read(root, saved):
    (root / "images/p3.png").write_bytes(b"not an image")
    model = Model()
    with pytest.raises(InputError, match=r"p3\.png"):
        pages_read(root, saved, model)
    assert model.seen == []


def test_another_models_run_keeps_both_and_either_can_be_resumed(root, saved):
    def other(image):
        return "tent"

    pages_read(root, saved, Model(stop_at=3))
    assert evaluate(root, other, save_predictions=saved, resume=True).overall.cer == 0.25
    assert [s.cer for s in evaluate(root, predictions=saved / "earlier-1").samples] == [0, 0, 0, 1]
    assert pages_read(root, saved, resume=True) == [3]
    assert evaluate(root, predictions=saved).overall.cer == 0
    assert evaluate(root, predictions=saved / "earlier-2").overall.cer == 0.25


def test_a_fresh_start_also_ends_the_reuse_of_replies_that_were_set_aside(root, saved):
    pages_read(root, saved)
    evaluate(root, lambda image: "tent", save_predictions=saved)
    pages_read(root, saved, Model(stop_at=0))
    assert pages_read(root, saved, resume=True) == [0, 1, 2, 3]


@pytest.mark.parametrize("limit", [0, 10, 60, 150, 300, 450, 700])
def test_a_short_write_loses_only_the_reply_that_did_not_fit(root, saved, limit, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # Python would keep a cut .pyc
    resource = pytest.importorskip("resource")
    model, limits = Model(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limits[1]))
    try:
        with pytest.raises(InputError, match="too large"):
            pages_read(root, saved, model)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert model.seen[:-1] + pages_read(root, saved, resume=True) == [0, 1, 2, 3]
    assert pages_read(root, saved, resume=True) == []
