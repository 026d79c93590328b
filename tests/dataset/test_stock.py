"""A stored set replays the same after more templates, fonts and styles are built in."""

import json
from dataclasses import replace

import pytest

from tashif.building.drawn import generated_jobs
from tashif.building.work import make_page
from tashif.dataset.hashes import sha256
from tashif.dataset.load import load_set
from tashif.dataset.schema import Generator
from tashif.dataset.stored_sources import LOOK, load_source, shared_files
from tashif.dataset.writer import open_set
from tashif.documents.catalogue import builtin_catalogue
from tashif.errors import InputError
from tashif.fonts.families import FAMILIES, Family
from tashif.render import stock
from tashif.render.business import design
from tashif.render.layouts import forms, formulas, tables
from tashif.render.look import DEFAULT_LOOK
from tashif.search.recipe import Recipe
from tashif.search.workbench import Workbench

NAMES = ("delivery_note", "chat", "tables", "invoices_receipts", "forms", "math_formulas")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    root, catalogue = tmp_path_factory.mktemp("set"), builtin_catalogue()
    job = generated_jobs(NAMES, 1, DEFAULT_LOOK, catalogue, None)
    shared = shared_files(catalogue, DEFAULT_LOOK)
    with open_set(root, Generator(command="release"), shared, False) as writer:
        for index in range(len(NAMES)):
            writer.commit(index, make_page(1, job(index)))
        writer.finish()
    return load_set(root)


def drawn(source):
    return sha256(Workbench(source).print(Recipe()).file()[0])


def add_templates(patch):
    more = [replace(t, text=t.text + '[labels]\ndate = "On"\n') for t in design.builtin_templates()]
    grown = (*reversed(more), *design.builtin_templates()[1:])
    patch.setattr(design, "builtin_templates", lambda: grown)


def add_fonts(patch):
    class NewFamily(Family):
        def font(self, style="Regular"):
            return "LiberationMono-Regular"

    for number in range(20):
        patch.setitem(FAMILIES, f"New{number}", NewFamily(f"New{number}", "latin"))


def add_rulings(patch):
    for number in range(20):
        patch.setitem(tables.RULINGS, f"new{number}", tables.Ruling(upright=True))


def add_arrangements(patch):
    for number in range(20):
        patch.setitem(forms.ARRANGEMENTS, f"new{number}", forms.ARRANGEMENTS["grid"])


def add_formula_fonts(patch):
    patch.setattr(formulas, "FONT_SETS", (*formulas.FONT_SETS, *["dejavusans"] * 20))


@pytest.mark.parametrize(
    "add", [add_templates, add_fonts, add_rulings, add_arrangements, add_formula_fonts]
)
def test_additions_change_new_pages_but_no_stored_one(stored, monkeypatch, add):
    add(monkeypatch)
    pages = [(load_source(stored, s.document), s.sha256) for s in stored.manifest.samples]
    assert all(drawn(source) == digest for source, digest in pages)
    assert any(drawn(replace(source, look=DEFAULT_LOOK)) != digest for source, digest in pages)


def test_a_set_drawn_with_a_font_that_is_not_here_asks_for_an_upgrade(stored, monkeypatch):
    assert "Carlito" in json.loads(stored.file(LOOK))["stock"]["families"]
    monkeypatch.setattr(stock, "FAMILIES", FAMILIES.keys() - {"Carlito"})
    with pytest.raises(InputError, match="newer Tashif, with Carlito"):
        load_source(stored, stored.manifest.samples[0].document)
