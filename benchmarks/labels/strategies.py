"""Evolution against the random strategy, at an equal number of pages tried.

The harder page is the one with more errors; the damage that fitness also counts is left out.
It also judges random pages of rung 4's strength, as a generator without checks would ship them.
"""

from functools import partial
from random import Random
from statistics import fmean
from typing import NamedTuple

import harness

from tashif.search.breeders import STRENGTHS
from tashif.search.mutation import random_recipe
from tashif.search.pages import scenes_of, search_pages
from tashif.search.rungs import TOP_RUNG
from tashif.search.settings import SearchSettings
from tashif.search.targets import guided_error
from tashif.search.trials import Trials
from tashif.search.workbench import Workbench

UNCHECKED_PAGES = 10


class Outcome(NamedTuple):
    evolved: float
    random: float
    loads: list[float]  # of the unchecked pages


def compare(seed: int, tries: int, number: int) -> Outcome:
    workbench = Workbench(harness.source(number, seed))
    hardest = []
    for strategy in ("evolve", "random"):
        trials = Trials(workbench, guided_error)
        archive = search_pages(trials, SearchSettings(seed, strategy=strategy), tries=tries)
        hardest.append(archive.hardest[0].error - trials.clean.error)
    rng = Random(seed * 1000 + number)
    scenes = rng.choices(scenes_of(trials), k=UNCHECKED_PAGES)
    prints = (workbench.print(random_recipe(s, STRENGTHS[TOP_RUNG], rng)) for s in scenes)
    return Outcome(*hardest, [page.verdict().worst.load for page in prints])


def main() -> None:
    options = harness.parser(__doc__, documents=24)
    options.add_argument("--tries", type=int, default=110, help="about what standard effort takes")
    given = options.parse_args()
    work = partial(compare, given.seed, given.tries)
    outcomes = harness.run(work, range(given.documents), given.jobs)
    rows = ([n, f"{o.evolved:.3f}", f"{o.random:.3f}"] for n, o in enumerate(outcomes))
    harness.table(["Document", "Hardest evolved", "Hardest random"], rows)
    wins = sum(outcome.evolved > outcome.random for outcome in outcomes)
    ties = sum(outcome.evolved == outcome.random for outcome in outcomes)
    evolved, random = fmean(o.evolved for o in outcomes), fmean(o.random for o in outcomes)
    print(f"\nEvolution wins {wins} and ties {ties} of {len(outcomes)}.")
    print(f"Mean error added by the hardest page: {evolved:.3f} against {random:.3f}.")
    loads = [load for outcome in outcomes for load in outcome.loads]
    failed, far = (sum(load > limit for load in loads) for limit in (1, 1.5))
    print(f"Of {len(loads)} unchecked pages, {failed} fail a check, {far} by half its limit again.")


if __name__ == "__main__":
    main()
