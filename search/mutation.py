"""Ways to make a page recipe: at random, by a small change, by crossing, or by steering."""

from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from itertools import combinations
from random import Random

from tashif.degrade_img.effect import Wear
from tashif.degrade_img.effects import EFFECTS
from tashif.degrade_img.pipeline import in_physical_order
from tashif.degrade_img.scenes import SCENES, Scene
from tashif.degrade_img.step import Damage
from tashif.search.recipe import Recipe

MOST_STEPS = 9
MOST_ON_FIGURES = 2  # more would be a heap of filters that no form has met
MILDEST = 0.03
# How much severity each kind of wear can take, against the others.
TOLERANCE: dict[Wear, float] = {"sharpness": 0.85, "clarity": 0.85, "figures": 2.1, "surface": 2.0}


def with_steps(recipe: Recipe, steps: Iterable[Damage]) -> Recipe:
    tidy = (replace(s, severity=round(min(1.0, max(MILDEST, s.severity)), 2)) for s in steps)
    return replace(recipe, pixels=in_physical_order(tidy))


def _step(effect: str, severity: float, rng: Random) -> Damage:
    return Damage(effect, severity, rng.getrandbits(31))


def _step_around(effect: str, strength: float, rng: Random) -> Damage:
    return _step(effect, strength * TOLERANCE[EFFECTS[effect].wears] * rng.uniform(0.6, 1.4), rng)


def random_recipe(scene: Scene, strength: float, rng: Random) -> Recipe:
    """A scene's own effects and a few of its others, at severities around `strength`."""
    on_figures = [name for name in scene.sometimes if EFFECTS[name].wears == "figures"]
    others = [name for name in scene.sometimes if name not in on_figures]
    effects = [
        *scene.always,
        *rng.sample(on_figures, min(len(on_figures), rng.choice((0, 1, 2, 2, 2)))),
    ]
    room = max(0, min(MOST_STEPS - len(effects), len(others)))
    effects += rng.sample(others, rng.randint(min(2, room), room))
    steps = (_step_around(effect, strength, rng) for effect in effects)
    return with_steps(Recipe(scene=scene.name), steps)


def _unused(recipe: Recipe) -> list[str]:
    used = {step.effect for step in recipe.pixels}
    return [effect for effect in SCENES[recipe.scene].sometimes if effect not in used]


def _with_new(recipe: Recipe, step: Damage, rng: Random) -> Recipe:
    """A full recipe gives up one of the steps that its scene can do without."""
    steps = list(recipe.pixels)
    on_figures = [s for s in steps if EFFECTS[s.effect].wears == "figures"]
    if EFFECTS[step.effect].wears == "figures" and len(on_figures) >= MOST_ON_FIGURES:
        steps.remove(rng.choice(on_figures))
    if len(steps) >= MOST_STEPS:
        spare = [s for s in steps if s.effect not in SCENES[recipe.scene].always]
        plentiful = [s for s in spare if EFFECTS[s.effect].wears in ("clarity", "surface")]
        steps.remove(rng.choice(plentiful or spare))
    return with_steps(recipe, [*steps, step])


def mutated(recipe: Recipe, rng: Random) -> Recipe:
    steps = list(recipe.pixels)
    # Late steps are a cheap choice, since the stages before them are reused; figures a telling one.
    weights = [7 if EFFECTS[s.effect].wears == "figures" else n + 1 for n, s in enumerate(steps)]
    (place,) = rng.choices(range(len(steps)), weights)
    step, roll = steps[place], rng.random()
    if roll < 0.3 and (unused := _unused(recipe)):
        (effect,) = rng.choices(unused, [1 + 2 * (EFFECTS[e].wears == "figures") for e in unused])
        return _with_new(recipe, _step_around(effect, 0.3, rng), rng)
    if roll < 0.4 and step.effect not in SCENES[recipe.scene].always:
        del steps[place]
    elif roll < 0.65:
        steps[place] = _step(step.effect, step.severity, rng)
    else:
        steps[place] = replace(step, severity=step.severity + rng.gauss(0.12, 0.15))
    return with_steps(recipe, steps)


def traded(recipe: Recipe, for_figures: bool, rng: Random) -> Recipe:
    """More of one kind of wear, paid for with less of the others."""
    wears = sorted({EFFECTS[name].wears for name in SCENES[recipe.scene].effects})
    on_words = [wear for wear in wears if wear in ("sharpness", "clarity")]
    gaining: Wear = "figures" if for_figures and "figures" in wears else rng.choice(on_words)
    factors = {wear: 1.0 if wear == "surface" else 0.85 for wear in wears}
    return steered(recipe, {**factors, gaining: 1.4}, rng)


def crossed(recipe: Recipe, mate: Recipe, rng: Random) -> Recipe:
    """Takes each step of the mate that suits the recipe's scene, half of the time."""
    for step in mate.pixels:
        if rng.random() < 0.5 and step.effect in SCENES[recipe.scene].effects:
            others = [own for own in recipe.pixels if own.effect != step.effect]
            recipe = _with_new(replace(recipe, pixels=tuple(others)), step, rng)
    return recipe


def with_figures_of(mate: Recipe, recipe: Recipe, rng: Random) -> Recipe:
    """The recipe with the mate's writing and wear on figures in place of its own."""
    effects = SCENES[recipe.scene].effects
    taken = [s for s in mate.pixels if EFFECTS[s.effect].wears == "figures" and s.effect in effects]
    if not taken:
        return crossed(recipe, mate, rng)
    return _with_figures(replace(recipe, writing=mate.writing), taken, rng)


def figure_pairs(scene: Scene, idle: Container[str]) -> list[tuple[str, ...]]:
    """Of the scene's effects on figures; where it has just one, that alone."""
    effects = [e for e in scene.sometimes if EFFECTS[e].wears == "figures" and e not in idle]
    return [*combinations(effects, min(2, len(effects)))] if effects else []


def with_new_figures(
    recipe: Recipe, effects: Iterable[str], strength: float, rng: Random
) -> Recipe:
    """The rest of the page is eased, to leave the figures room."""
    eased = steered(recipe, {"sharpness": 0.7, "clarity": 0.7, "figures": 1, "surface": 1}, rng)
    return _with_figures(eased, [_step_around(effect, strength, rng) for effect in effects], rng)


def _with_figures(recipe: Recipe, steps: Iterable[Damage], rng: Random) -> Recipe:
    own = [step for step in recipe.pixels if EFFECTS[step.effect].wears != "figures"]
    recipe = replace(recipe, pixels=tuple(own))
    for step in steps:
        recipe = _with_new(recipe, step, rng)
    return recipe


def steered(recipe: Recipe, factors: Mapping[Wear, float], rng: Random) -> Recipe:
    """Multiplies each severity by the factor for what its effect wears.

    Where a kind of wear is to grow a lot and has little to grow with, it also gains an effect.
    """
    steps = []
    for step in recipe.pixels:
        effect = EFFECTS[step.effect]
        severity = step.severity if effect.write else step.severity * factors[effect.wears]
        if severity >= 2 * MILDEST or step.effect in SCENES[recipe.scene].always:
            steps.append(replace(step, severity=severity))
    recipe = with_steps(recipe, steps)
    for wear, factor in factors.items():
        own = [s.severity for s in recipe.pixels if EFFECTS[s.effect].wears == wear]
        unused = [name for name in _unused(recipe) if EFFECTS[name].wears == wear]
        if unused and factor > 1.2 and (not own or max(own) >= 1 or rng.random() < 0.5):
            recipe = _with_new(recipe, _step_around(rng.choice(unused), 0.25, rng), rng)
    return recipe
