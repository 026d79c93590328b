"""The fitted map from an image's features to its damage, and from there to a grade."""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from tashif.errors import TashifError
from tashif.grading.features import Features
from tashif.grading.results import Reason
from tashif.search.rungs import RUNG_SCALE, TOP_RUNG, rung_of

BEYOND = TOP_RUNG + 1  # the grade of a page that is worse than the ladder's top
MODEL_FILE = Path(__file__).with_name("estimator.json")
_REACH = 4  # standard deviations

# The judge refuses such pages, and too few of them are fitted on for an estimate.
_SMALLEST_LETTER = 8.5  # pixels, blur included: digits that are drawn about 7 high
_FEWEST_GREY_LEVELS = 20


class Estimate(NamedTuple):
    rung: int
    damage: float | None = None
    reason: Reason | None = None


class Layer(BaseModel):
    weights: list[list[float]]  # input x output
    biases: list[float]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        return np.asarray(inputs @ np.array(self.weights) + self.biases)


class Scaling(BaseModel):
    means: list[float]
    deviations: list[float]

    def __call__(self, inputs: np.ndarray) -> np.ndarray:
        """Nothing is known of what lies far from all that was fitted on, so it is drawn in."""
        return np.asarray((inputs - self.means) / self.deviations).clip(-_REACH, _REACH)


class PatchNetwork(BaseModel):
    """Scores each patch for the damage of the word in it."""

    scaling: Scaling
    hidden: Layer
    output: Layer

    def page_inputs(self, features: Features) -> np.ndarray:
        """The usual and the worst scores, since damage may fall on a few words alone."""
        units = np.maximum(self.hidden(self.scaling(features.of_each_patch())), 0)
        scores = np.sort(self.output(units).ravel())
        worst = scores[len(scores) * 7 // 8 :].mean(), scores[-3:].mean()
        return np.concatenate([[scores.mean(), np.median(scores), *worst], features.of_whole()])


class Estimator(BaseModel):
    rung_scale: int
    legible_up_to: float  # hardly any page with more damage passed the judge
    features: list[str]
    patches: PatchNetwork
    scaling: Scaling
    root_of_damage: Layer

    def estimate(self, features: Features | None) -> Estimate:
        if features is None:
            return Estimate(BEYOND, reason="no_text")
        if math.exp(features.page["letter_height"]) < _SMALLEST_LETTER:
            return Estimate(BEYOND, reason="too_small")
        if math.exp(np.median(features.patches["contrast"])) < _FEWEST_GREY_LEVELS:
            return Estimate(BEYOND, reason="too_faint")
        root = self.root_of_damage(self.scaling(self.patches.page_inputs(features))).item()
        damage = round(max(0.0, root) ** 2, 4)
        return Estimate(BEYOND if damage > self.legible_up_to else rung_of(damage), damage)


@cache
def fitted_estimator() -> Estimator:
    estimator = Estimator.model_validate_json(MODEL_FILE.read_bytes())
    if estimator.rung_scale != RUNG_SCALE:
        raise TashifError(
            f"The grader was fitted to rung scale {estimator.rung_scale}, not {RUNG_SCALE}. "
            "Fit it again with `python benchmarks/grading/fit.py --write`."
        )
    return estimator
