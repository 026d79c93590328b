"""The page search: one document's archive of the hardest legible pages, by family and rung."""

import math
from collections.abc import Collection, Sequence
from itertools import groupby
from random import Random

from tashif.degrade_img.scenes import FAMILIES, Scene, scenes_for
from tashif.documents.seeds import derive_seed
from tashif.search.archive import Archive
from tashif.search.emitters import EvolvingEmitter, RandomEmitter
from tashif.search.loop import evolve
from tashif.search.page_tuning import TUNING
from tashif.search.recipe import Recipe
from tashif.search.rungs import TOP_RUNG, middle_of
from tashif.search.settings import TRIES_PER_READ, SearchSettings
from tashif.search.trials import Legible, Trials

ALL_RUNGS = tuple(range(1, TOP_RUNG + 1))


def scenes_of(trials: Trials, families: Collection[str] = FAMILIES) -> list[Scene]:
    """Those that could happen to the page."""
    scenes = scenes_for(trials.clean.print.drawing.page.medium)
    return [scene for scene in scenes if scene.family in families]


def search_pages(
    trials: Trials,
    settings: SearchSettings,
    scenes: Sequence[Scene] | None = None,
    rungs: Sequence[int] = ALL_RUNGS,
    tries: int | None = None,
    first: Sequence[Recipe] = (),
    families: Collection[str] = FAMILIES,
) -> Archive[Legible]:
    """Runs until the budget is read, or exactly `tries` pages where that is given.

    Unless calls to a target are counted, it goes on past the budget while a rung is missing.
    `first` are recipes to begin with, as far as the budget for filling cells goes.
    The archive is empty if the page has no scene in any of `families`, as a chat has none in print.
    """
    rng = Random(derive_seed(settings.seed, trials.replayer.source.id, "pages"))
    scenes = [scene for scene in scenes or scenes_of(trials) if scene.family in families]
    first = [recipe for recipe in first if recipe.scene in {scene.name for scene in scenes}]
    # Calls to a target cost time or money, and are there to find its failures.
    reads_to_fill = int(settings.pages_read * TUNING.filling_share) if settings.target else math.inf
    emitter = (
        RandomEmitter(trials, scenes, rng)
        if settings.strategy == "random"
        else EvolvingEmitter(trials, scenes, rng, rungs, reads_to_fill)
    )
    most_tries = tries or TRIES_PER_READ * max(settings.pages_read, TUNING.least_budget)
    may_overrun = settings.target is None and settings.strategy == "evolve"

    def emit(archive: Archive[Legible]) -> list[Recipe]:
        room = most_tries - len(trials.attempts)
        lacks_a_rung = not set(rungs) <= {cell.rung for cell in archive.cells}
        if not tries and not (may_overrun and lacks_a_rung):
            room = min(room, settings.pages_read - trials.read)
        if first and not trials.attempts:
            return list(first[: int(min(room, max(reads_to_fill, len(rungs))))])
        turns = rng.sample(emitter.families, len(emitter.families))
        if not tries and trials.read >= settings.pages_read and archive.cells:
            # Only a missing rung is still sought, so in the family that came nearest to it,
            # and in photos, which can take the most.
            missing = max(set(rungs) - {cell.rung for cell in archive.cells}, default=TOP_RUNG)
            nearest = min(
                archive.elites(), key=lambda e: abs(e.attempt.damage - middle_of(missing))
            )
            turns = [family for family in turns if family in (nearest.cell.family, "camera")]
        elif trials.read >= reads_to_fill and settings.strategy == "evolve" and archive.cells:
            # Paid calls go to no family that stays below the others, unless it is the hardest.
            top = max(cell.rung for cell in archive.cells)
            leading = {cell.family for cell in archive.cells if cell.rung == top}
            turns = [f for f in turns if f in leading or f == archive.hardest[0].cell.family]
        return [emitter.child(family, archive) for family in turns[: max(0, room)]]

    archive: Archive[Legible] = Archive(TUNING.kept_hardest)
    for _ in evolve(archive, emit, trials.tell):
        pass
    return archive


def most_promising(archive: Archive[Legible]) -> list[Recipe]:
    """The hardest page of each rung, then the rest from the top rung down."""
    elites = sorted(archive.elites(), key=lambda elite: (-elite.cell.rung, -elite.fitness))
    leaders = [next(group) for _, group in groupby(elites, lambda elite: elite.cell.rung)]
    return list(dict.fromkeys(elite.recipe for elite in (*leaders, *elites)))
