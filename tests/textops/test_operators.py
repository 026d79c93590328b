from dataclasses import replace
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import TypeAdapter

from tashif.documents.answers import answer_of
from tashif.documents.catalogue import Catalogue, Item, builtin_catalogue
from tashif.documents.model import Field, Line
from tashif.documents.order import draw_order
from tashif.documents.order_schema import ORDER_SCHEMA, with_order_meanings
from tashif.documents.schema import read_schema
from tashif.documents.scripts import has_arabic
from tashif.errors import InputError
from tashif.kinds import generate, order_document
from tashif.paper.orders import KINDS, short_order
from tashif.search.extensions import Extension, only
from tashif.textops.arabizi import transliterate
from tashif.textops.edit import Edit
from tashif.textops.flatten import flatten
from tashif.textops.operator import Context
from tashif.textops.operators import BUILT_IN, OPERATORS, apply_edits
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


def prose(*texts, bilingual=False, role="text"):
    lines = (Line(f"l{n}", "paragraph", (Field(f"f{n}", role, t),)) for n, t in enumerate(texts))
    return Context(with_order_meanings(lines, None), BUILTIN, bilingual, drawn=False)


def generated(kind, seed, catalogue=BUILTIN):
    if kind in KINDS:
        document = order_document(draw_order(kind, catalogue, Random(seed)), "d", seed, catalogue)
    else:
        document = generate(kind, "d", seed, catalogue)
    return Context(document.pages[0].lines(), catalogue, is_bilingual=True, drawn=True)


def fields(lines):
    return [field for line in lines for field in line.fields]


def answer(lines):
    return answer_of(fields(lines), read_schema(ORDER_SCHEMA))


def outcomes(name, context, drawn=False):
    context = context._replace(drawn=drawn)
    edits = (OPERATORS[name].propose(context, Random(seed)) for seed in range(150))
    return {flatten(apply_edits(context, [edit])) for edit in edits if edit}


def many_edits(context, rng, count=25):
    edits = []
    for _ in range(count):
        if edit := OPERATORS[rng.choice(BUILT_IN)].propose(context, rng):
            edits.append(edit)
            context = context._replace(lines=apply_edits(context, [edit]))
    return edits, context.lines


def test_eleven_operators_in_four_families():
    families = [OPERATORS[name].family for name in BUILT_IN]
    assert [families.count(f) for f in ("visual", "script", "human", "layout")] == [4, 3, 2, 2]


@pytest.mark.parametrize("drawn", [False, True])
@pytest.mark.parametrize("name", BUILT_IN)
def test_an_operator_changes_the_text_and_replays_from_json(name, drawn):
    adapter = TypeAdapter(Edit)
    for seed in range(12):
        context = Context(short_order("d", seed, KINDS[1]).lines, BUILTIN, True, drawn)
        edit = OPERATORS[name].propose(context, Random(seed))
        assert edit == OPERATORS[name].propose(context, Random(seed))
        assert adapter.validate_json(adapter.dump_json(edit)) == edit
        edited = apply_edits(context, [edit])
        assert flatten(edited) != flatten(context.lines)
        assert len({field.id for field in fields(edited)}) == len(fields(edited))
        assert {f.id for f in fields(edited)} >= {f.id for f in fields(context.lines)}


@pytest.mark.parametrize("catalogue", [BUILTIN, LOOKALIKES], ids=["built-in", "look-alikes"])
@given(st.integers(0, 10**6))
def test_drawn_edits_keep_the_answer_in_any_subset(catalogue, seed):
    rng = Random(seed)
    context = generated(rng.choice(KINDS), seed, catalogue)
    edits, edited = many_edits(context, rng)
    assert apply_edits(context, edits) == edited
    for subset in (edits, [edit for edit in edits if rng.random() < 0.6]):
        lines = apply_edits(context, subset)
        parsed = parse(flatten(lines), catalogue)
        assert lost_fields(parsed, answer(context.lines)) == ()
        rows = [row for row in parsed.items if row.price is not None]
        assert [row.item for row in rows] == [row["item"] for row in answer(lines)["items"]]
        assert [line.role for line in lines] == [line.role for line in context.lines]


def drawn_operators(context, seeds=range(4)):
    """Those that find something to act on, with the writers of the fields that they choose."""
    writers = {field.id: field.writer for field in fields(context.lines)}
    edits = (OPERATORS[name].propose(context, Random(seed)) for name in BUILT_IN for seed in seeds)
    return {(edit.operator, writers.get(edit.target)) for edit in edits if edit}


def test_a_defect_is_drawn_only_for_a_writer_who_makes_it():
    printed = set().union(*(drawn_operators(generated("tax_invoice", seed)) for seed in range(3)))
    slips = {"dot_confusion", "stray_mark", "typo", "abbreviation"}
    assert {name for name, _ in printed} == slips | {"correction"}
    assert {writer for name, writer in printed if name in slips} == {"typist"}
    chats = set().union(*(drawn_operators(generated("chat", seed)) for seed in range(3)))
    assert {name for name, _ in chats} == set(BUILT_IN) - {"ocr_confusion"}
    assert {writer for _, writer in chats} <= {"chat", None}


@given(
    st.lists(st.text(max_size=12), max_size=3),
    st.sampled_from(["text", "item", "price", "date", "unit"]),
    st.booleans(),
)
def test_any_text_in_any_role_can_be_edited(texts, role, drawn):
    context = prose(*texts, bilingual=True, role=role)._replace(drawn=drawn)
    edits, edited = many_edits(context, Random(0))
    assert apply_edits(context, edits) == edited


def test_a_drawn_chat_line_keeps_the_word_that_marks_its_price():
    for text in outcomes("field_deletion", generated("chat", 0), drawn=True):
        priced = [line for line in text.splitlines() if parse(line, BUILTIN).items]
        assert priced
        assert all({"@", "at", "بسعر"} & set(line.split()) for line in priced)


def test_drawn_edits_leave_other_scripts_and_formulas_alone():
    for document in (prose("发票已经开好了"), prose(r"\frac{ab}{cd}", "$x + y$")):
        assert not any(outcomes(name, document, drawn=True) for name in BUILT_IN)
    english = prose("The Customer paid the Total of 1250 in October.")
    assert not any(has_arabic(text) for name in BUILT_IN for text in outcomes(name, english))


def test_arabizi_on_an_arabic_page_is_within_its_languages():
    assert outcomes("arabizi", prose("ذهب الولد", bilingual=True), drawn=True)
    assert generate("arabic_printed", "d", 0, BUILTIN).languages == ("ara", "eng")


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
    price = prose("40.50", bilingual=True, role="price")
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
    assert flatten(apply_edits(document, edits)) == "b''anama"
    assert flatten(apply_edits(document, edits[1:])) == "banama"
    assert apply_edits(document, [replace(edits[1], target="gone")]) == document.lines


def test_an_outside_operator_is_applied_but_never_drawn():
    with only([Extension("operator", "shout", "human", lambda text, rng: text.upper())]):
        assert outcomes("shout", prose("ab", "CD")) == {"AB\nCD"}
        assert not outcomes("shout", prose("ab"), drawn=True)
    with pytest.raises(InputError, match="not an operator"):
        apply_edits(prose("ab"), [Edit("shout", "f0", ("AB",))])
