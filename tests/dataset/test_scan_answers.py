"""A user's own answers label their scans and PDFs, from the files to a score."""

import io
import json
from functools import partial

import numpy as np
import pytest
import typst
from PIL import Image

import tashif
from tashif.building.options import BuildOptions
from tashif.building.run import Plan, run_plan
from tashif.building.scanned import read_scans
from tashif.building.work import make_page
from tashif.dataset.load import load_set
from tashif.dataset.schema import Generator
from tashif.dataset.verify import verify_sets
from tashif.errors import InputError
from tashif.evaluate.results import Result
from tashif.fonts.library import font_source
from tashif.progress import SILENT
from tashif.scans.answer_files import AnswerFiles
from tashif.search.recipe import Recipe
from tashif.search.replay import recheck, replay
from tashif.search.settings import SearchSettings
from tashif.traps.step import Change, TrapStep
from tashif.workers import IN_PROCESS

FIRST = """Invoice No: AB-20417 #h(1cm) Date 02/04/2026
#table(columns: 3, stroke: none,
[Basmati Rice \\ extra long], [12], [1,046.50], [Tea], [7], [3.25])"""
SECOND = """Invoice No: AB-20417
#table(columns: 3, stroke: none, [White Sugar], [40], [8.90])
Total 12,936.75"""
ANSWER = {
    "S/N": "AB-20417",
    "Head": {"When": "2026-04-02", "Buyer": None},
    "Lines": [
        {"What": "Basmati Rice extra long", "Qty": 12, "Price": 1046.5},
        {"What": "Tea", "Qty": 7, "Price": 3.35},
        {"What": "White Sugar", "Qty": 40, "Price": 8.9},
    ],
    "Total": 12936.75,
}


def written(*pages, format="pdf"):
    source = '#set page(width: 8cm, height: 3cm, margin: 3mm)\n#set text(9pt, font: "Carlito")\n'
    source += "\n#pagebreak()\n".join(pages)
    fonts = [str(font_source("Carlito-Regular").parent)]
    options = {"font_paths": fonts, "ignore_system_fonts": True, "format": format, "ppi": 200}
    return typst.compile(source.encode(), **options)


def part_of(folder, files, **options):
    for name, content in files.items():
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        (folder / name).write_bytes(text.encode() if isinstance(text, str) else text)
    return read_scans(BuildOptions(scans=folder, answers=folder, **options), None, SILENT)[0]


def pages_of(folder, files, **options):
    return part_of(folder, files, **options).make(0).source.pages()


def clean_set(folder, files, traps=()):
    work = partial(make_page, SearchSettings(traps=traps))
    plan = Plan(Generator(command="build"), [part_of(folder, files)], {}, work, 60)
    run_plan(plan, folder / "set", False, IN_PROCESS, SILENT)
    return load_set(folder / "set")


def scored(loaded, reply, **options):
    replies = {sample.id: reply for sample in loaded.manifest.samples}
    result = tashif.evaluate_set(loaded.root, predictions=replies, jobs=1, **options)
    return Result.model_validate(result)


def test_each_page_has_its_own_answer_and_a_false_value_is_reported(tmp_path, caplog):
    first, second = pages_of(tmp_path, {"a.pdf": written(FIRST, SECOND), "a.json": ANSWER})
    rice, tea, sugar = ANSWER["Lines"]
    assert first.answer == ANSWER | {"Lines": [rice, tea | {"Price": ""}], "Total": None}
    assert second.answer == ANSWER | {"Lines": [sugar], "Head": {"When": None, "Buyer": None}}
    assert "(1 of 12 values):\n  Lines/1/Price: '3.35'" in caplog.text
    paths = {field.path: field.text for field in second.fields if field.path}
    assert (paths["Lines/0/Price"], paths["Total"]) == ("8.90", "12,936.75")


def test_a_pdf_with_a_hidden_value_verifies_and_is_scored(tmp_path):
    answer = ANSWER | {"Lines": ANSWER["Lines"][:2], "Total": None}
    loaded = clean_set(tmp_path, {"a.pdf": written(FIRST), "a.json": answer}, ("hidden",))
    _, (verified,) = verify_sets([loaded], workers=IN_PROCESS)
    assert (verified.faults, verified.replayed) == ([], 3)
    plain, hidden, _ = loaded.manifest.samples
    assert loaded.annotation(hidden).answer["S/N"] is None
    assert "AB-20417" not in loaded.truth(hidden)

    read = scored(loaded, loaded.truth(plain)).samples[0]
    assert (read.values.right, read.values.total, read.values.extra) == (7, 7, 0)
    reply = json.dumps(answer).replace("3.35", "3.25").replace("1046.5", "1046.6")
    extracted = scored(loaded, reply, task="extract")
    assert [mistake.path for mistake in extracted.samples[0].mistakes] == ["Lines/0/Price"]
    assert extracted.samples[1].by_trap["hidden"].inferred == 1


def test_rows_that_were_not_found_count_neither_way(tmp_path):
    page = Image.open(io.BytesIO(written(SECOND, format="png")))
    page.save(tmp_path / "a.png")
    answer = {"Lines": ANSWER["Lines"][1:], "Total": 12936.75}
    loaded = clean_set(tmp_path, {"a.json": answer})
    transcript = "Invoice No: AB-20417\nWhite Sugar 40 8.90\nTotal 12,936.75"
    for task, reply in (("extract", json.dumps(answer)), ("ocr", transcript)):
        values = scored(loaded, reply, task=task).samples[0].values
        assert (values.right, values.total, values.extra) == (4, 4, 0)


@pytest.mark.parametrize("style", ["", "#set page(fill: navy)\n#set text(white)\n"])
def test_a_hidden_value_is_gone_and_another_does_not_pass_for_it(tmp_path, style):
    def source(total):
        text = style + SECOND.replace("12,936.75", total)
        files = {"a.pdf": written(text), "a.json": {"Total": total}}
        return pages_of(tmp_path, files)[0]

    true, forged = source("12,936.75"), source("12,986.75")
    target = str(next(n for n, field in enumerate(true.fields) if field.path))
    recipe = Recipe(traps=(TrapStep("hidden", (Change(target, loss="fluid"),)),))
    assert replay(true, recipe).image == replay(forged, recipe).image
    turned = Recipe(traps=(TrapStep("turned"),))  # any step has the image judged
    assert not recheck(true, turned, true.image)
    assert ["12,936.75" in fault for fault in recheck(true, turned, forged.image)] == [True]


@pytest.mark.parametrize("has_transcript", [False, True])
def test_values_are_found_on_a_sideways_photo(tmp_path, has_transcript):
    page = Image.open(io.BytesIO(written(SECOND, format="png"))).convert("L")
    page.rotate(92, Image.Resampling.BICUBIC, expand=True, fillcolor=255).save(tmp_path / "a.png")
    files = {"a.json": {"No": "AB-20417", "Total": 12936.75, "Paid": 500}}
    files |= (
        {"a.txt": "Invoice No: AB-20417\nWhite Sugar 40 8.90\nTotal 12,936.75"}
        if has_transcript
        else {}
    )
    (scan,) = pages_of(tmp_path, files)
    assert scan.answer == {"No": "AB-20417", "Total": 12936.75, "Paid": ""}
    (total,) = (field for field in scan.fields if field.path == "Total")
    (left, top), (right, bottom) = np.min(total.polygon, 0), np.max(total.polygon, 0)
    ink = np.asarray(Image.open(tmp_path / "a.png").crop((left, top, right, bottom))) < 128
    assert ink.mean() > 0.1
    assert 2 * ink.shape[1] < ink.shape[0] < 130


def test_the_answer_of_another_invoice_labels_nothing(tmp_path, caplog):
    rows = [{"What": what, "Qty": 55} for what in ("White Sugar", "Flour", "Salt")]
    (page,) = pages_of(tmp_path, {"a.pdf": written(SECOND), "a.json": {"Lines": rows}})
    assert (page.answer, "White Sugar" in page.truth) == (None, True)
    assert "(5 of 6 values). The answer may be another document's" in caplog.text


def read_answers(folder, values):
    """The kind of the key that holds them, and the values as they are then scored."""
    for number, value in enumerate(values):
        (folder / f"{number}.json").write_text(json.dumps({"key": value}))
    files = AnswerFiles(folder, None)
    answers = list(files.values())
    return files.checked_schema()["properties"]["key"]["x-kind"], [a["key"] for a in answers]


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("date", ["2026/05/14", "May 14, 2026", "14-May-26", "2026-05-14 10:00", "2026年5月14日"]),
        ("date", ["4/2/2026", "14/5/2026", "N/A"]),
        ("number", ["11,35", "1.234,50", "1\xa0234,50", "-"]),
        ("number", ["١٢٣٫٥٠", "1,250", 3, "n/a"]),
        ("money", ["(12.50)", "12.500 ر.ع", "OMR 3.250"]),
        ("money", ["1.234,50 €"]),
        ("code", ["00412", "2026/44/7", "1.2.3"]),
        ("text", ["n/a"]),
    ],
)
def test_kinds_are_inferred_however_the_values_are_written(tmp_path, kind, values):
    assert read_answers(tmp_path, values) == (kind, values)


@pytest.mark.parametrize(
    ("values", "meant"),
    [
        (["4/2/2026", "5/14/2026"], "2026-04-02"),
        (["11,350", "0,850"], "11.35"),
        (["1.250", "1.234,50"], "1250"),
    ],
)
def test_a_value_in_doubt_is_read_as_the_others_are_written(tmp_path, caplog, values, meant):
    assert read_answers(tmp_path, values)[1] == [meant, values[1]]
    assert f"read {values[0]!r} as {meant}" in caplog.text


def test_a_schema_chooses_the_values_and_may_leave_their_kinds_out(tmp_path, caplog):
    head = {"properties": {"When": {"type": "string"}, "Due": {"type": "string"}}}
    files = {"a.pdf": written(FIRST), "a.json": ANSWER, "own.json": {"properties": {"Head": head}}}
    (page,) = pages_of(tmp_path, files, schema=tmp_path / "own.json")
    assert page.answer == {"Head": {"When": "2026-04-02", "Due": ""}}
    assert "Not in the schema, and so not scored: S/N, Head/Buyer" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.json": '{"a": 1,}'}, "a.json, line 1, column .* Remove the comma"),
        ({"a.json": '```json\n{"a": 1}\n```'}, "Remove the ``` lines"),
        ({"a.json": '{"a": 1 // one\n}'}, "Remove the comment"),
        ({"a.json": "{'a': 1}"}, "straight double quotes"),
        ({"a.json": "\n"}, "a.json is empty"),
        ({"a.json": '{"a": 1, "a": 2}'}, "the key 'a' twice"),
        ({"a.json": '{"a": NaN}'}, "not a number"),
        ({"a.json": "3"}, "should be a JSON object"),
        ({"b.json": {"a": 1}}, "no answer; write a.json"),
        ({"a.json": {"a": [[1], 2]}}, "a/1 is a value, but"),
    ],
)
def test_a_faulty_answer_is_named(tmp_path, files, message):
    Image.new("L", (9, 9)).save(tmp_path / "a.png")
    with pytest.raises(InputError, match=message):
        part_of(tmp_path, files)


def test_a_faulty_scan_can_be_left_out(tmp_path):
    files = {"a.pdf": written(SECOND), "a.json": {"Total": 12936.75}, "B 1.png": b"broken"}
    with pytest.raises(InputError, match="add --leave-out 'B 1'"):
        part_of(tmp_path, files)
    assert part_of(tmp_path, files, leave_out=("b-1",)).count == 1
    with pytest.raises(InputError, match="no scan called 'c'"):
        part_of(tmp_path, files, leave_out=("c",))
