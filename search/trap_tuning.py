"""The tuning numbers of the search for traps. They change what a seed builds, but no stored set."""

from dataclasses import dataclass

from tashif.render.layout_steps import StepName


@dataclass(frozen=True, slots=True)
class TrapTuning:
    strengths: tuple[float, ...] = (0.1, 0.14, 0.18)  # of the damage under 1, 2, or more traps
    easing: float = 0.6  # the factor for a refused page's severities
    easings: int = 3  # before a page goes without damage
    fresh_starts: int = 2  # with the traps set anew, if even that is refused
    # With a target
    batch: int = 4  # the most pages that it is asked about together
    least_generations: int = 4  # so that even a few calls learn from each other
    tries_per_read: int = 4
    kept_hardest: int = 3
    searched_strengths: tuple[float, float] = (0.1, 0.4)  # of a new recipe's damage
    layout_odds: float = 0.5  # of each layout step in a new recipe
    least_gain: float = 0.25  # of a parent, in values; a wrong one adds 0.5 or more
    fresh_odds: float = 0.5  # that a new cell starts anew, and not from the hardest page
    best_odds: float = 0.75  # that the hardest page is the parent, and not any of the hardest
    # Of another trap, a cross, a layout step, blur traded with noise, and a mutation.
    change_odds: tuple[float, ...] = (0.25, 0.15, 0.2, 0.25, 0.15)
    layouts: tuple[tuple[StepName, tuple[float | str, ...]], ...] = (
        ("density", (1.5, 2.0, 3.0)),
        ("ruling", ("plain", "grid", "columns")),
    )
    # Steering a page toward the judge's limits, before the target is asked
    steerings: int = 5
    aimed_load: float = 0.95
    least_load: float = 0.2  # a lower one says little about how far the limit is
    factors: tuple[float, float] = (0.5, 1.6)  # the least and the most, for a severity
    surface_factors: tuple[float, float] = (0.8, 1.2)  # after a refused page, and a legible one


TUNING = TrapTuning()
