import datetime
import pickle
from decimal import Decimal

import pytest
from pydantic import TypeAdapter

from tashif.documents.business import KINDS, Order, OrderLine, Wishes, compose, generate_document
from tashif.documents.catalogue import MAX_RIVALS, Catalogue, Item, builtin_catalogue
from tashif.documents.model import Field
from tashif.documents.scripts import TO_WESTERN, has_arabic, write_digits
from tashif.errors import InputError

BUILTIN = builtin_catalogue()
DOCUMENTS = [generate_document(f"d{n}", 0, BUILTIN) for n in range(150)]
DAY = datetime.date(2026, 3, 4)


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


def test_rivals_are_other_things_in_the_same_script():
    for document in DOCUMENTS[:20]:
        for field in with_role(document, "item") + with_role(document, "unit"):
            own = BUILTIN.item(field.means) or BUILTIN.unit(field.means)
            rivals = BUILTIN.rivals(field)
            assert rivals
            assert not set(rivals) & set(own.names)
            assert {has_arabic(rival) for rival in rivals} == {has_arabic(field.text)}
    months = BUILTIN.rivals(Field("d", "date", "4 Jun 2026"))
    assert len(months) == 11
    assert "Jul" in months
    assert BUILTIN.rivals(Field("d", "date", "04/06/2026")) == ()


def test_a_large_catalogue_gives_its_nearest_rivals():
    items = [Item(f"S{n}", f"valve type {n}") for n in range(3000)]
    catalogue = Catalogue((*items, Item("A", "pipe 20mm"), Item("B", "pipe 25mm")))
    rivals = catalogue.rivals(Field("f", "item", "pipe 20mm", means="A"))
    assert (rivals[0], len(rivals)) == ("pipe 25mm", MAX_RIVALS)


def test_documents_vary_and_repeat():
    assert (
        generate_document("d7", 0, BUILTIN) == DOCUMENTS[7] != generate_document("d7", 1, BUILTIN)
    )
    seen = {(d.kind, d.direction, with_role(d, "price")[0].text.isascii()) for d in DOCUMENTS}
    looks = (("ltr", True), ("rtl", True), ("rtl", False))
    assert seen >= {(kind, *look) for kind in KINDS for look in looks}


def test_fields_have_their_own_ids_and_print_the_answer():
    for document in DOCUMENTS:
        assert len({field.id for field in document.fields}) == len(document.fields)
        assert [field.means for field in with_role(document, "date")] == [document.answer.date]
        for role in ("quantity", "price"):
            printed = list(map(number, with_role(document, role)))
            assert printed == [getattr(item, role) for item in document.answer.items]


def test_totals_add_up():
    for document in DOCUMENTS:
        amounts = [item.quantity * item.price for item in document.answer.items]
        assert list(map(number, with_role(document, "amount"))) in ([], amounts)
        totals = list(map(number, with_role(document, "total")))
        if document.kind == "purchase_order":
            subtotal, vat, total = totals
            assert (subtotal, subtotal + vat) == (sum(amounts), total)
            assert round(100 * vat / subtotal) in (5, 15)
        elif document.kind == "delivery_note":
            assert totals == [sum(amounts)]


@pytest.mark.parametrize(
    ("currency", "price", "printed", "total"),
    [
        ("OMR", "4.5", "4.500", "2.250"),
        ("JPY", "45", "45", "23"),
        ("USD", "0.0125", "0.0125", "0.01"),
    ],
)
def test_a_price_is_never_rounded_and_an_amount_is_rounded_half_up(currency, price, printed, total):
    line = OrderLine("FD-1043", Decimal("0.5"), "kg", Decimal(price))
    order = Order("delivery_note", DAY, (line,), currency)
    document = compose(order, "d", 0, BUILTIN, Wishes(direction="ltr"))
    assert [with_role(document, role)[0].text for role in ("price", "total")] == [printed, total]
    assert not with_role(document, "supplier")


@pytest.mark.parametrize("name_column", ["item", "item_ar"])
def test_a_template_fixes_columns_and_direction(name_column):
    catalogue = Catalogue((Item("", "rope"), Item("", "", "حبل غسيل")), BUILTIN.units)
    columns = [name_column, "quantity", "unit", "price"]
    for seed in range(8):
        document = generate_document("d", seed, catalogue, KINDS[0], Wishes(tuple(columns), "rtl"))
        assert document.direction == "rtl"
        assert [field.column for field in with_role(document, "heading")] == columns
        assert {field.text for field in with_role(document, "item")} == {"rope", "حبل غسيل"}


@pytest.mark.parametrize(
    ("kind", "item", "unit"),
    [("memo", "FD-1043", "kg"), ("chat", "?", "kg"), ("chat", "FD-1043", "?")],
)
def test_an_order_that_cannot_be_worded_is_refused(kind, item, unit):
    with pytest.raises(InputError):
        compose(Order(kind, DAY, (OrderLine(item, Decimal(1), unit, Decimal(1)),)), "d", 0, BUILTIN)


def test_digits_change_script_but_not_inside_codes_or_arabizi():
    text = "DN-204 ma3joon 3adas 20mm 1,250.50 04.03.2026"
    assert write_digits(text, "arabic") == "DN-204 ma3joon 3adas 20mm ١٬٢٥٠٫٥٠ ٠٤.٠٣.٢٠٢٦"
    assert write_digits(write_digits(text, "persian"), "western") == text
