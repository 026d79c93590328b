"""What was hardest for a target on the documents so far, to be tried first on the next."""

from dataclasses import replace
from heapq import nlargest
from itertools import islice

from tashif.dataset.schema import Annotation
from tashif.dataset.writer import SetWriter
from tashif.search.recipe import Recipe
from tashif.traps.step import TrapStep

_MOST_HINTS = 2  # with traps, and as many without


def hardest_recipes(writer: SetWriter, documents: int) -> tuple[Recipe, ...]:
    """Of the first documents: each one's best, without what only fits its own text."""
    best: dict[bool, list[tuple[float, str]]] = {True: [], False: []}
    for entry in islice(writer.entries(), documents):
        clean = {s.page: s.error or 0 for s in entry.samples if s.rung == 0 and not s.traps}
        for is_trapped, found in best.items():
            gains = [
                (sample.error - clean.get(sample.page, 0), sample.annotation)
                for sample in entry.samples
                if sample.error and sample.annotation and bool(sample.traps) == is_trapped
            ]
            found += nlargest(1, gains)
    paths = [
        path for found in best.values() for gain, path in nlargest(_MOST_HINTS, found) if gain > 0
    ]
    recipes = (Annotation.model_validate_json(writer.read(path)).recipe for path in paths)
    return tuple(
        replace(recipe, writing=(), traps=tuple(TrapStep(trap.name) for trap in recipe.traps))
        for recipe in recipes
        if recipe
    )
