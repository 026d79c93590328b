"""The search for trapped pages. Each trap has a cell, so that no cheap win crowds out the rest."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from math import ceil
from random import Random

from tashif.degrade_img.effect import Wear
from tashif.degrade_img.scenes import Scene
from tashif.documents.seeds import derive_seed
from tashif.render.layout_steps import LayoutStep
from tashif.render.shaping import UndrawableError
from tashif.search.archive import Archive, Cell
from tashif.search.loop import evolve
from tashif.search.mutation import crossed, mutated, random_recipe, steered, traded, with_steps
from tashif.search.recipe import Recipe
from tashif.search.settings import SearchSettings
from tashif.search.trap_tuning import TUNING
from tashif.search.trials import Legible, Trials
from tashif.traps.stacks import stacked
from tashif.traps.step import TrapStep
from tashif.validate.legibility.judge import Verdict

_STEERED: tuple[Wear, ...] = ("sharpness", "clarity")  # both wear the figures too


def search_traps(
    trials: Trials,
    settings: SearchSettings,
    scenes: Sequence[Scene],
    reads: int = 0,
    first: Sequence[Recipe] = (),
    most: int | None = None,
) -> list[Legible]:
    """The hardest page for each trap that has a place, with up to `reads` pages read.

    `first` are recipes that were hard on other documents. Their traps are set anew, by name.
    """
    if not settings.traps:
        return []
    rng = Random(derive_seed(settings.seed, trials.replayer.source.id, "traps"))
    emitter = _TrapEmitter(trials, settings, scenes, rng)
    archive: Archive[Legible] = Archive(TUNING.kept_hardest)
    last_read, rounds = trials.read + reads, iter(range(TUNING.tries_per_read * reads))
    waiting = [*filter(None, map(emitter.adopted, first))] if settings.strategy == "evolve" else []

    batch = min(TUNING.batch, ceil(reads / TUNING.least_generations))

    def emit(archive: Archive[Legible]) -> list[Recipe]:
        room = min(batch, last_read - trials.read) if emitter.leads else 0
        is_late = last_read - trials.read < reads / 2
        return [
            emitter.at_limit(waiting.pop(0)) if waiting else emitter.child(archive, is_late)
            for _ in islice(rounds, room)
        ]

    for _ in evolve(archive, emit, trials.tell):
        pass
    unread = [lead for lead in emitter.leads if Cell(lead, 0) not in archive.cells]
    if most:
        rng.shuffle(unread)
    return [*archive.elites(), *islice(filter(None, map(emitter.legible, unread)), most)]


class _TrapEmitter:
    """A recipe's first trap is its lead, which names its cell."""

    def __init__(
        self, trials: Trials, settings: SearchSettings, scenes: Sequence[Scene], rng: Random
    ) -> None:
        self._trials, self._settings, self._rng = trials, settings, rng
        self._scenes = {scene.name: scene for scene in scenes}
        self._site = trials.replayer.source.trap_site(trials.clean.print.drawing.page)
        self.leads = [name for name in settings.traps if stacked(self._site, [name], 1, rng)]
        self._untried = list(self.leads)

    def legible(self, lead: str) -> Legible | None:
        """Without a reader: the stack that was measured to be hardest, on as much of a photo as
        leaves it and its twin legible."""
        photos = [scene for scene in self._scenes.values() if scene.family == "camera"]
        scene = self._rng.choice(photos or list(self._scenes.values()))
        strength = TUNING.strengths[min(self._settings.stack, len(TUNING.strengths)) - 1]
        recipe = random_recipe(scene, strength, self._rng)
        for _ in range(TUNING.fresh_starts):
            recipe = self._trapped(recipe, [lead, *self._settings.traps])
            milder = recipe
            for _ in range(TUNING.easings):
                if page := self._trials.check(milder):
                    return page
                milder = self._eased(milder)
            if page := self._trials.check(replace(recipe, scene="", pixels=())):
                return page
        return None

    def child(self, archive: Archive[Legible], is_late: bool) -> Recipe:
        rng, names = self._rng, self._settings.traps
        if self._settings.strategy == "random":
            return self._trapped(self._fresh(), rng.sample(self.leads, len(self.leads)))
        parents = [page for page in archive.hardest if self._misleads(page)]
        opens_cell = bool(self._untried) and not (is_late and parents)
        lead = self._untried.pop(0) if opens_cell else rng.choice(self.leads)
        if not parents or (opens_cell and rng.random() < TUNING.fresh_odds):
            # The stack that was measured to be hardest has the first turn.
            others = rng.sample(names, len(names)) if archive.hardest else names
            return self.at_limit(self._trapped(self._fresh(), [lead, *others]))
        if opens_cell:
            return self.at_limit(self._led_by(lead, parents[0].recipe))
        parent = parents[0] if rng.random() < TUNING.best_odds else rng.choice(parents)
        return self.at_limit(self._varied(parent.recipe, rng.choice(parents).recipe))

    def adopted(self, recipe: Recipe) -> Recipe | None:
        names = [step.name for step in recipe.traps if step.name in self.leads]
        if not names or recipe.scene not in self._scenes:
            return None
        return self._trapped(recipe, [*names, *self._settings.traps])

    def at_limit(self, recipe: Recipe) -> Recipe:
        """With as much damage as leaves it and its twin legible. The judge costs no call."""
        replayer, scene = self._trials.replayer, self._scenes[recipe.scene]
        passed: dict[Recipe, float] = {}
        for _ in range(TUNING.steerings):
            try:
                verdict = replayer.print(recipe).verdict()
            except UndrawableError:
                break
            if verdict.legible and recipe not in self._trials.attempts:
                passed[recipe] = sum(verdict.loads.values())
            recipe = steered(recipe, scene, _factors(verdict), self._rng)
        ranked = sorted(passed, key=passed.__getitem__, reverse=True)
        return next((r for r in ranked if replayer.print(r.twin).verdict().legible), recipe)

    def _misleads(self, page: Legible) -> bool:
        """A smaller gain than a wrong value's is noise, and its offspring would be no harder."""
        fields = self._trials.clean.print.drawing.page.fields
        values = sum(bool(f.path) for f in fields) or sum(len(f.text.split()) for f in fields)
        return page.error - self._trials.clean.error >= TUNING.least_gain / max(1, values)

    def _led_by(self, lead: str, recipe: Recipe) -> Recipe:
        """The other traps stay on the very values that they had, since those were misread."""
        others = [step for step in recipe.traps if step.name != lead]
        kept = self._rng.sample(others, min(len(others), self._settings.stack - 1))
        led = self._trapped(recipe, [lead], kept)
        return replace(led, traps=(*led.traps[len(kept) :], *kept)) if led.traps else recipe

    def _fresh(self) -> Recipe:
        """Any damage and layout, without traps."""
        rng = self._rng
        scene = rng.choice(list(self._scenes.values()))
        recipe = random_recipe(scene, rng.uniform(*TUNING.searched_strengths), rng)
        steps = [LayoutStep(name, rng.choice(values)) for name, values in TUNING.layouts]
        layout = (step for step in steps if self._site.page and rng.random() < TUNING.layout_odds)
        return replace(recipe, layout=tuple(layout))

    def _varied(self, recipe: Recipe, mate: Recipe) -> Recipe:
        rng, scene = self._rng, self._scenes[recipe.scene]
        names, others = self._settings.traps, [step.name for step in mate.traps]
        (change,) = rng.choices(("trap", "cross", "layout", "trade", "mutate"), TUNING.change_odds)
        if change == "trap":  # one is set anew, or gives its place to another
            dropped = rng.choice(recipe.traps)
            kept = [step for step in recipe.traps if step is not dropped]
            if dropped is recipe.traps[0]:
                return self._trapped(recipe, [*(step.name for step in recipe.traps), *names])
            return self._trapped(recipe, rng.sample(names, len(names)), kept)
        if change == "cross" and mate != recipe:
            mixed = crossed(recipe, scene, mate, rng)
            return self._trapped(mixed, [*others, *names], recipe.traps[:1])
        if change == "layout" and self._site.page:
            name, values = rng.choice(TUNING.layouts)
            layout = [step for step in recipe.layout if step.name != name]
            return replace(recipe, layout=(*layout, LayoutStep(name, rng.choice(values))))
        if change == "trade":
            return traded(recipe, scene, rng)
        return mutated(recipe, scene, rng)

    def _trapped(
        self, recipe: Recipe, names: Sequence[str], kept: Sequence[TrapStep] = ()
    ) -> Recipe:
        traps = stacked(self._site, names, self._settings.stack, self._rng, kept)
        layout = [step for step in recipe.layout if step.name != "digits"]
        if any(step.name == "indic_digits" for step in traps):  # so that the twin has none
            layout.append(LayoutStep("digits", "western"))
        return replace(recipe, writing=(), traps=traps, layout=tuple(layout))

    def _eased(self, recipe: Recipe) -> Recipe:
        milder = (replace(s, severity=s.severity * TUNING.easing) for s in recipe.pixels)
        return with_steps(recipe, milder)


def _factors(verdict: Verdict) -> dict[Wear, float]:
    """For the severities of each kind of wear, to bring its load near the judge's limit."""
    least, most = TUNING.factors
    factors: dict[Wear, float] = {"surface": TUNING.surface_factors[verdict.legible]}
    for wear in _STEERED:
        load = max(verdict.loads.get(wear, 0), verdict.loads.get("figures", 0), TUNING.least_load)
        factors[wear] = min(most, max(least, TUNING.aimed_load / load))
    return factors
