"""Shares a width among columns, or among blocks that stand side by side."""

from collections.abc import Sequence
from typing import NamedTuple


class Extent(NamedTuple):
    least: int  # at which no word is cut
    most: int  # at which no line is wrapped
    is_fixed: bool = False  # it wants `most`, and none of what is left over
    firm: int = 0  # at which no figure is cut

    def padded(self, pixels: int) -> "Extent":
        return Extent(self.least + pixels, self.most + pixels, self.is_fixed, self.firm + pixels)


def side_by_side(extents: Sequence[Extent]) -> Extent:
    return Extent(
        sum(e.least for e in extents),
        sum(e.most for e in extents),
        firm=sum(e.firm for e in extents),
    )


def one_above_another(extents: Sequence[Extent]) -> Extent:
    least, most, _, firm = map(max, zip(Extent(0, 0), *extents, strict=True))
    return Extent(least, most, firm=firm)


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
    # Words will be cut: the longest first, and figures last.
    for floor in ([e.firm for e in extents], [0] * len(extents)):
        while sum(least) > total and (loose := [x for x, f in enumerate(floor) if least[x] > f]):
            least[max(loose, key=least.__getitem__)] -= 1
    return least


def _topped_up(widths: Sequence[int], weights: Sequence[float], total: int) -> list[int]:
    if not any(weights):
        return list(widths)
    spare = total - sum(widths)
    grown = [w + int(spare * k / sum(weights)) for w, k in zip(widths, weights, strict=True)]
    grown[weights.index(max(weights))] += total - sum(grown)
    return grown
