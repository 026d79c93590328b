"""Character edits that ignore reading order."""

from collections import Counter
from collections.abc import Sequence
from itertools import islice

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

from tashif.textops.distance import graphemes
from tashif.textops.ideographs import has_ideographs

_MOST_PAIRED = 1500  # pairing takes cubic time; words past this many count as lost or invented


def order_free_edits(truth: Sequence[str], prediction: Sequence[str]) -> int:
    """Equal words cancel, and the rest are paired so that the edits are fewest.

    A word without a partner costs its length and its space. Letters never move inside a word.
    """
    surplus = Counter(truth)
    surplus.subtract(Counter(prediction))
    unequal = [(word, count) for word, count in surplus.items() if count]
    lost = Counter({word: count for word, count in unequal if count > 0})
    invented = Counter({word: -count for word, count in unequal if count < 0})
    letters = {word: graphemes(word) for word, _ in unequal}
    cost = {word: len(letters[word]) + (not has_ideographs(word)) for word in letters}
    unpaired = sum(cost[word] * abs(count) for word, count in unequal)
    if not lost or not invented:
        return unpaired

    rows, columns = (list(islice(side.elements(), _MOST_PAIRED)) for side in (lost, invented))
    edits = cdist(
        [letters[word] for word in rows],
        [letters[word] for word in columns],
        scorer=Levenshtein.distance,
        dtype=np.int32,
    )
    saved = np.add.outer([cost[word] for word in rows], [cost[word] for word in columns]) - edits
    return unpaired - int(saved[linear_sum_assignment(saved, maximize=True)].sum())
