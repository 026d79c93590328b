"""Every trap by name, and several of them on one page."""

from collections.abc import Callable, Sequence
from random import Random

from tashif.traps import codes, figures, losses, page, rows, words
from tashif.traps.site import Site
from tashif.traps.step import TrapStep

Trap = Callable[[Site, Random], TrapStep | None]  # None where the page has no place for it

TRAPS: dict[str, Trap] = {
    "small_print": page.small_print,
    "turned": page.turned,
    "repeated_digits": codes.repeated_digits,
    "indic_digits": page.indic_digits,
    "random_codes": codes.random_codes,
    "similar_rows": rows.similar_rows,
    "altered_word": words.altered_word,
    "empty_cells": losses.empty_cells,
    "wrong_sum": figures.wrong_sum,
    "corrected": figures.corrected,
    "decoy": figures.decoy,
    "hidden": losses.hidden,
}
_WITHOUT_REDRAWING = ("turned", "hidden")


def stacked(
    site: Site, names: Sequence[str], count: int, rng: Random, kept: Sequence[TrapStep] = ()
) -> tuple[TrapStep, ...]:
    """`kept`, then as many of `names` as have a place on the page, up to `count` in all."""
    steps = list(kept)
    for name in names:
        is_possible = site.page is not None or name in _WITHOUT_REDRAWING
        if is_possible and len(steps) < count and all(step.name != name for step in steps):
            steps += filter(None, [TRAPS[name](site.without(steps), rng)])
    return tuple(steps)
