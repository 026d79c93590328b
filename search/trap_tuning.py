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
    batch: int = 4  # pages that it is asked about together
    tries_per_read: int = 4
    kept_hardest: int = 3
    easing_odds: float = 0.8  # that a refused recipe is eased, and not given up
    best_odds: float = 0.75  # that the hardest page is the parent, and not any cell's
    # Of another trap, a cross, a layout step, more wear and a mutation.
    change_odds: tuple[float, ...] = (0.25, 0.15, 0.2, 0.25, 0.15)
    hardening: float = 1.5
    layouts: tuple[tuple[StepName, tuple[float | str, ...]], ...] = (
        ("density", (1.5, 2.0, 3.0)),
        ("ruling", ("plain", "grid", "columns")),
    )


TUNING = TrapTuning()
