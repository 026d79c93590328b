"""Other people's published figures and models' real replies, through `tashif eval`."""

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
