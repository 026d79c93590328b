"""Normalisation and the metrics, from files to result."""

import sys
from collections import Counter

import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from tashif.dataset.schema import Sample, Source
from tashif.documents.catalogue import builtin_catalogue
from tashif.errors import InputError
from tashif.evaluate.cases import Expected
from tashif.evaluate.predictions import Prediction
from tashif.evaluate.run import evaluate
from tashif.evaluate.scorer import Case, Scorer
from tashif.scoring.comparable import Rules, comparable
from tashif.scoring.metrics.loops import is_loop
from tashif.scoring.metrics.numbers import numbers_found
from tashif.textops.distance import grapheme_edits, word_edits, words
from tashif.textops.normal_forms import PROFILES, normalize, parse_text

MARKDOWN = "| Item | Price |\n|---|--:|\n| rice | 46.50 |\n| أرز | 12 |"
HTML = (
    "<table><tr><th>Item</th><th>Price</th></tr><tr><td>rice</td><td>46.50</td></tr>"
    "<tr><td>أرز</td><td>12</td></tr></table>"
)
OTSL = "<otsl><ched>Item<ched>Price<nl><fcel>rice<fcel>46.50<nl><fcel>أرز<fcel>12<nl></otsl>"


def edits(truth, reply, profile="standard", case_blind=False):
    pair = comparable(truth, reply, Rules(profile, case_blind))
    return grapheme_edits(pair.truth, pair.prediction).edits


@pytest.mark.parametrize(
    ("truth", "reply"),
    [
        ("أرز 12 bags", "\u200fأرز\u200f \u200e12 bags\u200e"),
        ("one\ntwo", "one\r\ntwo\r\n"),
        ("one\n\ntwo", "one\n\n\ntwo"),
        ("發票", "發 票"),
        ("Text", "```markdown\nText\n```"),
        ("Text", "```\nText"),
        ("Text", "---\nprimary_language: en\nis_table: false\n---\nText"),
        ("Text", "<|ref|>title<|/ref|><|det|>[[1,2,3,4]]<|/det|>Text"),
        ("Text", "<|det|>title [1,2,3,4]<|/det|>Text"),
        ("Text", "<loc_30>Text"),
        ("Text", "<doctag><text><loc_1><loc_2><loc_3><loc_4>Text</text></doctag>"),
        ("Text", "<think>It says Test.</think>Text<|im_end|>"),
        ("Title bold item", "# Title\n**bold**\n- item\n![](images/0.jpg)"),
        ("السلام", "ﺍﻟﺴﻼﻡ"),
        ("café", "cafe\u0301"),
        ("☒ yes ☐ no", "[x] yes [ ] no"),
        (r"$\frac{a}{b} \le x_1^2$", r"\( \dfrac a b \leq x^{2}_{1} \)"),
        ("rice ~~6~~ 5 bags", "rice 5 bags"),
        ("rice ~~6~~ 5 bags", "rice 6 5 bags"),
        ("a ~~6~~ 5 b ~~8~~ 9", "a <del>6</del> 5 b 9"),
        ("Signed [[unscored]] today", "Signed J. Doe today"),
        ("Signed [[unscored:Doe]] today", "Signed today"),
    ],
)
def test_what_standard_forgives(truth, reply):
    assert edits(truth, reply) == 0


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize(
    ("truth", "reply"),
    [
        ("46.50", "4650"),
        ("٤٦٫٥٠", "٤٦٥٠"),
        ("1,200", "1.200"),
        ("١٩٩٦", "٦٩٩١"),
        ("- 12.50", "12.50"),
        ("p <0.05 and q >1", "p 1"),
        ("2 * 3 * 4", "2 3 4"),
        ("$5 and $6", "5 and 6"),
        ("rice ~~6~~ 5", "rice 6"),
        ("بيت", "بنت"),
        ("Signed [[unscored]] today", "Signed " + "invented text, " * 30 + "today"),
    ],
)
def test_what_no_profile_forgives(truth, reply, profile):
    assert edits(truth, reply, profile) > 0


@pytest.mark.parametrize(
    ("truth", "reply"),
    [("Rice", "RICE"), ("مُؤَكَّد", "مؤكد"), ("سعـــر", "سعر"), ("أرز", "ارز"), ("٤٦٫٥", "46.5")],
)
def test_what_only_lenient_forgives(truth, reply):
    assert [edits(truth, reply, profile) > 0 for profile in PROFILES] == [True, True, False]


@pytest.mark.parametrize(
    "text", ["<script>a</script>", "<td>a", "a</think>b", "<!-- a -->", "<eos>"]
)
def test_an_escaped_tag_is_text(text):
    escaped = text.replace("<", "\\<")
    assert normalize(escaped) == normalize(f"| {escaped} |\n|---|") == text


def test_strict_forgives_composition_and_line_ends_alone():
    assert edits("café\nb", "cafe\u0301\r\nb\n", "strict") == 0
    assert all(edits("a b", reply, "strict") for reply in ("a  b", "a b\u200e", "**a** b"))


def test_a_set_or_a_flag_can_say_that_truth_has_no_case(scored):
    result = scored(["TOTAL"] * 2, ["Total"] * 2, [{"case_blind": True}, {}])
    assert [sample.cer for sample in result.samples] == [0, 0.8]
    assert scored(["TOTAL"], ["Total"], case_blind=True).overall.cer == 0


def test_empty_truth_and_missing_predictions(scored):
    result = scored(["", "", "four"], ["", "something", None])
    assert [(sample.cer, sample.wer) for sample in result.samples] == [(0, 0), (1, 1), (1, 1)]
    assert (result.overall.count, result.overall.missing) == (3, 1)
    assert scored([""], ["x y"]).overall.cer == 1


def test_a_group_is_summed_edits_over_summed_length(scored):
    assert scored(["a", "b" * 9], ["x", "b" * 9]).overall.cer == pytest.approx(0.1)


@pytest.mark.parametrize("truth", [MARKDOWN, HTML])
def test_a_table_scores_the_same_in_any_markup(scored, truth):
    replies = [MARKDOWN, HTML, OTSL]
    replies += [reply.replace("46.50", "48.50") for reply in replies]
    scores = [(s.cer, s.wer, s.teds) for s in scored([truth] * 6, replies).samples]
    assert scores[:3] == [(0, 0, 1)] * 3
    assert scores[3] == scores[4] == scores[5]
    assert scores[3][2] == pytest.approx(1 - 0.2 / 11)  # a fifth of a cell, in 11 nodes


def test_a_table_given_as_plain_text_has_its_characters_but_no_structure(scored):
    (sample,) = scored([MARKDOWN], ["Item Price\nrice 46.50\nأرز 12"]).samples
    assert (sample.cer, sample.teds) == (0, 0)


def test_formulas_are_right_or_wrong_as_wholes(scored):
    truth = r"Let $x^2$ and $$\frac{a}{b}$$"
    result = scored([truth] * 2, [r"Let \(x^{2}\) and \[ \frac ab \]", r"$x^3$ $\frac{a}{b}$"])
    assert [sample.formula_accuracy for sample in result.samples] == [1, 0.5]


def test_order_free_cer_forgives_moved_words_but_not_moved_digits(scored):
    moved, reversed_ = scored(
        ["rice أرز 12 bags", "year 1996"], ["12 bags أرز rice", "year 6991"]
    ).samples
    assert moved.cer > 0.5
    assert moved.order_free_cer == 0
    assert reversed_.order_free_cer == reversed_.cer > 0


@pytest.mark.parametrize(
    ("truth", "reply", "found"),
    [
        ("46.50 and 12", "12 then 46.50", (2, 2)),
        ("46.50", "146.50", (0, 1)),
        ("5 5", "5", (1, 2)),
        ("-5", "5", (0, 1)),
        ("INV-20", "INV 20", (1, 1)),
        ("2026-10-16", "16-10-2026", (0, 1)),
        ("١٢", "12", (0, 1)),
    ],
)
def test_numbers(truth, reply, found):
    assert numbers_found(truth, reply) == found


def test_a_loop_is_flagged_with_both_error_rates(scored):
    line = "basmati rice 12 bag 46.50\n"
    looping, long = scored([line + "Total 558", line * 30], [line * 200, line * 30]).samples
    assert looping.loop
    assert looping.cer > 100
    assert looping.capped_cer == 1
    assert not long.loop


@pytest.mark.parametrize(
    "unit", ["<td></td>", "| | |\n", "<|det|>text [1, 2]<|/det|>", "{n}. rice\n"]
)
def test_loops_of_markup_or_of_counting(unit):
    reply = "".join(unit.format(n=n) for n in range(2000))
    assert is_loop("rice", normalize(reply), reply)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1256"])
def test_files_as_windows_saves_them(make_set, make_replies, encoding):
    text = "أرز بسمتي 12 كيس\nالمجموع 558"
    root, replies = make_set([text, text]), make_replies([text, None])
    saved = text.replace("\n", "\r\n").encode(encoding)
    (root / "ground_truth/p0.txt").write_bytes(saved)
    (replies / "p1.MD").write_bytes(saved)
    assert evaluate(root, predictions=replies, normalize="strict").overall.cer == 0


def test_a_folder_of_other_files_is_refused(make_set, make_replies):
    root, replies = make_set(["a"]), make_replies([None, "a"])
    with pytest.raises(InputError, match=r"has p1\.txt.*needs p0\.txt"):
        evaluate(root, predictions=replies)
    for name in ("p0.txt", "p0.md"):
        (replies / name).write_text("a")
    with pytest.raises(InputError, match="both"):
        evaluate(root, predictions=replies)


LETTERS = st.text("ab ₂ᵢⱼ\n\u0301بَّ發\u200d👩\U000f0000", max_size=12)
MARKS = [
    "<table>",
    "<tr>",
    "<td>",
    "</td>",
    "|",
    "|---|",
    "\n",
    "$",
    "$$",
    "\\(",
    "\\frac",
    "{",
    "}",
]
MARKS += [
    "~~",
    "**",
    "```",
    "<|det|>",
    "<fcel>",
    "<ucel>",
    "<lcel>",
    "<nl>",
    "[[unscored]]",
    "a",
    "٣",
]
MARKUP = st.lists(st.sampled_from(MARKS), max_size=14).map("".join)


@given(LETTERS, LETTERS)
def test_the_quick_grapheme_count_agrees_with_unicode(truth, reply):
    sides = [regex.findall(r"\X", text) for text in (truth, reply)]
    count = grapheme_edits(truth, reply)
    assert (count.edits, count.length) == (Levenshtein.distance(*sides), len(sides[0]))


@given(st.text("ab \n發票，"), st.text("ab \n發票，"))
def test_the_quick_word_count_agrees_with_lists_of_words(truth, reply):
    printed, read = words(truth), words(reply)
    found = word_edits(truth, reply)
    assert found.count.edits == Levenshtein.distance(printed, read)
    assert found.count.length == len(printed)
    assert Counter(printed) - Counter(found.removed) == Counter(read) - Counter(found.added)


def test_numbers_are_found_in_every_script():
    digits = list(filter(str.isdecimal, map(chr, range(sys.maxunicode + 1))))
    text = " ".join(digits)
    assert numbers_found(text, text) == (len(digits), len(digits))


@given(st.lists(st.tuples(MARKUP, MARKUP), min_size=10, max_size=10), st.sampled_from(PROFILES))
def test_broken_markup_gives_scores_in_range(pairs, profile):

    entry = Sample(
        id="a", image="", ground_truth="", category="", source=Source(name=""), sha256=""
    )
    cases = [Case(entry, Expected(truth), Prediction(reply)) for truth, reply in pairs]
    for sample in Scorer("ocr", Rules(profile), builtin_catalogue()).score_all(cases)[0]:
        assert 0 <= sample.order_free_cer <= sample.cer
        assert 0 <= sample.capped_cer <= 1
        assert 0 <= (sample.teds or 0) <= 1


@pytest.mark.parametrize("text", ["Amount($) Tax($)", "Net [$] Gross [$]", "US$5, 6$"])
def test_dollar_signs_of_money_make_no_formula(text):
    assert not parse_text(text).formulas
