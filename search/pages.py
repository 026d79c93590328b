"""The page search: one document's archive of the hardest legible pages, by family and rung."""

import math
from collections.abc import Sequence
from itertools import groupby
from random import Random

from tashif.degrade_img.scenes import Scene, scenes_for
from tashif.documents.seeds import derive_seed
from tashif.search.archive import Archive
from tashif.search.breeders import EvolvingBreeder, RandomBreeder
from tashif.search.loop import evolve
from tashif.search.recipe import Recipe
from tashif.search.rungs import TOP_RUNG
from tashif.search.settings import TRIES_PER_READ, SearchSettings
from tashif.search.trials import Legible, Trials

ALL_RUNGS = tuple(range(1, TOP_RUNG + 1))
HARDEST = 4


def scenes_of(trials: Trials) -> list[Scene]:
    return scenes_for(trials.clean.print.drawing.page.medium)


def search_pages(
    trials: Trials,
    settings: SearchSettings,
    scenes: Sequence[Scene] | None = None,
    rungs: Sequence[int] = ALL_RUNGS,
    tries: int | None = None,
    first: Sequence[Recipe] = (),
) -> Archive[Legible]:
    """Runs until the budget is read, or exactly `tries` pages where that is given.

    Unless calls to a target are counted, it goes on past the budget while a rung is missing.
    `first` are recipes to begin with, as far as the budget for filling cells goes.
    """
    rng = Random(derive_seed(settings.seed, trials.workbench.source.id, "pages"))
    scenes = scenes or scenes_of(trials)
    # Calls to a target cost time or money, and are there to find its failures.
    reads_to_fill = settings.pages_read // 2 if settings.target else math.inf
    breeder = (
        RandomBreeder(trials, scenes, rng)
        if settings.strategy == "random"
        else EvolvingBreeder(trials, scenes, rng, rungs, reads_to_fill)
    )
    most_tries = tries or TRIES_PER_READ * max(settings.pages_read, 20)
    may_overrun = settings.target is None and settings.strategy == "evolve"

    def breed(archive: Archive[Legible]) -> list[Recipe]:
        room = most_tries - len(trials.attempts)
        lacks_a_rung = not set(rungs) <= {cell.rung for cell in archive.cells}
        if not tries and not (may_overrun and lacks_a_rung):
            room = min(room, settings.pages_read - trials.read)
        if first and not trials.attempts:
            return list(first[: int(min(room, max(reads_to_fill, len(rungs))))])
        families = rng.sample(breeder.families, len(breeder.families))
        return [breeder.child(family, archive) for family in families[: max(0, room)]]

    archive: Archive[Legible] = Archive(HARDEST)
    for _ in evolve(archive, breed, trials):
        pass
    return archive


def most_promising(archive: Archive[Legible]) -> list[Recipe]:
    """The hardest page of each rung, then the rest from the top rung down."""
    elites = sorted(archive.elites(), key=lambda elite: (-elite.cell.rung, -elite.fitness))
    leaders = [next(group) for _, group in groupby(elites, lambda elite: elite.cell.rung)]
    return list(dict.fromkeys(elite.recipe for elite in (*leaders, *elites)))
