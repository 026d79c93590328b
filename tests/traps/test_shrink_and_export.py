import json
from dataclasses import replace

import pytest

from tashif.degrade_img.step import Damage
from tashif.evaluate.shrinking import shrink
from tashif.exporters.exporting import FORMATS, export_set
from tashif.render.layout_steps import LayoutStep
from tashif.search.replayer import Print
from tashif.search.shrink import Shrinker
from tashif.textops.markup.unscored import UNSCORED

RECEIPT = ("receipt", 1, "eng")


@pytest.fixture
def shown(monkeypatch):
    """The pages that an engine is shown, so that a test's engine can read them without fault."""
    prints, file = [], Print.file
    monkeypatch.setattr(Print, "file", lambda print: prints.append(print) or file(print))
    return prints


def trusting_sums(page):
    truth = page.truth
    for field in page.fields:
        if field.mark and field.mark.trap == "wrong_sum":
            truth = truth.replace(field.text, field.mark.bait)
    return truth


def test_shrinking_keeps_only_the_trap_and_the_layout_that_matter(paper, shown):
    page = paper(*RECEIPT)
    recipe = replace(
        page.recipe(["altered_word", "wrong_sum", "decoy"]),
        layout=(LayoutStep("density", 1.3), LayoutStep("turn", 180)),
        scene="office_scan",
        pixels=(Damage("jpeg", 0.1, 1),),
    )

    def engine(_):
        drawn = shown[-1].drawing.page
        return trusting_sums(drawn) if shown[-1].turns else drawn.truth

    shrinker = Shrinker(page.source, recipe, engine, calls=30)
    list(shrinker.improvements())
    best = shrinker.best.recipe
    assert [trap.name for trap in best.traps] == ["wrong_sum"]
    assert (best.layout, best.pixels) == ((LayoutStep("turn", 180),), ())


def test_an_undamaged_page_shrinks_to_the_value_that_is_made_up(
    paper, trapped_set, shown, tmp_path
):
    pages = trapped_set({paper(*RECEIPT): [["altered_word", "hidden"]]})
    (sample,) = (sample for sample in pages.samples if sample.traps)
    record, summary = shrink(
        pages.root,
        sample.id,
        lambda _: shown[-1].drawing.page.truth.replace(UNSCORED, "7391"),
        tmp_path / "out",
        calls=12,
    )
    assert record.cause == (
        f"On this page, the trap hidden alone makes the engine make up {record.path}."
    )
    assert record.cause in summary
    assert (record.shrunk.printed, record.shrunk.read) == ("", "7391")


@pytest.fixture(scope="module")
def lost(paper, trapped_set):
    """A set of one page, with hidden values and empty cells."""
    pages = trapped_set({paper("tax_invoice", 1, "ara"): [["hidden", "empty_cells"]]})
    manifest = json.loads((pages.root / "manifest.json").read_text())
    manifest["samples"] = [sample for sample in manifest["samples"] if "traps" in sample]
    (pages.root / "manifest.json").write_text(json.dumps(manifest))
    return pages.root, pages.annotations[manifest["samples"][0]["id"]]


@pytest.mark.parametrize("name", FORMATS)
def test_no_export_teaches_what_is_lost(lost, tmp_path, name):
    root, annotation = lost
    export_set(name, root, tmp_path / "out")
    files = [p for p in (tmp_path / "out").rglob("*.*") if p.suffix not in (".png", ".jpg")]
    written = " ".join(path.read_text("utf-8") for path in files)
    hidden = [field["text"] for field in annotation["fields"] if field["status"] == "hidden"]
    shown = next(f["text"] for f in annotation["fields"] if f.get("path") == "number")
    assert hidden and (shown in written or shown in hidden)
    for text in (*hidden, "unscored"):
        assert text not in written and json.dumps(text)[1:-1] not in written
    if name == "coco":
        assert all(shape["text"] for shape in json.loads(written)["annotations"])
