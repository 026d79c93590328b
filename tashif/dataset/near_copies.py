"""Finds texts that are nearly copies of others, without comparing every pair.

A text's sketch is the smallest hashes of its runs of characters. Texts that share rare hashes are
candidates, and edit distance decides among the best few.
"""

import unicodedata
from collections.abc import Iterator, Sequence

import numpy as np
import regex
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein

LIKENESS = 0.9

_RUN = 6
_SKETCH = 64
_HOLDERS = 32  # of one hash; more would be boilerplate, and would make the search quadratic
_CANDIDATES = 4
_MIX = np.uint64(0x9E3779B97F4A7C15)
_NOT_CONTENT = regex.compile(r"[^\p{L}\p{N}]+")


def near_copies(first: Sequence[str], second: Sequence[str]) -> Iterator[tuple[int, int, float]]:
    """For each text of `second` that has a near copy in `first`: both places, and the likeness."""
    places = {text: i for i, text in reversed(list(enumerate(map(_content, first)))) if text}
    if not places:
        return
    texts = list(places)
    holders = _Holders([_sketch(text) for text in texts])
    for index, text in enumerate(map(_content, second)):
        if text in places:
            yield places[text], index, 1.0
        elif text:
            for owner in holders.candidates(_sketch(text)):
                likeness = Levenshtein.normalized_similarity(
                    text, texts[owner], score_cutoff=LIKENESS - 1e-6
                )
                if likeness:
                    yield places[texts[owner]], index, likeness
                    break


def _content(text: str) -> str:
    """Letters and digits only, so that case, spacing and table rules hide no copy."""
    return _NOT_CONTENT.sub("", unicodedata.normalize("NFKC", text).casefold())


def _sketch(text: str) -> NDArray[np.uint64]:
    codes = np.frombuffer(text.ljust(_RUN).encode("utf-32-le"), np.uint32)
    runs = len(codes) - _RUN + 1
    hashes = np.zeros(runs, np.uint64)
    for offset in range(_RUN):
        hashes = (hashes + codes[offset : offset + runs]) * _MIX
    return np.unique(hashes)[:_SKETCH].copy()


class _Holders:
    """The texts that hold each hash. Each hash stands once, since most of them recur."""

    def __init__(self, sketches: Sequence[NDArray[np.uint64]]) -> None:
        hashes = np.concatenate(sketches)
        order = np.argsort(hashes, kind="stable")
        self._owners = np.repeat(np.arange(len(sketches)), list(map(len, sketches)))[order]
        self._hashes, self._counts = np.unique(hashes, return_counts=True)
        self._starts = np.cumsum(self._counts) - self._counts

    def candidates(self, sketch: NDArray[np.uint64]) -> list[int]:
        places = np.searchsorted(self._hashes, sketch).clip(max=len(self._hashes) - 1)
        places = places[self._hashes[places] == sketch]
        starts, counts = self._starts[places], self._counts[places]
        which, offsets = np.nonzero(np.arange(_HOLDERS) < counts[:, None])
        sharing, voters = np.unique(self._owners[starts[which] + offsets], return_inverse=True)
        votes = np.bincount(voters, weights=1 / counts[which])
        return [int(owner) for owner in sharing[np.argsort(-votes, kind="stable")[:_CANDIDATES]]]
