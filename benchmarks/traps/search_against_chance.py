"""The search for traps against `--strategy random`, at equal calls to RapidOCR.

    python benchmarks/traps/search_against_chance.py WORK

Both search short English receipts, without `turned` or `hidden`. As in a build, evolution begins
each wave of documents with the recipes that were hardest in earlier waves. Replies stay in WORK.
"""

import argparse
from collections.abc import Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path
from statistics import fmean

from tashif.documents.gulf.goods import trade_catalogue
from tashif.kinds import generate
from tashif.ocr.engines import EngineSpec, open_engine
from tashif.search.asking import Asker
from tashif.search.pages import scenes_of
from tashif.search.recipe import Recipe
from tashif.search.replayer import Replayer
from tashif.search.settings import SearchSettings
from tashif.search.sources import DrawnSource
from tashif.search.targets import EngineTarget
from tashif.search.trap_search import search_traps
from tashif.search.trials import Trials
from tashif.traps.names import TRAP_NAMES

TRAPS = tuple(name for name in TRAP_NAMES if name not in ("turned", "hidden"))
MOST_FIELDS = 50  # a call costs by the amount of text
WAVES, HINTS = (2, 8, 32), 2  # as in tashif/building


def short_receipts(seed: int) -> Iterator[DrawnSource]:
    catalogue = trade_catalogue()
    for number in count():
        document = generate("receipt", f"doc-{number}", seed, catalogue)
        if sum(bool(field.text) for field in document.pages[0].fields()) <= MOST_FIELDS:
            yield DrawnSource(document, (), catalogue).pages()[0]


def hardest(
    given: argparse.Namespace, asker: Asker, replayer: Replayer, strategy: str, hints: list[Recipe]
) -> tuple[float, Recipe, int]:
    """The error that its hardest page adds to the clean page's, that page's recipe, the calls."""
    trials = Trials(replayer, EngineTarget(asker))
    settings = SearchSettings(given.seed, strategy=strategy, traps=TRAPS, stack=given.stack)
    pages = search_traps(trials, settings, scenes_of(trials), given.calls, hints, most=0)
    best = max(pages, key=lambda page: page.error)
    return best.error - trials.clean.error, best.recipe, trials.read


def compare(given: argparse.Namespace, asker: Asker) -> None:
    hints, evolved, chance = [], [], []
    for number, source in enumerate(islice(short_receipts(given.seed), given.documents)):
        if number in WAVES:
            hints = [found[1] for found in sorted(evolved, key=lambda found: -found[0])[:HINTS]]
        search = partial(hardest, given, asker, Replayer(source))
        evolved.append(search("evolve", hints))
        chance.append(search("random", []))
        for error, recipe, calls in (evolved[-1], chance[-1]):
            names = (step.name for step in (*recipe.traps, *recipe.layout))
            print(f"{number}: {error:6.1%} in {calls} calls:", recipe.scene, *names, flush=True)
    wins = sum(one[0] > other[0] for one, other in zip(evolved, chance, strict=True))
    ties = sum(one[0] == other[0] for one, other in zip(evolved, chance, strict=True))
    print(f"Of {given.documents} documents, evolution wins {wins} and ties {ties}.")
    for name, found in (("Evolution", evolved), ("Chance", chance)):
        errors, _, calls = zip(*found, strict=True)
        print(f"{name} adds {100 * fmean(errors):.1f} points of error, in {sum(calls)} calls.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("work", type=Path)
    parser.add_argument("--documents", type=int, default=24)
    parser.add_argument("--calls", type=int, default=14, help="as a quick build gives its traps")
    parser.add_argument("--stack", type=int, default=3)
    parser.add_argument("--seed", type=int, default=3302)
    arguments = parser.parse_args()
    with open_engine(EngineSpec("rapidocr")) as engine:
        compare(arguments, Asker(engine, ("eng",), arguments.work))
