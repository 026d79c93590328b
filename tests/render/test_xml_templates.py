"""A user's XML template: what it may do, and how its faults are told."""

import re
from decimal import Decimal

import pytest
from PIL import Image

from tashif.cli.main import main
from tashif.documents.gulf.goods import trade_catalogue
from tashif.errors import InputError
from tashif.kinds import generate
from tashif.search.recipe import Recipe
from tashif.search.replay import clean_variant
from tashif.search.sources import DrawnSource
from tashif.templates.design import read_design


def truth(pages_of, body, **facts):
    (source,) = pages_of(f'<document width="600" height="0">\n{body}</document>', **facts)
    return source.draw(Recipe()).page.truth


def test_the_example_gives_a_checked_page_with_its_answer(examples, check_page):
    design, goods = read_design(examples / "invoice.xml"), trade_catalogue()
    source = DrawnSource(generate("tax_invoice", "d", 1, goods, design), design.assets, goods)
    last = source.pages()[-1]
    check_page(last.draw(Recipe()).page)
    answer = clean_variant(last).answer
    assert Decimal(answer["subtotal"]) + Decimal(answer["tax"]) == Decimal(answer["total"])
    assert (answer["buyer_tax_number"], bool(answer["iban"])) == (None, True)


def test_preview_asks_which_kind_an_xml_template_is_for(examples, tmp_path, capsys):
    command = ["preview", str(examples / "invoice.xml"), "--out", str(tmp_path / "p.png")]
    assert main(command) == 2
    assert "--category" in capsys.readouterr().err
    assert main([*command, "--category", "delivery_note"]) == 2
    assert re.search(r"invoice.xml, line \d+: 'seller' is undefined", capsys.readouterr().err)


@pytest.mark.parametrize("text", ["</p><p>x", "{{ 7*7 }}", "&amp; <!-- a -->", '" bold="true'])
@pytest.mark.parametrize("printed", ["{{ name }}", "{{ name.raw }}", "{{ t(name.raw) }}"])
def test_a_facts_text_stays_text(pages_of, text, printed):
    (source,) = pages_of(f"<document><p>{printed}</p></document>", name=text)
    assert [field.text for field in source.document.fields] == [text]


def test_a_formula_is_latex_in_the_truth_whatever_its_fact_is_called(pages_of):
    assert truth(pages_of, "<formula>{{ law }}</formula>", law="a_1 + b") == "$$a_1 + b$$"


def test_a_flow_on_a_background_breaks_at_its_height(pages_of, tmp_path):
    Image.new("L", (300, 200), 250).save(tmp_path / "paper.png")
    lines = "{% for n in range(12) %}<p>line {{ n }}</p>{% endfor %}"
    pages = pages_of(f'<document width="600" margin="30" background="paper.png">{lines}</document>')
    assert [page.draw(Recipe()).page.size for page in pages] == [(600, 400)] * 2


FAULTS = {
    "line 2: 'totl' is undefined": "<p>{{ totl }}</p>",
    "line 2: .*endfor": "{% for x in [1] %}",
    "line 2: division by zero": "<p>{{ 1 / 0 }}</p>",
    "line 2: .*unsafe": "<p>{{ total._printer.catalogue }}</p>",
    "there is no head.xml to include": '{% include "head.xml" %}',
    "not valid XML.*near '<p>A & B": "<p>A & B</p>",
    "not valid XML.*ud800": '<p>{{ "\\ud800" }}</p>',
    "/document/tabel: .*Did you mean `table`": "<tabel/>",
    "/document/p: .*Did you mean `colour`": '<p color="#000000">a</p>',
    r"/document/p\[2\]: <p> has size='big'": '<p>a</p><p size="big">b</p>',
    "too light for text": '<p colour="#eeeeee">a</p>',
    "fill that is too dark": '<p fill="#222222">a</p>',
    "stripe that is too dark": '<table stripe="#222222"><tr><td>a</td></tr></table>',
    "holds the text 'a'; put it in a <p>": "<stack>a</stack>",
    "<td> cannot stand in <table>": "<table><td>a</td></table>",
    "should come first": "<table><tr><td>a</td></tr><thead/></table>",
    "only in <document>": "<stack><page/></stack>",
    "one text or one value": "<formula>x = {{ total }}</formula>",
    "<formula> cannot stand in <table>": "<table><tr><td><formula>x</formula></td></tr></table>",
    "needs the values to add": "<p><sum/></p>",
    "(?s)src: .*gone.png": '<picture src="gone.png"/>',
    "(?s)arabic: 'Carlito' is neither": '<p arabic="Carlito">a</p>',
    "line 2: .*limit of 500,000 loop": (
        "{% for a in range(99999) %}{% for b in range(99999) if false %}{% endfor %}{% endfor %}"
    ),
    "line 2: .*recursion": "{% macro again() %}{{ again() }}{% endmacro %}{{ again() }}",
    "writes more than the limit": "{% for a in range(99999) %}{{ ' ' * 999 }}{% endfor %}",
    "line 2: .*8,000,000 characters": "{{ 'x' * 10 ** 12 }}",
    "limit of 50,000 blocks": "{% for a in range(60000) %}<br/>{% endfor %}",
    "limit of 24 blocks": "<stack>" * 30 + "</stack>" * 30,
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_fault_is_named_with_its_file_and_place(pages_of, message):
    with pytest.raises(InputError, match=message) as refusal:
        truth(pages_of, FAULTS[message], total=Decimal(5))
    assert str(refusal.value).startswith("ours.xml")


UNTRUE = {
    "in the truth and not on the page": "<line><stamp><p>PAID</p></stamp></line>",
    "printed over each other": '<p at="90 90 300 140">Paid</p><p at="90 90 300 140">Paid</p>',
    "total '123,456,789.25' would be cut": '<p pad="0 6">{{ total }}</p>',
    "reaches outside the page": '<p at="500 90 700 140">Paid</p>',
    "the limit is 20,000": '<stack height="200"/>' * 5,
    "500 pixels to the em": '<stack size="6"><p size="6">a</p></stack>',
}


@pytest.mark.parametrize("message", UNTRUE)
def test_a_page_that_would_not_show_its_label_is_refused(pages_of, message):
    with pytest.raises(InputError, match=message):
        truth(pages_of, UNTRUE[message], total=Decimal("123456789.25"))
