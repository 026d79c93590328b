"""`tashif compare` as a release gate."""

import json

import pytest

from tashif.evaluate.compare import Limits, compare
from tashif.evaluate.comparison_summary import conclusion
from tashif.evaluate.results import TrapCounts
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
    failed = {m for m, verdict in verdicts.items() if verdict == "fail"}
    assert failed - {"capped_cer", "order_free_cer", "wer"} == {metric}
    assert None not in verdicts.values()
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


def test_swapped_prices_fail_though_the_text_barely_changes(scored, order, tashif, tmp_path):
    page = f"{order.text}\n{PROSE * 4}"
    swapped = page.replace("46.50", "X").replace("21.85", "46.50").replace("X", "21.85")
    for name, replies in (("a.json", [page] * 18), ("b.json", [swapped] * 7 + [page] * 11)):
        scored([page] * 18, replies, None, [order.annotation] * 18, json_file=tmp_path / name)
    metrics = compare(tmp_path / "a.json", tmp_path / "b.json").by_category["pages"].metrics
    assert metrics["cer"].verdict == "pass"
    assert metrics["document_accuracy"].new == pytest.approx(11 / 18)
    assert metrics["document_accuracy"].verdict == metrics["field_accuracy"].verdict == "fail"
    loose = ["--max-number-drop", 1, "--max-document-drop", 1, "--require-pass"]
    assert tashif("compare", "a.json", "b.json", *loose, "--max-field-drop", 0).code == 1
    assert tashif("compare", "a.json", "b.json", *loose, "--max-field-drop", 1).code == 0


def test_misread_formulas_fail_and_are_shown(scored, tashif, tmp_path):
    page = f"{PROSE}\n\n$$a + b = c$$"
    for name, reply in (("a.json", page), ("b.json", page.replace("=", "<"))):
        scored([page] * 12, [reply] * 7 + [page] * 5, json_file=tmp_path / name)
    run = tashif("compare", "a.json", "b.json")
    assert (run.code, "formulas went from 100.0% to 41.7%" in run.out) == (1, True)
    assert tashif("compare", "a.json", "b.json", "--max-formula-drop", 1).code == 0


def test_a_limit_that_gates_nothing_is_named(results, tashif):
    base = results("base.json")
    run = tashif("compare", base, base, "--max-field-drop", 0, "--max-cer-rise", 0)
    assert "--max-field-drop gates nothing" in run.err
    assert "--max-cer-rise" not in run.err
    assert "PASS" in run.out


@pytest.mark.parametrize("tables", [[PAGE, *[None] * 11], [None] * 12, [None] * 2 + [PAGE] * 10])
def test_many_missing_replies_never_give_a_pass(results, tashif, tables):
    whole, holed = results("whole.json"), results("holed.json", tables)
    for side, pair in (("base", (holed, whole)), ("new", (whole, holed)), ("new", (holed, holed))):
        run = tashif("compare", *pair, "--require-pass")
        assert (run.code, f"The {side} result has no reply to" in run.out) == (1, True)


def test_pages_that_the_base_left_unread_do_not_excuse_the_new_model(scored):
    base = scored([PAGE] * 40, [None] * 3 + [PAGE] * 37)
    new = scored([PAGE] * 40, [PAGE.replace("goods", "gaads")] * 40)
    assert new.overall.cer < base.overall.cer
    assert compare(base, new).verdict == "fail"
    assert compare(base, base).verdict == "pass"


def test_a_much_worse_result_on_few_documents_is_said_to_look_so(scored, tashif, tmp_path):
    details = [{"document": str(n % 3)} for n in range(30)]
    for name, reply in (("a.json", PAGE), ("b.json", PAGE[120:]), ("c.json", PAGE[1:])):
        scored([PAGE] * 30, [reply] * 30, details, json_file=tmp_path / name)
    first_line = tashif("compare", "a.json", "b.json").out.splitlines()[0]
    assert "looks much worse: CER went from 0.0% to" in first_line
    for pair in (("a.json", "c.json"), ("b.json", "a.json")):
        assert "much worse" not in tashif("compare", *pair).out


def test_one_trap_can_fail_the_gate_though_all_trapped_values_together_pass(scored):
    plain = scored([PAGE] * 12, [PAGE] * 12)

    def with_traps(fooled):
        def trapped(sample, count):
            few = TrapCounts(right=4 - count, fooled=count)
            by_trap = {"altered_word": few, "turned": TrapCounts(right=500)}
            return sample.model_copy(update={"by_trap": by_trap})

        return plain.model_copy(update={"samples": tuple(map(trapped, plain.samples, fooled))})

    base, worse, unlucky = map(with_traps, ([0] * 12, [3] * 12, [4] + [0] * 11))
    comparison = compare(base, worse)
    assert [group.verdict for group in comparison.by_category.values()] == ["pass"]
    assert comparison.by_trap["altered_word"].metrics["trap_accuracy"].new == 0.25
    assert conclusion(comparison)[0] == "FAIL: worse than the limits allow in trap altered_word."
    assert "looks much worse" in conclusion(compare(base, unlucky))[0]
    assert [compare(*pair).verdict for pair in ((base, base), (worse, base))] == ["pass"] * 2
    loose = compare(base, worse, Limits(field_accuracy=0.8))
    assert (loose.verdict, loose.warnings) == ("pass", ())
