import datetime
import pickle
from decimal import Decimal
from random import Random

import pytest
from pydantic import TypeAdapter

from tashif.documents.answers import answer_of
from tashif.documents.catalogue import MAX_RIVALS, Catalogue, Item, builtin_catalogue
from tashif.documents.model import Field
from tashif.documents.order import Order, OrderLine, draw_order
from tashif.documents.records import read_records
from tashif.documents.schema import read_schema
from tashif.documents.scripts import TO_WESTERN, has_arabic, write_digits
from tashif.errors import InputError
from tashif.kinds import generate, order_document
from tashif.scoring.values import is_same
from tashif.templates.design import read_design

BUILTIN = builtin_catalogue()
KINDS = ("delivery_note", "purchase_order", "chat")
DAY = datetime.date(2026, 3, 4)


def short(kind, seed):
    return order_document(draw_order(kind, BUILTIN, Random(seed)), "d", seed, BUILTIN)


@pytest.fixture(scope="module")
def orders():
    return [(kind, short(kind, n)) for n, kind in enumerate(KINDS * 25)]


def answer(document):
    return answer_of(document.fields, read_schema(document.schema))


def number(field):
    return Decimal(field.text.translate(TO_WESTERN).replace(",", ""))


def with_role(document, role):
    return [field for field in document.fields if field.role == role]


def test_the_catalogue_survives_json_and_pickle_after_use():
    assert BUILTIN.item("FD-1043").name == "basmati rice"
    adapter = TypeAdapter(Catalogue)
    assert adapter.validate_json(adapter.dump_json(BUILTIN)) == BUILTIN
    assert pickle.loads(pickle.dumps(BUILTIN)) == BUILTIN


def test_built_in_names_are_complete_and_unshared():
    assert len(BUILTIN.items) >= 20
    for item in BUILTIN.items:
        for name in (item.sku, item.english, item.arabic, item.arabizi):
            assert BUILTIN.identifies(name, item)
    for unit in BUILTIN.units:
        assert all(BUILTIN.unit_called(name) == unit for name in unit.names)


def test_rivals_are_other_things_in_the_same_script(orders):
    for _, document in orders[:20]:
        for field in with_role(document, "item") + with_role(document, "unit"):
            own = BUILTIN.item(field.means) or BUILTIN.unit(field.means)
            rivals = BUILTIN.rivals(field)
            assert rivals
            assert not set(rivals) & set(own.names)
            assert {has_arabic(rival) for rival in rivals} == {has_arabic(field.text)}
    months = BUILTIN.rivals(Field("d", "date", "4 Jun 2026", "date"))
    assert len(months) == 11
    assert "Jul" in months
    assert BUILTIN.rivals(Field("d", "date", "04/06/2026", "date")) == ()


def test_a_large_catalogue_gives_its_nearest_rivals():
    items = [Item(f"S{n}", f"valve type {n}") for n in range(3000)]
    catalogue = Catalogue((*items, Item("A", "pipe 20mm"), Item("B", "pipe 25mm")))
    rivals = catalogue.rivals(Field("f", "item", "pipe 20mm", "name", listed="items", means="A"))
    assert (rivals[0], len(rivals)) == ("pipe 25mm", MAX_RIVALS)


def test_documents_vary_and_repeat(orders):
    kind, document = orders[7]
    assert short(kind, 7) == document != short(kind, 8)
    seen = {
        (kind, d.pages[0].format.direction, with_role(d, "price")[0].text.isascii())
        for kind, d in orders
    }
    looks = (("ltr", True), ("rtl", True), ("rtl", False))
    assert seen >= {(kind, *look) for kind in KINDS for look in looks}


def test_fields_have_their_own_ids_and_print_the_answer(orders):
    for _, document in orders:
        assert len({field.id for field in document.fields}) == len(document.fields)
        (date,) = {field.text for field in with_role(document, "date")}
        assert is_same(date, answer(document)["date"], "date")
        for role in ("quantity", "price"):
            printed = list(map(number, with_role(document, role)))
            assert printed == [Decimal(item[role]) for item in answer(document)["items"]]


def test_totals_add_up(orders):
    for kind, document in orders:
        amounts = [Decimal(i["quantity"]) * Decimal(i["price"]) for i in answer(document)["items"]]
        assert list(map(number, with_role(document, "amount"))) in ([], amounts)
        totals = list(map(number, with_role(document, "total")))
        if kind == "purchase_order":
            subtotal, vat, total = totals
            assert (subtotal, subtotal + vat) == (sum(amounts), total)
            assert round(100 * vat / subtotal) in (5, 15)
        elif kind == "delivery_note":
            assert totals == [sum(amounts)]


@pytest.mark.parametrize(
    ("currency", "price", "printed", "total"),
    [
        ("OMR", "4.5", "4.500", "2.250"),
        ("JPY", "45", "45", "23"),
        ("USD", "0.0125", "0.0125", "0.01"),
    ],
)
def test_a_price_is_never_rounded_and_an_amount_is_rounded_half_up(
    tmp_path, currency, price, printed, total
):
    rows = "document,date,item,quantity,unit,price,currency\n"
    rows += f"D,{DAY},basmati rice,0.5,kg,{price},{currency}"
    (tmp_path / "r.csv").write_text(rows)
    (order,) = read_records(tmp_path / "r.csv", catalogue=BUILTIN).orders.values()
    document = order_document(order, "d", 0, BUILTIN)
    texts = [with_role(document, role)[0].text for role in ("price", "total")]
    assert [text.translate(TO_WESTERN) for text in texts] == [printed, total]
    assert not any(field.text for field in with_role(document, "supplier"))


@pytest.mark.parametrize("name_column", ["item", "item_ar"])
def test_a_template_fixes_columns_and_direction(name_column, tmp_path):
    catalogue = Catalogue((Item("", "rope"), Item("", "", "حبل غسيل")), BUILTIN.units)
    columns = [name_column, "quantity", "unit", "price"]
    path = tmp_path / "ours.toml"
    path.write_text(f'schema_version = 1\ndirection = "rtl"\n[layout]\ncolumns = {columns}')
    for seed in range(8):
        document = generate(KINDS[0], "d", seed, catalogue, read_design(path))
        assert document.pages[0].format.direction == "rtl"
        row = next(line for line in document.pages[0].lines() if line.role == "row")
        assert [field.role for field in row.fields] == ["item", *columns[1:]]
        assert {field.text for field in with_role(document, "item")} == {"rope", "حبل غسيل"}


@pytest.mark.parametrize(
    ("kind", "item", "unit"),
    [("chat", "?", "kg"), ("chat", "FD-1043", "?")],
)
def test_an_order_that_cannot_be_worded_is_refused(kind, item, unit):
    with pytest.raises(InputError):
        order_document(
            Order(kind, DAY, (OrderLine(item, Decimal(1), unit, Decimal(1)),)), "d", 0, BUILTIN
        )


def test_digits_change_script_but_not_inside_codes_or_arabizi():
    text = "DN-204 ma3joon 3adas 20mm 1,250.50 04.03.2026"
    assert write_digits(text, "arabic") == "DN-204 ma3joon 3adas 20mm ١٬٢٥٠٫٥٠ ٠٤.٠٣.٢٠٢٦"
    assert write_digits(write_digits(text, "persian"), "western") == text
