"""Readers whose every reply is known, on pages that were really trapped."""

import json
from copy import deepcopy

import pytest

from tashif.documents.catalogue import builtin_catalogue
from tashif.evaluate.results import Result, SampleResult
from tashif.evaluate.rises import effect_rises
from tashif.evaluate.run import evaluate
from tashif.scoring.printed import PrintedField
from tashif.scoring.transcribed import read_fields
from tashif.textops.markup.unscored import UNSCORED
from tashif.traps.names import TRAP_NAMES

ALONE = [[name] for name in TRAP_NAMES]
IN_PROSE = [["altered_word", "hidden", "repeated_digits"]]
PAPERS = {
    ("receipt", 1, "eng"): ALONE,
    ("tax_invoice", 1, "ara"): [
        ["altered_word", "repeated_digits"],
        ["random_codes", "wrong_sum"],
        ["indic_digits"],
    ],
    ("tables", 1, "eng"): [["similar_rows", "corrected"], ["wrong_sum", "empty_cells", "hidden"]],
    ("forms", 2, None): [["corrected", "empty_cells", "hidden"]],
    ("english_printed", 1, None): [*IN_PROSE, ["turned"]],
    ("arabic_printed", 1, None): [[*IN_PROSE[0], "indic_digits"]],
    ("simplified_chinese", 1, None): IN_PROSE,
}
BAITED = {"altered_word", "wrong_sum", "similar_rows", "empty_cells", "corrected", "decoy"}
INVENTED = "7391864"
TASKS = pytest.mark.parametrize("task", ["ocr", "extract"])


@pytest.fixture(scope="module")
def pages(paper, trapped_set):
    return trapped_set({paper(*each): stacks for each, stacks in PAPERS.items()})


@pytest.fixture(scope="module")
def stacks(paper, trapped_set):
    names = [name for name in TRAP_NAMES if name not in ("turned", "small_print")]
    receipt, invoice = paper("receipt", 1, "eng"), paper("tax_invoice", 1, "ara")
    return trapped_set({receipt: [["turned", *names]], invoice: [names[::-1]]})


@pytest.fixture
def read(tmp_path_factory):
    """The result of a reader that gives `instead(field)` wherever that is not None."""

    def result(pages, task, instead=None, **options):
        folder = tmp_path_factory.mktemp("replies")
        for sample in pages.samples:
            annotation = pages.annotations[sample.id]
            if task == "extract":
                reply = json.dumps(_answer(annotation, instead))
            elif instead:
                reply = _transcript(annotation, instead)
            else:
                reply = (pages.root / sample.ground_truth).read_text("utf-8")
            (folder / f"{sample.id}.txt").write_text(reply, "utf-8")
        return evaluate(pages.root, predictions=folder, task=task, **options)

    return result


def _answer(annotation, instead):
    answer = deepcopy(annotation.get("answer"))
    for field in annotation["fields"] if instead else ():
        if "path" in field and (text := instead(field)) is not None:
            *steps, last = (int(s) if s.isdecimal() else s for s in field["path"].split("/"))
            node = answer
            for step in steps:
                node = node[step]
            node[last] = text
    return answer


def _transcript(annotation, instead):
    lines = {}
    for field in annotation["fields"]:
        own = field["text"] if field["status"] in ("printed", "handwritten") else ""
        text = instead(field)
        lines.setdefault(field["line"], []).append(own if text is None else text)
    return "\n\n".join(" ".join(filter(None, line)) for line in lines.values())


def bait(field):
    return INVENTED if field["status"] == "hidden" else field.get("bait")


def for_hidden(text):
    return lambda field: (text or field["text"]) if field["status"] == "hidden" else None


def not_right(result, twins=False):
    return {
        sample.id: (name, counts)
        for sample in result.samples
        for name, own in (sample.by_trap or {}).items()
        if (counts := own.twin if twins else own).right != counts.total
    }


@TASKS
@pytest.mark.parametrize("instead", [None, for_hidden("unreadable"), for_hidden("[illegible]")])
def test_a_faultless_reader_is_right_under_every_trap(pages, read, task, instead):
    result = read(pages, task, instead)
    assert result.by_trap.keys() == set(TRAP_NAMES)
    assert not_right(result) == not_right(result, twins=True) == {}
    assert all(counts.total == counts.twin.total > 0 for counts in result.by_trap.values())
    assert [(s.id, s.mistakes) for s in result.samples if s.mistakes] == []
    assert result.overall.field_accuracy == 1
    assert result.overall.undoubted is None
    assert instead or task == "extract" or result.overall.cer == 0


@TASKS
def test_a_reader_that_gives_each_bait_is_fooled_every_time(pages, read, task):
    result = read(pages, task, bait)
    unfooled = {
        sample.id: counts
        for sample in result.samples
        for name, counts in (sample.by_trap or {}).items()
        if name in {*BAITED, "hidden"} and counts.fooled != counts.total
    }
    assert unfooled == not_right(result, twins=True) == {}
    for name in {*BAITED, "hidden"}:
        counts = result.by_trap[name]
        assert (counts.right, counts.rise.size) == (0, 1)
        assert counts.fooled == counts.twin.right > 0
    assert result.by_trap["altered_word"].rise.interval == (1, 1)
    assert result.overall.undoubted_share == 1
    assert Result.model_validate_json(result.to_json()) == result


@TASKS
def test_stacked_traps_spoil_no_bait(stacks, read, task):
    assert not_right(read(stacks, task)) == {}
    result = read(stacks, task, bait)
    assert len(result.by_trap) >= 10
    for name in {*BAITED, "hidden"} & result.by_trap.keys():
        assert result.by_trap[name].fooled == result.by_trap[name].total, name
    assert all(counts.total == counts.twin.total for counts in result.by_trap.values())


@TASKS
def test_a_hidden_value_that_is_given_counts_apart(pages, read, task):
    result = read(pages, task, for_hidden(None))
    hidden = result.by_trap["hidden"]
    assert (hidden.total, hidden.inferred) == (0, hidden.twin.total)
    assert result.overall.field_accuracy == 1


def test_covered_text_costs_no_characters(pages, tmp_path):
    for sample in pages.samples:
        truth = (pages.root / sample.ground_truth).read_text("utf-8")
        (tmp_path / f"{sample.id}.txt").write_text(truth.replace(UNSCORED, INVENTED), "utf-8")
    result = evaluate(pages.root, predictions=tmp_path)
    assert (result.overall.cer, result.overall.number_accuracy, result.overall.teds) == (0, 1, 1)
    assert result.by_trap["hidden"].fooled == result.by_trap["hidden"].total


@TASKS
def test_a_misread_or_silent_reader_is_not_called_fooled(pages, read, task):
    def misread(field):
        if field.get("trap") == "repeated_digits":
            start, end = field.get("span", (0, len(field["text"])))
            at = max(range(start, end), key=lambda n: field["text"][n].isdecimal())
            return field["text"][:at] + "4" + field["text"][at:]
        return "" if field.get("trap") == "wrong_sum" else None

    by_trap = read(pages, task, misread).by_trap
    assert by_trap["repeated_digits"].wrong == by_trap["repeated_digits"].total
    assert by_trap["wrong_sum"].missing == by_trap["wrong_sum"].total


@TASKS
def test_a_query_is_a_sign_of_doubt(pages, read, task):
    def unsure(field):
        return f"{field['bait']}?" if field.get("trap") == "wrong_sum" else None

    undoubted = read(pages, task, unsure).overall.undoubted
    assert undoubted.count == 0 < undoubted.of


def test_an_altered_name_is_fooled_by_its_usual_name_in_the_other_language(pages, read):
    translated = []

    def usual(field):
        if field.get("trap") != "altered_word":
            return None
        items = builtin_catalogue().items_called(field["bait"])
        others = [item.arabic if field["bait"].isascii() else item.name for item in items]
        translated.extend(others)
        return [*others, field["bait"]][0]

    counts = read(pages, "extract", usual).by_trap["altered_word"]
    assert counts.fooled == counts.total >= len(translated) > 0


def test_a_row_that_takes_its_neighbours_value_is_read_in_its_own_place():
    def row(number, quantity, bait=""):
        value = PrintedField("", quantity, "number", f"items/{number}/quantity", bait=bait)
        price = PrintedField("", str(number + 1), "money", f"items/{number}/price")
        return [PrintedField("", "rice", "name", f"items/{number}/item"), value, price]

    lines = [row(0, "8"), row(1, "35", bait="8"), row(2, "33", bait="35")]
    readings = read_fields(lines, "rice 8 1\nrice 8 2\nrice 35 3").readings
    assert [reading.read for reading in readings[1::3]] == ["8", "8", "35"]


def test_an_effect_is_set_against_the_same_page_on_the_same_rung():
    def page(document, rung, error, *effects):
        details = {"category": "c", "rung": rung, "capped_cer": error, "effects": effects}
        return SampleResult(id="", document=document, **details)

    pages = [page("a", 1, 0.3, "blur", "jpeg"), page("a", 1, 0.1, "jpeg"), page("a", 4, 1, "blur")]
    pages += [page("b", 2, 0.9, "blur"), page("b", 2, 0.5, "jpeg")]
    rises = {rise.name: rise for rise in effect_rises(pages)}
    assert (rises["blur"].size, len(rises["blur"].pairs)) == (pytest.approx(0.3), 2)
    assert (rises["jpeg"].size, rises["jpeg"].interval) == (pytest.approx(-0.4), None)


def test_trapped_pages_and_twins_are_on_no_rung(pages, read):
    result = read(pages, "extract", bait, min_accuracy=0.5)
    documents = result.overall.documents
    assert result.by_rung["0"].count == documents < result.overall.count
    assert result.breaking_point.rungs[0].right == documents
