"""`tashif compare` as a release gate."""

import json

import pytest

from tashif.evaluate.compare import compare
from tashif.evaluate.run import evaluate

PROSE = "The goods remain the property of the supplier until they are paid for in full. " * 3
TABLE = "| a | b |\n|---|---|\n| c | d |"
PAGE = f"{PROSE}Total 46.50\n\n{TABLE}"
CATEGORIES = ["forms"] * 12 + ["tables"] * 12


@pytest.fixture
def results(make_set, make_replies, tmp_path):
    """Scores a model that reads forms perfectly and tables as given, and names the file."""
    root = make_set([PAGE] * 24, [{"category": c, "rung": n % 2} for n, c in enumerate(CATEGORIES)])

    def score(name, tables=(PAGE,) * 12, **options):
        replies = make_replies([PAGE] * 12 + list(tables))
        evaluate(root, predictions=replies, json_file=tmp_path / name, **options)
        return tmp_path / name

    return score


def edited(path, change):
    content = json.loads(path.read_text(encoding="utf-8"))
    change(content)
    other = path.with_name("edited.json")
    other.write_text(json.dumps(content))
    return other


@pytest.mark.parametrize(
    ("reply", "metric", "flag"),
    [
        (PAGE.replace("goods", "gaads"), "cer", "--max-cer-rise"),
        (PAGE.replace("46.50", "48.50"), "number_accuracy", "--max-number-drop"),
        (PAGE.replace(TABLE, "a b c d"), "teds", "--max-teds-drop"),
        (PAGE + "<|det|>text [1, 2]<|/det|>" * 400, "loop_rate", "--max-loop-rise"),
    ],
    ids=["cer", "numbers", "teds", "loops"],
)
def test_each_measure_fails_its_category_alone(results, tashif, reply, metric, flag):
    base, new = results("base.json"), results("new.json", [reply] * 12)
    run = tashif("compare", base, new, "--json", "gate.json")
    assert run.code == 1
    assert "FAIL: worse than the limits allow in tables." in run.out
    gate = json.loads(new.with_name("gate.json").read_text())
    verdicts = {m: d.get("verdict") for m, d in gate["by_category"]["tables"]["metrics"].items()}
    assert [m for m, verdict in verdicts.items() if verdict == "fail"] == [metric]
    assert gate["by_category"]["forms"]["verdict"] == "pass"
    assert list(gate["by_rung"]) == ["0", "1"]
    assert tashif("compare", base, new, flag, "1", "--require-pass").code == 0
    assert compare(new, base).verdict == "pass"  # getting better is no failure


def test_differences_are_paired(results):
    uneven = [PAGE[20 * n :] for n in range(12)]
    comparison = compare(results("base.json", uneven), results("new.json", uneven))
    assert comparison.by_category["tables"].metrics["cer"].interval == (0, 0)
    assert comparison.verdict == "pass"


def test_a_plainly_worse_model_fails_though_every_category_is_small(scored):
    details = [{"category": str(n)} for n in range(6)]
    base, new = (scored([PAGE] * 6, [reply] * 6, details) for reply in (PAGE, PAGE[100:]))
    comparison = compare(base, new)
    assert {group.verdict for group in comparison.by_category.values()} == {"too_few"}
    assert (comparison.verdict, compare(new, base).verdict) == ("fail", "too_few")


def test_too_few_samples_is_neither_pass_nor_fail(results, tashif):
    base, unsure = results("base.json"), results("new.json", ["", *[PAGE] * 11])
    for arguments in ([base, unsure], [base, base, "--min-documents", 13]):
        run = tashif("compare", *arguments)
        assert (run.code, "TOO FEW SAMPLES" in run.out) == (0, True)
        assert tashif("compare", *arguments, "--require-pass").code == 1


@pytest.mark.parametrize(
    ("part", "change", "words"),
    [
        ("protocol", {"normalize": "lenient"}, "normalisations"),
        ("protocol", {"normalize_version": 0}, "versions"),
        ("protocol", {"case_blind": True}, "--case-blind"),
        ("protocol", {"preprocess": ["deskew"]}, "--across-preprocessing"),
        ("overall", {"transport_failures": 1}, "--resume"),
        ("overall", {"count": "many"}, "not a result"),
    ],
)
def test_unlike_results_are_refused(results, tashif, part, change, words):
    base = results("base.json")
    run = tashif("compare", base, edited(base, lambda content: content[part].update(change)))
    assert (run.code, words in run.err) == (2, True)


def test_a_set_with_one_truth_changed_is_another_set(scored, tashif, tmp_path):
    for name, truth in (("a.json", "one"), ("b.json", "one"), ("c.json", "two")):
        scored([truth], ["one"], json_file=tmp_path / name)
    assert tashif("compare", "a.json", "b.json").code == 0
    assert "different sets" in tashif("compare", "a.json", "c.json").err


@pytest.mark.parametrize("setting", ["prompt", "max_tokens"])
def test_other_settings_are_flagged(results, setting):
    base = results("base.json")
    new = edited(base, lambda c: c["protocol"].update(settings={setting: 1, "model": "quantised"}))
    (warning,) = compare(base, new).warnings
    assert setting in warning


def test_only_our_own_files_are_replaced(results, tashif, make_set, make_replies):
    base = results("base.json")
    before = base.read_bytes()
    assert tashif("compare", base, base, "--json", base).code == 2
    run = tashif("eval", make_set(["a"]), "--predictions", make_replies(["a"]), "--report", base)
    assert (run.code, base.read_bytes()) == (2, before)
