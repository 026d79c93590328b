"""What every trap keeps true, on pages of every kind. Few of them need to be drawn."""

from dataclasses import replace
from functools import cache
from itertools import pairwise
from random import Random

import pytest
from pydantic import TypeAdapter

from tashif.documents.answers import answer_of, own_paths
from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.schema import FIGURES, read_schema
from tashif.kinds import KINDS, generate
from tashif.render.layout_steps import laid_out
from tashif.render.page import Face
from tashif.scoring.outcomes import values_of
from tashif.scoring.values import is_same
from tashif.search.recipe import Recipe
from tashif.search.sources import DrawnSource
from tashif.traps.names import TRAP_NAMES
from tashif.traps.site import Site, western
from tashif.traps.stacks import TRAPS, stacked
from tashif.traps.step import with_traps

SEEDS = range(2)
RECIPES = TypeAdapter(Recipe)


@cache
def cases(kind, face):
    """(site, recipe, the trapped page's lines, the document), alone and in shuffled stacks."""
    found = []
    for seed in SEEDS:
        document, rng = generate(kind, kind, seed, builtin_catalogue()), Random(seed)
        document = DrawnSource(document, (), builtin_catalogue()).pages()[0].document
        page = rng.choice(document.pages)
        faces = tuple((field.id, face) for field in page.fields())
        site = Site(page, document.paper, document.languages, faces)
        stacks = [[name] for name in TRAP_NAMES] + [rng.sample(TRAP_NAMES, n) for n in (4, 12, 12)]
        for names in stacks:
            recipe = Recipe(traps=stacked(site, names, len(names), rng))
            trapped = replace(document, pages=(with_traps(page, recipe.traps),))
            found.append(
                (site, recipe, laid_out(trapped, recipe.setting).pages[0].lines(), document)
            )
    return found


@pytest.fixture(params=sorted(KINDS))
def trapped(request, paper):
    font = dict(paper("receipt", 1, "eng").site.faces).popitem()[1].font
    return cases(request.param, Face(font, 24))


def fields_of(lines):
    return [field for line in lines for field in line.fields]


def marked(lines, *traps):
    return [f for f in fields_of(lines) if f.mark and (not traps or f.mark.trap in traps)]


def test_every_trap_has_a_name():
    assert tuple(TRAPS) == TRAP_NAMES


def test_a_bait_is_another_value(trapped):
    for *_, lines, _ in trapped:
        for field in marked(lines):
            if field.mark.bait and not field.mark.loss:
                assert not is_same(field.mark.bait, field.text, field.kind), field


def test_the_answer_is_what_is_printed(trapped):
    for site, _, lines, document in trapped:
        if not document.schema:
            continue
        fields, schema = fields_of(lines), read_schema(document.schema)
        answer = {path: value for path, _, value in values_of(answer_of(fields, schema), schema)}
        paths, before = own_paths(fields), {field.id: field for field in fields_of(site.lines)}
        for field in (field for field in fields if field.path and field.text):
            value = answer[paths[field.path]]
            if field.mark and field.mark.loss:
                assert value is None
                continue
            assert value == (field.value or value), field
            was = before[field.id]
            if (
                field.kind in FIGURES
                and not field.listed
                and is_same(was.text, was.value, was.kind)
            ):
                assert is_same(field.text, value, field.kind), field
                assert value == western(value)
            elif western(field.text) != western(was.text):
                others = {(other.text, other.value) for other in before.values()}
                assert is_same(field.text, value, field.kind) or (field.text, value) in others


def _has_right_check_digits(code):
    code = western(code).replace(" ", "")
    if len(code) == 13 and code.isdecimal():
        return sum(int(c) * w for c, w in zip(code, [1, 3] * 7, strict=False)) % 10 == 0
    is_long = len(code) > 15 and code.isascii() and code.isalnum() and code[:2].isalpha()
    return is_long and int("".join(str(int(c, 36)) for c in code[4:] + code[:4])) % 97 == 1


def test_check_digits_hold(trapped):
    for site, _, lines, _ in trapped:
        checked = {f.id for f in fields_of(site.lines) if _has_right_check_digits(f.text)}
        for field in fields_of(lines):
            if field.id.rstrip("^") in checked:
                assert _has_right_check_digits(field.text), field


def test_a_bait_that_is_a_neighbour_or_a_decoy_is_on_the_page(trapped):
    for *_, lines, _ in trapped:
        shown = {f.text for f in fields_of(lines) if not (f.mark and f.mark.loss)}
        for field in marked(lines, "empty_cells", "similar_rows", "decoy"):
            assert field.mark.bait in shown, field


def test_a_decoy_has_a_label_that_nothing_else_on_the_page_has(trapped):
    for site, _, lines, _ in trapped:
        keys = (f.path or f.text for f in fields_of(site.lines) if f.path or f.role == "label")
        said = " ".join(keys).casefold()
        for decoy, true in pairwise(lines):
            if decoy.id.endswith("^"):
                labels = [f.text for f in decoy.fields if f.text and f.role in ("label", "text")]
                assert labels and marked([true], "decoy")
                assert not any(label.casefold() in said for label in labels)
                assert not ("Previous balance" in labels and "balance" in said)


def test_nothing_else_on_the_page_holds_a_hidden_value(trapped):
    for site, recipe, lines, _ in trapped:
        codes = " ".join(block.format.content or "" for block in site.page.walk())
        shown = [western(f.text) for f in fields_of(lines) if not (f.mark and f.mark.loss)]
        for field in marked(lines, "hidden"):
            if len(field.text) < 5 and len(recipe.traps) > 1:
                continue  # another trap may write so few digits by chance
            assert not any(western(field.text) in text for text in (codes, *shown)), field


def test_no_line_has_both_an_empty_cell_and_a_hidden_value(trapped):
    for *_, lines, _ in trapped:
        assert not any(marked([line], "hidden") and marked([line], "empty_cells") for line in lines)


def test_a_twin_marks_the_same_fields_and_changes_none(trapped):
    for site, recipe, lines, _ in trapped:
        twin = with_traps(site.page, recipe.traps, is_twin=True)
        assert twin.with_fields(lambda field: [replace(field, mark=None)]) == site.page
        controls = [(f.id, f.mark.trap) for f in marked(twin.lines())]
        assert controls == [(f.id, f.mark.trap) for f in marked(lines)]


def test_a_recipe_comes_back_from_json(trapped):
    for _, recipe, *_ in trapped:
        for each in (recipe, recipe.twin):
            assert RECIPES.validate_json(RECIPES.dump_json(each, exclude_none=True)) == each


DRAWN = pytest.mark.parametrize("kind", [("receipt", 1, "eng"), ("tax_invoice", 1, "ara")], ids=str)


@DRAWN
def test_a_twin_is_the_untrapped_page_byte_for_byte(paper, kind):
    page = paper(*kind)
    twin = page.variant(page.recipe([n for n in TRAP_NAMES if n != "indic_digits"]).twin)
    assert (twin.image, twin.truth, twin.answer) == (
        page.plain.image,
        page.plain.truth,
        page.plain.answer,
    )


@DRAWN
def test_a_page_is_the_same_whatever_its_hidden_values_are(paper, kind):
    page = paper(*kind)
    recipe = page.recipe(["hidden"])
    hidden = {change.target for change in recipe.traps[0].changes}
    others = str.maketrans("0123456789٠١٢٣٤٥٦٧٨٩ABCIMW", "1234567890١٢٣٤٥٦٧٨٩٠WMIABC")

    def forged(field):
        return [field.with_text(field.text.translate(others)) if field.id in hidden else field]

    document = page.source.document
    pages = tuple(each.with_fields(forged) for each in document.pages)
    other = replace(page.source, document=replace(document, pages=pages)).draw(recipe)
    own = page.source.draw(recipe)
    assert [gap.text for gap in own.page.gaps] != [gap.text for gap in other.page.gaps]
    assert own.page.image.tobytes() == other.page.image.tobytes()
    assert (own.page.truth, own.answer) == (other.page.truth, other.answer)


def test_the_judge_weighs_an_altered_word_against_its_usual_spelling(paper):
    notice = paper("notice", 1, "eng")
    original = notice.source.draw(notice.recipe(["altered_word"]))
    altered = marked(original.lines)
    assert altered
    for field in altered:
        assert field.mark.bait[slice(*field.mark.span)] in original.rivals[field.id]
