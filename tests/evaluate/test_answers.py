"""Fields and whole documents, in both tasks, and the breaking point that rests on them."""

import json

import pytest

from tashif.errors import InputError
from tashif.evaluate.breaking_point import breaking_point, documents_needed
from tashif.evaluate.results import SampleResult
from tashif.evaluate.run import evaluate


def tallies(result):
    values = (sample.values for sample in result.samples)
    return [(v.right, v.wrong, v.missing, v.extra) for v in values]


def test_a_transcription_keeps_wrong_values_apart_from_missing_ones(scored, order):
    date, rice, flour = order.text.split("\n")
    replies = [
        f"{flour}\n{rice}\n{date}",
        order.text.replace("46.50", "48.50"),
        f"{date}\n{rice}",
        order.text.replace(" 12 ", " ~~15~~ 12 "),
        "",
    ]
    result = scored([order.text] * 5, replies, annotations=[order.annotation] * 5)
    assert tallies(result) == [(9, 0, 0, 0), (8, 1, 0, 0), (5, 0, 4, 0), (9, 0, 0, 0), (0, 0, 9, 0)]
    assert result.overall.document_accuracy == 0.4
    assert result.overall.fields["price"].wrong == 1


def test_a_name_on_the_line_above_its_amounts_belongs_to_them(scored, order):
    as_a_till_prints = order.text.replace("rice ", "rice\n\n").replace("flour ", "flour\n")
    name_lost = order.text.replace("wheat flour ", "")
    result = scored([order.text] * 2, [as_a_till_prints, name_lost], None, [order.annotation] * 2)
    assert tallies(result) == [(9, 0, 0, 0), (8, 0, 1, 0)]


def test_extraction_is_scored_field_by_field(scored, order):
    rice, flour = order.answer["items"]

    def reply(*items, date="2026-10-16"):
        return json.dumps({"date": date, "items": items}, ensure_ascii=False)

    arabic = {"item": order.rice.names[-1], "quantity": "١٢", "unit": "bags", "price": 46.5}
    invented = {"item": "cement", "quantity": 1, "unit": "bag", "price": 3}
    replies = {
        f"Here it is:\n```json\n{reply(flour, rice)}\n```": (9, 0, 0, 0),
        reply(arabic, flour, date="16/10/2026"): (9, 0, 0, 0),
        reply(rice | {"price": "4650"}, flour | {"unit": None}): (7, 1, 1, 0),
        reply(rice | {"quantity": [12]}, flour, date="soon"): (7, 2, 0, 0),
        reply(rice, flour, invented): (9, 0, 0, 1),
        "I cannot read this.": (0, 0, 9, 0),
        reply(rice, flour)[:-20]: (0, 0, 9, 0),
    }
    count = len(replies)
    result = scored([""] * count, replies, annotations=[order.annotation] * count, task="extract")
    assert tallies(result) == list(replies.values())
    assert [sample.document_accuracy for sample in result.samples] == [1, 1, 0, 0, 0, 0, 0]
    assert (result.overall.not_json, result.overall.cer) == (2, None)


def test_an_imported_set_is_scored_on_its_own_keys(scored):
    labels = [{"key_values": {"total": "9.00", "company": "ABC SDN BHD", "address": ""}}]
    read = scored(["x"], ["abc sdn bhd 19.00"], annotations=labels)
    extracted = scored(
        ["x"], ['{"Total": 9, "company": "ABD"}'], annotations=labels, task="extract"
    )
    assert tallies(read) + tallies(extracted) == [(1, 1, 0, 0), (1, 1, 0, 0)]


def test_a_built_set_scores_perfectly_against_its_own_truth(small_ladder):
    overall = evaluate(small_ladder, predictions=small_ladder / "ground_truth").overall
    assert (overall.cer, overall.document_accuracy) == (0, 1)


def test_an_extractor_is_given_each_transcript(small_ladder):
    manifest = json.loads((small_ladder / "manifest.json").read_text(encoding="utf-8"))
    answers = {
        (small_ladder / t["text"]).read_text(encoding="utf-8"): json.loads(
            (small_ladder / t["annotation"]).read_text(encoding="utf-8")
        )["answer"]
        for t in manifest["transcripts"]
    }
    result = evaluate(
        small_ladder, lambda text: answers[text], task="extract", inputs="transcripts"
    )
    assert (result.overall.count, result.overall.document_accuracy) == (
        len(manifest["transcripts"]),
        1,
    )


def test_a_set_without_answers_says_so(scored):
    with pytest.raises(InputError, match="--task ocr"):
        scored(["a"], ["a"], task="extract")
    with pytest.raises(InputError, match="a rung and an answer"):
        scored(["a"], ["a"], min_accuracy=0.95)


def ladder(documents, wrong_by_rung, variants=1):
    return [
        SampleResult(
            id=f"{n}-{rung}-{variant}",
            document=str(n),
            category="c",
            rung=rung,
            document_accuracy=float(n >= wrong or variant > 0),
        )
        for rung, wrong in enumerate(wrong_by_rung)
        for n in range(documents)
        for variant in range(variants)
    ]


@pytest.mark.parametrize(
    ("samples", "rung", "words"),
    [
        (ladder(59, [0, 0, 20]), 1, "Rung 2 falls short"),
        (ladder(59, [0, 0]), 1, "every rung"),
        (ladder(58, [0, 0]), None, "too few documents"),
        (ladder(20, [0], variants=4), None, "too few documents"),  # 80 pages are still 20 documents
        (ladder(59, [0, 1], variants=4), 0, "too few documents"),
        (ladder(93, [1]), 0, "every rung"),
        (ladder(92, [1]), None, "too few documents"),
        (ladder(59, [0, 20, 0]), 0, "Rung 1 falls short"),
    ],
)
def test_the_breaking_point(samples, rung, words):
    point = breaking_point(samples, 0.95)
    assert (point.holds_up_to, point.documents_needed) == (rung, 59)
    assert words in point.statement
    assert documents_needed(0.99) == 299


def test_more_variants_of_a_document_do_not_narrow_an_interval(scored):
    replies = ["abcd", "abcx", "abxx", "axxx", "abcd", "abcd"]
    intervals = [
        scored(
            ["abcd"] * 6 * copies,
            replies * copies,
            [{"document": str(n % 6)} for n in range(6 * copies)],
        ).overall.intervals["cer"]
        for copies in (1, 5)
    ]
    assert intervals[0] == pytest.approx(intervals[1])
    assert intervals[0][0] < 0.25 < intervals[0][1]
