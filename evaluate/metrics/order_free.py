"""Character edits that ignore reading order."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

from tashif.textops.distance import edit_steps
from tashif.textops.ideographs import IDEOGRAPH

_UNSPACED = re.compile(f"[{IDEOGRAPH}]")
_MOST_PAIRED = 1500  # pairing takes cubic time; words past this many count as lost or invented


def order_free_edits(truth: Sequence[str], prediction: Sequence[str]) -> int:
    """Equal words cancel, and the rest are paired so that the edits are fewest.

    A word without a partner costs its length and its space. Letters never move inside a word.
    The words are packed: one code point is one grapheme.
    """
    # Aligning is much quicker than counting every word, and cancels most of them.
    steps = edit_steps(truth, prediction)
    surplus = Counter([truth[at] for kind, at, _ in steps if kind != "insert"])
    surplus.subtract([prediction[to] for kind, _, to in steps if kind != "delete"])
    lost, invented = list(surplus.elements()), list((-surplus).elements())
    costs = [[len(w) + (not _UNSPACED.match(w)) for w in side] for side in (lost, invented)]
    unpaired = sum(map(sum, costs))
    if not lost or not invented:
        return unpaired
    rows, columns = lost[:_MOST_PAIRED], invented[:_MOST_PAIRED]
    edits = cdist(rows, columns, scorer=Levenshtein.distance, dtype=np.int32)
    saved = np.add.outer(costs[0][:_MOST_PAIRED], costs[1][:_MOST_PAIRED]) - edits
    return unpaired - int(saved[linear_sum_assignment(saved, maximize=True)].sum())
