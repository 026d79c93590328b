"""A stored set replays the same after fonts are added, or its templates change."""

import pytest

from tashif.building.drawn import generated_jobs
from tashif.building.work import make_page
from tashif.dataset.hashes import sha256
from tashif.dataset.load import load_set
from tashif.dataset.schema import Generator
from tashif.dataset.stored_sources import load_source, shared_files
from tashif.dataset.writer import open_set
from tashif.documents.catalogue import builtin_catalogue
from tashif.errors import InputError
from tashif.fonts.families import FAMILIES, Family
from tashif.search.recipe import Recipe
from tashif.search.replayer import Replayer
from tashif.search.settings import SearchSettings
from tashif.templates import compose
from tashif.templates.design import NO_DESIGN

NAMES = ("chat", "tables", "receipt", "forms", "math_formulas", "tax_invoice")
JOB = generated_jobs(NAMES, 1, NO_DESIGN, builtin_catalogue(), None)


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    root = tmp_path_factory.mktemp("set")
    shared = shared_files(builtin_catalogue())
    with open_set(root, Generator(command="release"), shared, False) as writer:
        for index in range(len(NAMES)):
            writer.commit(index, make_page(SearchSettings(1, "quick"), JOB(index)))
        writer.finish()
    return load_set(root)


def drawn(source):
    return sha256(Replayer(source).print(Recipe()).file()[0])


def add_fonts(patch):
    class NewFamily(Family):
        def font(self, style="Regular"):
            return "LiberationMono-Regular"

    for number in range(20):
        patch.setitem(FAMILIES, f"New{number}", NewFamily(f"New{number}", "latin"))


def change_templates(patch):
    run = compose.run_template
    patch.setattr(compose, "run_template", lambda *given: run(*given).replace("</p>", " x</p>"))


@pytest.mark.parametrize("change", [add_fonts, change_templates])
def test_additions_change_new_pages_but_no_stored_one(stored, monkeypatch, change):
    change(monkeypatch)
    samples = stored.manifest.samples
    assert [drawn(load_source(stored, s)) for s in samples] == [s.sha256 for s in samples]
    assert any(drawn(JOB(n).source.pages()[0]) != s.sha256 for n, s in enumerate(samples))


def test_a_set_drawn_with_a_font_that_is_not_here_asks_for_an_upgrade(stored, monkeypatch):
    source = load_source(stored, stored.manifest.samples[0])
    font = source.document.pages[0].format.latin
    monkeypatch.delitem(FAMILIES, font)
    with pytest.raises(InputError, match=f"{font}.*upgrade Tashif"):
        drawn(source)
