"""A user's records and scans, through the command line."""

import json
import shutil

import pytest

from tashif.cli.main import main
from tashif.dataset.formats import EXPORT_FORMATS
from tashif.dataset.load import load_set

HOSTILE = ("<script>alert(1)</script>", "=SUM(A1)", "../x")
SHORT = ("--effort", "quick", "--strategy", "random", "--target-calls", "2", "--jobs", "1")


def run(*arguments):
    return main(list(map(str, arguments)))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """Each hostile text is a document's number and its item."""
    home = tmp_path_factory.mktemp("own") / "deep" / "home"
    home.mkdir(parents=True)
    rows = [f"{text},2026-03-04,{text},12,bag,2.40" for text in HOSTILE]
    (home / "r.csv").write_text("\n".join(["document,date,item,quantity,unit,price", *rows]))
    assert run("build", home / "set", "--records", home / "r.csv", *SHORT) == 0
    return home


def clean_pages(folder):
    loaded = load_set(folder)
    return [(s, loaded.annotation(s).answer) for s in loaded.manifest.samples if s.rung == 0]


def test_hostile_names_stay_text_and_inside_the_set(home):
    named = {(s.source.id, answer["items"][0]["item"]) for s, answer in clean_pages(home / "set")}
    assert named == {(text, text) for text in HOSTILE}
    assert run("verify", home / "set", "--quick") == 0
    assert "<script>alert" not in (home / "set" / "index.html").read_text("utf-8")
    for format in EXPORT_FORMATS:
        assert run("export", format, home / "set", home / "out" / format) == 0
    assert not any("<script>" in xml.read_text("utf-8") for xml in home.glob("out/page/*.xml"))
    files = [path for path in home.parents[1].rglob("*") if path.is_file()]
    assert {path.relative_to(home).parts[0] for path in files} == {"r.csv", "set", "out"}


def test_a_scan_named_after_its_record_is_scored_on_the_answer(home, tmp_path, capsys):
    sample, answer = next(p for p in clean_pages(home / "set") if p[0].source.id == "=SUM(A1)")
    for folder in ("scans", "replies"):
        (tmp_path / folder).mkdir()
    shutil.copy(home / "set" / sample.image, tmp_path / "scans" / "sum-a1.PNG")
    sources = "--scans", tmp_path / "scans", "--records", home / "r.csv"
    assert run("build", tmp_path / "set", *sources, *SHORT) == 0
    ((scan, joined),) = clean_pages(tmp_path / "set")
    assert joined == answer
    (tmp_path / "replies" / f"{scan.id}.txt").write_text("2026-03-04\n=SUM(A1) 12 bag 2.90")
    capsys.readouterr()
    assert run("eval", tmp_path / "set", "--predictions", tmp_path / "replies", "--json", "-") == 0
    scores = json.loads(capsys.readouterr().out)["by_rung"]["0"]
    assert "cer" not in scores
    assert (scores["values"]["right"], scores["values"]["wrong"]) == (4, 1)
