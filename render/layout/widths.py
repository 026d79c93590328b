"""Shares a width among columns, or among blocks that stand side by side."""

from collections.abc import Sequence
from typing import NamedTuple


class Extent(NamedTuple):
    least: int  # at which no word is cut
    most: int  # at which no line is wrapped
    is_fixed: bool = False  # it wants `most`, and none of what is left over


def shared_out(extents: Sequence[Extent], total: int) -> list[int]:
    """Widths that add up to `total`, unless all are fixed and need less."""
    least, most = [e.least for e in extents], [max(e.most, e.least) for e in extents]
    if sum(most) <= total:
        # Long texts take more of the spare room, but figures get some too.
        weights = [0 if e.is_fixed else m**0.75 + 1 for e, m in zip(extents, most, strict=True)]
        return _topped_up(most, weights, total)
    kept = [m if e.is_fixed else e.least for e, m in zip(extents, most, strict=True)]
    for floor in (kept, least):
        if sum(floor) <= total:
            return _topped_up(floor, [m - f for m, f in zip(most, floor, strict=True)], total)
    while sum(least) > max(total, 0):  # words will be cut, the longest first
        least[least.index(max(least))] -= 1
    return least


def _topped_up(widths: Sequence[int], weights: Sequence[float], total: int) -> list[int]:
    if not any(weights):
        return list(widths)
    spare = total - sum(widths)
    grown = [w + int(spare * k / sum(weights)) for w, k in zip(widths, weights, strict=True)]
    grown[weights.index(max(weights))] += total - sum(grown)
    return grown
