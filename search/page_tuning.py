"""The tuning numbers of the page search. They change what a seed builds, but no stored set."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tashif.degrade_img.effect import Wear


@dataclass(frozen=True, slots=True)
class PageTuning:
    """Odds that are listed together are weights, in the order of their comment."""

    # Recipes
    most_steps: int = 11
    steps_per_strength: float = 15  # the most optional steps that a new recipe gets
    mildest: float = 0.03  # severity; steering drops an optional step at twice this
    # A first guess at each rung's severities, and how much of it each kind of wear can take.
    strengths: Mapping[int, float] = field(
        default_factory=lambda: {1: 0.06, 2: 0.14, 3: 0.24, 4: 0.34}
    )
    tolerance: Mapping[Wear, float] = field(
        default_factory=lambda: {"sharpness": 0.3, "clarity": 1.0, "surface": 2.0}
    )
    spread: float = 0.4  # of a new step's severity, as a share to either side
    # Dim light, fading and soft focus wear a page without taking its dots, as noise and
    # compression do. These severities together come near the top rung.
    gentle: Mapping[str, float] = field(
        default_factory=lambda: {
            **dict.fromkeys(("desk_view", "hand_view", "curled_sheet", "skew"), 0.7),
            **dict.fromkeys(("room_light", "phone_shadow"), 0.8),
            **dict.fromkeys(("low_toner", "thermal_fade", "exposure", "lamp_glare"), 0.4),
            **dict.fromkeys(("focus_falloff", "blur"), 0.27),
            "shake": 0.14,
        }
    )
    gentle_odds: float = 0.75  # of each of them that a scene can do without
    gentle_spread: float = 0.2
    gentle_from: int = 3  # the lowest rung that is sought so
    most_first_edits: int = 2  # of writing, in a new recipe

    # Mutation
    mutation_odds: tuple[float, ...] = (0.3, 0.1, 0.25, 0.35)  # add, drop, reseed, nudge a step
    added_strength: float = 0.27
    nudge: tuple[float, float] = (0.12, 0.15)  # the mean and deviation of a change in severity
    crossing_share: float = 0.5  # of the mate's steps
    trade: tuple[float, float] = (1.4, 0.85)  # factors for the wear that gains and that which pays

    # Steering, which multiplies the severities of each kind of wear by a factor
    aimed_load: float = 0.94
    least_load: float = 0.3  # a lower one says little about how far the limit is
    # How a severity has to change with the wished change of its load, as a power.
    responses: Mapping[Wear, float] = field(
        default_factory=lambda: {"sharpness": 1.1, "clarity": 0.6, "figures": 0.8}
    )
    damage_response: float = 0.8  # the same, for the damage that a rung below the top asks for
    least_damage: float = 0.004
    blur_blame: float = 4.0  # the power of clarity's easing that sharpness shares
    surface_blame: float = 0.35  # the surface is eased by this power of a refused page's load
    factors: tuple[float, float] = (0.5, 1.7)  # the least and the most
    least_easing: float = 0.94  # of the surface, since loads waver by more than a near miss
    spare_response: float = 0.4  # a refused page gives up damage beyond its rung, by this power
    surface_factors: tuple[float, float] = (1.1, 1.4)  # its growth, at a limit and far from any
    dead_band: float = 0.06  # so slight a change is skipped, which lets early stages be reused
    growth: float = 1.2  # from this factor on, a kind of wear may also gain an effect
    gaining_odds: float = 0.5

    # Choosing what to work on
    parent_odds: tuple[float, ...] = (0.45, 0.5, 0.05)  # a family's top, the hardest, any elite
    # Of a writing edit, a cross, a trade, steering and a mutation.
    change_odds: tuple[float, ...] = (0.25, 0.1, 0.15, 0.15, 0.35)
    climbing_odds: float = 0.7  # that a parent below the top rung is steered up instead
    corrections: int = 3  # of a varied elite's aim; a new recipe gets one more than its rung
    hopeless: float = 3.0  # a load that no easing brings down to 1
    stuck: float = 0.8  # of a page's excess load: if easing leaves more, it is not the cure
    near_miss: float = 1.15  # a load below this is always eased
    refill_odds: float = 0.4  # of another start on an empty cell, divided by the starts so far
    lagging: float = 0.75  # of the best fitness: below it, a family may start afresh
    restart_odds: float = 0.3
    novelty_odds: float = 0.9  # that a recipe which was already tried is mutated again

    # The budget
    kept_hardest: int = 4
    filling_share: float = 0.5  # of the calls to a target
    least_budget: int = 20  # pages read, from which the most tries are reckoned


TUNING = PageTuning()
