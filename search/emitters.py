"""Emitters propose the next pages to try: by evolution, or at random as a baseline."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

from tashif.degrade_img.effect import Wear
from tashif.degrade_img.scenes import Scene
from tashif.search.archive import Archive, Cell
from tashif.search.mutation import (
    crossed,
    gentle_recipe,
    mutated,
    random_recipe,
    steered,
    thinned,
    traded,
)
from tashif.search.page_tuning import TUNING
from tashif.search.recipe import Recipe
from tashif.search.rungs import CUT_POINTS, TOP_RUNG, middle_of
from tashif.search.trials import Attempt, Legible, Trials
from tashif.search.writing import with_another_edit


class RandomEmitter:
    """Pages of the same scenes, effects and edits, drawn without regard to any result."""

    def __init__(self, trials: Trials, scenes: Sequence[Scene], rng: Random) -> None:
        self._trials = trials
        self._scenes = {scene.name: scene for scene in scenes}
        self._rng = rng
        self.families = list(dict.fromkeys(scene.family for scene in scenes))

    def child(self, family: str, archive: Archive[Legible]) -> Recipe:
        rung = self._rng.randint(1, TOP_RUNG)
        return self._fresh(self._rng.choice(self._scenes_of(family)), rung)

    def _scenes_of(self, family: str) -> list[Scene]:
        return [scene for scene in self._scenes.values() if scene.family == family]

    def _fresh(self, scene: Scene, rung: int, gently: bool = False) -> Recipe:
        strength = TUNING.strengths[rung]
        if gently:
            recipe = gentle_recipe(scene, strength / TUNING.strengths[TOP_RUNG], self._rng)
        else:
            recipe = random_recipe(scene, strength, self._rng)
        for _ in range(self._rng.randint(0, min(rung, TUNING.most_first_edits))):
            recipe = self._edited(recipe)
        return recipe

    def _edited(self, recipe: Recipe) -> Recipe:
        source = self._trials.replayer.source
        return replace(recipe, writing=with_another_edit(source, recipe.writing, self._rng))


@dataclass(frozen=True, slots=True)
class _Lead:
    """A family's latest child, and what it was meant to reach."""

    recipe: Recipe
    rung: int
    steps_left: int
    refused_at: float = math.inf  # the load of the page that it corrects, if that was refused


class EvolvingEmitter(RandomEmitter):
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

    def child(self, family: str, archive: Archive[Legible]) -> Recipe:
        lead = self._follow(family, archive) or self._fill(family, archive)
        lead = lead or self._vary(family, archive)
        recipe = replace(lead.recipe, writing=lead.recipe.writing[: lead.rung])
        self._leads[family] = replace(lead, recipe=recipe)
        return recipe

    def _follow(self, family: str, archive: Archive[Legible]) -> _Lead | None:
        """Corrects the last child's aim, if it was refused or its cell is still empty."""
        lead = self._leads.get(family)
        attempt = self._trials.attempts.get(lead.recipe) if lead else None
        if not lead or not attempt or not lead.steps_left or attempt.refusal == "undrawable":
            return None
        if not attempt.refusal and Cell(family, lead.rung) in archive.cells:
            return None
        recipe, load = self._aimed(attempt, lead.rung), _load(attempt)
        is_stuck = load > TUNING.near_miss and load - 1 > TUNING.stuck * (lead.refused_at - 1)
        if is_stuck or load > TUNING.hopeless:
            # One effect does harm at any severity, as a fold does that runs along a line of text.
            eased, recipe = recipe, thinned(recipe, self._scenes[recipe.scene], self._rng)
            if recipe == eased:  # the scene itself is too much, as a fax is for fine print
                self._scene_uses[recipe.scene] += len(self._rungs)
                return None
        return _Lead(recipe, lead.rung, lead.steps_left - 1, load if load > 1 else math.inf)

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
        if (
            len(empty) < len(self._rungs)
            and self._rng.random() * self._starts[cell] > TUNING.refill_odds
        ):
            return None
        self._starts[cell] += 1
        scenes = self._scenes_of(family)
        scene = min(self._rng.sample(scenes, len(scenes)), key=lambda s: self._scene_uses[s.name])
        self._scene_uses[scene.name] += 1
        gently = cell.rung >= TUNING.gentle_from and self._starts[cell] % 2 == 1
        return _Lead(self._fresh(scene, cell.rung, gently), cell.rung, cell.rung + 1)

    def _vary(self, family: str, archive: Archive[Legible]) -> _Lead:
        rng, best = self._rng, archive.hardest[0]
        elites = [elite for elite in archive.elites() if elite.cell.family == family]
        parent = rng.choices([elites[-1], best, rng.choice(elites)], TUNING.parent_odds)[0]
        rung = parent.cell.rung
        if parent is best or parent is elites[-1]:
            rung = max(self._rungs)
        lags = rung == TOP_RUNG and parent.fitness < TUNING.lagging * best.fitness
        if lags and rng.random() < TUNING.restart_odds:  # a line of descent is stuck in its scene
            fresh = self._fresh(rng.choice(self._scenes_of(family)), rung)
            return _Lead(fresh, rung, TUNING.corrections)
        climbs = parent.cell.rung < rung and rng.random() < TUNING.climbing_odds
        recipe = self._aimed(parent.attempt, rung) if climbs else self._changed(parent, archive)
        while recipe == parent.recipe or (
            recipe in self._trials.attempts and rng.random() < TUNING.novelty_odds
        ):
            recipe = mutated(recipe, self._scenes[recipe.scene], rng)
        return _Lead(recipe, rung, TUNING.corrections)

    def _changed(self, parent: Legible, archive: Archive[Legible]) -> Recipe:
        rng, recipe, scene = self._rng, parent.recipe, self._scenes[parent.recipe.scene]
        (change,) = rng.choices(("edit", "cross", "trade", "aim", "mutate"), TUNING.change_odds)
        if change == "edit":
            return self._edited(replace(recipe, writing=recipe.writing[: parent.cell.rung - 1]))
        if change == "cross":
            return crossed(recipe, scene, rng.choice(archive.hardest).recipe, rng)
        if change == "trade":
            return traded(recipe, scene, rng)
        if change == "aim":
            return self._aimed(parent.attempt, parent.cell.rung)
        return mutated(recipe, scene, rng)

    def _aimed(self, attempt: Attempt, rung: int) -> Recipe:
        """Toward the rung's damage, as far as each load leaves room."""
        scene = self._scenes[attempt.recipe.scene]
        least, wish = TUNING.factors
        if rung < TOP_RUNG:
            shortfall = middle_of(rung) / max(attempt.damage, TUNING.least_damage)
            wish = min(wish, shortfall**TUNING.damage_response)
        factors = _room(attempt)
        slowest, fastest = TUNING.surface_factors
        growth = min(fastest, slowest * max(1, min(factors.values())))
        load = _load(attempt)
        spare = (
            CUT_POINTS[rung - 1] / max(attempt.damage, TUNING.least_damage)
        ) ** TUNING.spare_response
        easing = min(TUNING.least_easing, max(load, 1) ** -TUNING.surface_blame, spare)
        factors["surface"] = easing if load > 1 else growth
        factors = {wear: max(least, min(wish, factor)) for wear, factor in factors.items()}
        aimed = steered(attempt.recipe, scene, factors, self._rng)
        return mutated(aimed, scene, self._rng) if aimed in self._trials.attempts else aimed


def _load(attempt: Attempt) -> float:
    return max(attempt.loads.values(), default=0)


def _room(attempt: Attempt) -> dict[Wear, float]:
    """The factors for blur and for noise that would bring a page near the judge's limits."""
    room = {
        wear: (TUNING.aimed_load / max(attempt.loads.get(wear, 0), TUNING.least_load)) ** response
        for wear, response in TUNING.responses.items()
    }
    figures = room.pop("figures")  # both wear them
    if room["clarity"] < 1:  # it is blur that leaves small dots too weak to stand noise
        room["sharpness"] = min(room["sharpness"], room["clarity"] ** TUNING.blur_blame)
    return {wear: min(factor, figures) for wear, factor in room.items()}
