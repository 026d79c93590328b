import json
import os
import re
import subprocess
import sys
from statistics import fmean

import pytest
from scipy.stats import binomtest, ttest_1samp

from tashif.cli.main import main
from tashif.dataset.load import load_set
from tashif.documents.catalogue import builtin_catalogue
from tashif.paper.experiment import PaperSettings
from tashif.paper.run import run_paper
from tashif.paper.tables import published
from tashif.search.free_text import validate_text

SMALL = ["paper", "--documents", "3", "--generations", "4"]
DOCUMENTS = 12  # a quarter of the paper's, each searched from a seed of its own
PAPER = published()
RISK = 0.01  # the level of every statistical test here


@pytest.fixture(scope="module")
def figures():
    return run_paper(PaperSettings(documents=DOCUMENTS)).figures


def test_evolution_beats_chance_at_equal_cost_by_a_sign_test(figures):
    assert figures["children"] == figures["random_variants"] == DOCUMENTS * 384
    for wins in (figures["evolved_wins_by_fitness"], figures["evolved_wins_by_cer"]):
        assert binomtest(wins, DOCUMENTS, alternative="greater").pvalue < RISK


def test_its_lead_is_the_papers_or_more_within_sampling_error(figures):
    leads = [
        each["evolved_cer"] - PAPER["cer_ratio"] * each["random_cer"]
        for each in figures["by_document"]
    ]
    assert ttest_1samp(leads, 0, alternative="less").pvalue > RISK


def test_children_stay_recoverable_close_to_nine_times_in_ten_also_late(figures):
    assert figures["clean_recoverable"] == DOCUMENTS
    shares = [generation["recoverable_share"] for generation in figures["by_generation"]]
    assert [round(10 * fmean(half)) for half in (shares[:8], shares[8:])] == [9, 9]


@pytest.mark.parametrize("level", ["random_recoverable_first", "random_recoverable_last"])
def test_random_variants_keep_their_answers_as_often_as_the_papers(figures, level):
    variants = figures["random_variants"] // len(figures["random_recoverable"])
    assert binomtest(round(figures[level] * variants), variants, PAPER[level]).pvalue > RISK


def test_almost_every_cell_is_filled_and_each_rung_is_harder(figures):
    """The paper's "almost every" is read as 19 in 20."""
    assert 20 * figures["cells_filled"] >= 19 * figures["cells"]
    assert figures["ladder_cer"] == sorted(set(figures["ladder_cer"]))


def test_selection_moves_each_operator_the_way_that_the_paper_found(figures):
    even = 1 / len(figures["operators"])
    favoured = {n: o["archive"] > even for n, o in PAPER["operators"].items() if "archive" in o}
    assert {name: figures["operators"][name]["archive"] > even for name in favoured} == favoured


def test_the_papers_two_worst_operators_break_most_and_its_harmless_ones_never(figures):
    operators = figures["operators"]
    worst = sorted(operators, key=lambda name: operators[name]["breaks"])[-2:]
    assert set(worst) == {"field_deletion", "ocr_confusion"}
    for name in ("digit_script", "line_reorder", "correction"):
        assert operators[name]["broke"] == 0 < operators[name]["applied_alone"]


def test_messages_degrade_further_than_forms(figures):
    by_template = figures["by_template"]
    assert max(by_template, key=lambda name: by_template[name]["hardest_cer"]) == "chat"


def test_table_json_report_and_set(tmp_path, capsys):
    outputs = ["--json", "p.json", "--report", "p.html", "--out", "set"]
    arguments = [a if a.startswith("--") else str(tmp_path / a) for a in outputs]
    for _ in range(2):  # its own files may be replaced
        assert main([*SMALL, "--seed", "0", "--seeds", "2", *arguments]) == 0
    figures = json.loads((tmp_path / "p.json").read_text(encoding="utf-8"))
    assert re.search(r"Children +288 +18,432", capsys.readouterr().out)
    assert (len(figures["ladder_cer"]), len(figures["random_recoverable"])) == (4, 12)
    assert figures["spread"]["seeds"] == [0, 1]
    own, other = figures["spread"]["figures"]["hardest_cer_evolved"]["values"]
    assert own == figures["hardest_cer_evolved"] != other
    assert figures["lineage"][-1]["cer"] == figures["by_document"][0]["evolved_cer"]

    report = (tmp_path / "p.html").read_text(encoding="utf-8")
    assert report.count('class="ancestor"') == len(figures["lineage"]) > 1
    assert not re.search(r"https?:|src=", report)

    saved = load_set(tmp_path / "set")
    assert len(saved.manifest.transcripts) == figures["cells_filled"]
    for transcript in saved.manifest.transcripts:
        answer = saved.annotation(transcript).answer
        assert validate_text(saved.text(transcript), answer, builtin_catalogue()) == ()


def test_the_hash_seed_changes_nothing(tmp_path):
    def run(hash_seed):
        path = tmp_path / f"{hash_seed}.json"
        code = "import sys; from tashif.cli.main import main; sys.exit(main())"
        command = [sys.executable, "-c", code, *SMALL, "--json", path]
        subprocess.run(command, env=os.environ | {"PYTHONHASHSEED": hash_seed}, check=True)
        return path.read_bytes()

    assert run("1") == run("2")


@pytest.mark.parametrize(
    "options",
    [
        "--generations 1 --children 1",
        "--generations 2 --budget 20 --mutations 0,1 --crossover 1 --hardest 1 --per-level 1",
        "--generations 2 --operators correction --max-corrections 0",
    ],
)
def test_settings_that_leave_cells_empty_still_report(options, tmp_path):
    assert (
        main(["paper", "--documents", "1", "--report", str(tmp_path / "r"), *options.split()]) == 0
    )


@pytest.mark.parametrize(
    "options",
    [
        "--mutations a,b",
        "--mutations 0,0",
        "--operators smudge",
        "--crossover nan",
        "--min-length nan",
        "--json mine.txt",
        "--out .",
    ],
)
def test_bad_options_are_refused_and_nothing_is_lost(options, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.txt").write_text("mine")
    assert main(["paper", *options.split()]) == 2
    assert capsys.readouterr().out == ""
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
