import datetime
import io
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tashif
from tashif.cli.main import main
from tashif.documents.answers import answer_of
from tashif.documents.records import read_records
from tashif.documents.records.sums import work_out
from tashif.documents.schema import read_schema
from tashif.errors import InputError
from tashif.kinds import order_document
from tashif.templates.design import NO_DESIGN, read_design

EXAMPLES = Path(__file__).parents[2] / "examples"
HEADER = "Invoice No,Date,Description,Qty,UOM,Unit Price (OMR)"
RICE, SUGAR = "7,2026-04-02,Rice,10,BAG,2.000", "7,2026-04-02,Sugar,4,BAG,5.000"
SUMS = ("subtotal", "tax", "total")


def invoice(headings, rice, sugar, *more):
    return "\n".join([f"{HEADER},{headings}", f"{RICE},{rice}", f"{SUGAR},{sugar}", *more])


def workbook(*rows):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.fixture
def saved(tmp_path):
    def saved(content):
        path = tmp_path / "register.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return saved


@pytest.fixture
def documents(saved):
    def documents(content, category="tax_invoice", design=NO_DESIGN, **options):
        records = read_records(saved(content), category=category, **options)
        return {
            name: order_document(order, "d", 0, records.catalogue, design)
            for name, order in records.orders.items()
        }

    return documents


@pytest.fixture
def answers(documents):
    """Those of the printed fields."""
    return lambda *given, **options: {
        name: answer_of(document.fields, read_schema(document.schema))
        for name, document in documents(*given, **options).items()
    }


def test_a_register_is_printed_with_its_own_figures_and_nothing_made_up(answers, caplog):
    day = datetime.date(2026, 4, 2)
    headings = "Invoice No,Invoice Date,Supplier,VAT No,Customer,TRN,Rep / المندوب,SKU,Description,"
    headings += "Batch,Expiry Date,Shelf,Qty,UOM,Unit Price,Discount,VAT 5%,Line Total,Currency"
    head, blank = ["INV/7", day, "Nakhla", "OM1100000001", "Souq", 100000000000003, "Ali"], [None]
    register = workbook(
        ["Sales register"],
        headings.split(","),
        [*head, "F-1", "Rice", "B01", day, "A-1", 10, "BAG", 2, 1.5, 0.925, 19.425, "OMR"],
        [*blank * 7, "DLV", "Delivery", *blank * 7, 0.125, 2.625, "OMR"],
        ["Invoice Total / إجمالي الفاتورة", *blank * 11, 10, *blank * 3, 1.05, 22.05],
        ["Grand Total", *blank * 16, 47521.831],
    )
    answer = answers(register)["INV/7"]
    rice, delivery = answer.pop("items")
    assert answer == {
        **{"date": "2026-04-02", "number": "INV/7", "supplier": "Nakhla", "customer": "Souq"},
        **{"seller_tax_number": "OM1100000001", "buyer_tax_number": "100000000000003"},
        **{"subtotal": "21.000", "tax": "1.050", "total": "22.050", "other": {"rep": "Ali"}},
        **{"iban": None, "order_reference": None},
    }
    assert rice == {
        **{"item": "Rice", "sku": "F-1", "code": None, "batch": "B01", "expiry": "2026-04-02"},
        **{"shelf": "A-1", "quantity": "10", "unit": "bag", "price": "2.000"},
        **{"discount": "1.500", "amount": "18.500", "tax": "0.925", "total": "19.425"},
    }
    assert (delivery["quantity"], delivery["unit"], delivery["amount"]) == (None, "", "2.500")
    assert "disagree" not in caplog.text


# Each is 20 of rice less 10%, and 20 of sugar, with 5% VAT.
SAME_SUMS = {
    "net and gross": invoice("Disc,Amount,VAT,Total", "2,18,0.9,18.9", "0,20,1,21"),
    "a net line total": invoice("Discount,Line Total,Tax", "2,18,0.9", ",20,1"),
    "a gross amount": invoice("Discount,VAT,Amount", "-2,0.9,18.9", "0,1,21"),
    "bare percents": invoice("Discount,VAT,Line Total", "10,5,18.9", "0,5,21"),
    "a percent that is money": invoice("Disc %,VAT %,Total", "2,0.9,18.9", "0,1,21"),
    "percent signs": invoice("Discount,VAT", "10%,5%", "0%,5%"),
    "percent headings": invoice("Disc. %,VAT Rate", "10,0.05", "0,0.05"),
    "no column of VAT": invoice("Discount,Net,Total incl. VAT", "2,18,18.9", "0,20,21"),
    "sums on every row": invoice("Discount,VAT,Total", "2,1.9,39.9", "0,1.9,39.9"),
    "sums on the first row": invoice("Discount,Total VAT,Grand Total", "2,1.9,39.9", "0,,"),
    "a row for each sum": invoice(
        "Discount,Amount",
        "2,18",
        "0,20",
        ",,Net Amount,,,,,38",
        ",,VAT 5%,,,,,1.9",
        ",,Total,,,,,39.9",
    ),
    "arabic": invoice("الخصم,الضريبة,الإجمالي", "2,0.9,18.9", "0,1,21", "المجموع,,,14,,,,1.9,39.9"),
    "grouped headings": "\n".join(
        [
            f"{HEADER},Discount,VAT,,Line",
            ",,,,,,,Rate,Amount,Total",
            f"{RICE},2,5,0.9,18.9",
            f"{SUGAR},0,5,1,21",
        ]
    ),
    "split headings": "\n".join(
        [
            "Invoice,Invoice,,,,Unit,,VAT",
            "No,Date,Description,Qty,UOM,Price (OMR),Discount,Amount",
            f"{RICE},2,0.9",
            f"{SUGAR},0,1",
        ]
    ),
}


@pytest.mark.parametrize("way", SAME_SUMS)
def test_the_figures_tell_what_a_heading_means(saved, caplog, way):
    (order,) = read_records(saved(SAME_SUMS[way]), category="tax_invoice").orders.values()
    assert [str(order.cells[name]) for name in SUMS] == ["38.000", "1.900", "39.900"]
    assert [str(line.cells["amount"]) for line in order.lines] == ["18.000", "20.000"]
    assert "disagree" not in caplog.text


def test_prices_that_include_the_vat_are_not_taxed_again(answers, caplog):
    answer = answers(invoice("VAT,Amount", "0.952,20", "0.952,20"))["7"]
    assert [answer[name] for name in SUMS] == ["38.096", "1.904", "40.000"]
    assert "disagree" not in caplog.text


def test_figures_that_disagree_are_named_and_kept(answers, caplog):
    answer = answers(invoice("VAT,Line Total", "1,21", "1,25", "Total,,,,,,2,50"))["7"]
    assert (answer["items"][1]["total"], answer["total"]) == ("25.000", "50.000")
    assert "7, row 3, column 'Line Total': 25.000, but quantity times price with its" in caplog.text
    assert "7, row 4, the total: 50.000, but the sum of the lines is 46.000" in caplog.text


def test_a_total_of_several_documents_is_no_documents_own(answers):
    text = invoice("Amount", "20", "20", "8,2026-04-03,Tea,1,BAG,3,3", "Total,,,,,,43")
    assert [answer["total"] for answer in answers(text).values()] == ["40.000", "3.000"]


def test_a_line_without_a_unit_is_no_total_whatever_it_is_called(answers):
    names = ["Total Quartz 5W-30", "Tax stamp", "Delivery"]
    text = "\n".join([HEADER, RICE, *(f",,{name},1,,3" for name in names), ",,Total for 7,13,,11"])
    assert [line["item"] for line in answers(text, None)["7"]["items"]] == ["Rice", *names]


@pytest.mark.parametrize("figures", ["-2,BAG,1.250", "(2),BAG,1.250", "2,BAG,OMR 1.250-"])
def test_a_negative_total_makes_a_credit_note(documents, figures):
    note = documents(f"{HEADER}\nCN-1,2026-04-02,Rice,{figures}", None)["CN-1"]
    assert answer_of(note.fields, read_schema(note.schema))["total"] == "-2.500"
    assert "credit note" in {field.text.lower() for field in note.fields}


def test_suppliers_may_share_a_number(answers):
    found = answers(invoice("Supplier", "Alpha", "Beta", f"{SUGAR},", f"{RICE},ALPHA"))
    assert {name: answer["total"] for name, answer in found.items()} == {
        "7 (Alpha)": "40.000",
        "7 (Beta)": "40.000",
    }


@pytest.mark.parametrize(("second", "key"), [("1", "seller_tax_number"), ("2", "buyer_tax_number")])
def test_a_tax_number_is_that_of_the_party_that_it_goes_with(answers, second, key):
    text = invoice("Customer,VAT No", "Souq,OM1", "Souq,OM1", f"8{RICE},Mall,OM{second}")
    assert answers(text)["7"][key] == "OM1"


def test_a_tax_number_that_may_be_either_partys_is_named(answers, caplog):
    text = invoice("Supplier,Customer,VAT No", "Nakhla,Souq,OM1", "Nakhla,Souq,OM1")
    assert answers(text)["7"]["buyer_tax_number"] == "OM1"
    assert "If it is the supplier's, add --column 'seller_tax_number=VAT No'" in caplog.text
    caplog.clear()
    assert answers(text, columns=["seller_tax_number=VAT No"])["7"]["seller_tax_number"] == "OM1"
    assert "by its place" not in caplog.text


def test_each_category_takes_its_own_number_and_quantity(answers):
    text = (
        "GRN No,PO No,Date,Item,Qty Ordered,Qty Received,Expiry\nG1,P1,2026-04-02,Rice,9,8,09/2027"
    )
    received = answers(text, "goods_received")["G1"]
    line = received["items"][0]
    assert (received["order_reference"], received["total"]) == ("P1", None)
    assert (line["ordered"], line["quantity"], line["expiry"]) == ("9", "8", "09/2027")
    with pytest.raises(InputError, match="cannot be drawn as 'tables'"):
        answers(text, "tables")


def test_a_column_can_be_omitted(answers):
    text = invoice("Cost,title,1", "1.5,<b>{{ x }},a", "4,<b>{{ x }},b")
    answer = answers(text, columns=["omit=cost"])["7"]
    assert (answer["other"], answer["items"][1]["column_1"]) == ({"title": "<b>{{ x }}"}, "b")
    assert "cost" not in answer["items"][0]
    with pytest.raises(InputError, match="no column 'Margin' to omit"):
        answers(text, columns=["omit=Margin"])


@pytest.mark.parametrize(
    ("template", "category"), [("invoice.xml", "tax_invoice"), ("layout.toml", "delivery_note")]
)
def test_a_users_template_claims_only_what_it_prints(answers, template, category):
    text = invoice("Discount,Batch,Shelf", "2,B1,A", "0,B2,B")
    answer = answers(text, category, read_design(EXAMPLES / template))["7"]
    assert (answer["items"][0]["amount"], answer["total"]) == ("18.000", "38.000")
    assert "shelf" not in answer["items"][0]


def test_check_suggests_what_to_leave_out_and_writes_nothing(saved, tmp_path, capsys):
    path = saved(invoice("Batch", "B1", "B2", "INV 8,2026-04-02,Tea,many,BAG,3,B3"))
    command = ["build", str(tmp_path / "out"), "--records", str(path), "--check"]
    assert main(command) == 2
    assert "add --leave-out 'INV 8'" in capsys.readouterr().err
    assert main([*command, "--leave-out", "INV 9"]) == 2
    assert "no document 'INV 9' to leave out" in capsys.readouterr().err
    assert main([*command, "--leave-out", "INV 8"]) == 0
    said = capsys.readouterr()
    assert "1 document of 1 page would be built" in said.out
    assert "Columns left out: 'Batch'" in said.err
    assert list(tmp_path.iterdir()) == [path]
    planned = tashif.check_files(records=path, category="tax_invoice", leave_out="INV 8")
    assert planned == [{"name": "7", "category": "tax_invoice", "pages": 1}]


MONEY = st.decimals(-999, 999, places=3)
LINE_FIELDS = "quantity price discount discount_percent amount vat_percent line_tax line_total"


@settings(max_examples=30)
@given(
    st.lists(st.dictionaries(st.sampled_from(LINE_FIELDS.split()), MONEY), min_size=1, max_size=3),
    st.dictionaries(st.sampled_from([*SUMS, "total_discount"]), MONEY),
)
def test_a_given_figure_is_never_changed(lines, totals):
    sums = work_out(lines, totals, 3)
    for own, whole in zip([totals, *lines], [sums.totals, *sums.lines], strict=True):
        assert own.items() <= whole.items()
        assert all(isinstance(figure, Decimal) for figure in whole.values())
