import datetime
import os
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal

import cv2
import pytest

from tashif.documents.catalogue import Catalogue, Item, builtin_catalogue
from tashif.documents.order import Order, OrderLine
from tashif.kinds import order_document
from tashif.render.draw import render
from tashif.render.shaping import UndrawableError
from tashif.search.recipe import Recipe
from tashif.search.replay import clean_variant
from tashif.search.sources import DrawnSource
from tashif.templates.design import NO_DESIGN, read_design
from tashif.textops.markup.markdown import plain_text
from tashif.validate.alignment import lost_fields
from tashif.validate.parser import parse

BUILTIN = builtin_catalogue()
KINDS = ("delivery_note", "purchase_order", "chat")
DAY = datetime.date(2026, 10, 16)


def with_text(document, id, text):
    page = document.pages[0].with_fields(lambda f: [f.with_text(text) if f.id == id else f])
    return replace(document, pages=(page,))


def first(document, role):
    return next(field for field in document.fields if field.role == role)


def long_order(kind, count=60):
    items = [BUILTIN.items[n % len(BUILTIN.items)] for n in range(count)]
    lines = tuple(
        OrderLine(item.key, Decimal(n + 1), "carton", Decimal("1250.125") + n)
        for n, item in enumerate(items)
    )
    return Order(kind, DAY, lines, "OMR", "INV-20-7", "Dhow", "Sarab")


def drawn(order, design=NO_DESIGN, seed=3, catalogue=BUILTIN):
    document = order_document(order, "long", seed, catalogue, design)
    return [page.draw(Recipe()) for page in DrawnSource(document, design.assets, catalogue).pages()]


def lost(original, catalogue=BUILTIN):
    return lost_fields(parse(plain_text(original.page.truth), catalogue), original.answer)


@pytest.mark.parametrize("kind", KINDS)
def test_every_template_keeps_its_promises_under_writing_edits(kind, order_page, check_page):
    for seed in range(15):
        document = order_page(seed, kind, edits=seed % 3 * 4).document
        page = render(document)
        check_page(page)
        expected = (900, "screen") if kind == "chat" else (1240, "paper")
        assert (page.size[0], page.medium) == expected
        standing = {field.id: field.text for field in page.fields if field.status != "struck"}
        assert standing == {field.id: field.text for field in document.fields if field.text}
        assert all(w.face.size >= 26 for f in page.fields if f.path for w in f.words)


@pytest.fixture(scope="module")
def many(order_page):
    sources = [order_page(seed) for seed in range(45)]
    return [(source.document, source.draw(Recipe())) for source in sources]


def test_no_word_is_much_frailer_than_the_key_values(many):
    for _, original in many:
        grey = cv2.cvtColor(original.page.image, cv2.COLOR_RGB2GRAY)
        for run in (run for field in original.page.fields for run in field.runs):
            assert grey[run.box.slices].min() <= 90, run.text
            assert all(word.face.size >= 26 for word in run.words), run.text


def test_the_seed_varies_ruling_typeface_and_direction(many):
    words = (w for _, original in many for f in original.page.fields for w in f.words)
    tables = (b for document, _ in many for b in document.pages[0].walk() if b.tag == "table")
    assert len({word.face.font.split("-")[0] for word in words}) >= 10
    assert len({table.format.ruling for table in tables}) == 5
    for document, original in many:
        assert lost(original) == ()
        if document.category != "chat_orders":
            item, price = (first(original.page, role).box.left for role in ("item", "price"))
            assert (item < price) == (document.pages[0].format.direction == "ltr")


def test_pixels_do_not_depend_on_the_process_or_on_what_was_drawn_before():
    script = """
import hashlib, sys
from tashif.documents.catalogue import builtin_catalogue
from tashif.kinds import generate
from tashif.render.draw import render
from tashif.render.layout.pages import paginate
kinds = dict(zip("0123", ("delivery_note", "chat", "tax_invoice", "purchase_order")))
pages = {s: render(paginate(generate(kinds[s], "d", 0, builtin_catalogue()))) for s in sys.argv[1]}
print([hashlib.sha256(pages[s].image).hexdigest() for s in sorted(pages)])
"""
    outputs = {
        subprocess.check_output(
            [sys.executable, "-c", script, order],
            env=os.environ | {"PYTHONHASHSEED": order, "LC_ALL": locale},
        )
        for order, locale in (("0123", "C"), ("3210", "C.UTF-8"))
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("seed", range(6))
def test_a_changed_quantity_moves_no_other_row(order_page, seed):
    document = order_page(seed, "delivery_note").document
    quantity = first(document, "quantity")
    before, after = render(document), render(with_text(document, quantity.id, "7"))
    moved = [f.id for f, g in zip(before.fields, after.fields, strict=True) if f.box != g.box]
    assert moved in ([], [quantity.id])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    "name",
    [
        "galvanised steel pipe 20mm schedule 40 with threaded ends, six metres long " * 2,
        "أنبوب حديد مجلفن ٢٠ ملم بنهايات مسننة وطول ستة أمتار " * 2,
        "W" * 120,
        "<script>|=SUM(A1) ~~x~~ ../x",
    ],
    ids=["english", "arabic", "unbroken", "marks"],
)
def test_a_name_longer_than_its_cell_is_wrapped(order_page, check_page, kind, name):
    document = order_page(len(name), kind).document
    for role in ("item", "supplier", "customer", "sender"):
        if any(field.role == role for field in document.fields):
            document = with_text(document, first(document, role).id, name.strip())
    page = render(document)
    check_page(page)
    assert first(page, "item").text == name.strip()


@pytest.mark.parametrize("kind", KINDS)
def test_the_largest_figures_stay_on_one_line_beside_the_longest_name(kind, check_page):
    catalogue, huge = Catalogue((Item("", "W" * 200),), BUILTIN.units), Decimal("987654321098.7654")
    order = Order(
        kind, DAY, (OrderLine("W" * 200, huge, "kg", huge),), "OMR", vat_percent=Decimal(5)
    )
    for seed in range(4):
        for original in drawn(order, seed=seed, catalogue=catalogue):
            check_page(original.page, dense=True)
            figures = (f for f in original.page.fields if f.kind in ("number", "money"))
            assert all(len({word.baseline for word in f.words}) == 1 for f in figures)


@pytest.mark.parametrize(
    ("kind", "template"),
    [*((kind, None) for kind in KINDS), ("purchase_order", "layout.toml"), (KINDS[0], "form.toml")],
)
def test_sixty_lines_become_pages_that_each_hold_their_own_answer(
    kind, template, examples, check_page
):
    order, design = long_order(kind), read_design(template and examples / template)
    parts = drawn(order, design)
    assert 2 <= len(parts) <= 8
    assert [row for part in parts for row in part.answer["items"]] == order.answer(BUILTIN)["items"]
    dates = [part.answer["date"] for part in parts]
    assert set(dates[-1:] if kind == "chat" else dates) == {"2026-10-16"}
    for part in parts:
        assert part.page.size[1] <= (1900 if kind == "chat" else 1754 if template else 2339)
        assert lost(part) == ()
        has_total = any(field.role == "total" for field in part.page.fields)
        assert has_total == (part is parts[-1] and kind != "chat")
    check_page(parts[-1].page, dense=not template)


def test_a_short_sheet_grows_before_it_breaks_and_totals_never_stand_alone(tmp_path):
    (tmp_path / "short.toml").write_text("schema_version = 1\n[layout]\nheight = 940")
    design = read_design(tmp_path / "short.toml")
    orders = [drawn(long_order("purchase_order", count), design) for count in (1, *range(7, 21))]
    heights = [parts[0].page.size[1] for parts in orders if len(parts) == 1]
    assert heights == sorted(heights)
    assert (heights[0], len(orders[-1])) == (940, 2)
    assert 1600 < heights[-1] <= 1754
    assert all(part.answer["items"] for parts in orders for part in parts)


def test_an_arabic_name_stands_at_the_right_of_its_column_on_an_english_page(examples):
    (original,) = drawn(long_order("delivery_note", 5), read_design(examples / "layout.toml"))
    names = [f for f in original.page.fields if f.role == "item" and not f.text.isascii()]
    rights = [name.box.right for name in names]
    assert (len(names), max(rights) - min(rights) <= 4) == (5, True)


@pytest.mark.parametrize("template", [None, "layout.toml", "form.toml"])
def test_a_code_with_small_letters_is_set_so_that_it_can_be_checked(template, examples):
    catalogue = Catalogue((Item("ml-1I", "milk"),), BUILTIN.units)
    order = Order(
        KINDS[0], DAY, (OrderLine("ml-1I", Decimal(2), "kg", Decimal(3)),), number="bill-1"
    )
    design = read_design(template and examples / template)
    document = order_document(order, "d", 0, catalogue, design)
    (page,) = DrawnSource(document, design.assets, catalogue).pages()
    assert "bill-1" in clean_variant(page).truth


def test_what_cannot_be_drawn_is_refused_when_paginating():
    document = order_document(long_order("delivery_note", 1), "d", 0, BUILTIN)
    with pytest.raises(UndrawableError, match="1F9FE"):
        DrawnSource(with_text(document, first(document, "item").id, "rice 🧾"), (), BUILTIN).pages()


@pytest.mark.parametrize(
    "texts",
    [
        ("wire", "٦", "لفات", "بسعر", "٦٣٫٣٥", "riyal"),
        ("أرز", "5", "bags", "@", "12.500", "OMR"),
        ("pipe 20", "5", "كيس", "@", "12.500", "ريال"),
        ("أنبوب 20", "5", "كيس", "at", "12.500", "OMR"),
    ],
)
def test_the_fields_of_a_mixed_chat_line_keep_their_order(order_page, texts):
    document = order_page(0, "chat").document
    ids = [f"continued1.{n}" for n in range(len(texts))]
    for id, text in zip(ids, texts, strict=True):
        document = with_text(document, id, text)
    lefts = [field.box.left for field in render(document).fields if field.id in ids]
    assert len(lefts) == len(texts)
    assert lefts in (sorted(lefts), sorted(lefts, reverse=True))
