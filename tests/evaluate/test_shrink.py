"""Shrinking finds the cause, and not merely something smaller."""

import json
from dataclasses import replace

import pytest

from tashif import CheckFailedError, load_set, shrink_sample
from tashif.degrade_img.pipeline import in_physical_order
from tashif.degrade_img.sheet import encode_png
from tashif.degrade_img.step import Damage
from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.format import Paper
from tashif.documents.model import Block, Document, Field
from tashif.errors import EngineError, InputError
from tashif.evaluate.preprocess import preprocess
from tashif.ocr.engines import EngineSpec, open_engine
from tashif.search.recipe import Recipe
from tashif.search.replayer import Print, Replayer
from tashif.search.shrink import NothingToShrinkError, Shrinker
from tashif.search.sources import DrawnSource, ScanSource
from tashif.textops.edit import Edit

TEXT = "Delivery of rice\nbags 46.50"
MISREAD = TEXT.replace("46.50", "48.50")
INDIC = Edit("digit_script", "price", ("arabic",))
STEPS = {"skew": 0.4, "blur": 0.3, "exposure": 0.3, "sensor_noise": 0.3, "jpeg": 0.42}


def recipe_of(steps, writing=()):
    pixels = in_physical_order(Damage(name, severity, 1) for name, severity in steps.items())
    return Recipe(writing, "office_scan", pixels)


def severities(recipe):
    return {step.effect: step.severity for step in recipe.pixels}


@pytest.fixture(scope="module")
def source():
    cells = (Field("unit", "unit", "bags"), Field("price", "price", "46.50", "money"))
    lines = (
        Block("p", (Field("title", "title", "Delivery of rice"),), id="a", role="title"),
        Block("p", cells, id="b", role="row"),
    )
    paper = Paper(width=600, height=0, em=32, paged=False)
    document = Document("d", "notes", 1, (Block("page", lines),), paper)
    return DrawnSource(document, (), builtin_catalogue()).pages()[0]


@pytest.fixture(scope="module")
def scan(source):
    page = source.draw(Recipe()).page
    bottom = max(field.box.bottom for field in page.fields) + 40
    return ScanSource("s", encode_png(page.image[:bottom]), ".png", TEXT)


@pytest.fixture
def shrunk(monkeypatch, source):
    """Shrinks against an engine whose weakness is known, as a rule over the recipe it is shown."""
    shown, file = [], Print.file
    monkeypatch.setattr(Print, "file", lambda print: shown.append(print) or file(print))

    def run(engine, recipe=None, source=source, calls=60, **options):
        shown.clear()
        shrinker = Shrinker(
            source,
            recipe or recipe_of(STEPS),
            lambda _: engine(shown[-1].recipe),
            calls=calls,
            **options,
        )
        list(shrinker.improvements())
        shrinker.shown = shown
        return shrinker

    return run


def weak_to(**limits):
    def engine(recipe):
        given = severities(recipe)
        return MISREAD if all(given.get(name, -1) >= at for name, at in limits.items()) else TEXT

    return engine


@pytest.mark.parametrize(
    "cause", [{"jpeg": 0.15}, {"skew": 0.25, "sensor_noise": 0.1}, {"jpeg": 0.42}]
)
def test_it_finds_the_steps_and_severities_that_matter(shrunk, cause):
    shrinker = shrunk(weak_to(**cause))
    assert severities(shrinker.best.recipe) == cause
    assert (shrinker.field, shrinker.best.fields["price"].read) == ("price", "48.50")
    assert shrinker.calls <= 25
    assert shrinker.repeats()


def test_a_step_that_was_needed_only_beside_another_goes_too(shrunk):
    def engine(recipe):
        given = severities(recipe)
        return MISREAD if "jpeg" in given and (given["jpeg"] < 0.3 or "skew" in given) else TEXT

    assert severities(shrunk(engine, recipe_of({"skew": 0.4, "jpeg": 0.4})).best.recipe) == {
        "jpeg": 0
    }


def test_a_writing_edit_can_be_the_whole_cause_and_the_truth_follows_it(shrunk):
    best = shrunk(lambda recipe: TEXT, recipe_of(STEPS, (INDIC,))).best
    assert best.recipe == Recipe((INDIC,))
    assert best.fields["price"].field.text in best.truth
    assert "46" not in best.truth


def test_it_does_not_slide_to_an_easier_field(shrunk):
    def engine(recipe):
        reply = weak_to(blur=0.2)(recipe)
        return reply.replace("rice", "nice") if recipe.pixels else reply

    recipe = recipe_of({"blur": 0.3, "jpeg": 0.3})
    assert severities(shrunk(engine, recipe).best.recipe) == {"blur": 0.2}
    assert list(severities(shrunk(engine, recipe, field="title").best.recipe).values()) == [0]
    with pytest.raises(InputError, match="It has: title, unit, price"):
        shrunk(engine, recipe, field="prize")


def test_no_page_that_the_judge_refuses_is_read_or_kept(shrunk, monkeypatch):
    verdict = Print.verdict

    def refuse_without_skew(print):
        found = verdict(print)
        has_skew = "skew" in severities(print.recipe)
        return found if has_skew else replace(found, worst=replace(found.worst, load=2))

    monkeypatch.setattr(Print, "verdict", refuse_without_skew)
    shrinker = shrunk(weak_to(jpeg=0.3), recipe_of({"skew": 0.2, "jpeg": 0.3}))
    assert all("skew" in severities(print.recipe) for print in shrinker.shown[1:])
    assert severities(shrinker.best.recipe) == {"skew": 0, "jpeg": 0.3}


def test_the_budget_holds_and_a_crash_is_no_misreading(shrunk):
    shrinker = shrunk(weak_to(jpeg=0.15), calls=5)
    assert (shrinker.repeats(), shrinker.ran_out, len(shrinker.shown)) == (True, True, 5)

    def crashing(recipe):
        if 0 < severities(recipe).get("jpeg", 0) < 0.3:
            raise EngineError("crashed")
        return weak_to(jpeg=0.3)(recipe)

    shrinker = shrunk(crashing, recipe_of({"jpeg": 0.4}))
    assert (severities(shrinker.best.recipe), shrinker.failed > 0) == ({"jpeg": 0.3}, True)


@pytest.mark.parametrize(
    ("reply", "words"),
    [(TEXT, "reads every field of the sample correctly"), (MISREAD, "already fails.*'48.50'")],
)
def test_nothing_to_shrink(shrunk, reply, words):
    with pytest.raises(NothingToShrinkError, match=words):
        shrunk(lambda recipe: reply, recipe_of({"jpeg": 0.3}))


@pytest.mark.parametrize("truth", [TEXT, ""])
def test_a_scan_is_shrunk_line_by_line(shrunk, scan, truth):
    shrinker = shrunk(
        weak_to(jpeg=0.1), recipe_of({"skew": 0.1, "jpeg": 0.2}), replace(scan, truth=truth)
    )
    assert (shrinker.field, severities(shrinker.best.recipe)) == ("line2", {"jpeg": 0.1})


def test_a_field_is_chosen_by_its_path(small_ladder, tmp_path):
    clean, *_, damaged = load_set(small_ladder)

    def shrink(field):
        replies = iter([clean.truth, "", "", ""])
        options = {"out": tmp_path, "calls": 4, "field": field}
        return shrink_sample(small_ladder, damaged.id, lambda _: next(replies), **options)

    assert shrink("items/1/price")["path"] == "items/1/price"
    with pytest.raises(InputError, match=r"no field 'items/99/price'.*\(items/0/price\)"):
        shrink("items/99/price")


def test_tesseract_is_broken_by_arabic_digits_and_not_by_mild_damage(source):
    engine = open_engine(EngineSpec("tesseract", {"psm": 11}))
    recipe = recipe_of({"jpeg": 0.1, "exposure": 0.1}, (INDIC,))

    def read(image):
        return engine.read(preprocess(image, ["binarise"]), ("eng",)).text

    shrinker = Shrinker(source, recipe, read, calls=12)
    list(shrinker.improvements())
    assert shrinker.best.recipe == Recipe((INDIC,))
    assert shrinker.best.image == Replayer(source).print(Recipe((INDIC,))).file()[0]


def test_the_command_writes_the_pages_and_nothing_over_others(
    small_ladder, tashif, tmp_path, monkeypatch
):
    clean, *_, damaged = json.loads((small_ladder / "manifest.json").read_text(encoding="utf-8"))[
        "samples"
    ]
    (tmp_path / "clean_only.py").write_text(
        "from pathlib import Path\n"
        "from tashif.ocr.engines import Engine, Reply\n"
        "class Reader(Engine):\n"
        "    def read(self, image, languages):\n"
        f"        root = Path({str(small_ladder)!r})\n"
        f"        truth = (root / {clean['ground_truth']!r}).read_text('utf-8')\n"
        f"        return Reply(truth * (image == (root / {clean['image']!r}).read_bytes()))\n"
    )
    monkeypatch.syspath_prepend(tmp_path)

    def shrink(sample, *options):
        return tashif(
            "shrink", small_ladder, sample, "--engine", "clean_only:Reader", "--calls", 4, *options
        )

    for name in (damaged["id"], damaged["image"]):  # the second run replaces the first
        run = shrink(name)
        assert (run.code, "raise --calls" in run.out) == (0, True), run.err
    out = tmp_path / f"{damaged['id']}-shrunk"
    record = json.loads((out / "shrink.json").read_text(encoding="utf-8"))
    assert (out / record["original"]["image"]).read_bytes() == (
        small_ladder / damaged["image"]
    ).read_bytes()
    assert sorted(record["files"]) == sorted(p.name for p in out.iterdir() if p.suffix != ".json")
    assert (record["calls"], record["minimal"], record["repeats"]) == (4, False, True)

    def interrupted(shrinker):
        raise KeyboardInterrupt

    monkeypatch.setattr(Shrinker, "repeats", interrupted)
    assert shrink(damaged["id"], "--out", "so-far").code == 130
    assert sorted(record["files"]) == sorted(p.name for p in tmp_path.glob("so-far/*.??g"))

    (out / record["shrunk"]["image"]).write_text("retouched")
    refusals = [
        (shrink(damaged["id"]), 2, "not ours"),
        (shrink(damaged["id"], "--out", small_ladder / "out"), 2, "inside the set"),
        (shrink(damaged["id"][:-1]), 2, f"Did you mean {damaged['id']}"),
        (shrink(clean["id"]), 1, "undamaged"),
    ]
    for run, code, words in refusals:
        assert (run.code, words in run.err) == (code, True), run.err


def test_the_function_takes_any_callable_and_returns_the_record(small_ladder, tmp_path):
    clean, *_, damaged = load_set(small_ladder)
    replies = iter([clean.truth, *["\ud800"] * 3])
    found = shrink_sample(small_ladder, damaged.id, lambda _: next(replies), out=tmp_path, calls=4)
    assert found == json.loads((tmp_path / "shrink.json").read_bytes())
    assert (tmp_path / found["shrunk"]["image"]).is_file()
    with pytest.raises(CheckFailedError):
        shrink_sample(small_ladder, damaged.id, lambda _: "", out=tmp_path)
