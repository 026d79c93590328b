"""Spans of a truth that are not scored: whatever a model reads there costs nothing."""

from collections.abc import Sequence

import numpy as np
import scipy  # which loads its slow parts on first use
from numpy.typing import NDArray

from tashif.textops.markup.unscored import SPAN

GAP = "\ufffc"  # stands for a span while the truth is normalised
LEAST_ALLOWANCE = 100  # characters, so that a span cannot hide a page of invention

Costs = NDArray[np.int64]


def mark_gaps(truth: str) -> tuple[str, int]:
    """The truth with `GAP` for each span, and how much text one span may take up."""
    spans = SPAN.findall(truth) if "[[" in truth else []
    if not spans:
        return truth, 0
    return SPAN.sub(GAP, truth), max(LEAST_ALLOWANCE, 2 * max(map(len, spans)))


def without_gaps(truth: str, prediction: str, allowance: int) -> tuple[str, str]:
    """Both texts without the spans, cut from the prediction where that leaves fewest edits."""
    parts = [part.strip() for part in truth.split(GAP)]
    # Past this length a reply is all insertions wherever the cuts fall.
    searched = prediction[: 2 * len(truth) + allowance * len(parts)]
    pieces = [searched[start:end] for start, end in _places(parts, searched, allowance)]
    pieces[-1] += prediction[len(searched) :]
    return " ".join(filter(None, parts)), " ".join(filter(None, map(str.strip, pieces)))


def _places(parts: Sequence[str], text: str, allowance: int) -> list[tuple[int, int]]:
    """Where in `text` each part was read."""
    letters = np.array([ord(letter) for letter in text], dtype=np.int64)
    steps = np.arange(len(text) + 1)
    reach = allowance // 2
    entering: list[Costs] = [steps]  # the cost of having used text[:j] before each part
    leaving: list[Costs] = []
    for part in parts[:-1]:
        leaving.append(_after(part, letters, entering[-1]))
        skipped = scipy.ndimage.minimum_filter1d(
            leaving[-1], 2 * reach + 1, mode="nearest", origin=reach
        )
        entering.append(skipped)

    places, end = [], len(text)
    for index in range(len(parts) - 1, 0, -1):
        rest = _after(parts[index][::-1], letters[:end][::-1], steps[: end + 1])[::-1]
        start = int(np.argmin(entering[index][: end + 1] + rest))
        places.append((start, end))
        earliest = max(0, start - 2 * reach)
        end = earliest + int(np.argmin(leaving[index - 1][earliest : start + 1]))
    return [(0, end), *reversed(places)]


def _after(part: str, letters: Costs, costs: Costs) -> Costs:
    """Levenshtein's last row for `part`, starting from the row `costs`."""
    steps = np.arange(len(costs))
    for letter in part:
        row = costs + 1
        np.minimum(row[1:], costs[:-1] + (letters != ord(letter)), out=row[1:])
        costs = np.minimum.accumulate(row - steps) + steps
    return costs
