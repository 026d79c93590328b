"""Which way up a page lies. A small network looks at each letter, and the letters vote."""

from functools import cache
from pathlib import Path

import numpy as np

from tashif.photos.letters import Floats, Letters, find_letters
from tashif.render.page import Pixels

MODEL_FILE = Path(__file__).with_name("turn.npz")

_PATCH, _LETTER, _CELL, _DIRECTIONS = 28, 13, 4, 8
_VOTERS = 120
_ZOOMS = (0.75, 1.0, 1.35)  # where letters break up or run together, their size is misjudged
_LOUDEST_VOTE = 3.0  # in log odds, so that a few odd letters decide nothing
_CLEAR_LEAD = 2.5  # in standard errors; with less, the page is taken as upright


def find_turn(luma: Pixels) -> int:
    """The quarters by which the page has been turned clockwise."""
    letters = find_letters(luma, any_way_up=True)
    if letters is None:
        return 0
    places = letters.some_places(_VOTERS)
    votes = np.sum([_votes(edge_directions(letter_patches(letters, places, z))) for z in _ZOOMS], 0)
    best = int(votes.sum(axis=0).argmax())
    lead = votes[:, best] - votes[:, 0]
    return best if lead.sum() > _CLEAR_LEAD * np.sqrt(np.square(lead).sum()) else 0


def letter_patches(letters: Letters, places: Floats, zoom: float = 1.0) -> Floats:
    return letters.patches(places, (_PATCH, _PATCH), _LETTER * zoom)


def _votes(edges: Floats) -> Floats:
    """Patch x turn: the log odds of each turn against the patch's likeliest.

    Each patch is shown all four ways up, so that the network's leanings cancel.
    """
    model, side = _model(), _PATCH // _CELL
    cells = edges.reshape(len(edges), side, side, _DIRECTIONS)
    votes = np.zeros((len(edges), 4), np.float32)
    for turn in range(4):
        shown = np.roll(np.rot90(cells, -turn, (1, 2)), turn * _DIRECTIONS // 4, axis=3)
        units = np.maximum(shown.reshape(edges.shape) @ model["hidden"] + model["hidden_bias"], 0)
        odds = np.roll(units @ model["output"] + model["output_bias"], -turn, axis=1)
        votes += np.maximum(odds - odds.max(axis=1, keepdims=True), -_LOUDEST_VOTE)
    return votes


def edge_directions(patches: Floats) -> Floats:
    """A row for each patch: how much edge faces each way, in each of its cells."""
    down, across = np.gradient(patches, axis=(1, 2))
    strength = np.hypot(down, across)
    facing = np.arctan2(down, across) * np.float32(_DIRECTIONS / (2 * np.pi))
    cells = (len(patches), _PATCH // _CELL, _CELL, _PATCH // _CELL, _CELL)
    sums = []
    for direction in range(_DIRECTIONS):
        apart = np.abs((facing - direction + _DIRECTIONS / 2) % _DIRECTIONS - _DIRECTIONS / 2)
        sums.append((strength * np.maximum(1 - apart, 0)).reshape(cells).sum(axis=(2, 4)))
    rows = np.stack(sums, axis=-1).reshape(len(patches), -1)
    return np.asarray(np.sqrt(rows / (rows.mean(axis=1, keepdims=True) + 1e-3)) - 1, np.float32)


@cache
def _model() -> dict[str, Floats]:
    with np.load(MODEL_FILE) as file:
        return {name: file[name].astype(np.float32) for name in file.files}
