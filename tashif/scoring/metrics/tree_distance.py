"""Edit distance between ordered trees (Zhang and Shasha, 1989)."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

Indexes = NDArray[np.int64]
Costs = NDArray[np.float64]


def tree_distance(first: Indexes, second: Indexes, rename: Costs) -> float:
    """Each tree is its nodes' leftmost leaves, in post-order. Inserting or deleting costs 1."""
    between = np.zeros(rename.shape)
    forest = np.zeros((len(first) + 1, len(second) + 1))
    _fill(first, _key_roots(first), second, _key_roots(second), rename, between, forest)
    return float(between[-1, -1])


def _key_roots(leftmost: Indexes) -> Indexes:
    highest = {leaf: node for node, leaf in enumerate(leftmost.tolist())}
    return np.array(sorted(highest.values()), dtype=np.int64)


@njit(cache=True)  # type: ignore[untyped-decorator]
def _fill(
    first: Indexes,
    first_roots: Indexes,
    second: Indexes,
    second_roots: Indexes,
    rename: Costs,
    between: Costs,
    forest: Costs,
) -> None:
    for root_a in first_roots:
        for root_b in second_roots:
            leaf_a, leaf_b = first[root_a], second[root_b]
            for y in range(root_b - leaf_b + 2):
                forest[0, y] = y
            for a in range(leaf_a, root_a + 1):
                x = a - leaf_a + 1
                forest[x, 0] = x
                for b in range(leaf_b, root_b + 1):
                    y = b - leaf_b + 1
                    dropped = min(forest[x - 1, y], forest[x, y - 1]) + 1
                    if first[a] == leaf_a and second[b] == leaf_b:
                        forest[x, y] = min(dropped, forest[x - 1, y - 1] + rename[a, b])
                        between[a, b] = forest[x, y]
                    else:
                        before = forest[first[a] - leaf_a, second[b] - leaf_b]
                        forest[x, y] = min(dropped, before + between[a, b])


@njit(cache=True)  # type: ignore[untyped-decorator]
def add_row(edits: Costs, rename: Costs, cells: Indexes, starts: Indexes) -> None:
    """Extend `edits`, the distance to each count of another table's rows, by one more row.

    `rename` has a line for each cell of that row. The other table's row `y` is the columns
    `cells[starts[y]:starts[y + 1]]` of it.
    """
    width = len(rename)
    within = np.empty(width + 1)
    above = edits[0]
    edits[0] += width + 1
    for y in range(len(starts) - 1):
        for x in range(width + 1):
            within[x] = x
        for place in range(starts[y], starts[y + 1]):
            corner = within[0]
            within[0] += 1
            for x in range(width):
                paired = corner + rename[x, cells[place]]
                corner = within[x + 1]
                within[x + 1] = min(paired, corner + 1, within[x] + 1)
        paired, above = above + within[width], edits[y + 1]
        edits[y + 1] = min(paired, above + width + 1, edits[y] + starts[y + 1] - starts[y] + 1)
