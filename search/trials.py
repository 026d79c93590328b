"""Tries page recipes: damage, judge, and only then pay for a reading."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from tashif.degrade_img.effect import Wear
from tashif.degrade_img.scenes import SCENES
from tashif.render.shaping import UndrawableError
from tashif.search.archive import Cell
from tashif.search.recipe import Recipe
from tashif.search.results import SearchCounts
from tashif.search.rungs import rung_of
from tashif.search.targets import Target
from tashif.search.workbench import Print, Workbench

# Where a reader makes no error yet, the damage itself gives the search a slope to climb.
DAMAGE_WEIGHT = 0.15


@dataclass(frozen=True, slots=True)
class Attempt:
    """How a recipe fared, refused or not."""

    recipe: Recipe
    damage: float = 0.0
    loads: Mapping[Wear, float] = field(default_factory=dict)
    refusal: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Legible:
    """A page that passed every check and was read."""

    attempt: Attempt
    print: Print
    error: float
    fitness: float
    reply: str = ""  # of a target engine

    @property
    def recipe(self) -> Recipe:
        return self.attempt.recipe

    @property
    def cell(self) -> Cell:
        return Cell(SCENES[self.recipe.scene].family, rung_of(self.attempt.damage))

    @property
    def steps(self) -> int:
        return self.recipe.steps

    @property
    def digest(self) -> str:
        return self.recipe.digest


class Trials:
    def __init__(self, workbench: Workbench, target: Target) -> None:
        self.workbench = workbench
        self._target = target
        self.attempts: dict[Recipe, Attempt] = {}
        self.read = 0
        print, verdict = workbench.undamaged()
        error, reply = target(print, verdict)
        self.clean = Legible(Attempt(Recipe()), print, error, 0.0, reply)

    def __call__(self, recipe: Recipe) -> Legible | None:
        if recipe in self.attempts:
            return None
        try:
            print = self.workbench.print(recipe)
        except UndrawableError:
            self.attempts[recipe] = Attempt(recipe, refusal="undrawable")
            return None
        verdict = print.verdict()
        rung = rung_of(verdict.damage)
        refusal = None
        if not verdict.legible:
            refusal = verdict.worst.check
        elif rung < max(1, len(recipe.writing)):
            refusal = "too mild"
        attempt = Attempt(recipe, verdict.damage, verdict.loads, refusal)
        self.attempts[recipe] = attempt
        if refusal:
            return None
        self.read += 1
        error, reply = self._target(print, verdict)
        fitness = error - self.clean.error + DAMAGE_WEIGHT * verdict.damage
        return Legible(attempt, print, error, round(fitness, 6), reply)

    def counts(self) -> SearchCounts:
        attempts = self.attempts.values()
        proposed = Counter(step.effect for attempt in attempts for step in attempt.recipe.pixels)
        refused = Counter(attempt.refusal for attempt in attempts if attempt.refusal)
        return SearchCounts(
            tried=len(attempts),
            read=self.read,
            proposed=dict(sorted(proposed.items())),
            refused=dict(sorted(refused.items())),
        )
