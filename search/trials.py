"""Tries page recipes: damage, judge, and only then pay for a reading."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from tashif.degrade_img.effect import Wear
from tashif.degrade_img.scenes import SCENES
from tashif.errors import EngineError
from tashif.render.shaping import UndrawableError
from tashif.search.archive import Cell
from tashif.search.recipe import Recipe
from tashif.search.replayer import Print, Replayer
from tashif.search.results import SearchCounts
from tashif.search.rungs import rung_of
from tashif.search.targets import GuidedTarget, Misreading, Target, Told
from tashif.validate.legibility.judge import Verdict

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
    verdict: Verdict
    error: float
    fitness: float
    reply: str = ""  # of a target engine

    @property
    def recipe(self) -> Recipe:
        return self.attempt.recipe

    @property
    def cell(self) -> Cell:
        if self.recipe.traps:
            return Cell(self.recipe.traps[0].name, 0)
        return Cell(SCENES[self.recipe.scene].family, rung_of(self.attempt.damage))

    @property
    def steps(self) -> int:
        return self.recipe.steps

    @property
    def digest(self) -> str:
        return self.recipe.digest


class Trials:
    def __init__(self, replayer: Replayer, target: Target) -> None:
        self.replayer = replayer
        self._target = target
        self.attempts: dict[Recipe, Attempt] = {}
        self.is_guided = isinstance(target, GuidedTarget)
        self.read = 0
        self.failures: list[EngineError] = []
        print, verdict = replayer.undamaged()
        error, reply = self._awaited(target(print, verdict)) or Misreading(0.0)
        self.clean = Legible(Attempt(Recipe()), print, verdict, error, 0.0, reply)

    def tell(self, recipes: Sequence[Recipe]) -> list[Legible | None]:
        """The target reads each legible page while the next ones are being made."""
        asked = []
        for page in map(self.check, recipes):
            self.read += page is not None
            asked.append(page and (page, self._target(page.print, page.verdict)))
        return [each and self._scored(*each) for each in asked]

    def check(self, recipe: Recipe) -> Legible | None:
        """Its page if that is legible, without a reading."""
        if recipe in self.attempts:
            return None
        try:
            print = self.replayer.print(recipe)
            verdict = print.verdict()
            refusal = None if verdict.legible else verdict.worst.check
            if not refusal and recipe.traps:
                twin = self.replayer.print(recipe.twin).verdict()
                refusal = None if twin.legible else twin.worst.check
            elif not refusal and rung_of(verdict.damage) < max(1, len(recipe.writing)):
                refusal = "too mild"
        except UndrawableError:
            self.attempts[recipe] = Attempt(recipe, refusal="undrawable")
            return None
        self.attempts[recipe] = attempt = Attempt(recipe, verdict.damage, verdict.loads, refusal)
        return None if refusal else Legible(attempt, print, verdict, 0.0, 0.0)

    def _scored(self, page: Legible, told: Told) -> Legible | None:
        if (misreading := self._awaited(told)) is None:
            self.attempts[page.recipe] = replace(page.attempt, refusal="target failed")
            return None
        error, reply = misreading
        fitness = error - self.clean.error + DAMAGE_WEIGHT * page.attempt.damage
        return replace(page, error=error, fitness=round(fitness, 6), reply=reply)

    def _awaited(self, told: Told) -> Misreading | None:
        """A call that fails costs its page. A crash or a time-out is never a reading."""
        try:
            return told()
        except EngineError as error:
            self.failures.append(error)
            return None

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
