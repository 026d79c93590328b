"""Who proposes the next pages: evolution, or the random baseline."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from tashif.degrade_img.effect import Wear
from tashif.degrade_img.effects import idle_effects
from tashif.degrade_img.pipeline import effect_of
from tashif.degrade_img.scenes import SCENES, Scene
from tashif.render.shaping import UndrawableError
from tashif.search.archive import Archive, Cell
from tashif.search.mutation import (
    crossed,
    figure_pairs,
    mutated,
    random_recipe,
    steered,
    traded,
    with_figures_of,
    with_new_figures,
)
from tashif.search.recipe import Recipe
from tashif.search.rungs import TOP_RUNG, middle_of, rung_of
from tashif.search.trials import Attempt, Legible, Trials
from tashif.search.writing import with_another_edit

STRENGTHS = {1: 0.08, 2: 0.15, 3: 0.22, 4: 0.3}  # a first guess at each rung's severities
NEAR_THE_LIMIT = 0.94  # the load that steering aims at
# How a severity has to change with the wished change of its load, as a power.
RESPONSES: dict[Wear, float] = {"sharpness": 1.1, "clarity": 0.7, "figures": 0.8}
PARENT_ODDS = (0.45, 0.5, 0.05)  # a family's top elite, the hardest page of all, any of its elites
LAGGING = 0.75  # of the best fitness: below it, a family borrows from the hardest page


class RandomBreeder:
    """Pages of the same scenes, effects and edits, drawn without regard to any result."""

    def __init__(self, trials: Trials, scenes: Sequence[Scene], rng: Random) -> None:
        self._trials = trials
        self._scenes = scenes
        self._rng = rng
        self.families = list(dict.fromkeys(scene.family for scene in scenes))

    def child(self, family: str, archive: Archive[Legible]) -> Recipe:
        rung = self._rng.randint(1, TOP_RUNG)
        return self._fresh(self._rng.choice(self._scenes_of(family)), rung)

    def _scenes_of(self, family: str) -> list[Scene]:
        return [scene for scene in self._scenes if scene.family == family]

    def _fresh(self, scene: Scene, rung: int) -> Recipe:
        recipe = random_recipe(scene, STRENGTHS[rung], self._rng)
        for _ in range(self._rng.randint(0, min(rung, 2))):
            recipe = self._edited(recipe)
        return self._without_idle_steps(recipe)

    def _edited(self, recipe: Recipe) -> Recipe:
        source = self._trials.workbench.source
        return replace(recipe, writing=with_another_edit(source, recipe.writing, self._rng))

    def _without_idle_steps(self, recipe: Recipe) -> Recipe:
        """A stamp that found no room is no step, nor is wear on figures that are not there."""
        workbench = self._trials.workbench
        try:
            drawing = workbench.drawing(recipe)
            unstamped = workbench.drawing(Recipe(recipe.writing))
        except UndrawableError:
            return recipe  # its trial refuses it
        idle = idle_effects(drawing.sheet)
        steps = [step for step in recipe.pixels if step.effect not in idle]
        if drawing is unstamped:
            steps = [step for step in steps if not effect_of(step).write]
        return replace(recipe, pixels=tuple(steps))


def _unspent(page: Legible) -> float:
    """The odds that figures can still add to the error, of which they hold two fifths."""
    return 0.9 - 2 * page.fitness


@dataclass(frozen=True, slots=True)
class _Lead:
    """A family's latest child, and what it was meant to reach."""

    recipe: Recipe
    rung: int
    steps_left: int


class EvolvingBreeder(RandomBreeder):
    """Steers toward empty cells by the judge's loads, and mutates the elites of filled ones."""

    def __init__(
        self,
        trials: Trials,
        scenes: Sequence[Scene],
        rng: Random,
        rungs: Sequence[int],
        reads_to_fill: float,
    ) -> None:
        """After `reads_to_fill` pages, it fills a cell only if its rung has no page at all."""
        super().__init__(trials, scenes, rng)
        self._rungs = rungs
        self._reads_to_fill = reads_to_fill
        self._leads: dict[str, _Lead] = {}
        self._starts: Counter[Cell] = Counter()
        self._scene_uses: Counter[str] = Counter()
        self._tried_on_figures: set[tuple[str, ...]] = set()

    def child(self, family: str, archive: Archive[Legible]) -> Recipe:
        lead = self._follow(family, archive) or self._fill(family, archive)
        lead = lead or self._vary(family, archive)
        recipe = replace(lead.recipe, writing=lead.recipe.writing[: lead.rung])
        self._leads[family] = lead = replace(lead, recipe=self._without_idle_steps(recipe))
        return lead.recipe

    def _follow(self, family: str, archive: Archive[Legible]) -> _Lead | None:
        """Corrects the last child's aim, if it was refused or its cell is still empty."""
        lead = self._leads.get(family)
        attempt = self._trials.attempts.get(lead.recipe) if lead else None
        if not lead or not attempt or not lead.steps_left or attempt.refusal == "undrawable":
            return None
        if not attempt.refusal and Cell(family, lead.rung) in archive.cells:
            return None
        return _Lead(self._aimed(attempt, lead.rung), lead.rung, lead.steps_left - 1)

    def _fill(self, family: str, archive: Archive[Legible]) -> _Lead | None:
        empty = [Cell(family, r) for r in self._rungs if Cell(family, r) not in archive.cells]
        if self._trials.read >= self._reads_to_fill and len(empty) < len(self._rungs):
            empty = [
                cell for cell in empty if all(cell.rung != held.rung for held in archive.cells)
            ]
        if not empty:
            return None
        cell = min(empty, key=lambda cell: (self._starts[cell], -cell.rung))
        # A cell that may be out of reach must not use up the budget.
        if len(empty) < len(self._rungs) and self._rng.random() * self._starts[cell] > 0.4:
            return None
        self._starts[cell] += 1
        scenes = self._scenes_of(family)
        scene = min(self._rng.sample(scenes, len(scenes)), key=lambda s: self._scene_uses[s.name])
        self._scene_uses[scene.name] += 1
        return _Lead(self._fresh(scene, cell.rung), cell.rung, cell.rung + 1)

    def _vary(self, family: str, archive: Archive[Legible]) -> _Lead:
        rng, best = self._rng, archive.hardest[0]
        elites = [elite for elite in archive.elites() if elite.cell.family == family]
        parent = rng.choices([elites[-1], best, rng.choice(elites)], PARENT_ODDS)[0]
        recipe, rung = parent.recipe, parent.cell.rung
        if parent is best or parent is elites[-1]:
            rung = max(self._rungs)
        if rung == TOP_RUNG and parent.fitness < LAGGING * best.fitness and rng.random() < 0.6:
            recipe = with_figures_of(best.recipe, self._in_any_scene(recipe, family), rng)
        if recipe == parent.recipe:
            recipe = self._changed(parent, archive)
        while recipe == parent.recipe or (recipe in self._trials.attempts and rng.random() < 0.9):
            recipe = mutated(recipe, rng)
        return _Lead(recipe, rung, 2)

    def _in_any_scene(self, recipe: Recipe, family: str) -> Recipe:
        """The recipe, or a new one of its family: a line of descent can be stuck in its scene."""
        if self._rng.random() < 0.5:
            return recipe
        return self._fresh(self._rng.choice(self._scenes_of(family)), TOP_RUNG - 1)

    def _changed(self, parent: Legible, archive: Archive[Legible]) -> Recipe:
        rng, recipe = self._rng, parent.recipe
        roll = rng.random()
        # While few values are misread there is no slope to climb, so the figures are tried anew.
        idle = idle_effects(parent.print.drawing.sheet)
        pairs = figure_pairs(SCENES[recipe.scene], idle)
        pairs = [pair for pair in pairs if pair not in self._tried_on_figures]
        if pairs and parent.cell.rung >= TOP_RUNG - 1 and rng.random() < _unspent(parent):
            pair = rng.choice(pairs)
            self._tried_on_figures.add(pair)
            return with_new_figures(recipe, pair, STRENGTHS[TOP_RUNG], rng)
        if roll < 0.25:
            return self._edited(replace(recipe, writing=recipe.writing[: parent.cell.rung - 1]))
        if roll < 0.35:
            return crossed(recipe, rng.choice(archive.hardest).recipe, rng)
        if roll < 0.5:
            return traded(recipe, rng.random() < _unspent(parent), rng)
        if roll < 0.65:
            return self._aimed(parent.attempt, parent.cell.rung)
        return mutated(recipe, rng)

    def _aimed(self, attempt: Attempt, rung: int) -> Recipe:
        """Toward the rung's damage, as far as each load leaves room."""
        wish = 1.7 if rung == TOP_RUNG else (middle_of(rung) / max(attempt.damage, 0.004)) ** 0.6
        factors = {
            wear: (NEAR_THE_LIMIT / max(attempt.loads.get(wear, NEAR_THE_LIMIT), 0.3)) ** response
            for wear, response in RESPONSES.items()
        }
        if factors["clarity"] < 1:  # blur makes noise worse, so part of the blame is its
            factors["sharpness"] = min(factors["sharpness"], factors["clarity"] ** 0.4)
        # What wears the page wears its figures too.
        room = factors["figures"]
        share = 0.7 if room > 1 else 1.0
        factors = {w: f if w == "figures" else min(f, room**share) for w, f in factors.items()}
        if not attempt.refusal and rung_of(attempt.damage) < rung and max(factors.values()) < 1.1:
            return mutated(attempt.recipe, self._rng)  # at every limit, and still short
        factors["surface"] = min(factors.values()) ** 0.3 if attempt.refusal else min(wish, 1.2)
        factors = {wear: max(0.6, min(wish, factor)) for wear, factor in factors.items()}
        return steered(attempt.recipe, factors, self._rng)
