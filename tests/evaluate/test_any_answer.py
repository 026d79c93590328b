"""Any JSON answer scored by its schema, under its own keys or a vendor's, by page or whole."""

import io
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tashif import evaluate_set
from tashif.documents.catalogue import Catalogue, Item, builtin_catalogue
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.schema import infer_schema, read_schema
from tashif.errors import EngineError
from tashif.kinds import KINDS
from tashif.ocr.engines import Engine, Reply
from tashif.scoring.extracted import extracted_outcomes, extraction_prompt
from tashif.scoring.outcomes import Labels
from tashif.scoring.transcribed import ORDER, transcribed_outcomes
from tashif.scoring.values import is_same


def mistakes(outcomes):
    return {each.path: each.verdict for each in outcomes if each.verdict not in ("right", "absent")}


def extracted(answer, given, schema=None, catalogue=None):
    labels = Labels(answer, schema or read_schema(infer_schema(answer)))
    reply = json.dumps(given)
    return mistakes(extracted_outcomes(labels, reply, catalogue or builtin_catalogue())[0])


@pytest.mark.parametrize(
    ("kind", "value", "same", "other"),
    [
        (
            "money",
            "1250.5",
            [
                "1,250.50",
                "١٬٢٥٠٫٥٠",
                "۱۲۵۰٫۵",
                "SAR 1 250.500",
                "1.250,50 €",
                "ر.س 1250.5",
                "RM1250.5",
            ],
            ["125.05", "-1250.5", "(1250.50)", "125O.5", "1250.5 12", "11250.5", "1250.5O"],
        ),
        ("money", "-12.5", ["(12.50)", "12.50-", "SAR -12.5", "−12.5"], ["12.5"]),
        ("money", "17.648", ["١٧,٦٤٨", "17.648 OMR", "Rs. 17.648/-"], ["17,648", "17648"]),
        (
            "number",
            "12",
            ["12.0", "12 bags", "x12", "1.2e1", "１２"],
            ["[12]", "1 2", "1e999", "l12"],
        ),
        ("code", "SA03 8000", ["sa038000", "SA٠٣٨٠٠٠"], ["SAO3 8000", "SA3 8000", "SA03 800"]),
        ("code", "00414", ["0 0414"], ["414"]),
        (
            "date",
            "2026-04-02",
            ["02/04/2026", "2 April 2026", "٢٠٢٦/٠٤/٠٢", "2026年4月2日", "2026-04-02T09:00:00Z"],
            ["04/02/2026", "2026-04"],
        ),
        ("name", "Marjan Trading", ["MARJAN  trading."], ["Marjan Trading Co", "Marjam Trading"]),
    ],
)
def test_a_value_is_compared_by_its_kind(kind, value, same, other):
    assert [text for text in same + other if is_same(value, text, kind)] == same


GOODS = Catalogue(
    (
        Item("MP-10", "Milk Powder 10kg", "حليب مجفف 10 كجم"),
        Item("EG-1", "Eggs Grade A"),
        Item("BU-1", "Salted Butter 500g"),
        Item("CA-1", "Cable 2.5mm"),
    ),
    builtin_catalogue().units,
)


@pytest.mark.parametrize(
    ("item", "written", "is_right"),
    [
        *((0, f"Milk Powder 10{measure}", False) for measure in ("g", "L", "lb", "", "0kg", " g")),
        (0, "Skimmed Milk Powder 10kg", False),
        (0, "Milk Powder 10kg Premium", False),
        (0, "حليب مجفف 10 جم", False),
        (0, "NP-10 Milk Powder 10kg", True),
        (0, "MP-10 Milk Powder 10g", False),
        (1, "Eggs Grade B", False),
        (1, "Eggs Grade AA", False),
        (2, "Unsalted Butter 500g", False),
        (3, "Cable 2.5m", False),
        (3, "Cable 25mm", False),
        *((0, name, True) for name in ("milk powder 10 KG", "Milk Powdr 10kg", "MilkPowder 10kgs")),
        *(
            (0, name, True)
            for name in ("حليب مجفف ١٠ كجم", "MP-10", "Milk Powder 10kg حليب مجفف 10 كجم")
        ),
    ],
)
def test_another_size_measure_or_grade_is_another_item(item, written, is_right):
    row = {"item": GOODS.items[item].name, "quantity": "58", "unit": "bag", "price": "17.648"}
    answer, given = {"date": "", "items": [row]}, {"items": [row | {"item": written}]}
    assert extracted(answer, given, ORDER, GOODS) == ({} if is_right else {"items/0/item": "wrong"})
    labels = Labels(answer, ORDER, text=f"{row['item']} 58 bag 17.648")
    read = mistakes(transcribed_outcomes(labels, f"{written} 58 bag 17.648", GOODS))
    assert read.keys() == (set() if is_right else {"items/0/item"})


@pytest.mark.parametrize(
    ("written", "wrong"), [("هيل أخضز", set()), ("هيل مطحون", {"items/1/item"})]
)
def test_a_misspelt_arabic_name_is_told_from_its_row_number(written, wrong):
    names = ["Arabic coffee", "green cardamom"]
    answer = {"items": [{"item": name, "batch": f"{n}17782951"} for n, name in enumerate(names, 1)]}
    schema = infer_schema(answer)
    schema["properties"]["items"]["items"]["properties"]["item"] |= {"x-listed": "items"}
    reply = f"١ قهوة عربية ١١٧٧٨٢٩٥١\n٢ {written} ٢١٧٧٨٢٩٥١"
    outcomes = transcribed_outcomes(Labels(answer, read_schema(schema)), reply, trade_catalogue())
    assert mistakes(outcomes).keys() == wrong


@pytest.mark.parametrize("repeated", ["9", "a", "ب"])
def test_a_date_is_found_before_a_loop_without_spaces(repeated):
    answer = {"date": "2026-03-14"}
    labels = Labels(answer, read_schema(infer_schema(answer)))
    (date,) = transcribed_outcomes(labels, "Date 14 March 2026\n" + repeated * 190_000, GOODS)
    assert (date.given, date.verdict) == ("14 March 2026", "right")


NESTED = {
    "seller": {"name": "Marjan", "vat": "300012345600003"},
    "buyer": {"name": "Sarab", "vat": None},
    "tags": ["urgent", "paid"],
    "boxes": [
        {"code": "A1", "parts": [{"weight": "1.5"}, {"weight": "2"}]},
        {"code": "B2", "parts": [{"weight": "7"}]},
    ],
}


@pytest.mark.parametrize(
    ("change", "found"),
    [
        ({"tags": ["paid", "urgent"], "boxes": NESTED["boxes"][::-1]}, {}),
        ({"buyer": {"NAME": "sarab", "vat": "unreadable"}}, {}),
        ({"buyer": {"name": "Sarab", "vat": "1"}}, {"buyer/vat": "wrong"}),
        ({"seller": {"name": "Marjan", "vat": "Unreadable"}}, {"seller/vat": "missing"}),
        ({"seller": "Marjan"}, {"seller/name": "missing", "seller/vat": "missing"}),
        ({"tags": ["late", "urgent", "x"]}, {"tags/1": "wrong", "tags/*": "extra"}),
        (
            {"boxes": [NESTED["boxes"][0], {"code": "B2", "parts": [{"weight": 1}]}]},
            {"boxes/1/parts/0/weight": "wrong"},
        ),
    ],
)
def test_objects_and_lists_nest(change, found):
    assert extracted(NESTED, NESTED | change) == found


def test_results_name_values_by_key_and_keep_the_mistakes(scored):
    reply = json.dumps(NESTED | {"seller": {"name": "Marjan", "vat": "3"}})
    annotation = {"answer": NESTED, "answer_schema": infer_schema(NESTED)}
    (sample,) = scored([""], [reply], annotations=[annotation], task="extract").samples
    assert list(sample.fields) == [
        "seller/name",
        "seller/vat",
        "buyer/name",
        "tags",
        "code",
        "weight",
    ]
    assert [dict(each) for each in sample.mistakes] == [
        {"path": "seller/vat", "expected": "300012345600003", "given": "3", "verdict": "wrong"}
    ]


def test_a_text_that_is_printed_for_a_value_is_right_in_both_tasks(scored):
    schema = {"properties": {"seller": {"x-kind": "name"}, "total": {"x-kind": "money"}}}
    fields = [
        ("المرجان", "seller", 0),
        ("Marjan", "seller", 1),
        ("Total", None, 2),
        ("9.50", "total", 2),
    ]
    annotation = {
        "answer": {"seller": "Marjan", "total": "9.50"},
        "answer_schema": schema,
        "fields": [dict(zip(("text", "path", "line"), field, strict=True)) for field in fields],
    }
    for task, reply in (
        ("extract", '{"seller": "المرجان", "total": 4}'),
        ("ocr", "المرجان\nTotal 4"),
    ):
        found = scored(["x"], [reply], annotations=[annotation], task=task).overall.fields
        assert (found["seller"].right, found["total"].wrong) == (1, 1)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 120))
def test_rows_in_any_order_cost_only_their_own_errors(seed, count):
    rng = random.Random(seed)
    rows = [{key: str(rng.randint(1, 4)) for key in "abc"} for _ in range(count)]
    spoilt = [row | {"b": "9"} if rng.random() < 0.3 else row for row in rows]
    errors = sum(row["b"] == "9" for row in spoilt)
    assert list(extracted(rows, rng.sample(spoilt, count)).values()) == ["wrong"] * errors


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["seller", "boxes", "parts", "vat", "x"]), inner, max_size=3
        )
    ),
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(JSON)
def test_any_reply_is_scored_on_every_value(given):
    labels = Labels(NESTED, read_schema(infer_schema(NESTED)))
    field_map = {"x/*": "tags/*", "x": "seller"}
    outcomes, _ = extracted_outcomes(labels, json.dumps(given), GOODS, field_map)
    assert sum(each.expected is not None for each in outcomes) == 10


def test_the_prompt_shows_every_key_of_every_schema():
    prompt = extraction_prompt([ORDER, read_schema(infer_schema(NESTED)), ORDER])
    shape = json.loads(prompt.split("\n")[1])
    assert list(shape) == ["date", "items", *NESTED]
    assert (shape["date"], shape["boxes"][0]["parts"]) == ("YYYY-MM-DD", [{"weight": "number"}])
    assert "null" in prompt
    assert '"unreadable"' in prompt


def test_a_vendor_s_keys_get_a_proposed_map_that_works(
    make_set, make_replies, order, tashif, tmp_path
):
    own = ("Description", "Quantity", "Unit", "Rate")
    rows = [dict(zip(own, row.values(), strict=True)) for row in order.answer["items"]]
    reply = {"InvoiceId": "INV/26/00414", "IssuedOn": "2026-10-16", "Items": rows}
    root = make_set([order.text], annotations=[order.annotation])
    command = ["eval", root, "--task", "extract", "--json", "-"]
    command += ["--predictions", make_replies([json.dumps(reply)])]
    run = tashif(*command)
    assert '"InvoiceId", "IssuedOn", "Items/*/Description", "Items/*/Rate"' in run.err
    file = tmp_path / "map.json"
    file.write_text(run.err.splitlines()[-1])
    run = tashif(*command, "--field-map", file)
    assert (json.loads(run.out)["overall"]["document_accuracy"], run.err) == (1, "")

    faults = {"[": "not valid JSON", "[]": "JSON object", '{"date": "When"}': "which no answer has"}
    for text, words in (faults | {'{"Qty": "items/*/quantity"}': "as many *"}).items():
        file.write_text(text)
        run = tashif(*command, "--field-map", file)
        assert (run.code, words in run.err, "map.json" in run.err) == (2, True, True)


def test_a_map_reaches_into_wrappers_and_renames_whole_lists(scored, order):
    reply = {"docs": [{"When": {"value": "2026-10-16"}, "Lines": order.answer["items"]}]}
    field_map = {"docs/0/When/value": "date", "docs/0/Lines": "items"}
    options = {"annotations": [order.annotation], "task": "extract", "field_map": field_map}
    result = scored([""], [json.dumps(reply)], **options)
    assert (result.overall.document_accuracy, result.protocol.field_map) == (1, field_map)


def test_a_whole_document_is_asked_for_once_and_scored_as_one(make_set, capsys):
    answers = [
        {"number": None, "rows": [{"price": "3"}], "total": "6"},
        {"number": "A1", "rows": [{"price": "1"}, {"price": "2"}], "total": None},
    ]
    schema = infer_schema(*answers)
    details = [
        {"document": "d", "page": p, "pages": 2, "rung": r} for p, r in ((2, 0), (1, 0), (1, 1))
    ]
    annotations = [{"answer": each, "answer_schema": schema} for each in (*answers, answers[1])]
    asked = []

    class Reader(Engine):
        can_extract = True

        def read(self, image, languages):
            raise AssertionError

        def read_pages(self, images, languages):
            asked.append([Image.open(io.BytesIO(image)).width for image in images])
            return Reply('{"number": "A1", "rows": [{"price": 1}, {"price": 2}], "total": 6}')

    root = make_set([""] * 3, details, annotations)
    result = evaluate_set(root, Reader(), task="extract", whole_documents=True)
    (sample,) = result["samples"]
    assert (asked, sample["id"], sample["values"]["right"]) == ([[21, 20]], "p1-whole", 4)
    assert sample["mistakes"] == [{"path": "rows/2/price", "expected": "3", "verdict": "missing"}]
    assert "Left out 1 group" in capsys.readouterr().err


def refuses_from_the_eighth_page(image):
    if image.width >= 27:
        raise EngineError("HTTP 400")
    return "a"


def test_a_run_that_lost_many_pages_fails_after_writing_its_files(
    make_set, make_replies, tashif, tmp_path
):
    root = make_set(["a"] * 10)
    run = tashif(
        "eval", root, "--engine", f"{__name__}:refuses_from_the_eighth_page", "--json", "r.json"
    )
    assert (run.code, "from p7 on" in run.err, (tmp_path / "r.json").exists()) == (1, True, True)
    runs = [tashif("eval", root, "--predictions", make_replies(["a"] * n)) for n in (4, 7)]
    assert [run.code for run in runs] == [1, 0]
    assert "6 of 10 pages had no reply" in runs[0].err


def test_an_engine_that_writes_no_table_is_known(scored):
    table = "| a | b |\n| --- | --- |\n| 1 | 2 |"
    results = (scored([table] * 2, [reply, "a b 1 2"]) for reply in (table, "a b 1 2"))
    assert [result.overall.wrote_tables for result in results] == [True, False]
    assert scored(["a"], ["a"]).overall.wrote_tables is None


def test_the_prompt_says_what_each_kind_of_paper_means_by_a_key():
    kinds = ("goods_received", "bank_statement")
    prompt = extraction_prompt(read_schema(KINDS[kind].schema) for kind in kinds)
    assert json.loads(prompt.split("\n")[1])["number"].endswith("this note; or of the statement")
