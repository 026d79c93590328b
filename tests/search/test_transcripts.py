from dataclasses import replace
from random import Random

import pytest

from tashif.documents.answers import answer_of
from tashif.documents.catalogue import Catalogue, Item, builtin_catalogue
from tashif.documents.model import Field, Line
from tashif.documents.order import draw_order
from tashif.documents.order_schema import ORDER_SCHEMA
from tashif.documents.schema import read_schema
from tashif.errors import InputError
from tashif.kinds import order_document
from tashif.paper.orders import KINDS, short_order
from tashif.search.difficulty import kendall_tau, measure
from tashif.search.drafts import Draft, Origin, Reading
from tashif.search.extensions import Extension, only
from tashif.search.free_text import degrade_text, validate_text
from tashif.search.recipe import Recipe
from tashif.search.transcript_settings import TranscriptSettings
from tashif.search.transcripts import TranscriptSearch, transcript_ladder
from tashif.textops.edit import Edit
from tashif.textops.flatten import flatten
from tashif.textops.operator import Context
from tashif.textops.operators import OPERATORS, apply_edits
from tashif.validate.bounds import Bounds

BUILTIN = builtin_catalogue()

TEXT = """Order for the site, 16/10/2026

Pipe 20mm   ~~14~~ 12.5 m @ 1,046.50 SAR
pipe 25mm 3crates 8.00
أرز بسمتي ٩ أكياس بسعر ٤٠٫٧٥ ريال"""
ROWS = [
    ("pipe 20mm", "12.5", "m", "1046.50"),
    ("pipe 25mm", "3", "crates", "8"),
    ("Basmati Rice", "9", "bags", "40.75"),
]
ANSWER = {
    "date": "2026-10-16",
    "items": [dict(zip(("item", "quantity", "unit", "price"), row, strict=True)) for row in ROWS],
}


def faultless(kind, seed):
    document = order_document(draw_order(kind, BUILTIN, Random(seed)), "d", seed, BUILTIN)
    answer = answer_of(document.fields, read_schema(ORDER_SCHEMA))
    return Reading("d", document.pages[0].lines(), answer, is_bilingual=True)


def edited(reading, edits):
    return apply_edits(Context(reading.lines, BUILTIN, reading.is_bilingual, drawn=False), edits)


def misread(reading, role, text, page, scene=""):
    target = next(field for line in reading.lines for field in line.fields if field.role == role)
    lines = edited(reading, [Edit("ocr_confusion", target.id, (text,))])
    return replace(reading, lines=lines, recipe=Recipe(scene=scene), page=page)


def test_fitness_of_a_case_worked_by_hand():
    lines = (
        Line(
            "a",
            "row",
            (Field("a0", "item", "rice", path="item"), Field("a1", "price", "12", path="price")),
        ),
        Line("b", "note", (Field("b0", "text", "thanks"),)),
        Line("c", "note", (Field("c0", "text", "ok"),)),
    )
    reading = Reading("d", lines, {})
    edits = (
        Edit("typo", "a0", (0, "r", "t")),
        Edit("field_deletion", "c0", ("",)),
        Edit("line_reorder", "a", (1,)),
    )
    draft = Draft(Origin(reading), edited(reading, edits), edits)
    difficulty = measure(draft, draft.line_texts())
    assert difficulty == pytest.approx((3 / 17, 1 / 3, 1 / 4, 1 / 2))
    assert difficulty.fitness == pytest.approx(3 / 17 + 0.5 * (1 / 3 + 1 / 4 + 1 / 2) / 3)
    assert (kendall_tau([0]), kendall_tau([0, 1, 2]), kendall_tau([3, 2, 1, 0])) == (0, 0, 1)


def test_each_bound_at_its_edge():
    clean = "x" * 100
    for length, broken in ((74, ("length",)), (75, ()), (150, ()), (151, ("length",))):
        assert Bounds().broken("x" * length, clean, ()) == broken
    for name, edit, most in (
        ("stray_marks", Edit("stray_mark", "f", (0, "x", "x''")), 2),
        ("corrections", Edit("correction", "f", ("6",)), 3),
        ("phrases", Edit("code_switch", "f", ("phrase", 0, "as agreed")), 3),
    ):
        assert Bounds().broken(clean, clean, [edit] * most) == ()
        assert Bounds().broken(clean, clean, [edit] * (most + 1)) == (name,)


@pytest.mark.parametrize("kind", KINDS)
def test_a_ladder_replays_holds_its_answer_and_keeps_to_its_cells(kind):
    reading = faultless(kind, 3)
    ladder = transcript_ladder([reading], BUILTIN, 0, 16)
    assert ladder == transcript_ladder([reading], BUILTIN, 0, 16)
    assert len({variant.text for variant in ladder}) == len(ladder) >= 14
    for variant in ladder:
        edits = variant.recipe.transcript
        assert flatten(edited(reading, edits)) == variant.text
        assert validate_text(variant.text, reading.answer, BUILTIN) == ()
        assert Bounds().broken(variant.text, flatten(reading.lines), edits) == ()
        assert 3 * variant.rung - 2 <= len(edits) <= 3 * variant.rung <= 12
        families = [OPERATORS[edit.operator].family for edit in edits]
        assert families.count(variant.family) == max(map(families.count, families))


def test_the_search_keeps_to_the_papers_rates():
    trials = []
    reading = short_order("d", 0, "delivery_note")
    settings = TranscriptSettings(generations=60)
    assert list(TranscriptSearch([reading], BUILTIN, 0, settings, trials.append).evolve())[-1] == 60
    assert len(trials) == 60 * 24
    shares = [sum(len(t.applied) == n for t in trials) / len(trials) for n in (1, 2, 3)]
    assert shares == pytest.approx([0.5, 0.3, 0.2], abs=0.04)
    assert any(trial.restorations for trial in trials)


def test_variants_descend_only_from_readings_that_parse_and_record_their_page():
    clean = faultless("delivery_note", 0)
    readings = [
        misread(clean, "price", "9999", 0),
        misread(clean, "supplier", "Narvras", 1, "fax"),
        misread(clean, "title", "Dellvcry", 2, "photo"),
    ]
    ladder = transcript_ladder(readings, BUILTIN, 0, 8)
    assert ladder
    for variant in ladder:
        reading = readings[variant.page]
        assert variant.page != 0
        assert variant.recipe.scene == reading.recipe.scene
        replayed = edited(reading, variant.recipe.transcript)
        assert flatten(replayed) == variant.text
    assert transcript_ladder(readings[:1], BUILTIN, 0, 8) == ()


def test_where_every_reading_lost_a_value_it_is_typed_in_again_from_the_page():
    clean = faultless("delivery_note", 0)
    reading = replace(misread(clean, "price", "9999", 0), printed=clean.lines)
    ladder = transcript_ladder([reading], BUILTIN, 0, 2)
    assert ladder
    assert all(validate_text(variant.text, clean.answer, BUILTIN) == () for variant in ladder)


def test_operators_with_nothing_to_act_on_give_no_ladder():
    answer = {"date": "2026-10-16", "items": []}
    assert degrade_text("due 16/10/2026", answer, operators=["arabizi"], generations=2) == ()


def test_free_text_becomes_a_ladder_with_the_users_own_answer():
    ladder = degrade_text(TEXT, ANSWER, seed=1)
    assert {variant.rung for variant in ladder} == {1, 2, 3, 4}
    assert {"correction", "code_switch"} <= {
        e.operator for v in ladder for e in v.recipe.transcript
    }
    for variant in ladder:
        assert variant.answer == ANSWER
        assert validate_text(variant.text, ANSWER) == ()
        assert "~~14~~" in variant.text


def test_a_grouped_number_in_free_text_stays_one_number():
    ladder = degrade_text(TEXT.replace("1,046.50", "1\u202f046,50"), ANSWER, generations=2)
    assert ladder
    assert all(validate_text(variant.text, ANSWER) == () for variant in ladder)


def test_free_text_is_validated_field_by_field():
    assert validate_text(TEXT.replace("\n", "\r\n"), ANSWER) == ()
    assert validate_text(TEXT.replace("12.5", "125").replace("16/", "18/"), ANSWER) == (
        "quantity",
        "date",
    )
    assert validate_text(TEXT.replace("25mm", "26mm"), ANSWER) == ("item",)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((TEXT.replace("8.00", "9.00"), ANSWER), "answer's price .* pipe 25mm, 3, crates, 9.00"),
        ((TEXT, ANSWER | {"date": "16/10/2026"}), "not like 2026-10-16"),
        ((TEXT, ANSWER, Catalogue((Item("", "rope"),))), "'pipe 20mm' is not in the catalogue"),
        (("x" * 300_000, ANSWER), "one document at a time"),
    ],
    ids=["lost", "date", "catalogue", "size"],
)
def test_free_text_that_cannot_be_used_says_why(arguments, message):
    with pytest.raises(InputError, match=message):
        degrade_text(*arguments)


def test_an_outside_operator_joins_the_search_and_is_validated():
    with only([Extension("operator", "reverse", "layout", lambda text, rng: text[::-1])]):
        ladder = degrade_text(TEXT, ANSWER, operators=["reverse"], generations=3)
    assert ladder
    assert all("1,046.50" in variant.text for variant in ladder)
