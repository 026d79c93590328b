import re
from decimal import Decimal
from functools import cache
from itertools import combinations, pairwise
from pathlib import Path
from typing import get_args

import pytest
from rapidfuzz.distance import Levenshtein

from tashif.building.release import CATEGORIES
from tashif.documents.answers import answer_of
from tashif.documents.corpus.library import Language, load_library, read_data
from tashif.documents.corpus.repertoire import hanzi, simplified_hanzi
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.schema import read_schema
from tashif.errors import InputError
from tashif.fonts import library
from tashif.kinds import generate
from tashif.render.draw import render
from tashif.render.layout.pages import paginate
from tashif.render.mathtext import FONT_SETS, typeset
from tashif.render.page import Face
from tashif.render.shaping import UndrawableError, draw_word
from tashif.search.replay import clean_variant
from tashif.search.sources import DrawnSource
from tashif.templates.design import NO_DESIGN, read_design

GOODS = trade_catalogue()
FONTS = Path(library.__file__).with_name("files")


@cache
def documents(category, count=20):
    return [generate(category, f"{category}-{n}", 7, GOODS) for n in range(count)]


def page_of(document, design=NO_DESIGN):
    return render(paginate(document, design.assets), design.assets)


def blocks(document, tag):
    return [block for block in document.pages[0].walk() if block.tag == tag]


def text_of(document):
    return " ".join(field.text for field in document.fields)


def number(field):
    return Decimal(field.text.replace(",", ""))


def fonts_of(page, language):
    runs = (run for field in page.fields for run in field.runs if run.language == language)
    words = (word for run in runs for word in run.words if word.text.isalpha())
    return {re.split("[-.]", word.face.font)[0] for word in words}


@pytest.mark.parametrize("category", CATEGORIES)
def test_a_clean_page_of_every_category_passes_the_legibility_checks(category):
    document = documents(category)[0]
    assert document.category == category
    variant = clean_variant(DrawnSource(document, (), GOODS).pages()[0])
    assert variant.truth == page_of(document).truth


@pytest.mark.parametrize("category", sorted(set(CATEGORIES) - {"math_formulas"}))
def test_every_category_draws_its_whole_document_and_nothing_else(category, check_page):
    for document in map(paginate, documents(category)[:2]):
        page = render(document)
        check_page(page, dense=True)
        standing = [field.text for field in page.fields if field.status != "struck"]
        assert standing == [field.text for field in document.pages[0].fields() if field.text]


@pytest.mark.parametrize("category", CATEGORIES)
def test_pages_are_no_near_copies_and_hold_no_unfilled_pattern(category):
    texts = list(map(text_of, documents(category)))
    assert max(Levenshtein.normalized_similarity(*pair) for pair in combinations(texts, 2)) < 0.8
    assert generate(category, f"{category}-0", 7, GOODS) == documents(category)[0]
    assert text_of(generate(category, f"{category}-0", 8, GOODS)) != texts[0]
    unfilled = r"@[a-zA-Z]" if category == "math_formulas" else r"[\[\]{}<>|]"
    assert not [text for text in texts if re.search(unfilled, text)]


def test_an_unknown_category_is_refused_with_the_known_ones():
    with pytest.raises(InputError, match="english_printed"):
        generate("english", "d", 0, GOODS)


@pytest.mark.parametrize("name", [*get_args(Language), "tables", "forms", "sales"])
def test_the_fonts_have_every_character_of_the_built_in_text(name):
    chain = library.fallback_chain("LiberationSerif-Regular")
    assert not set(repr(read_data(name))).difference(*map(library.coverage, chain))


@pytest.mark.parametrize(
    ("language", "code", "region", "foreign_quotes"),
    [("simplified", "chi_sim", "SC", "「」"), ("traditional", "chi_tra", "TC", "“”")],
)
def test_each_chinese_script_keeps_to_its_own_characters_quotes_and_glyphs(
    language, code, region, foreign_quotes
):
    text = repr([load_library(language), *(read_data(n)[language] for n in ("tables", "forms"))])
    own = simplified_hanzi() if region == "SC" else hanzi("big5", 0xA440, 0xF9D5)
    assert not set(re.findall("[\u4e00-\u9fff]", text)) - own
    assert not set(foreign_quotes) & set(text)
    pages = map(page_of, documents(f"{language}_chinese")[:10])
    used = set().union(*(fonts_of(page, code) for page in pages))
    assert used == {f"NotoSans{region}", f"NotoSerif{region}"}


def test_invoices_and_receipts_add_up_and_hold_their_answer():
    for document in documents("invoices_receipts"):
        lines = document.pages[0].lines()
        rows = [{f.role: f for f in line.fields} for line in lines if line.role == "row"]
        answer = answer_of(document.fields, read_schema(document.schema))
        for row, item in zip(rows, answer["items"], strict=True):
            quantity, price = Decimal(item["quantity"]), Decimal(item["price"])
            assert (number(row["quantity"]), number(row["price"])) == (quantity, price)
            assert number(row["amount"]) == quantity * price
            assert row["item"].text == item["item"][0].upper() + item["item"][1:]
        subtotal, tax, total = (number(f) for f in document.fields if f.role == "total")
        assert subtotal == sum(number(row["amount"]) for row in rows)
        rate = Decimal(re.search(r"([\d.]+)%", text_of(document))[1])
        assert abs(tax - subtotal * rate / 100) <= Decimal("0.005")
        assert total == subtotal + tax


def test_every_choice_on_a_form_has_a_tick():
    for document in documents("forms"):
        choices = [
            x for x in document.pages[0].lines() if any(f.role == "option" for f in x.fields)
        ]
        assert choices
        assert all(any(field.text == "☑" for field in line.fields) for line in choices)


def test_formulas_are_typeset_and_their_truth_is_their_latex():
    document = documents("math_formulas")[1]
    page = page_of(document)
    formulas = [field.text for field in document.fields if field.role == "formula"]
    assert re.findall(r"\$\$(.+?)\$\$", page.truth) == formulas
    boxes = [field.box for field in page.fields if field.role == "formula"]
    assert all(above.bottom < below.top for above, below in pairwise(boxes))
    for font_set in FONT_SETS:
        fraction, flat = typeset(r"\frac{a}{b}", font_set, 32), typeset("a/b", font_set, 32)
        assert fraction.box.height > 1.5 * flat.box.height
    with pytest.raises(UndrawableError, match="typeset"):
        typeset(r"\frac{a", "cm", 32)


@pytest.mark.parametrize("category", ["multicolumn", "arabic_printed"])
def test_columns_are_in_reading_order(category):
    for document in [d for d in documents(category) if blocks(d, "columns")][:3]:
        page, (columns,) = page_of(document), blocks(document, "columns")
        body = [f.box for f in page.fields if f.id.startswith(("heading", "paragraph"))]
        turns = [(a, b) for a, b in pairwise(body) if b.top < a.bottom]
        assert len(turns) == columns.format.count - 1
        is_ltr = document.pages[0].format.direction == "ltr"
        assert all((b.left > a.right) == is_ltr for a, b in turns)


def test_long_pages_are_long():
    for document in documents("long_text"):
        assert len(text_of(document)) > (4000 if document.languages == ("eng",) else 1400)


def test_a_currency_sign_does_not_spread_the_digits_after_it():
    def span(text):
        glyphs = draw_word(text, Face("LiberationSerif-Regular", 28)).glyphs
        return glyphs[-1].box.right - glyphs[0].box.left

    assert span("£196,000") == span("€196,000") == span("196,000")


@pytest.mark.parametrize(
    ("option", "family", "category", "language"),
    [
        ("latin_font", "PatrickHand", "english_printed", "eng"),
        ("latin_font", "PatrickHand", "chat_orders", "eng"),
        ("arabic_font", "ArefRuqaa", "arabic_printed", "ara"),
        ("arabic_font", "ArefRuqaa", "arabic_english_mixed", "ara"),
        ("cjk_font", "NotoSerifTC", "traditional_chinese", "chi_tra"),
    ],
)
def test_a_users_font_draws_its_script(tmp_path, option, family, category, language):
    (source,) = FONTS.glob(f"{family}-Regular.*")
    path = tmp_path / f"Ours{source.suffix}"
    path.write_bytes(source.read_bytes() + bytes(4))
    design = read_design(**{option: path})
    pages = [page_of(generate(category, "d", seed, GOODS, design), design) for seed in range(2)]
    assert set().union(*(fonts_of(page, language) for page in pages)) == {
        f"{option.removesuffix('_font').replace('cjk', 'chinese')} font Ours"
    }
