"""Values of any schema, read in a transcription where the page prints them."""

import random
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.schema import infer_schema, read_schema
from tashif.documents.scripts import write_digits
from tashif.scoring.locate import locate
from tashif.scoring.outcomes import Labels
from tashif.scoring.page_reading import page_error, read_page
from tashif.scoring.printed import PrintedField
from tashif.scoring.transcribed import transcribed_outcomes

CATALOGUE = builtin_catalogue()
KINDS = {"number": "code", "tax_number": "code", "iban": "code", "seller": "name", "date": "date"}
KINDS |= {"subtotal": "money", "tax": "money", "total": "money"}
ROW = {"item": "name", "quantity": "number", "price": "money", "amount": "money"}


def of_kinds(kinds):
    return {key: {"x-kind": kind} for key, kind in kinds.items()}


SCHEMA = read_schema(
    {"properties": of_kinds(KINDS) | {"items": {"items": {"properties": of_kinds(ROW)}}}}
)


def invoice(seed=0, rows=5, digits="western"):
    """Its labels, and its blocks: lists of lines, which are lists of fields."""
    rng, answer = random.Random(seed), {"items": []}

    def words(*texts):
        return [PrintedField("", text) for text in texts]

    def pair(label, key, value, printed=None):
        answer[key] = value
        text = write_digits(printed or value, digits)
        return [*words(label), PrintedField(key, text, KINDS[key], key)]

    table = [words("No", "Item", "الصنف", "Qty", "Price", "Total")]
    for n in range(rows):
        item, quantity = rng.choice(CATALOGUE.items), rng.randint(1, 12)
        price = Decimal(rng.randint(100, 40_000)) / 100
        row = {"quantity": f"{quantity}", "price": f"{price:.2f}"}
        row["amount"] = f"{quantity * price:.2f}"
        answer["items"].append({"item": item.name} | row)
        cells = [("item", item.english), ("item", item.arabic)]
        cells += [(key, write_digits(f"{Decimal(value):,}", digits)) for key, value in row.items()]
        fields = [PrintedField("", text, ROW[key], f"items/{n}/{key}") for key, text in cells]
        table.append([*words(str(n + 1)), *fields])
    net = sum(Decimal(row["amount"]) for row in answer["items"])
    sums = {"Subtotal": net, "Tax": net * 15 / 100, "Total": net * 115 / 100}
    blocks = [
        [words("Tax Invoice"), pair("Seller", "seller", "Marjan Trading")],
        [
            pair("Invoice No:", "number", "INV/26/00414"),
            pair("Date", "date", "2026-04-02", "2 April 2026"),
            pair("VAT No", "tax_number", "300012345600003"),
        ],
        table,
        [pair(name, name.lower(), f"{x:.2f}", f"{x:,.2f}") for name, x in sums.items()],
        [pair("IBAN", "iban", "SA0380000000608010167519", "SA03 8000 0000 6080 1016 7519")],
    ]
    lines = [line for block in blocks for line in block]
    return Labels(answer, SCHEMA, lines), [[[f.text for f in line] for line in b] for b in blocks]


def written(blocks, cells=" ", lines="\n"):
    return lines.join(cells.join(line) for block in blocks for line in block)


def each_line(blocks, change):
    return [[change(line) for line in block] for block in blocks]


def by_column(blocks):
    return [zip(*block, strict=True) if n in (1, 2, 3) else block for n, block in enumerate(blocks)]


def stacked(blocks):
    rows = [part for row in blocks[2] for part in ([*row[:2], *row[3:]], row[2:3])]
    return [*blocks[:2], rows, *blocks[3:]]


def side_by_side(blocks):
    return [[a + b for a, b in zip(blocks[1], blocks[3], strict=True)], *blocks[::2]]


WRITINGS = {
    "lines": written,
    "one line": lambda blocks: written(blocks, lines=" "),
    "a cell a line": lambda blocks: written(blocks, "\n"),
    "right to left": lambda blocks: written(each_line(blocks, reversed)),
    "right to left, a cell a line": lambda blocks: written(each_line(blocks, reversed), "\n"),
    "blocks reversed": lambda blocks: written(blocks[::-1]),
    "by column": lambda blocks: written(by_column(blocks), "\n"),
    "stacked names": lambda blocks: written(stacked(blocks)),
    "side by side": lambda blocks: written(side_by_side(blocks)),
    "html": lambda blocks: f"<table><tr><td>{written(blocks, '</td><td>', '</td></tr><tr><td>')}",
}
BY_ROW = [name for name in WRITINGS if name != "by column"]


def mistakes(labels, reply):
    outcomes = transcribed_outcomes(labels, reply, CATALOGUE)
    assert len(outcomes) >= len(KINDS) + len(ROW) * len(labels.answer["items"])
    return {each.path: each.verdict for each in outcomes if each.verdict != "right"}


@pytest.mark.parametrize("writing", WRITINGS)
@settings(max_examples=6, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.integers(1, 25), st.sampled_from(["western", "arabic"]))
def test_a_faultless_transcription_is_right_in_any_order(writing, seed, rows, digits):
    labels, blocks = invoice(seed, rows, digits)
    reply = WRITINGS[writing](blocks)
    assert mistakes(labels, reply) == {}
    assert page_error(read_page(labels.lines, reply)) == 0


@pytest.mark.parametrize("writing", BY_ROW)
@settings(max_examples=12, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from(["western", "arabic"]))
def test_one_misread_figure_is_wrong_and_nothing_else_is(writing, seed, digits):
    labels, blocks = invoice(seed, 8, digits)
    rng = random.Random(seed)
    cells = [line for block in blocks for line in block]
    line, at, field = rng.choice(
        [
            (line, at, field)
            for line, fields in zip(cells, labels.lines, strict=True)
            for at, field in enumerate(fields)
            if field.kind in ("code", "number", "money")
        ]
    )
    place = rng.choice([n for n, letter in enumerate(field.text) if letter.isdecimal()])
    other = write_digits(str((int(field.text[place]) + rng.randint(1, 9)) % 10), digits)
    line[at] = rng.choice([field.text[:place] + other + field.text[place + 1 :], "1" + field.text])
    assert mistakes(labels, WRITINGS[writing](blocks)) == {field.path: "wrong"}


def swap(first, second, column):
    first[column], second[column] = second[column], first[column]


@pytest.mark.parametrize("writing", WRITINGS)
@pytest.mark.parametrize("column", [4, 5])
def test_amounts_in_each_other_s_rows_cost(writing, column):
    labels, blocks = invoice()
    swap(blocks[2][2], blocks[2][3], column)
    found = mistakes(labels, WRITINGS[writing](blocks))
    key = "price" if column == 4 else "amount"
    moved = {f"items/1/{key}", f"items/2/{key}"}
    assert found.keys() == moved if writing in BY_ROW else moved & found.keys()


@pytest.mark.parametrize("writing", ["lines", "right to left", "side by side", "html"])
def test_totals_under_each_other_s_labels_are_wrong(writing):
    labels, blocks = invoice()
    swap(blocks[3][0], blocks[3][2], 1)
    assert mistakes(labels, WRITINGS[writing](blocks)) == {"subtotal": "wrong", "total": "wrong"}


@pytest.mark.parametrize(
    ("printed", "read", "found"),
    [
        ("INV/26/00414", "X-99", {"number": "wrong"}),
        ("INV/26/00414", "INV/26/OO414", {"number": "wrong"}),
        ("INV/26/00414", "INV/26/00414A", {"number": "wrong"}),
        ("300012345600003", "399999999999993", {"tax_number": "wrong"}),
        ("300012345600003", "[unreadable]", {"tax_number": "missing"}),
        (" 300012345600003", "", {"tax_number": "missing"}),
        ("300012345600003", "3000 1234 5600 003", {}),
        ("SA03 8000 0000 6080 1016 7519", "SA0380000000608010167519", {}),
        ("8000 0000 6080", "8000 6080", {"iban": "wrong"}),
        ("8000 0000 6080", "8000 0000 0000 6080", {"iban": "wrong"}),
        ("6080 1016", "1016 6080", {"iban": "wrong"}),
        ("1016 7519", "1016 7519 19", {"iban": "wrong"}),
        ("6080 1016", "6080\n1016", {}),
        ("2 April 2026", "02/04/2026", {}),
        ("2 April 2026", "12 April 2026", {"date": "wrong"}),
        ("\nTotal ", "\nTotal -", {"total": "wrong"}),
        ("\nTotal ", "\n**Total** ..... SAR ", {}),
        ("\nTotal ", "\nTotal ~~99.00~~ ", {}),
        ("Marjan Trading", "New Marjan Trading", {"seller": "wrong"}),
    ],
)
def test_a_header_value_is_judged_by_its_kind(printed, read, found):
    labels, blocks = invoice()
    assert printed in written(blocks)
    assert mistakes(labels, written(blocks).replace(printed, read)) == found


def test_a_lost_row_is_missing_and_a_repeated_one_is_extra():
    labels, blocks = invoice()
    lost = blocks[2].pop(3)
    assert mistakes(labels, written(blocks)) == {f"items/2/{key}": "missing" for key in ROW}
    blocks[2] += [lost, lost]
    assert mistakes(labels, written(blocks)) == {"items/*": "extra"}


def test_the_search_is_charged_for_moved_longer_repeated_and_looped_text():
    labels, blocks = invoice()
    faultless, row = written(blocks), " ".join(blocks[2][1])
    swap(blocks[2][1], blocks[2][2], 4)
    replies = [written(blocks), faultless.replace("\nTotal ", "\nTotal 1"), f"{faultless}\n{row}"]
    errors = [page_error(read_page(labels.lines, reply)) for reply in replies]
    assert all(0 < error < 0.1 for error in errors)
    assert page_error(read_page(labels.lines, faultless + f"\n{row}" * 500)) == 0.5
    assert page_error(read_page(labels.lines, "")) == 1


@pytest.mark.parametrize("has_truth", [True, False])
@pytest.mark.parametrize("writing", ["lines", "right to left", "a cell a line", "html"])
@pytest.mark.parametrize("seed", range(3))
def test_an_answer_without_fields_is_found_in_the_text(has_truth, writing, seed):
    own, blocks = invoice(seed, 12)
    schema = read_schema(infer_schema(own.answer))
    labels = Labels(own.answer, schema, text=written(blocks) if has_truth else "")
    assert mistakes(labels, WRITINGS[writing](blocks)) == {}
    blocks[1][2][1], blocks[2][4][4], blocks[3][2][1] = "300012345600008", "777.77", "5.00"
    wrong = dict.fromkeys(("tax_number", "items/3/price", "total"), "wrong")
    found = mistakes(labels, WRITINGS[writing](blocks))
    assert found == wrong if has_truth else (len(found), found["tax_number"]) == (3, "wrong")


@pytest.mark.parametrize(
    ("cells", "reply", "read"),
    [
        (["rice", "5", "15.50"], "15.50 | 5 | rice", ["rice", "5", "15.50"]),
        (["rice", "5", "15.50"], "rice 6 15.50", ["rice", "6", "15.50"]),
        (["rice", "5", "15.50"], "rice 15.50", ["rice", None, "15.50"]),
        (["46.50"], "146.50", ["146.50"]),
        (["x", "12", "kg"], "x12kg", ["x", "12", "kg"]),
        (["bag", "bag"], "bag bog", ["bag", "bog"]),
        (["統一", "發票", "號碼"], "統 一 發 票 號", ["統 一", "發 票", "號"]),
        (["FD-1265", "FD-1043"], "FD-1265", ["FD-1265", None]),
        (["FD-1265", "FD-1043"], "FD-1265 ED-1043", ["FD-1265", "ED-1043"]),
    ],
)
def test_each_field_has_what_was_read_in_its_place(cells, reply, read):
    located = locate([[PrintedField("", text) for text in cells]], reply)
    assert [reading.read for reading in located.readings] == read


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.data())
def test_every_character_of_a_reply_is_accounted_for_once(data):
    text = st.text("ab1 2.-/\n٣ب\u200c\u064e票", max_size=12)
    kinds = st.sampled_from(["text", "name", "code", "money"])
    paths = st.sampled_from(["", "a", "b/0/c"])
    field = st.builds(PrintedField, st.just(""), text, kinds, paths, st.booleans())
    lines = data.draw(st.lists(st.lists(field, max_size=4), max_size=4))
    reply = " ".join(data.draw(st.lists(text, max_size=8)))
    located = locate(lines, reply, whole_page=data.draw(st.booleans()))
    pieces = [*(reading.read or "" for reading in located.readings), *located.strays]
    assert sorted("".join("".join(pieces).split())) == sorted("".join(reply.split()))
