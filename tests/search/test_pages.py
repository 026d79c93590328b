"""The page search: what it keeps, and that its steering is worth having."""

from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from tashif.degrade_img.scenes import SCENES, scenes_for
from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.format import Paper
from tashif.documents.model import Block, Document, Field
from tashif.errors import EngineError
from tashif.kinds import generate
from tashif.ocr.engines import EngineSpec
from tashif.search import mutation
from tashif.search.page_tuning import TUNING
from tashif.search.pages import search_pages
from tashif.search.replay import recheck, replay
from tashif.search.replayer import Replayer
from tashif.search.rungs import rung_of
from tashif.search.settings import SearchSettings
from tashif.search.sources import DrawnSource
from tashif.search.targets import EngineTarget, Misreading
from tashif.search.trials import Trials


def replayer_of(kind, seed):
    catalogue = builtin_catalogue()
    return Replayer(DrawnSource(generate(kind, kind, seed, catalogue), (), catalogue).pages()[0])


@pytest.fixture(scope="module")
def replayer():
    return replayer_of("chat", 3)


def by_damage(print, verdict):
    return lambda: Misreading(verdict.damage)


@pytest.fixture(scope="module")
def elites(replayer):
    return search_pages(Trials(replayer, by_damage), SearchSettings(1), tries=10).elites()


def slip_of_paper():
    """So small that a whole search of it takes a fraction of a second."""
    cells = (Field("unit", "unit", "bags"), Field("price", "price", "46.50", "money"))
    lines = (
        Block("p", (Field("title", "title", "Delivery of rice"),), id="a", role="title"),
        Block("p", cells, id="b", role="row"),
    )
    paper = Paper(width=300, height=0, margin=30, em=28, paged=False)
    document = Document("d", "notes", 1, (Block("page", lines),), paper)
    return Replayer(DrawnSource(document, (), builtin_catalogue()).pages()[0])


def test_evolution_fills_more_cells_and_goes_further_than_chance():
    """By a sign test over seeds, at equal tries. A tie counts against evolution."""
    slip, seeds = slip_of_paper(), range(6)

    def search(strategy):
        settings = (SearchSettings(seed, strategy=strategy) for seed in seeds)
        return [search_pages(Trials(slip, by_damage), each, tries=24) for each in settings]

    pairs = list(zip(search("evolve"), search("random"), strict=True))
    fuller = sum(len(evolved.cells) > len(random.cells) for evolved, random in pairs)
    harder = sum(
        evolved.hardest[0].fitness > random.hardest[0].fitness for evolved, random in pairs
    )
    for wins in (fuller, harder):
        assert binomtest(wins, len(seeds), alternative="greater").pvalue < 0.05
    assert all({cell.rung for cell in evolved.cells} == {1, 2, 3, 4} for evolved, _ in pairs)


def test_a_kept_page_replays_and_its_label_is_checked_again(replayer, elites):
    source, (mildest, *_, hardest) = replayer.source, elites
    variant = replay(source, hardest.recipe)
    assert (variant.image, variant.rung) == (hardest.print.file()[0], hardest.cell.rung)
    assert recheck(source, hardest.recipe, variant.image, replayer) == ()
    assert recheck(source, hardest.recipe, mildest.print.file()[0], replayer)


def test_only_legible_pages_reach_the_target_and_within_its_budget(replayer):
    verdicts = []

    def target(print, verdict):
        verdicts.append(verdict)
        return lambda: Misreading(verdict.damage)

    search_pages(Trials(replayer, target), SearchSettings(2, strategy="random", target_calls=7))
    assert len(verdicts) == 7
    assert all(verdict.legible for verdict in verdicts)


def test_a_small_budget_of_calls_reaches_every_rung_and_goes_mostly_to_the_top(replayer):
    trials = Trials(replayer, by_damage)
    archive = search_pages(trials, SearchSettings(2, target=EngineSpec("any"), target_calls=17))
    read = [attempt for attempt in trials.attempts.values() if not attempt.refusal]
    assert {cell.rung for cell in archive.cells} == {1, 2, 3, 4}
    assert sum(rung_of(attempt.damage) == 4 for attempt in read) > len(read) / 3


def test_a_script_that_the_target_never_reads_is_no_part_of_its_error():
    clean = replayer_of("delivery_note", 4).undamaged()
    runs = [run for field in clean[0].drawing.page.fields for run in field.runs]
    latin = [run.text for run in runs if run.language == "eng"]
    assert 0 < len(latin) < len(runs)
    replies = [SimpleNamespace(result=lambda words=w: " ".join(words)) for w in (latin[::2], latin)]
    target = EngineTarget(SimpleNamespace(ask=lambda _: replies.pop()))
    assert target(*clean)().error == 0 < target(*clean)().error


def test_a_crash_of_the_target_is_never_a_score(replayer):
    def crash():
        raise EngineError("out of memory")

    trials = Trials(
        replayer,
        lambda print, verdict: crash if print.recipe.pixels else by_damage(print, verdict),
    )
    assert not search_pages(trials, SearchSettings(2), tries=4).cells
    assert trials.failures


def test_a_search_keeps_to_the_families_that_it_is_given(replayer, elites):
    settings, others = SearchSettings(1), [elite.recipe for elite in elites]
    trials = Trials(replayer, by_damage)
    archive = search_pages(trials, settings, tries=8, first=others, families=["scan"])
    assert archive.cells
    assert {SCENES[recipe.scene].family for recipe in trials.attempts} == {"scan"}
    assert not search_pages(Trials(replayer, by_damage), settings, families=["print"]).cells


ALL_SCENES = st.sampled_from(
    [scene for medium in ("paper", "form", "thermal", "screen") for scene in scenes_for(medium)]
)


@given(ALL_SCENES, ALL_SCENES, st.integers(0, 10**6))
def test_recipes_stay_within_their_scene_however_they_are_bred(scene, other, seed):
    rng = Random(seed)
    recipe = mutation.random_recipe(scene, rng.random(), rng)
    mate = mutation.random_recipe(other, 0.5, rng)
    for _ in range(8):
        recipe = rng.choice(
            [
                mutation.mutated(recipe, scene, rng),
                mutation.traded(recipe, scene, rng),
                mutation.crossed(recipe, scene, mate, rng),
            ]
        )
        effects = [step.effect for step in recipe.pixels]
        assert set(scene.always) <= set(effects) <= set(scene.effects)
        assert len(set(effects)) == len(effects) <= TUNING.most_steps
        assert all(0 < step.severity <= 1 for step in recipe.pixels)
