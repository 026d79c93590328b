"""Figures worked out by definition, and replies in models' own notations, through `tashif eval`.

Each kind has cases of our own, and published ones where the outside data is at hand.
"""

import json
import re

import pytest

from tashif.textops.normal_forms import normalize


def run_eval(tashif, make_set, make_replies, truths, replies, *options):
    run = tashif(
        "eval", make_set(truths), "--predictions", make_replies(replies), "--json", "-", *options
    )
    assert run.code == 0, run.err
    samples = {sample["id"]: sample for sample in json.loads(run.out)["samples"]}
    return [samples[f"p{number}"] for number in range(len(truths))]


EDITS = [  # truth, reply, edits and length in graphemes, edits and length in words
    ("ten bags", "", (8, 8), (2, 2)),
    ("tea", "tea tea or two", (11, 3), (3, 1)),
    ("one red box", "one rod", (5, 11), (2, 3)),
    ("flour", "folur", (2, 5), (1, 1)),
    ("pin\u0303a 12", "pi\u00f1a 13", (1, 7), (1, 2)),
    ("ham\u0303 leg", "ham leg", (1, 7), (1, 2)),  # a letter with no composed form
    ("أرز بسمتي", "أرر بسمتي", (1, 9), (1, 2)),
]


@pytest.mark.parametrize("profile", ["strict", "standard"])
def test_error_rates_by_definition(tashif, make_set, make_replies, profile):
    truths, replies, *expected = zip(*EDITS, strict=True)
    samples = run_eval(tashif, make_set, make_replies, truths, replies, "--normalize", profile)
    for metric, wanted in zip(("cer", "wer"), expected, strict=True):
        assert tuple(tuple(s["tallies"][metric].values()) for s in samples) == wanted


def test_teds_by_definition(tashif, make_set, make_replies):
    """One minus the cost of the edits, over the nodes of the larger tree. The truth has eight."""

    def table(head, *rows):
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"

    head, row = "<td>item</td><td>cost</td>", "<td>rice</td><td>4650</td>"
    scores = {
        table(head, row): 1,
        table(head, row.replace("4650", "4660")): 1 - 0.25 / 8,
        table(head, "<td>rice</td>"): 1 - 1 / 8,
        table(head, row, row): 1 - 3 / 11,
        table('<td colspan="2">item</td>', row): 1 - 2 / 8,
    }
    samples = run_eval(tashif, make_set, make_replies, [table(head, row)] * 5, list(scores))
    assert [sample["teds"] for sample in samples] == pytest.approx(list(scores.values()), abs=1e-6)


@pytest.mark.parametrize(
    ("reply", "text"),
    [
        (
            "![](images/0.jpg)\n\n\n<center>Figure 2: The loading bay </center>  \n\n\n"
            "## Gate pass  \n\n\n**Two** lorries left at noon.",
            "Figure 2: The loading bay\nGate pass\nTwo lorries left at noon.",
        ),
        (
            "\n<|ref|>text<|/ref|><|det|>[[40, 60, 900, 90]]<|/det|>\n仓库收到大米十袋  \n\n"
            "![](images/1.jpg)\n  \n\n<|ref|>text<|/ref|><|det|>[[40, 95",
            "仓库收到大米十袋",
        ),
        (
            "<|det|>header [20, 29, 300, 70]<|/det|>Sohar苏哈尔\n"
            "<|det|>image [50, 90, 600, 400]<|/det|>\n"
            "<|det|>title [350, 430, 640, 450]<|/det|>Price list",
            "Sohar苏哈尔\nPrice list",
        ),
    ],
)
def test_replies_in_models_notations_come_out_as_clean_text(reply, text):
    assert normalize(reply, keep_lines=True) == text


@pytest.mark.parametrize("profile", ["strict", "standard"])
def test_error_rates(shared_data, tashif, make_set, make_replies, profile):
    cases = json.loads((shared_data / "error_rates_published.json").read_text(encoding="utf-8"))
    cases = [case for case in cases if case["metric"] != "wer_ignoring_punctuation"]
    sides = ([case[side] for case in cases] for side in ("ref", "hyp"))
    samples = run_eval(tashif, make_set, make_replies, *sides, "--normalize", profile)
    assert len(cases) >= 19
    for case, sample in zip(cases, samples, strict=True):
        assert sample["tallies"][case["metric"][:3]] == {"count": case["num"], "of": case["den"]}


def test_teds(shared_data, tashif, make_set, make_replies):
    pairs = json.loads((shared_data / "pubtabnet/teds_published.json").read_text(encoding="utf-8"))
    sides = ([pair[side] for pair in pairs] for side in ("truth", "prediction"))
    samples = run_eval(tashif, make_set, make_replies, *sides)
    assert len(pairs) == 10
    assert [s["teds"] for s in samples] == pytest.approx([p["teds"] for p in pairs], abs=0.001)


@pytest.mark.parametrize(
    ("name", "start"),
    [
        ("deepseek-ocr.txt", "Figure 1: Architecture of the Recommender System Pipeline\nmodels"),
        ("deepseek-ocr-unclosed-tags.txt", "1.已知：△ABC的两条高BD"),
        ("unlimited-ocr-raw.txt", "Baidu百度\nUnlimited OCR Works\n"),
    ],
)
def test_real_replies_come_out_as_clean_text(shared_data, name, start):
    reply = (shared_data / "model_outputs" / name).read_text(encoding="utf-8")
    text = normalize(reply, keep_lines=True)
    assert text.startswith(start)
    assert not re.search(r"<\||\|>|</?center|!\[|images/|\[\[?\d+, ?\d+|\\\(|\*\*|^#", text, re.M)
    assert set(re.findall(r"[一-鿿]", reply)) <= set(text)
    assert len(text) > len(reply) / 3
