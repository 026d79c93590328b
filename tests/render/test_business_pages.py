import datetime
import math
import os
import subprocess
import sys
from dataclasses import replace
from decimal import Decimal

import cv2
import pytest

from tashif.building.look_files import read_look
from tashif.documents.business import KINDS, Order, OrderLine, compose
from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.model import KEY_ROLES
from tashif.render.business.design import builtin_templates
from tashif.render.draw import paginate, render
from tashif.render.look import Look
from tashif.render.shaping import UndrawableError, draw_word
from tashif.textops.markup.markdown import plain_text
from tashif.validate.alignment import lost_fields
from tashif.validate.parser import parse


def with_text(document, id, text):
    def change(line):
        return replace(
            line, fields=tuple(replace(f, text=text) if f.id == id else f for f in line.fields)
        )

    return replace(document, lines=tuple(map(change, document.lines)))


def first(document, role):
    return next(field for field in document.fields if field.role == role)


def long_order(kind, count=60):
    catalogue = builtin_catalogue()
    items = [catalogue.items[n % len(catalogue.items)] for n in range(count)]
    lines = tuple(
        OrderLine(item.key, Decimal(n + 1), "carton", Decimal("1250.125") + n)
        for n, item in enumerate(items)
    )
    order = Order(kind, datetime.date(2026, 10, 16), lines, "OMR", "INV-20-7", "Dhow", "Sarab")
    return compose(order, "long", 3, catalogue)


@pytest.mark.parametrize("template", builtin_templates(), ids=lambda template: template.name)
def test_every_template_keeps_its_promises_under_writing_edits(
    template, edited_document, check_page
):
    kinds = ["chat"] if template.name.startswith("chat") else KINDS[:2]
    offset = 10 * builtin_templates().index(template)
    for seed in range(offset, offset + 6):
        document = edited_document(seed, kinds[seed % len(kinds)], edits=seed % 3 * 4)
        page = render(document, Look(template))
        check_page(page)
        assert (page.size[0], page.medium) == (
            (900, "screen") if "chat" in kinds else (1240, "paper")
        )
        standing = {field.id: field.text for field in page.fields if field.status != "struck"}
        expected = {f.id: f.text for f in document.fields if f.text and f.role != "sender"}
        assert expected.items() <= standing.items()
        keys = (field for field in page.fields if field.role in KEY_ROLES)
        assert all(word.face.size >= 26 for field in keys for word in field.words)


def dot_width(face):
    _, _, pieces, _ = cv2.connectedComponentsWithStats((draw_word("ب", face).ink > 127).view("u1"))
    return 2 * (pieces[1:, cv2.CC_STAT_AREA].min() / math.pi) ** 0.5


def test_no_word_is_much_frailer_than_the_key_values(edited_document):
    for seed in range(60):
        page = render(edited_document(seed))
        grey = cv2.cvtColor(page.image, cv2.COLOR_RGB2GRAY)
        for run in (run for field in page.fields for run in field.runs):
            assert grey[run.box.slices].min() <= 90, (seed, run.text)
            for word in run.words:
                assert word.face.size >= 26, (seed, word.text)
                if run.language == "ara" and word.text.isalpha():
                    assert dot_width(word.face) >= 3.3, (seed, word.face)


def test_the_seed_varies_template_typeface_and_direction(edited_document):
    documents = [edited_document(seed) for seed in range(60)]
    pages = list(map(render, documents))
    families = {w.face.font.split("-")[0] for p in pages for f in p.fields for w in f.words}
    assert len({page.layout for page in pages}) == len(builtin_templates())
    assert len(families) >= 10
    for document, page in zip(documents, pages, strict=True):
        assert (
            lost_fields(parse(plain_text(page.truth), builtin_catalogue()), document.answer) == ()
        )
        if document.kind != "chat":
            item, price = (first(page, role).box.left for role in ("item", "price"))
            assert (item < price) == (document.direction == "ltr")


def test_pixels_do_not_depend_on_the_process_or_on_what_was_drawn_before():
    script = """
import hashlib, sys
from tashif.documents.business import generate_document
from tashif.documents.catalogue import builtin_catalogue
from tashif.render.draw import render
pages = {s: render(generate_document("d", int(s), builtin_catalogue())) for s in sys.argv[1]}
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
def test_a_changed_quantity_moves_no_other_row(edited_document, seed):
    document = edited_document(seed, "delivery_note")
    quantity = first(document, "quantity")
    before, after = render(document), render(with_text(document, quantity.id, "7"))
    assert [f.id for f, g in zip(before.fields, after.fields, strict=True) if f.box != g.box] in (
        [],
        [quantity.id],
    )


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
def test_a_name_longer_than_its_cell_is_wrapped(edited_document, check_page, kind, name):
    document = edited_document(len(name), kind)
    for role in ("item", "supplier", "customer", "sender"):
        if any(field.role == role for field in document.fields):
            document = with_text(document, first(document, role).id, name.strip())
    page = render(document)
    check_page(page)
    assert first(page, "item").text == name.strip()


@pytest.mark.parametrize(
    ("kind", "template"),
    [*((kind, None) for kind in KINDS), ("purchase_order", "layout.toml"), (KINDS[0], "form.toml")],
)
def test_sixty_lines_become_pages_that_each_hold_their_own_answer(
    kind, template, examples, check_page
):
    document, look = long_order(kind), read_look(template and examples / template)
    parts = paginate(document, look)
    assert [part.id for part in parts] == [f"long-p{n + 1}" for n in range(len(parts))]
    assert 2 <= len(parts) <= 8
    assert sum((part.answer.items for part in parts), ()) == document.answer.items
    for part in parts:
        page = render(part, look)
        assert page.size[1] <= 1754
        assert lost_fields(parse(plain_text(page.truth), builtin_catalogue()), part.answer) == ()
        assert any(f.role == "total" for f in page.fields) == (part is parts[-1] and kind != "chat")
    check_page(page)


def test_a_document_that_fits_is_left_as_it_is(edited_document):
    document = edited_document(1)
    assert paginate(document) == (document,)


def test_what_cannot_be_drawn_is_refused_when_paginating():
    document = long_order("delivery_note", 1)
    with pytest.raises(UndrawableError, match="1F9FE"):
        paginate(with_text(document, first(document, "item").id, "rice 🧾"))


@pytest.mark.parametrize(
    "texts",
    [
        ("wire", "٦", "لفات", "بسعر", "٦٣٫٣٥", "riyal"),
        ("أرز", "5", "bags", "@", "12.500", "OMR"),
        ("pipe 20", "5", "كيس", "@", "12.500", "ريال"),
        ("أنبوب 20", "5", "كيس", "at", "12.500", "OMR"),
    ],
)
def test_the_fields_of_a_mixed_chat_line_keep_their_order(edited_document, texts):
    document = edited_document(0, "chat")
    ids = [f"row1.{n}" for n in range(len(texts))]
    for id, text in zip(ids, texts, strict=True):
        document = with_text(document, id, text)
    lefts = [field.box.left for field in render(document).fields if field.id in ids]
    assert lefts in (sorted(lefts), sorted(lefts, reverse=True))
