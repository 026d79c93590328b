from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from tashif.documents.business import generate_document
from tashif.documents.catalogue import Catalogue, Item, builtin_catalogue
from tashif.documents.model import Document, Field, Line
from tashif.documents.scripts import has_arabic
from tashif.errors import InputError
from tashif.search.extensions import Extension, only
from tashif.textops.arabizi import transliterate
from tashif.textops.edit import Edit
from tashif.textops.flatten import flatten
from tashif.textops.operators import BUILT_IN, OPERATORS, apply_edits, propose
from tashif.validate.alignment import lost_fields
from tashif.validate.parser import parse

BUILTIN = builtin_catalogue()
LOOKALIKES = Catalogue(
    (
        Item("P-20", "pipe 20mm", "ماسورة"),
        Item("P-25", "pipe 25mm", "ماسورة"),
        Item("", "brass bolt", "حبر أزرق"),
        Item("", "brass boot", "خبر أزرق"),
        Item("", "brass belt", "جبر أزرق"),
        Item("", "tea"),
        Item("", "", "تمر سكري"),
    ),
    BUILTIN.units,
)


def prose(*texts, languages=("eng",), role="text"):
    lines = (Line(f"l{n}", "paragraph", (Field(f"f{n}", role, t),)) for n, t in enumerate(texts))
    return Document("d", "prose", "prose", 0, tuple(lines), languages=languages)


def outcomes(name, document, drawn=False):
    edits = (propose(name, document, BUILTIN, Random(seed), drawn) for seed in range(150))
    return {flatten(apply_edits(document, [e], BUILTIN, drawn)) for e in edits if e}


def many_edits(document, catalogue, rng, drawn, count=25):
    edits = []
    for _ in range(count):
        if edit := propose(rng.choice(BUILT_IN), document, catalogue, rng, drawn):
            edits.append(edit)
            document = apply_edits(document, [edit], catalogue, drawn)
    return edits, document


def test_eleven_operators_in_four_families():
    families = [OPERATORS[name].family for name in BUILT_IN]
    assert [families.count(f) for f in ("visual", "script", "human", "layout")] == [4, 3, 2, 2]


@pytest.mark.parametrize("drawn", [False, True])
@pytest.mark.parametrize("name", BUILT_IN)
def test_an_operator_changes_the_text_and_replays_from_json(name, drawn):
    adapter = TypeAdapter(Edit)
    for seed in range(12):
        document = generate_document("d", seed, BUILTIN, "purchase_order")
        edit = propose(name, document, BUILTIN, Random(seed), drawn)
        assert edit == propose(name, document, BUILTIN, Random(seed), drawn)
        assert adapter.validate_json(adapter.dump_json(edit)) == edit
        edited = apply_edits(document, [edit], BUILTIN, drawn)
        assert flatten(edited) != flatten(document)
        assert len({field.id for field in edited.fields}) == len(edited.fields)
        assert {field.id for field in edited.fields} >= {field.id for field in document.fields}


@pytest.mark.parametrize("catalogue", [BUILTIN, LOOKALIKES], ids=["built-in", "look-alikes"])
@given(st.integers(0, 10**6))
def test_drawn_edits_keep_the_answer_in_any_subset(catalogue, seed):
    rng = Random(seed)
    document = generate_document("d", seed, catalogue)
    edits, edited = many_edits(document, catalogue, rng, drawn=True)
    assert apply_edits(document, edits, catalogue, drawn=True) == edited
    for subset in (edits, [edit for edit in edits if rng.random() < 0.6]):
        page = apply_edits(document, subset, catalogue, drawn=True)
        parsed = parse(flatten(page), catalogue)
        assert lost_fields(parsed, document.answer) == ()
        rows = [row for row in parsed.items if row.price is not None]
        assert [row.item for row in rows] == [item.item for item in page.answer.items]
        assert [line.kind for line in page.lines] == [line.kind for line in document.lines]


@given(
    st.lists(st.text(max_size=12), max_size=3),
    st.sampled_from(["text", "item", "price", "date", "unit"]),
    st.booleans(),
)
def test_any_text_in_any_role_can_be_edited(texts, role, drawn):
    document = prose(*texts, languages=("ara",), role=role)
    edits, edited = many_edits(document, BUILTIN, Random(0), drawn)
    assert apply_edits(document, edits, BUILTIN, drawn).lines == edited.lines


def test_a_drawn_chat_line_keeps_the_word_that_marks_its_price():
    for text in outcomes("field_deletion", generate_document("d", 0, BUILTIN, "chat"), drawn=True):
        priced = [line for line in text.splitlines() if parse(line, BUILTIN).items]
        assert priced
        assert all({"@", "at", "بسعر"} & set(line.split()) for line in priced)


def test_drawn_edits_leave_other_scripts_and_formulas_alone():
    for document in (prose("发票已经开好了"), prose(r"\frac{ab}{cd}", "$x + y$")):
        assert not any(outcomes(name, document, drawn=True) for name in BUILT_IN)
    english = prose("The Customer paid the Total of 1250 in October.")
    assert not any(has_arabic(text) for name in BUILT_IN for text in outcomes(name, english))


def test_arabizi_on_an_arabic_page_adds_english_to_its_languages():
    document = prose("ذهب الولد", languages=("ara",))
    edit = propose("arabizi", document, BUILTIN, Random(0), drawn=True)
    assert apply_edits(document, [edit], BUILTIN, drawn=True).languages == ("ara", "eng")


def test_dots_move_within_one_rasm():
    assert outcomes("dot_confusion", prose("بان")) == {"تان", "ثان", "نان", "يان"}
    assert outcomes("dot_confusion", prose("لب")) == {"لت", "لث"}


def test_typos_hit_neighbouring_keys_of_both_keyboards():
    assert outcomes("typo", prose("s")) == set("adwezx")
    assert outcomes("typo", prose("س")) == set("شيصثئء")


def test_arabizi_works_on_any_word_with_known_spellings_first():
    assert transliterate("حليب 5 الخروف") == "7aleeb 5 al 5aroof"
    assert outcomes("arabizi", prose("التوصيل")) == {"al tawseel"}


def test_digit_scripts_and_trailing_zeros():
    price = prose("40.50", languages=("ara",), role="price")
    assert outcomes("digit_script", price) == {"٤٠٫٥٠", "۴۰٫۵۰"}
    assert outcomes("digit_script", price, drawn=True) == {"٤٠٫٥٠"}
    shortened = {"40.50": {"40.5"}, "100.00": {"100"}, "٤٠٫٠٠": {"٤٠"}, "1,000": set()}
    for text, expected in shortened.items():
        assert outcomes("abbreviation", prose(text, role="price")) == expected


def test_both_marks_of_a_correction():
    assert "-6- 5" in outcomes("correction", prose("5", role="quantity"))
    assert "5̶8̶ 52" in outcomes("correction", prose("52", role="price"))


def test_an_edit_finds_its_letter_after_an_earlier_edit_is_removed():
    document = prose("banana")
    edits = [Edit("stray_mark", "f0", (0, "b", "b''")), Edit("typo", "f0", (6, "n", "m"))]
    assert flatten(apply_edits(document, edits, BUILTIN)) == "b''anama"
    assert flatten(apply_edits(document, edits[1:], BUILTIN)) == "banama"
    assert apply_edits(document, [replace(edits[1], target="gone")], BUILTIN) == document


def test_an_outside_operator_is_applied_but_never_drawn():
    with only([Extension("operator", "shout", "human", lambda text, rng: text.upper())]):
        assert outcomes("shout", prose("ab", "CD")) == {"AB\nCD"}
        assert not outcomes("shout", prose("ab"), drawn=True)
    with pytest.raises(InputError, match="not an operator"):
        apply_edits(prose("ab"), [Edit("shout", "f0", ("AB",))], BUILTIN)
