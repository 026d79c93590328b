import csv
import datetime
import io
import json
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tashif.documents.answers import answer_of
from tashif.documents.records import read_catalogue, read_records
from tashif.documents.records.numbers import parse_number
from tashif.documents.schema import read_schema
from tashif.errors import InputError
from tashif.kinds import order_document

EXAMPLES = Path(__file__).parents[2] / "examples"
HEADER = "document,date,item,quantity,unit,price"
CLEAN = f"""{HEADER}
DN-1,2026-03-04,pipe 20mm,1200,piece,1.25
DN-1,2026-03-04,أرز بسمتي,2.5,bag,1046.5
DN-2,2026-10-16,pipe 25mm,3,skid,7
"""
ROWS = list(csv.reader(io.StringIO(CLEAN)))
TYPED = [
    [a, datetime.date.fromisoformat(b), c, float(d), e, float(f)] for a, b, c, d, e, f in ROWS[1:]
]
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]


@pytest.fixture
def read(tmp_path):
    def read(content, name="records.csv", reader=read_records, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return reader(path, **options)

    return read


def printed_answers(records):
    documents = (order_document(o, "d", 0, records.catalogue) for o in records.orders.values())
    return [answer_of(document.fields, read_schema(document.schema)) for document in documents]


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def column(field, *values):
    """A file with these values in one column, a document for each."""
    rows = [OBJECTS[2] | {"document": f"D{i}", field: value} for i, value in enumerate(values)]
    return "\n".join([HEADER, *(",".join(f'"{cell}"' for cell in row.values()) for row in rows)])


def test_a_clean_file_gives_its_answers(read):
    answers = read(CLEAN).answers
    assert [(n, a["date"], len(a["items"])) for n, a in answers.items()] == [
        ("DN-1", "2026-03-04", 2),
        ("DN-2", "2026-10-16", 1),
    ]
    rice = answers["DN-1"]["items"][1]
    assert rice == {"item": "أرز بسمتي", "quantity": "2.5", "unit": "bag", "price": "1046.50"}
    assert answers["DN-2"]["items"][0]["unit"] == "skid"


SAVED_AS = {
    **{e: CLEAN.encode(e) for e in ("utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "cp1256")},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "tabs": CLEAN.replace(",", "\t"),
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ",").replace("1046", "1.046"),
    "thousands": CLEAN.replace("1200", '"1,200"').replace("1046.5", '"1,046.50"'),
    "arabic digits": CLEAN.replace("1046.5", "١٬٠٤٦٫٥").replace("2026-10-16", "٢٠٢٦/١٠/١٦"),
    "arabic headings": CLEAN.replace(HEADER, "رقم المستند,التاريخ,الصنف,الكميه,الوحدة,سعر الوحدة"),
    "erp headings": CLEAN.replace(HEADER, "Doc. #,DocDate,Description,Qty / الكمية,UOM,Unit Price"),
    "two header rows": CLEAN.replace(
        HEADER, f"{HEADER}\nالمستند,التاريخ,الصنف,الكمية,الوحدة,السعر"
    ),
    "title": f'Deliveries; March\n"Date: 2026, all"\n\n{CLEAN}',
    "totals": f"{CLEAN},,,,,\nTotal,,,1205.5,,1054.75\nPrinted by the system\n",
    "arabic totals": f"{CLEAN},,المجموع,1205.5,,1054.75\n",
    "bare totals": f"{CLEAN},,,1205.5,,1054.75\n",
    "subtotals": CLEAN.replace("DN-2", f"DN-1 Total,,,1202.5,,\n\n{HEADER}\nDN-2"),
    "grouped": CLEAN.replace("DN-1,2026-03-04,أ", ",,أ"),
    "direction marks": CLEAN.replace("أرز", "\u200fﺃﺭﺯ").replace("1200", "\u200e1200\xa0"),
    "unit names": CLEAN.replace("piece", "PCS").replace("bag", "كيس"),
    "day first": CLEAN.replace("2026-03-04", "04/03/2026").replace("2026-10-16", "16/10/2026"),
    "month first": CLEAN.replace("2026-03-04", "3/4/26").replace("2026-10-16", "10/16/26 2:05 PM"),
    "months": CLEAN.replace("2026-03-04", "04-Mar-26").replace("2026-10-16", "16 تشرين الأول 2026"),
    "serial dates": CLEAN.replace("2026-03-04", "46085").replace("2026-10-16", "20261016"),
    "json": json.dumps(OBJECTS),
    "json lines": "\n".join(map(json.dumps, OBJECTS)),
    "nested json": json.dumps({"data": [{"count": 3, "items": OBJECTS}]}),
    "xlsx": workbook([["Notes"]], [["Deliveries"], [], ROWS[0], *TYPED]),
    "xlsx of text": workbook(ROWS),
    "a sheet a month": workbook([ROWS[0], *TYPED[:2]], [ROWS[0], *TYPED[2:]]),
}


@pytest.mark.parametrize("way", SAVED_AS)
def test_however_it_is_saved_the_orders_are_the_same(read, way):
    assert repr(read(SAVED_AS[way]).orders) == repr(read(CLEAN).orders)


REFUSED = {
    "row 2, column 'date'.*--date-order dmy.*--date-order mdy": column("date", "03/04/2026"),
    "row 4, column 'date'.*day first": column("date", "13/04/2026", "14/04/2026", "04/15/2026"),
    "--date-order ymd": column("date", "26-10-16"),
    "'15/04/1447' is a Hijri": column("date", "15/04/1447"),
    "'12 رمضان 1447هـ' is a Hijri": column("date", "12 رمضان 1447هـ"),
    "may be a Hijri": column("date", "15/04/47"),
    "not a date": column("date", "2026-02-30"),
    "turned day for month": workbook([ROWS[0], TYPED[0], ["DN-2", "16/10/2026", *TYPED[2][2:]]]),
    "'1,250' may be 1250 or 1.250.*--decimal-mark": column("price", "1,250"),
    "'1.250' may be": column("price", "1.250").replace(",", ";"),
    "'1,25' does not fit": column("price", "1.5", "2.5", "1,25"),
    "'--2' is not a number": column("quantity", "--2"),
    "column 'quantity': is empty": column("quantity", ""),
    "'1 2' is not a number": column("quantity", "1 2"),
    "12 digits": column("quantity", "1e40"),
    "6 decimals": column("price", "3.3333333333"),
    "limit is 200": column("item", "x" * 201),
    "spoilt": column("document", "1.23457E+11"),
    "'\\?{4}' was spoilt": column("item", "????"),
    "row 3, column 'document': is empty": column("document", "D1", ""),
    "row 2: 7 cells under 6": CLEAN.replace("1200", "1,200"),
    "row 2: a quote is never closed": CLEAN.replace("pipe 20", '"pipe 20'),
    "row 3, column 'date'.*row 2 gives": CLEAN.replace("04,أ", "05,أ"),
    "limit of 3,000 lines": HEADER + "\nD,2026-01-01,a,1,kg,1" * 3001,
    "no column for unit.*'Pack'.*--column unit=": CLEAN.replace("unit", "Pack"),
    "two columns": CLEAN.replace("price", "price,Price"),
    "is also in sheet": workbook(ROWS, ROWS),
    "damaged": workbook(ROWS)[:900],
    "not valid JSON": json.dumps(OBJECTS)[:-9],
    "an error such as #N/A": workbook([ROWS[0], [*TYPED[0][:5], "#DIV/0!"]]),
    "column 'kind'.*memo": f"{HEADER},kind\nD,2026-01-01,a,1,kg,1,memo",
    "no rows": HEADER,
    "is empty": "",
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_doubtful_file_is_refused_with_its_cause(read, message):
    with pytest.raises(InputError, match=message):
        read(REFUSED[message])


def test_a_stray_cell_in_the_far_corner_is_refused_before_it_fills_memory(read):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(file)
    with pytest.raises(InputError, match="Ctrl\\+End"):
        read(file.getvalue())


def test_all_problems_are_listed_in_the_files_order(read):
    with pytest.raises(InputError, match=r"(?s)3 problems.*row 2.*row 3, column 'price'.*row 4"):
        read(CLEAN.replace("1200", "1,200").replace("1046.5", "x").replace("2026-10-16", ""))


def test_options_settle_what_the_file_cannot(read):
    text = 'Beleg,date,item,quantity,unit,Rate,Net\nD,03/04/2026,a,1,kg,9,"1,250"'
    columns = ["document=Beleg", "price=net"]
    for order, mark, date, price in (
        ("dmy", "point", "04-03", 1250),
        ("mdy", "comma", "03-04", 1.25),
    ):
        answer = read(text, columns=columns, date_order=order, decimal_mark=mark).answers["D"]
        assert (answer["date"], Decimal(answer["items"][0]["price"])) == (f"2026-{date}", price)


@pytest.mark.parametrize("price", ["OMR 1.250", "1.250 ر.ع.", "R.O.1.250"])
def test_a_currency_in_the_price_is_the_documents(read, price):
    order = read(column("price", price)).orders["D0"]
    assert (order.currency, str(order.lines[0].price)) == ("OMR", "1.250")


def test_items_keep_their_names_whatever_they_share(read):
    names = ["Total", "Total Quartz 5W-30", "pipe 20mm", "pipe 25mm", "pipe 20mm", "Café crème"]
    rows = "".join(f"\nD,2026-01-01,{name},1,kg,1,MISC" for name in names)
    records = read(f"{HEADER},sku{rows}".encode("cp1252"))
    assert [line["item"] for line in records.answers["D"]["items"]] == names
    assert printed_answers(records) == [records.answers["D"]]


def test_a_catalogue_names_the_items_by_sku_or_alias(read):
    catalogue = read_catalogue(EXAMPLES / "catalogue.csv")
    rows = "D,2026-01-01,ماسورة 25,1,طول,1,\nD,2026-01-01,Cem,1,bag,1,cm-050\nD,,Nails,1,kg,1,"
    records = read(f"{HEADER},sku\n{rows}", catalogue=catalogue)
    assert [(line["item"], line["unit"]) for line in records.answers["D"]["items"]] == [
        ("PVC pipe 25mm", "length"),
        ("White cement", "bag"),
        ("Nails", "kg"),
    ]
    with pytest.raises(InputError, match="has 'Washed sand' as SN-001"):
        read(f"{HEADER},sku\nD,2026-01-01,Washed sand,1,kg,1,CM-050", catalogue=catalogue)


def test_a_catalogue_may_not_give_one_sku_two_names(read):
    with pytest.raises(InputError, match=r"row 3, column 'sku'.*row 2"):
        read("sku,name\nA,Rice\nA,Sugar", reader=read_catalogue)


def test_samples_are_seeded_nested_and_carry_only_their_items(read):
    records = read(column("item", *(f"item {n}" for n in range(40))))
    small, large = records.sample(3, seed=1), records.sample(10, seed=1)
    assert small.orders.keys() < large.orders.keys() != records.sample(10, seed=2).orders.keys()
    assert len(small.catalogue.items) == len(printed_answers(small)) == 3


def test_any_document_number_gives_a_safe_and_distinct_id(read):
    numbers = ["../x", "..\\x", "<script>", "=SUM(A1)", "a/b", "a-b", "A-B", "CON", "..", "سند/١"]
    ids = read(column("document", *numbers)).numbers
    assert list(ids.values()) == numbers
    assert len({id.casefold() for id in ids}) == len(numbers)
    assert all(id.replace("-", "").isalnum() for id in ids)


@given(st.decimals(0, 10**9, places=3), st.sampled_from([",.", ".,", " ,", "'.", "٬٫"]))
def test_a_number_reads_back_in_every_convention(value, marks):
    text = f"{value:,}".translate(str.maketrans(",.", marks))
    assert parse_number(text, "comma" if marks[1] == "," else "point") == Decimal(value)


@given(st.lists(st.tuples(st.integers(0, len(CLEAN)), st.text(max_size=4)), max_size=4))
def test_a_mangled_file_is_read_or_refused_but_never_crashes(tmp_path_factory, changes):
    text = CLEAN
    for place, inserted in changes:
        text = text[:place] + inserted + text[place + 1 :]
    path = tmp_path_factory.getbasetemp() / "mangled.csv"
    path.write_bytes(text.encode())
    try:
        assert printed_answers(read_records(path))
    except InputError as error:
        assert "mangled.csv" in str(error)
