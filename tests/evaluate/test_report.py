"""What `eval`, `compare` and `report` print and write. tests/viewer opens their pages."""

import json
import shutil

import pytest
from markdown_it import MarkdownIt

import tashif as api
from tashif.evaluate.run import evaluate

HOSTILE = "<img src=x>|`[a](http://b)`@team"


@pytest.fixture
def pair(make_set, make_replies, order, tmp_path):
    """base.json and new.json, on a set of many categories. The new model misreads a price."""
    details = [
        {"category": f"c{n // 2}", "document": f"d{n // 2}", "rung": n % 2, "family": "scan"}
        for n in range(40)
    ]
    root = make_set([order.text] * 40, details, [order.annotation] * 40)
    for name, price in (("base", "46.50"), ("new", "48.50")):
        replies = make_replies([order.text, order.text.replace("46.50", price)] * 20)
        evaluate(root, predictions=replies, json_file=tmp_path / f"{name}.json")
    return root, replies


def fits_a_screen(text):
    lines = text.splitlines()
    return len(lines) <= 24 and max(map(len, lines)) <= 110


def test_eval_leads_with_its_findings_on_one_screen(pair, tashif):
    short, whole = (
        tashif("eval", pair[0], "--predictions", pair[1], *f).out for f in ([], ["--details"])
    )
    assert short.splitlines()[2].startswith("1. The weakest field is price: 25.0% are not right.")
    assert fits_a_screen(short)
    assert ("by category" in short, "by category" in whole) == (False, True)
    assert "CER: Characters wrong" in whole
    assert tashif("report", "new.json").out.startswith(short)


def test_compare_leads_with_its_verdict_on_one_screen(pair, tashif):
    short, whole = (tashif("compare", "base.json", "new.json", *f).out for f in ([], ["--details"]))
    assert short.startswith("FAIL")
    assert "20 pages got worse, and 20 values that the base had right went wrong." in short
    assert fits_a_screen(short)
    assert all(f"c{n} " in whole for n in range(20))


def test_an_engine_that_writes_no_tables_has_no_teds_in_its_headline(
    make_set, make_replies, tashif
):
    root = make_set(["| a | b |\n|---|---|\n| c | d |"])
    out = tashif("eval", root, "--predictions", make_replies(["a b\nc d"])).out
    assert "writes no tables" in out
    assert out.count("TEDS") == 1


def test_the_markdown_summary_is_short_and_keeps_text_as_text(pair, tashif, tmp_path):
    new = json.loads((tmp_path / "new.json").read_bytes())
    new["samples"][1]["mistakes"][0]["given"] = HOSTILE
    new["protocol"]["settings"] = {"model": "<b>big</b>\n# one"}
    (tmp_path / "new.json").write_text(json.dumps(new))
    for _ in range(2):  # it may replace its own file
        assert tashif("compare", "base.json", "new.json", "--markdown", "pr.md").code == 1
    text = (tmp_path / "pr.md").read_text(encoding="utf-8")
    assert tashif("compare", "base.json", "new.json", "--markdown", "-").out == text
    assert len(text.splitlines()) < 40
    html = MarkdownIt().enable("table").render(text)
    assert "<h3>FAIL" in html
    assert "<td>items/0/price</td>\n<td>46.50</td>\n<td>48.50</td>" in html
    assert "<code>src=x&gt;|`[a](http://b)`@team</code></td>" in html
    assert not any(tag in html for tag in ("<img", "<a ", "<b>", "<h1"))


def test_several_results_are_ranked(pair, tashif):
    lines = tashif("report", "new.json", "base.json").out.splitlines()
    assert lines[0].startswith("base has the fewest characters wrong.")
    rows = {line.split()[0]: line.split()[-1] for line in lines if line.endswith("%")}
    assert rows == {"new": "50.0%", "base": "100.0%"}
    assert "are level" in tashif("report", "base.json", "base.json").out


def test_the_set_is_found_nearby_and_another_one_is_refused(pair, tashif, make_set, tmp_path):
    arguments = ["report", "new.json", "--report", "r.html"]
    assert "Give --set DIR" in tashif(*arguments).err
    assert "data:image" not in (tmp_path / "r.html").read_text(encoding="utf-8")
    other = tashif(*arguments, "--set", make_set(["another"]))
    assert (other.code, "is not the set that was scored" in other.err) == (2, True)
    shutil.copytree(pair[0], tmp_path / pair[0].name)
    assert "--set" not in tashif(*arguments).err
    assert "data:image" in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("report new.json --report base.json", "would be lost"),
        ("report new.json --set .", "Add --report"),
        ("report new.json other.json", "different sets"),
        ("compare base.json new.json --markdown base.json", "would be lost"),
        ("compare base.json new.json --markdown a --report a", "both name"),
        ("compare base.json new.json --markdown - --json -", "Only one"),
    ],
)
def test_what_cannot_be_done_is_refused(pair, scored, tashif, tmp_path, arguments, words):
    scored(["a"], ["a"], json_file=tmp_path / "other.json")
    run = tashif(*arguments.split())
    assert (run.code, words in run.err) == (2, True)


def test_the_api_writes_the_same_reports(pair, tashif, tmp_path):
    root, replies = pair
    result = api.evaluate_set(root, predictions=replies, report_file="a.html", progress=False)
    api.report_results([result], "b.html", dataset=root, progress=False)
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()
    api.compare_results("base.json", "new.json", report_file="a.html", dataset=root)
    tashif("compare", "base.json", "new.json", "--report", "b.html", "--set", root)
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()
