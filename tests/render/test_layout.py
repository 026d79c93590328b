"""The layout engine: where blocks stand, and how tables continue over pages."""

import base64
from decimal import Decimal
from itertools import accumulate, pairwise

import cv2
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from lxml import html
from pydantic import TypeAdapter

from tashif.documents.answers import answer_of
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.model import Document
from tashif.documents.schema import read_schema
from tashif.documents.scripts import TO_WESTERN
from tashif.kinds import KINDS, generate
from tashif.render.draw import render
from tashif.render.layout_steps import LayoutStep
from tashif.search.recipe import Recipe
from tashif.search.replay import clean_variant, replay
from tashif.search.sources import DrawnSource

GOODS = trade_catalogue()
FEW = settings(max_examples=12, suppress_health_check=list(HealthCheck))
MONEY = {"type": "string", "x-kind": "money"}
SCHEMA = {
    "type": "object",
    "properties": {
        "number": {"type": "string", "x-kind": "code"},
        "rows": {"type": "array", "items": {"type": "object", "properties": {"amount": MONEY}}},
        "total": MONEY,
    },
}
LEDGER = """<document width="700" height="{{ height }}" margin="30" gap="0.3"
    direction="{{ direction }}">
  <header on="first"><p>Ledger {{ number }}</p></header>
  <header on="later"><p>Continued</p></header>
  <table ruling="grid" pad="0.35 0.5">
    <thead><tr><th>Entry</th><th>Amount</th></tr></thead>
    <tr carry="in"><td>Brought</td><td><sum of="rows/*/amount"/></td></tr>
    {% for row in rows %}
      <tr><td>Sale 7 of {{ loop.index }}</td><td>{{ row.amount }}</td></tr>
    {% endfor %}
    <tr carry="out"><td>Carried</td><td><sum of="rows/*/amount"/></td></tr>
  </table>
  <p>Total {{ total }}</p>
  <footer><p>Page <page-number/> of <page-count/></p></footer>
  <footer on="last"><p>End</p></footer>
</document>"""


def sheet(body, attributes=""):
    return f'<document width="900" height="0" margin="30" {attributes}>{body}</document>'


def drawn(source, *steps):
    return source.draw(Recipe(layout=steps))


def boxes(source):
    return {field.text: field.box for field in drawn(source).page.fields}


def middle(box):
    return (box.left + box.right) / 2, (box.top + box.bottom) / 2


def figure(text):
    return Decimal(text.translate(TO_WESTERN).replace(",", ""))


@pytest.fixture
def ledger(pages_of):
    def ledger(amounts, height=560, direction="ltr"):
        facts = {"rows": [{"amount": amount} for amount in amounts], "total": sum(amounts)}
        return pages_of(LEDGER, SCHEMA, number="L-70", height=height, direction=direction, **facts)

    return ledger


def test_a_cell_spans_its_columns_and_rows_and_the_truth_is_html(pages_of, check_page):
    table = """<table ruling="grid" align="center" shares="1 1 1">
      <thead><tr><th rowspan="2">Item</th><th colspan="2">VAT</th></tr>
        <tr><th>Rate</th><th>Value</th></tr></thead>
      <tr><td>{{ name }}</td><td>5</td><td>9</td></tr></table>"""
    (source,) = pages_of(sheet(table), name="<b> & co")
    page, at = drawn(source).page, {text: middle(box) for text, box in boxes(source).items()}
    check_page(page)
    assert page.truth == (
        '<table>\n<thead>\n<tr><td rowspan="2">Item</td><td colspan="2">VAT</td></tr>\n'
        "<tr><td>Rate</td><td>Value</td></tr>\n</thead>\n<tbody>\n"
        "<tr><td>&lt;b&gt; &amp; co</td><td>5</td><td>9</td></tr>\n</tbody>\n</table>"
    )
    assert at["VAT"][0] == pytest.approx((at["Rate"][0] + at["Value"][0]) / 2, abs=3)
    assert at["Item"][1] == pytest.approx((at["VAT"][1] + at["Rate"][1]) / 2, abs=3)
    assert at["5"][0] == pytest.approx(at["Rate"][0], abs=3)


def test_a_row_longer_than_the_head_keeps_its_cells_in_the_truth(pages_of, check_page):
    table = "<table><thead><tr><th>a</th></tr></thead><tr><td>b</td><td>c</td></tr></table>"
    page = drawn(*pages_of(sheet(table))).page
    assert page.truth == "| a |  |\n| --- | --- |\n| b | c |"
    check_page(page)


def test_a_stacked_label_has_one_language_above_the_other(pages_of):
    label = '<p stacked="{{ stacked }}">{{ t("Price", "السعر") }}</p>'
    stacked, level = (
        boxes(*pages_of(sheet(label, 'languages="en ar"'), stacked=on)) for on in (True, False)
    )
    assert stacked["Price"].bottom < stacked["السعر"].top
    assert level["Price"].right < level["السعر"].left
    assert level["Price"].bottom > level["السعر"].top


def test_groups_side_by_side_are_read_one_after_the_other_and_mirrored(pages_of):
    groups = "".join(
        f"<group><tr><td>{x}1</td><td>{x}2</td></tr><tr><td>{x}3</td><td>{x}4</td></tr></group>"
        for x in "AB"
    )
    (ltr,), (rtl,) = (
        pages_of(sheet(f'<row gap="1">{groups}</row>', f'direction="{d}"')) for d in ("ltr", "rtl")
    )
    assert drawn(ltr).page.truth == drawn(rtl).page.truth == "A1 A2\nA3 A4\nB1 B2\nB3 B4"
    at, mirrored = boxes(ltr), boxes(rtl)
    assert at["A1"].right < at["A2"].left < 450 < at["B1"].left
    assert abs(at["A1"].bottom - at["B1"].bottom) <= 1
    for text, box in at.items():
        assert (900 - mirrored[text].right, mirrored[text].top) == pytest.approx(box[:2], abs=5)


@FEW
@given(
    st.lists(st.decimals(0, 99_999, places=2), min_size=1, max_size=24),
    st.integers(520, 700),
    st.sampled_from(["ltr", "rtl"]),
)
def test_a_table_continues_under_its_head_with_sums_that_add_up(ledger, amounts, height, direction):
    pages = [drawn(source) for source in ledger(amounts, height, direction)]
    own = [[Decimal(row["amount"]) for row in page.answer["rows"]] for page in pages]
    assert [amount for rows in own for amount in rows] == amounts
    assert all(own)
    sums = [0, *accumulate(map(sum, own))]
    for number, page in enumerate(pages, 1):
        is_first, is_last = number == 1, number == len(pages)
        texts = [field.text for field in page.page.fields]
        after = dict(pairwise(texts))
        assert page.page.size == (700, height)
        assert texts[0] == ("Ledger" if is_first else "Continued")
        assert after["Entry"] == "Amount"
        assert f"Page {number} of {len(pages)}" in page.page.truth
        assert ("Brought" in texts, "Carried" in texts) == (not is_first, not is_last)
        assert ("End" in texts) == is_last
        assert is_first or figure(after["Brought"]) == sums[number - 1]
        assert is_last or figure(after["Carried"]) == sums[number]
        assert page.answer["number"] == ("L-70" if is_first else None)
        assert page.answer["total"] == (str(sum(amounts)) if is_last else None)
        paths = [field.path for field in page.page.fields if field.path.startswith("rows")]
        assert paths == [f"rows/{n}/amount" for n in range(len(own[number - 1]))]


def test_the_pages_together_hold_the_whole_answer(ledger):
    amounts = [Decimal(n) + Decimal("0.50") for n in range(20)]
    document = ledger(amounts)[0].document
    assert len(document.pages) > 2
    assert answer_of(document.fields, read_schema(SCHEMA)) == {
        "number": "L-70",
        "rows": [{"amount": str(amount)} for amount in amounts],
        "total": "200.00",
    }


def test_no_break_parts_the_rows_of_a_spanning_cell(pages_of):
    table = """<document width="600" height="420" margin="30"><table>{% for n in range(8) %}
      <tr><td rowspan="3">A{{ n }}</td><td>x</td></tr><tr><td>y</td></tr><tr><td>z</td></tr>
      {% endfor %}</table></document>"""
    counts = [len(html.fromstring(drawn(p).page.truth).xpath("//tr")) for p in pages_of(table)]
    assert (sum(counts), {count % 3 for count in counts}, len(counts) > 2) == (24, {0}, True)


def test_a_page_of_no_height_is_trimmed_and_never_broken(pages_of):
    (source,) = pages_of(sheet("<p>one</p><p>two</p>"))
    assert drawn(source).page.size[1] < 140


@pytest.mark.parametrize(
    "step",
    [("size", 6.5), ("size", 12), ("digits", "arabic"), ("density", 2), ("ruling", "striped")],
)
def test_a_layout_step_changes_the_pixels_and_not_the_answer(ledger, step, check_page):
    source = ledger([Decimal("1050.25")] * 20)[1]
    plain, changed = drawn(source), drawn(source, LayoutStep(*step))
    assert not np.array_equal(plain.page.image, changed.page.image)
    assert changed.answer == plain.answer
    assert changed.page.truth.translate(TO_WESTERN) == plain.page.truth
    assert (changed.page.truth == plain.page.truth) == (step[0] != "digits")
    check_page(changed.page, dense=True)


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_turn_moves_the_polygons_with_the_ink(pages_of, degrees):
    (source,) = pages_of(
        sheet("<p>Paid in full</p><p>Total {{ total }}</p>"), SCHEMA, total=Decimal(75)
    )
    upright = clean_variant(source)
    turned = replay(source, Recipe(layout=(LayoutStep("turn", degrees),)))
    before, after = (cv2.imdecode(np.frombuffer(v.image, np.uint8), 0) for v in (upright, turned))
    assert np.array_equal(after, np.rot90(before, -degrees // 90))
    assert (turned.truth, turned.answer) == (upright.truth, upright.answer)
    for word in turned.words:
        left, top, width, height = cv2.boundingRect(np.float32(word.polygon))
        inside = after[max(0, top - 1) : top + height + 1, max(0, left - 1) : left + width + 1]
        assert inside.min() < 100
        inside[:] = 255
    assert after.min() > 200


@pytest.mark.parametrize("kind", sorted(name for name in KINDS if KINDS[name].schema))
def test_every_field_is_drawn_once_on_ink_of_its_own_and_a_stored_tree_gives_the_same(kind):
    source = DrawnSource(generate(kind, "d", 2, GOODS), (), GOODS).pages()[-1]
    page = drawn(source).page
    written = [(f.id, f.text) for f in source.document.pages[-1].fields() if f.text]
    assert [(f.id, f.text) for f in page.fields if f.status != "struck"] == written
    assert len(dict(written)) == len(written)
    layers = np.zeros(page.image.shape[:2], np.uint8)
    for word in (word for field in page.fields for word in field.words):
        assert word.box == word.box.clipped(*page.size)
        layers[word.box.slices] += word.ink > 64
    assert layers.max() == 1
    adapter = TypeAdapter(Document)
    stored = adapter.validate_json(adapter.dump_json(source.document, exclude_defaults=True))
    assert np.array_equal(render(stored, (), source.number).image, page.image)


@pytest.mark.parametrize("shape", ["round", "oval", "box"])
def test_a_stamp_aimed_at_text_keeps_its_words_clear_of_it(pages_of, shape):
    markup = """<document width="900" height="800" margin="30">
      {% for _ in range(8) %}
        <p>Received in good order, and paid in full {{ 1250 }} at the door</p>
      {% endfor %}
      <stamp shape="{{ shape }}" at="300 100 400 200">
        <p>Dhow Trading</p><p>PAID</p><p>Muscat</p>
      </stamp>
    </document>"""
    page = drawn(*pages_of(markup, shape=shape)).page
    stamped = np.zeros(page.image.shape[:2], np.uint8)
    for word in (word for field in page.fields if field.role == "stamp" for word in field.words):
        stamped[word.box.slices] |= word.ink
    others = [word for field in page.fields if field.role != "stamp" for word in field.words]
    assert page.truth.endswith("Dhow Trading\nPAID\nMuscat")
    assert stamped.max() > 128
    assert not any(stamped[word.box.grown(2, 2).slices].max() > 64 for word in others)


def test_a_saudi_invoices_qr_code_decodes_to_the_values_on_its_page():
    def code(document):
        return next((b for b in document.pages[0].walk() if b.format.art == "qr"), None)

    document = next(filter(code, (generate("tax_invoice", "d", n, GOODS) for n in range(40))))
    pages = DrawnSource(document, (), GOODS).pages()
    (source,) = (
        p for p in pages if any(b.format.art == "qr" for b in p.document.pages[p.number - 1].walk())
    )
    grey = cv2.cvtColor(drawn(source).page.image, cv2.COLOR_RGB2GRAY)
    payload, values = base64.b64decode(cv2.QRCodeDetectorAruco().detectAndDecode(grey)[0]), {}
    while payload:
        tag, length = payload[:2]
        values[tag], payload = payload[2 : 2 + length].decode(), payload[2 + length :]
    answer = answer_of(source.document.fields, read_schema(document.schema))
    assert (values[2], values[3][:10]) == (answer["seller_tax_number"], answer["date"])
    assert (values[4], values[5]) == (answer["total"], answer["tax"])
    assert values[1] in {field.text for field in source.document.fields}


@pytest.mark.parametrize("shape", ["round", "box"])
@pytest.mark.parametrize("signer", "abc")
def test_no_signature_touches_the_words_of_a_stamp_aimed_at_it(pages_of, shape, signer):
    markup = """<document width="700" height="400" margin="30">
      <p>Signed</p>
      <stack art="signature" content="{{ signer }}" height="6" valign="middle" pen="#00c000">
        <stamp shape="{{ shape }}" place="center"><p>Dhow Trading</p><p>PAID</p><p>Sur</p></stamp>
      </stack>
    </document>"""
    page = drawn(*pages_of(markup, shape=shape, signer=signer)).page
    signed = page.image[..., 1].astype(int) - page.image[..., 0] > 12
    assert signed.sum() > 300
    for word in (word for field in page.fields if field.role == "stamp" for word in field.words):
        assert not signed[word.box.slices][word.ink > 64].any()


def test_arabic_rows_are_evenly_spaced_whatever_their_letters(pages_of):
    markup = """<document width="400" height="400" margin="30" direction="rtl" leading="1.1">
      <table>{% for name in ["سعد", "أرز", "شاي", "أجبان", "ملح"] %}
        <tr><td>{{ name }}</td></tr>
      {% endfor %}</table>
    </document>"""
    baselines = [field.words[0].baseline for field in drawn(*pages_of(markup)).page.fields]
    assert len({below - above for above, below in pairwise(baselines)}) == 1
