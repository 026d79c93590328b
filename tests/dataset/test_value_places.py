"""An answer's values are found where the page prints them, and nowhere else."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tashif.dataset.polygons import rectangle
from tashif.documents.schema import Schema
from tashif.documents.scripts import write_digits
from tashif.scans.spellings import PrintedText
from tashif.scans.value_places import Value, WordPage, place_values
from tashif.search.results import LocatedWord


def printed_as(value, kind, text):
    spots = PrintedText(text).spots(value, Schema(kind=kind))
    return [" ".join(text[start:end] for start, end in spot) for spot in spots]


@pytest.mark.parametrize(
    ("value", "kind", "text", "found"),
    [
        ("3978.792", "money", "Total OMR 3,978.792", "3,978.792"),
        ("3978.79", "money", "الإجمالي ٣٬٩٧٨٫٧٩٠", "٣٬٩٧٨٫٧٩٠"),
        ("1234.5", "money", "Summe 1.234,50 €", "1.234,50"),
        ("1234.5", "money", "Total 1 234,50", "1 234,50"),
        ("123456", "number", "Rs 1,23,456.00", "1,23,456.00"),
        ("1250", "number", "1.250 kg at 3,40", "1.250"),
        ("1250", "number", "1.250 kg at 3.40", None),
        ("1.25", "number", "1,250 kg at 3.40", None),
        ("9", "money", "RM9.00", "9.00"),
        ("-5.5", "money", "Discount (5.50)", "(5.50)"),
        ("-5.5", "money", "Discount 5.50-", "5.50-"),
        ("-5.5", "money", "Discount -$5.50", "-$5.50"),
        ("5.5", "money", "Discount -5.50", None),
        ("46.5", "money", "146.50 46.55", None),
        ("26", "number", "INV/26/00414 FD-26 26-04-2026 26x2kg", None),
        ("2026-04-02", "date", "Date: 02/04/2026", "02/04/2026"),
        ("2026-04-02", "date", "2-Apr-26", "2-Apr-26"),
        ("2026-04-02", "date", "on April 2nd, 2026.", "April 2nd, 2026"),
        ("2026-04-02", "date", "التاريخ ٢ أبريل ٢٠٢٦", "٢ أبريل ٢٠٢٦"),
        ("2026-04-02", "date", "日期2026年4月2日", "2026年4月2日"),
        ("2026-04-02", "date", "04/02/2026 due 05/17/2026", "04/02/2026"),
        ("2026-04-02", "date", "04/02/2026 due 17/05/2026", None),
        ("2026-04-02", "date", "12/04/2026", None),
        ("OM810180000001", "code", "IBAN OM81 0180 0000 01", "OM81 0180 0000 01"),
        ("INV-204", "code", "No:inv-204.", "inv-204"),
        ("INV-204", "code", "INV-2045 INV-204/1 INV-2O4", None),
        ("12", "code", "1 2", None),
        ("204", "code", "发票号码204号", "204"),
        ("Way 12, Muscat", "text", "Way 12\nMuscat", "Way 12\nMuscat"),
        ("Tomato Paste 5kg", "name", "4 Tomato Paste 81\n5kg", "Tomato Paste 5kg"),
        ("Rice", "name", "Price", None),
        ("ارز", "name", "أَرُزّ", "أَرُزّ"),
    ],
)
def test_a_value_is_found_as_papers_print_it(value, kind, text, found):
    assert printed_as(value, kind, text) == ([found] if found else [])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(1, 10**9), st.sampled_from(["western", "arabic"]), st.booleans())
def test_an_amount_is_found_and_its_neighbour_is_not(cents, script, is_grouped):
    amount = Decimal(cents) / 100
    text = write_digits(f"{amount:,.2f}" if is_grouped else f"{amount:.2f}", script)
    assert printed_as(str(amount), "money", f"Total {text}") == [text]
    assert not printed_as(str(amount + Decimal("0.01")), "money", f"Total {text}")


def places(text, answer):
    """By path, the line and column of a page typed in a font of one width."""
    lines = [
        [
            LocatedWord(word, rectangle(at, 2 * n, at + len(word), 2 * n + 1))
            for at in range(len(line))
            if line[at] != " " and line[at - 1 : at] in ("", " ")
            for word in line[at:].split()[:1]
        ]
        for n, line in enumerate(text.split("\n"))
    ]
    values = [
        Value(steps, str(value), Schema(kind="text" if isinstance(value, str) else "number"))
        for steps, value in answer.items()
    ]
    found = place_values(values, [WordPage(lines)])
    return {steps: (place.line, place.left) for steps, (place,) in found.items()}


def rows(*rows):
    keys = "name", "qty", "price"
    return {("rows", n, k): v for n, row in enumerate(rows) for k, v in zip(keys, row, strict=True)}


TABLE = """\
1   Rice 5 kg    2   4.50
2   Sugar        2   3.00
3   Tea          7   1.25
4   Rice 5 kg    2   4.50
5   Salt         5   0.30"""
ROWS = [("Rice", 2, 4.5), ("Sugar", 2, 3), ("Tea", 7, 1.25), ("Rice", 2, 4.5), ("Salt", 5, 0.3)]


def test_each_value_is_in_its_own_row_and_column():
    found = places(TABLE, rows(*ROWS))
    columns = {"name": 4, "qty": 17, "price": 21}
    assert found == {(k, n, key): (n, columns[key]) for k, n, key in rows(*ROWS)}


def test_rows_may_be_given_in_another_order():
    assert places(TABLE, rows(ROWS[2], ROWS[1]))["rows", 0, "price"] == (2, 21)


def test_a_wrong_value_is_not_found_in_another_row_or_column():
    wrong = [("Rice", 5, 4.5), ("Sugar", 2, 1.25), ("Tea", 3, 3), *ROWS[3:]]
    lost = rows(*wrong).keys() - places(TABLE, rows(*wrong)).keys()
    assert {steps[1:] for steps in lost} == {(0, "qty"), (1, "price"), (2, "qty"), (2, "price")}


def test_equal_values_go_to_the_words_that_are_like_their_keys():
    answer = {("grand_total",): 9.5, ("Cash",): 9.5, ("subtotal",): 9.5}
    found = places("Subtotal 9.50\nGrand Total 9.50\nCash 9.50", answer)
    assert [found[steps][0] for steps in answer] == [1, 2, 0]
