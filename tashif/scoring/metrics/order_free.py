"""Character edits that ignore reading order."""

import re
from collections import Counter

import numpy as np
import scipy  # which loads its slow parts on first use
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from tashif.textops.distance import WordEdits
from tashif.textops.ideographs import IDEOGRAPH

_UNSPACED = re.compile(f"[{IDEOGRAPH}]")
_MOST_PAIRED = 1500  # pairing takes cubic time; words past this many count as lost or invented


def order_free_edits(aligned: WordEdits) -> int:
    """Equal words cancel, and the rest are paired so that the edits are fewest.

    A word without a partner costs its length and its space. Letters never move inside a word.
    The words are packed: one code point is one grapheme.
    """
    surplus = Counter(aligned.removed)
    surplus.subtract(aligned.added)
    lost, invented = list(surplus.elements()), list((-surplus).elements())
    costs = _costs(lost), _costs(invented)
    unpaired = sum(map(sum, costs))
    if not lost or not invented:
        return unpaired
    rows, columns = lost[:_MOST_PAIRED], invented[:_MOST_PAIRED]
    edits = cdist(rows, columns, scorer=Levenshtein.distance, dtype=np.int32)
    saved = np.add.outer(costs[0][:_MOST_PAIRED], costs[1][:_MOST_PAIRED]) - edits
    return unpaired - int(saved[scipy.optimize.linear_sum_assignment(saved, maximize=True)].sum())


def _costs(words: list[str]) -> list[int]:
    """Each word's length with its space. An ideograph is a word by itself, and has none."""
    return [1 if len(word) == 1 and _UNSPACED.match(word) else len(word) + 1 for word in words]
