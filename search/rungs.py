"""From a page's measured damage to its rung. The cut points are the same for every document."""

from bisect import bisect_right

RUNG_SCALE = 1  # goes up whenever the cut points or the measure of damage change
TOP_RUNG = 4

# Where rungs 1 to 4 begin. Below the first a page counts as undamaged; rung 4 ends where
# legibility does.
CUT_POINTS = (0.01, 0.055, 0.10, 0.15)


def rung_of(damage: float) -> int:
    return bisect_right(CUT_POINTS, damage)


def middle_of(rung: int) -> float:
    """The damage to aim at for a rung."""
    if rung == TOP_RUNG:
        return CUT_POINTS[-1] * 1.25
    return (CUT_POINTS[rung - 1] + CUT_POINTS[rung]) / 2
