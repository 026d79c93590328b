import json
import os
import re
import subprocess
import sys

import pytest

from tashif.cli.main import main
from tashif.dataset.load import load_set
from tashif.documents.catalogue import builtin_catalogue
from tashif.paper.experiment import PaperSettings
from tashif.paper.run import run_paper
from tashif.search.free_text import validate_text

SMALL = ["paper", "--documents", "3", "--generations", "4"]


def test_the_papers_findings_hold_on_a_quarter_of_its_documents():
    figures = run_paper(PaperSettings(documents=12)).figures
    assert figures["clean_recoverable"] == 12
    assert figures["children"] == figures["random_variants"] == 12 * 384
    assert figures["evolved_wins_by_fitness"] >= 11
    assert figures["hardest_cer_evolved"] >= 1.3 * figures["hardest_cer_random"]
    assert figures["recoverable_share"] >= 0.8
    first, *_, last = figures["random_recoverable"]
    assert first > 0.88 > 0.6 > last
    assert figures["cells_filled"] >= 188
    assert figures["ladder_cer"] == sorted(set(figures["ladder_cer"]))
    for name in ("digit_script", "line_reorder", "correction"):
        assert (
            figures["operators"][name]["broke"] == 0 < figures["operators"][name]["applied_alone"]
        )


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
