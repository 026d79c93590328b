"""Finding the stretch of a reply in which one printed line was read, as a chain of its tokens."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import regex
from rapidfuzz import fuzz, process

from tashif.textops.ideographs import IDEOGRAPH
from tashif.textops.normal_forms import fold_characters

# A number is one token, so that 5 is not found inside 15 or 2.50.
_TOKEN = regex.compile(rf"\d+(?:[-.,:/٫٬]\d+)*|[[\p{{L}}\p{{M}}]--[{IDEOGRAPH}]]+|\S", regex.V1)
_NUMBER = re.compile(r"(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?")

_LEAST_LIKENESS = 70  # per cent, between a token and a misreading of it
_MISREAD_DISCOUNT = 0.3  # taken off the likeness, so that an exact token always gains more
REACH = 12  # tokens of the reply that one link may pass over
# What a link costs for each character that it passes over.
_REPLACED, _INSERTED, _DROPPED = 0.1, 0.9, 0.03
# What it costs to leave a line of the reply: little if that line holds only this printed line's
# tokens, and otherwise more than one figure gains, so that no figure is taken from a neighbour.
_OWN_BREAK, _SHARED_BREAK = 0.3, 5.0
_OWN_SHARE = 0.7


class ScoredToken(NamedTuple):
    key: str  # `folded`, with 1,200.50 and 1200.5 made equal
    folded: str
    start: int
    end: int
    line: int


class Chain(NamedTuple):
    gain: float
    links: list[tuple[int, int]]  # (place in the printed line, place in the reply)


def tokens_of(text: str) -> list[ScoredToken]:
    tokens, offset = [], 0
    for number, line in enumerate(text.split("\n")):
        for found in _TOKEN.finditer(line):
            start, end = found.span()
            tokens.append(ScoredToken(*_spellings(found[0]), offset + start, offset + end, number))
        offset += len(line) + 1
    return tokens


@lru_cache(maxsize=16_384)
def _spellings(text: str) -> tuple[str, str]:
    key = folded = fold_characters(text, "lenient") or text
    if _NUMBER.fullmatch(key):
        key = key.replace(",", "")
        key = key.rstrip("0").rstrip(".") if "." in key else key
    return key, folded


class Chainer:
    """Chains among the `free` places of a reply, a set that its owner may go on shrinking."""

    def __init__(
        self,
        reply: Sequence[ScoredToken],
        free: Collection[int],
        printed: Iterable[ScoredToken],
        whole_page: bool,
    ) -> None:
        self._reply, self._free = reply, free
        self._inserted = _INSERTED if whole_page else _REPLACED  # it may be another column
        self._before = [0, *accumulate(len(token.folded) + 1 for token in reply)]
        self._line_sizes = Counter(token.line for token in reply)
        self.places: dict[str, list[int]] = {}
        for place in sorted(free):
            self.places.setdefault(reply[place].key, []).append(place)
        given = {reply[place].folded: reply[place].key for place in sorted(free)}
        self._alike = _alike(list({token.folded for token in printed}), given)

    def best(self, line: Sequence[ScoredToken], gains: Sequence[float]) -> Chain:
        """The tokens of `line` that stand in the reply in their order, and close together."""
        pairs = sorted(
            (place, index, gains[index] * share)
            for index, token in enumerate(line)
            for key, share in (self._alike.get(token.folded, {}) | {token.key: 1.0}).items()
            for place in self.places.get(key, ())
            if place in self._free
        )
        reply, before = self._reply, self._before
        own = [0, *accumulate(len(token.folded) + 1 for token in line)]
        matched = Counter(reply[place].line for place in {pair[0] for pair in pairs})
        shared = {n for n, count in matched.items() if count < _OWN_SHARE * self._line_sizes[n]}
        totals: list[float] = []
        parents: list[int] = []
        for at, (place, index, gain) in enumerate(pairs):
            most, parent, here = 0.0, -1, reply[place].line
            for back in range(at - 1, -1, -1):
                last_place, last_index, _ = pairs[back]
                if place - last_place > REACH:
                    break
                if last_index >= index or last_place == place or totals[back] <= most:
                    continue
                given = before[place] - before[last_place + 1]
                wanted = own[index] - own[last_index + 1]
                cost = _REPLACED * min(given, wanted)
                cost += (given - wanted) * (self._inserted if given > wanted else -_DROPPED)
                if (there := reply[last_place].line) != here:
                    cost += _SHARED_BREAK if here in shared or there in shared else _OWN_BREAK
                if totals[back] - cost > most:
                    most, parent = totals[back] - cost, back
            totals.append(most + gain)
            parents.append(parent)
        gain = max(totals, default=0.0)
        links, at = [], totals.index(gain) if totals else -1
        while at >= 0:
            links.append((pairs[at][1], pairs[at][0]))
            at = parents[at]
        return Chain(gain, links[::-1])


def _alike(printed: list[str], given: dict[str, str]) -> dict[str, dict[str, float]]:
    """For each printed spelling, the keys of its likely misreadings, and what share each gains."""
    spellings = list(given)
    likeness = process.cdist(
        printed, spellings, scorer=fuzz.ratio, score_cutoff=_LEAST_LIKENESS, dtype=np.uint8
    )
    alike: dict[str, dict[str, float]] = {}
    for row, column in np.argwhere(likeness).tolist():
        share = int(likeness[row, column]) / 100 - _MISREAD_DISCOUNT
        alike.setdefault(printed[row], {})[given[spellings[column]]] = share
    return alike
