"""Fits the grader in two steps: patches to their words' damage, then pages to their own."""

import math
import warnings
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor

from tashif.grading.estimator import Estimator, Layer, PatchNetwork, Scaling
from tashif.grading.features import Features
from tashif.search.rungs import CUT_POINTS, RUNG_SCALE

# How far past the ladder a page or a word lies is not worth fitting.
MOST_DAMAGE = 2.2 * CUT_POINTS[-1]
MOST_WORD_DAMAGE = 0.6
SCORES = 4  # the first of a page's inputs, which are penalised less than the plain measures
SCORE_GAIN = 3


class Example(NamedTuple):
    features: Features | None
    damage: float
    legible: bool
    words: np.ndarray
    enlarged: Features | None  # of some pages: the same with twice as many pixels a side


def fit(pages: list[Example]) -> Estimator:
    pages = [page for page in pages if page.features]
    network = _patch_network(pages)
    inputs = np.array([network.page_inputs(page.features) for page in pages])
    scaling = _scaling(inputs)
    gains = np.where(np.arange(inputs.shape[1]) < SCORES, SCORE_GAIN, 1)
    roots = np.sqrt(np.minimum([page.damage for page in pages], MOST_DAMAGE))
    line = Ridge(alpha=60).fit(scaling(inputs) * gains, roots)
    return Estimator(
        rung_scale=RUNG_SCALE,
        legible_up_to=round(np.percentile([p.damage for p in pages if p.legible], 99.5), 3),
        features=pages[0].features.names,
        patches=network,
        scaling=scaling,
        root_of_damage=_layer((line.coef_ * gains)[:, None], np.array([line.intercept_]), 5),
    )


def _patch_network(pages: list[Example]) -> PatchNetwork:
    inputs, damage = (np.concatenate(each) for each in zip(*map(_on_words, pages), strict=True))
    scaling, roots = _scaling(inputs), np.sqrt(damage.clip(0, MOST_WORD_DAMAGE))
    network = MLPRegressor(
        hidden_layer_sizes=(48,), max_iter=25, learning_rate_init=0.004, alpha=0.02, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(scaling(inputs), (roots - roots.mean()) / roots.std())
    hidden, output = (
        _layer(*each, 3) for each in zip(network.coefs_, network.intercepts_, strict=True)
    )
    return PatchNetwork(scaling=scaling, hidden=hidden, output=output)


def _on_words(page: Example) -> tuple[np.ndarray, np.ndarray]:
    """The inputs of the patches that lie on a word, and those words' damage."""
    x, y, width, damage = page.words.T
    places = page.features.places
    beside = np.maximum(np.abs(places[:, :1] - x) - width / 2, 0)
    distances = np.hypot(beside, places[:, 1:] - y)
    on_word = distances.min(axis=1) < 0.8 * math.exp(page.features.page["letter_height"])
    return page.features.of_each_patch()[on_word], damage[distances.argmin(axis=1)][on_word]


def _scaling(inputs: np.ndarray) -> Scaling:
    means, deviations = inputs.mean(axis=0), inputs.std(axis=0) + 1e-4
    return Scaling(means=means.round(4).tolist(), deviations=deviations.round(4).tolist())


def _layer(weights: np.ndarray, biases: np.ndarray, decimals: int) -> Layer:
    return Layer(weights=weights.round(decimals).tolist(), biases=biases.round(decimals).tolist())
