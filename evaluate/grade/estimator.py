"""The fitted map from an image's features to its damage, and from there to a grade."""

import math
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from tashif.errors import TashifError
from tashif.evaluate.grade.features import Features
from tashif.evaluate.grade.results import Reason
from tashif.search.rungs import RUNG_SCALE, TOP_RUNG, rung_of

BEYOND = TOP_RUNG + 1  # the grade of a page that is worse than the ladder's top
MODEL_FILE = Path(__file__).with_name("estimator.json")
REACH = 3  # standard deviations

# Well under what the judge accepts, and under all that was fitted on.
_SMALLEST_LETTER = 5.5  # pixels
_FEWEST_GREY_LEVELS = 20


class Estimate(NamedTuple):
    rung: int
    damage: float | None = None
    reason: Reason | None = None


class Estimator(BaseModel):
    """A network with one hidden layer, which gives the square root of the damage."""

    rung_scale: int
    legible_up_to: float  # hardly any page with more damage passed the judge
    ranges: dict[str, tuple[float, float]]  # of each feature: its mean in fitting, within REACH
    weights: list[list[float]]  # feature x unit, for features in standard deviations
    biases: list[float]
    output_weights: list[float]
    output_bias: float

    def estimate(self, features: Features | None) -> Estimate:
        if features is None:
            return Estimate(BEYOND, reason="no_text")
        if math.exp(features["letter_height"]) < _SMALLEST_LETTER:
            return Estimate(BEYOND, reason="too_small")
        if math.exp(features["contrast"]) < _FEWEST_GREY_LEVELS:
            return Estimate(BEYOND, reason="too_faint")
        units = np.tanh(placed(features, self.ranges) @ np.array(self.weights) + self.biases)
        damage = round(max(0.0, float(units @ self.output_weights) + self.output_bias) ** 2, 4)
        return Estimate(BEYOND if damage > self.legible_up_to else rung_of(damage), damage)


def placed(features: Features, ranges: dict[str, tuple[float, float]]) -> np.ndarray:
    """A value outside its range counts as the nearer end: nothing is known of what lies past."""
    return np.array(
        [np.interp(features[name], ends, (-REACH, REACH)) for name, ends in ranges.items()]
    )


@cache
def fitted_estimator() -> Estimator:
    estimator = Estimator.model_validate_json(MODEL_FILE.read_bytes())
    if estimator.rung_scale != RUNG_SCALE:
        raise TashifError(
            f"The grader was fitted to rung scale {estimator.rung_scale}, not {RUNG_SCALE}. "
            "Fit it again with `python benchmarks/grading/fit.py --write`."
        )
    return estimator
