"""Evolution against the random strategy, at an equal number of pages tried.

Pages are compared by fitness, and by their reading errors alone, without the share for damage.
It also judges random pages of rung 4's strength, as a generator without checks would ship them.
"""

from functools import partial
from random import Random
from statistics import fmean
from typing import NamedTuple

import harness

from tashif.search.mutation import random_recipe
from tashif.search.page_tuning import TUNING
from tashif.search.pages import scenes_of, search_pages
from tashif.search.replayer import Replayer
from tashif.search.rungs import TOP_RUNG
from tashif.search.settings import SearchSettings
from tashif.search.targets import guided_error
from tashif.search.trials import Trials

UNCHECKED_PAGES = 10


class Hardest(NamedTuple):
    fitness: float
    error: float  # above that of the clean page


class Outcome(NamedTuple):
    evolved: Hardest
    random: Hardest
    loads: list[float]  # of the unchecked pages


def compare(given, number: int) -> Outcome:
    seed, tries = given.seed, given.tries
    replayer = Replayer(harness.document(given, number).pages()[0])
    hardest = []
    for strategy in ("evolve", "random"):
        trials = Trials(replayer, guided_error)
        archive = search_pages(trials, SearchSettings(seed, strategy=strategy), tries=tries)
        best = archive.hardest[0]
        hardest.append(Hardest(best.fitness, best.error - trials.clean.error))
    rng = Random(seed * 1000 + number)
    scenes = rng.choices(scenes_of(trials), k=UNCHECKED_PAGES)
    prints = (replayer.print(random_recipe(s, TUNING.strengths[TOP_RUNG], rng)) for s in scenes)
    return Outcome(*hardest, [page.verdict().worst.load for page in prints])


def main() -> None:
    options = harness.parser(__doc__, documents=24)
    options.add_argument("--tries", type=int, default=110, help="about what standard effort takes")
    given = options.parse_args()
    work = partial(compare, given)
    outcomes = harness.run(work, range(given.documents), given.jobs)
    rows = ([n, *(f"{x:.3f}" for x in (*o.evolved, *o.random))] for n, o in enumerate(outcomes))
    harness.table(["Document", "Evolved: fitness", "error", "Random: fitness", "error"], rows)
    print()
    for measure in Hardest._fields:
        pairs = [(getattr(o.evolved, measure), getattr(o.random, measure)) for o in outcomes]
        wins, ties = sum(a > b for a, b in pairs), sum(a == b for a, b in pairs)
        evolved, random = map(fmean, zip(*pairs, strict=True))
        print(f"By {measure}, evolution wins {wins} and ties {ties} of {len(pairs)}.", end=" ")
        print(f"The means are {evolved:.3f} and {random:.3f}.")
    loads = [load for outcome in outcomes for load in outcome.loads]
    failed, far = (sum(load > limit for load in loads) for limit in (1, 1.5))
    print(f"Of {len(loads)} unchecked pages, {failed} fail a check, {far} by half its limit again.")


if __name__ == "__main__":
    main()
