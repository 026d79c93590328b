"""Scoring part of a set, and predictions that come as one dict or file."""

import json

import pytest

from tashif import InputError, Reply
from tashif.evaluate.compare import Limits, compare
from tashif.evaluate.parts import Choice
from tashif.evaluate.run import evaluate

TRUTHS = ["rice 12", "flour 7", "sugar 3", "tea 40"]
REPLIES = {f"p{number}": truth for number, truth in enumerate(TRUTHS)}
DETAILS = [{"twin": "p3"}, {}, {"category": "forms"}, {}]


@pytest.fixture
def root(make_set):
    return make_set(TRUTHS, DETAILS)


@pytest.mark.parametrize(
    ("flags", "scored"),
    [
        ("--limit 1", "p0 p3"),
        ("--category forms", "p2"),
        ("--sample p2 --sample p1", "p1 p2"),
        ("--sample p3", "p3"),
        ("--category pages --limit 2", "p0 p1 p3"),
    ],
)
def test_a_part_keeps_twins_and_says_so(tashif, root, make_replies, tmp_path, flags, scored):
    run = tashif("eval", root, "--predictions", make_replies(TRUTHS), "--json", "r", *flags.split())
    assert (run.code, "PART of a set of 4" in run.out, "no sample" in run.err) == (0, True, False)
    samples = json.loads((tmp_path / "r").read_bytes())["samples"]
    assert [sample["id"] for sample in samples] == scored.split()
    assert tashif("report", "r", "--set", root, "--report", "r.html").code == 0


def test_a_part_can_fail_the_gate_but_never_pass_it_or_meet_the_whole(root):
    whole, also_whole, part = (
        evaluate(root, predictions=REPLIES, choice=choice)
        for choice in (Choice(), Choice(limit=9), Choice(categories=("pages",)))
    )
    worse = evaluate(root, lambda image: "x", choice=Choice(categories=("pages",)))
    limits = Limits(min_documents=2)
    assert whole == also_whole
    same = compare(part, part, limits)
    assert (same.by_category["pages"].verdict, same.verdict, same.part_of) == ("pass", "too_few", 4)
    assert compare(part, worse, limits).verdict == "fail"
    with pytest.raises(InputError, match="3 of the 4 samples of s"):
        compare(whole, part)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (Choice(categories=("from",)), "no category 'from'. It has pages, forms"),
        (Choice(samples=("p1", "p9")), "no sample 'p9'"),
        (Choice(("forms",), ("p1",)), "None of the chosen"),
        (Choice(samples=()), "None of the chosen"),
    ],
)
def test_a_choice_of_nothing_is_refused(root, choice, message):
    with pytest.raises(InputError, match=message):
        evaluate(root, predictions=REPLIES, choice=choice)


def lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\r\n" for row in rows)


@pytest.mark.parametrize(
    "content",
    [
        lines({"id": "p0", "prediction": "rice\u202812"}, {"id": "p1", "prediction": "x"}),
        lines({"file_name": "images/p0.png", "text": "rice 12"}, {"id": "p1", "text": "x"}),
        lines(  # the label that stands beside a reply, or in place of one, is never scored
            {"id": "p0", "text": "rice 12", "output": "rice 12"},
            {"id": "p1", "text": "flour 7", "output": "x"},
            {"id": "p2", "text": "sugar 3"},
        ),
        json.dumps({"p0": "rice 12", "p1": "x", "p2": None}, indent=1),
        json.dumps([{"id": "p0", "reply": "rice 12"}, {"id": "p1", "reply": "x"}], indent=1),
    ],
)
def test_predictions_in_one_file(root, tmp_path, content):
    (tmp_path / "replies.jsonl").write_text(content, "utf-8-sig", newline="")
    samples = evaluate(root, predictions=tmp_path / "replies.jsonl").samples
    assert [sample.cer for sample in samples] == [0, 1, 1, 1]
    assert [sample.failure for sample in samples] == [None, None, "missing", "missing"]


def test_predictions_as_a_dict_of_answers_or_replies(make_set, order):
    root = make_set([order.text] * 2, annotations=[order.annotation] * 2)
    given = {"p0": order.answer, "p1": Reply(json.dumps(order.answer), cut=True)}
    overall = evaluate(root, predictions=given, task="extract").overall
    assert (overall.field_accuracy, overall.cut) == (1, 1)
    with pytest.raises(InputError, match=r"'p0'.*add --task extract"):
        evaluate(root, predictions=given)


def test_the_journal_of_saved_replies_stands_for_its_folder(root, tmp_path):
    first = evaluate(root, lambda image: "rice", save_predictions=tmp_path)
    assert evaluate(root, predictions=tmp_path / "predictions.jsonl") == first


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "names no sample: it is empty"),
        (lines({"id": "q", "text": ""}), "names no sample: it has 'q', and the set has 'p0'"),
        (lines({"id": "p0", "ocr": "a"}), "no row has the key prediction"),
        (lines({"id": "p0", "text": ""}) * 2, "line 2: a second prediction for 'p0'"),
        (lines({"id": "p0", "text": ""}, {"text": ""}), "line 2: it has no id"),
        (lines({"id": "p0", "text": True}), "line 1: the prediction should be text"),
        (lines({"id": "p0", "text": ""}) + '\n{"id": "p1", "te', "line 3: not JSON"),
    ],
)
def test_a_faulty_file_names_its_line(tashif, root, tmp_path, content, message):
    (tmp_path / "replies.jsonl").write_text(content)
    run = tashif("eval", root, "--predictions", "replies.jsonl")
    assert (run.code, message in run.err, "replies.jsonl" in run.err) == (2, True, True), run.err
