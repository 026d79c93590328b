"""Ways to make a page recipe: at random, by a small change, by crossing, or by steering.

Each takes the recipe's scene as it applies to the page's medium, and stays within it.
"""

import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from random import Random

from tashif.degrade_img.effect import Wear
from tashif.degrade_img.effects import EFFECTS
from tashif.degrade_img.pipeline import in_physical_order
from tashif.degrade_img.scenes import Scene
from tashif.degrade_img.step import Damage
from tashif.search.page_tuning import TUNING
from tashif.search.recipe import Recipe


def with_steps(recipe: Recipe, steps: Iterable[Damage]) -> Recipe:
    tidy = (replace(s, severity=round(min(1.0, max(TUNING.mildest, s.severity)), 2)) for s in steps)
    return replace(recipe, pixels=in_physical_order(tidy))


def _step(effect: str, severity: float, rng: Random) -> Damage:
    return Damage(effect, severity, rng.getrandbits(31))


def _step_around(effect: str, strength: float, rng: Random) -> Damage:
    usual = strength * TUNING.tolerance[EFFECTS[effect].wears]
    return _step(effect, usual * rng.uniform(1 - TUNING.spread, 1 + TUNING.spread), rng)


def random_recipe(scene: Scene, strength: float, rng: Random) -> Recipe:
    """A scene's own effects and a few of its others, at severities around `strength`."""
    room = max(0, min(TUNING.most_steps - len(scene.always), len(scene.sometimes)))
    most = min(room, math.ceil(strength * TUNING.steps_per_strength))
    count = rng.randint(most // 2, most)
    effects = (*scene.always, *rng.sample(scene.sometimes, count))
    return with_steps(Recipe(scene=scene.name), (_step_around(e, strength, rng) for e in effects))


def gentle_recipe(scene: Scene, share: float, rng: Random) -> Recipe:
    """For frail print: a share of the scene's gentle effects, and little of the rest."""
    gentle, spread = TUNING.gentle, TUNING.gentle_spread
    chosen = [e for e in scene.sometimes if e in gentle and rng.random() < TUNING.gentle_odds]
    steps = (
        _step(effect, share * gentle[effect] * rng.uniform(1 - spread, 1 + spread), rng)
        if effect in gentle
        else _step_around(effect, TUNING.strengths[2], rng)
        for effect in (*scene.always, *chosen)[: TUNING.most_steps]
    )
    return with_steps(Recipe(scene=scene.name), steps)


def _unused(recipe: Recipe, scene: Scene) -> list[str]:
    used = {step.effect for step in recipe.pixels}
    return [effect for effect in scene.sometimes if effect not in used]


def _with_new(recipe: Recipe, scene: Scene, step: Damage, rng: Random) -> Recipe:
    """A full recipe gives up one of the steps that its scene can do without."""
    steps = [own for own in recipe.pixels if own.effect != step.effect]
    if len(steps) >= TUNING.most_steps:
        steps.remove(rng.choice([s for s in steps if s.effect not in scene.always]))
    return with_steps(recipe, [*steps, step])


def mutated(recipe: Recipe, scene: Scene, rng: Random) -> Recipe:
    steps = list(recipe.pixels)
    # Late steps are a cheap choice, since the stages before them are reused.
    (place,) = rng.choices(range(len(steps)), range(1, len(steps) + 1))
    (move,) = rng.choices(("add", "drop", "reseed", "nudge"), TUNING.mutation_odds)
    step = steps[place]
    if move == "add" and (unused := _unused(recipe, scene)):
        added = _step_around(rng.choice(unused), TUNING.added_strength, rng)
        return _with_new(recipe, scene, added, rng)
    if move == "drop" and step.effect not in scene.always:
        del steps[place]
    elif move == "nudge":
        steps[place] = replace(step, severity=step.severity + rng.gauss(*TUNING.nudge))
    else:
        steps[place] = _step(step.effect, step.severity, rng)
    return with_steps(recipe, steps)


def thinned(recipe: Recipe, scene: Scene, rng: Random) -> Recipe:
    """Without half of the steps that its scene can do without."""
    spare = [step for step in recipe.pixels if step.effect not in scene.always]
    dropped = rng.sample(spare, math.ceil(len(spare) / 2))
    return with_steps(recipe, (step for step in recipe.pixels if step not in dropped))


def traded(recipe: Recipe, scene: Scene, rng: Random) -> Recipe:
    """More blur for less noise and fading, or the reverse."""
    sharpness, clarity = rng.sample(TUNING.trade, 2)
    return steered(recipe, scene, {"sharpness": sharpness, "clarity": clarity}, rng)


def crossed(recipe: Recipe, scene: Scene, mate: Recipe, rng: Random) -> Recipe:
    """Takes some of the mate's steps that suit the scene."""
    for step in mate.pixels:
        if rng.random() < TUNING.crossing_share and step.effect in scene.effects:
            recipe = _with_new(recipe, scene, step, rng)
    return recipe


def steered(recipe: Recipe, scene: Scene, factors: Mapping[Wear, float], rng: Random) -> Recipe:
    """Multiplies each severity by the factor for what its effect wears.

    Where a kind of wear is to grow a lot and has little to grow with, it also gains an effect.
    """
    steps = []
    for step in recipe.pixels:
        factor = factors.get(EFFECTS[step.effect].wears, 1)
        severity = step.severity * factor
        if 1 <= factor < 1 + TUNING.dead_band:
            steps.append(step)
        elif severity >= 2 * TUNING.mildest or step.effect in scene.always:
            steps.append(replace(step, severity=severity))
    recipe = with_steps(recipe, steps)
    for wear, factor in factors.items():
        own = [s.severity for s in recipe.pixels if EFFECTS[s.effect].wears == wear]
        unused = [name for name in _unused(recipe, scene) if EFFECTS[name].wears == wear]
        is_spent = not own or max(own) >= 1
        if unused and factor > TUNING.growth and (is_spent or rng.random() < TUNING.gaining_odds):
            added = _step_around(rng.choice(unused), TUNING.added_strength, rng)
            recipe = _with_new(recipe, scene, added, rng)
    return recipe
