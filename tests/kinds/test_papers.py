"""Each dense kind's template prints all its answer, fills its page, and stays legible."""

import datetime
import statistics
from decimal import Decimal
from functools import cache
from random import Random

import pytest
import regex

from tashif.documents.catalogue import Catalogue, Item, Unit, builtin_catalogue
from tashif.documents.corrections import Corrected
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.order import Order, OrderLine
from tashif.documents.schema import read_schema
from tashif.documents.seeds import derive_seed
from tashif.kinds import KINDS, generate, order_document
from tashif.render.layout.table import cells_of, rows_of
from tashif.render.truth import truth_of
from tashif.search.recipe import Recipe
from tashif.search.replay import Replayer, require_answer_in_print
from tashif.search.sources import DrawnSource
from tashif.validate.parser import parse

GOODS = trade_catalogue()
BARE = Catalogue((Item("", "widget"), Item("77", arabic="مسمار")), ())
ORDERS = ("delivery_note", "purchase_order")
GULF = (
    "tax_invoice",
    "till_receipt",
    "goods_received",
    "bank_statement",
    "customs_declaration",
    "price_list",
)
DENSE = (*GULF, *ORDERS, "tables", "forms")
SEEDS = range(9)
# Two Chinese characters count as a word, and a mark that stands alone as none.
WORD = regex.compile(r"\p{Han}{1,2}|[^\s\p{Han}]*[^\W\p{Han}][^\s\p{Han}]*")


@cache
def document(kind, seed, catalogue=GOODS):
    return generate(kind, kind, seed, catalogue)


def pages_of(paper, catalogue=GOODS):
    return DrawnSource(paper, (), catalogue).pages()


def answer_values(fact, schema, path=""):
    """Each path of the schema that the facts give a value, with that value as an answer has it."""
    if schema.rows:
        for index, row in enumerate(fact):
            yield from answer_values(row, schema.rows, f"{path}{index}/")
    elif schema.properties:
        for key, inner in schema.properties.items():
            yield from answer_values(fact[key], inner, f"{path}{key}/")
    elif fact is not None and fact != Unit(""):
        fact = fact.value if isinstance(fact, Corrected) else fact
        text = fact.name if isinstance(fact, Item) else fact.id if isinstance(fact, Unit) else fact
        yield path[:-1], f"{text:f}" if isinstance(text, Decimal) else str(text)


def number(text):
    return Decimal(text.replace(",", ""))


@pytest.mark.parametrize("kind", [*GULF, *ORDERS])
def test_every_value_of_the_answer_is_printed(kind):
    for seed, catalogue in [*((seed, GOODS) for seed in SEEDS), (0, BARE), (1, BARE)]:
        facts = KINDS[kind].generate(Random(derive_seed(seed, kind, kind)), catalogue)
        fields = document(kind, seed, catalogue).fields
        printed = {field.path: field.value for field in fields if field.path and field.text}
        assert printed == dict(answer_values(facts, read_schema(KINDS[kind].schema)))


@pytest.mark.parametrize("kind", DENSE)
def test_a_page_holds_a_median_of_300_words(kind):
    """Papers of more than 25 rows may take more pages, and are left out if they are invoices."""
    papers = [document(kind, seed) for seed in SEEDS]
    if kind == "tax_invoice":
        papers = [p for p in papers if not any(f.path == "items/25/item" for f in p.fields)]
    counts = [len(WORD.findall(" ".join(field.text for field in p.fields))) for p in papers]
    assert statistics.median(counts) >= 300


@pytest.mark.parametrize("kind", DENSE)
@pytest.mark.parametrize("seed", [0, 1])
def test_a_clean_paper_is_one_page_that_passes_the_judge(kind, seed):
    (page,) = pages_of(document(kind, seed))
    require_answer_in_print(page)
    assert Replayer(page).undamaged()[1].legible


def test_the_pages_of_a_long_invoice_hold_rows_that_add_up_to_its_total():
    pages = pages_of(document("tax_invoice", 6))
    answers = [page.draw(Recipe()).answer for page in pages]
    assert len(pages) > 1
    amounts = [Decimal(row["amount"]) for answer in answers for row in answer["items"]]
    subtotal, tax, total = (Decimal(answers[-1][key]) for key in ("subtotal", "tax", "total"))
    assert (sum(amounts), subtotal + tax) == (subtotal, total)


@pytest.mark.parametrize("kind", ORDERS)
@pytest.mark.parametrize("catalogue", [GOODS, builtin_catalogue()], ids=["trade", "built-in"])
def test_the_parser_finds_one_date_and_no_order_line_but_the_rows(kind, catalogue):
    for seed in SEEDS:
        paper = document(kind, seed, catalogue)
        lines = paper.pages[0].lines()
        parsed = parse("\n".join(" ".join(f.text for f in x.fields) for x in lines), catalogue)
        values = {field.path: field.value for field in paper.fields}
        assert parsed.date == values["date"]
        assert 8 <= len(parsed.items) == sum(line.role == "row" for line in lines) <= 25
        for place, row in enumerate(parsed.items):
            assert list(map(str, row)) == [values[f"items/{place}/{key}"] for key in row._fields]


@pytest.mark.parametrize("kind", ORDERS)
@pytest.mark.parametrize("parties", [{}, {"supplier": "Acme", "customer": "Zed", "place": "Sur"}])
def test_a_users_record_gains_no_name_and_no_number(kind, parties):
    line = OrderLine("widget", Decimal(3), "", Decimal("2.50"))
    order = Order(kind, datetime.date(2025, 3, 4), (line,), **parties)
    for seed in range(4):
        (page,) = pages_of(order_document(order, "a", seed, BARE), BARE)
        require_answer_in_print(page)
        fields = [f for x in page.editable().lines for f in x.fields if f.text and not f.path]
        own = [f for f in fields if f.role not in ("label", "title")]
        assert {f.text for f in own if not regex.search(r"\d", f.text)} == set(parties.values())
        assert {f.value for f in fields if regex.search(r"\d", f.text)} <= {"", "1", "7.50"}


def test_a_long_record_has_its_date_on_every_page():
    lines = tuple(
        OrderLine(item.key, Decimal(2), "box", Decimal("1.25")) for item in GOODS.items[:60]
    )
    order = Order("delivery_note", datetime.date(2025, 3, 4), lines)
    pages = pages_of(order_document(order, "a", 0, GOODS))
    assert len(pages) > 1
    for page in pages:
        require_answer_in_print(page)
        assert {f.value for x in page.editable().lines for f in x.fields if f.path == "date"} == {
            "2025-03-04"
        }


def tables():
    pages = (document("tables", seed).pages[0] for seed in SEEDS)
    return [block for page in pages for block in page.walk() if block.tag == "table"]


def test_tables_have_spanning_heads_row_groups_and_empty_cells():
    truths = list(map(truth_of, tables()))
    for mark in ('<td colspan="', '<td rowspan="4"', "<td></td>", "| --- |"):
        assert any(mark in truth for truth in truths)
    assert len({table.format.ruling for table in tables()}) >= 3


def test_a_table_has_no_holes_and_its_totals_are_the_sums_of_their_columns():
    checked = 0
    for table in tables():
        rows = rows_of(table)
        cells = list(cells_of(rows))
        width = max(cell.column + cell.columns for cell in cells)
        assert sum(cell.rows * cell.columns for cell in cells) == width * len(rows)
        texts = {(c.row, c.column): "".join(f.text for f in c.block.fields()) for c in cells}
        body = [y for y, row in enumerate(rows) if row.block.role == "row"]
        for (y, x), total in texts.items():
            if rows[y].block.role == "total" and x and total:
                assert number(total) == sum(number(texts[row, x] or "0") for row in body)
                checked += 1
    assert checked > 10
