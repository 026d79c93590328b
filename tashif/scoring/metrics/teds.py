"""Tree-edit-distance similarity of tables, as defined with PubTabNet (Zhong et al., 2020)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import scipy  # which loads its slow parts on first use
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from tashif.scoring.metrics.table_cells import (
    STYLE_OPENERS,
    Fold,
    ScoredCell,
    rename_costs,
    scored_cell,
)
from tashif.textops.markup.blocks import TextTable

_MOST_PAIRS = 2_000_000  # of nodes, in memory at once; larger tables are aligned row by row
_RIVALS = 10  # the reply's tables that are scored against each of the truth's
_LIKENESS_LENGTH = 2000  # characters by which those are chosen
_SECTION, _ROW, _TABLE = -1, -3, -4  # kinds of node; a <tbody> is one less than a <thead>

_Rows = Sequence[tuple[ScoredCell, ...]]
_Indexes = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class _Tree:
    """Nodes in post-order."""

    kinds: _Indexes  # 0 for a cell
    leftmost: _Indexes  # the first leaf below each


def page_teds(truth: Sequence[TextTable], prediction: Sequence[TextTable], fold: Fold) -> float:
    """The mean over the truth's tables, each paired with the predicted table that suits it."""
    candidates = _candidates(truth, prediction)
    if not candidates:
        return 0.0
    scores = np.array([[teds(table, other, fold) for other in candidates] for table in truth])
    return float(
        scores[scipy.optimize.linear_sum_assignment(scores, maximize=True)].sum() / len(truth)
    )


def _candidates(truth: Sequence[TextTable], prediction: Sequence[TextTable]) -> list[TextTable]:
    """Of a loop's thousands of tables, those whose text is most like one of the truth's."""
    if len(prediction) <= _RIVALS + len(truth):
        return list(prediction)

    def text(table: TextTable) -> str:
        return " ".join([cell.text for row in table.rows for cell in row])[:_LIKENESS_LENGTH]

    texts = list(map(text, prediction))
    chosen = {
        place
        for wanted, copies in Counter(map(text, truth)).items()
        for *_, place in process.extract(wanted, texts, scorer=fuzz.ratio, limit=_RIVALS + copies)
    }
    return [prediction[place] for place in sorted(chosen)]


def teds(truth: TextTable, prediction: TextTable, fold: Fold) -> float:
    """Styles count only where the truth marks some as HTML, and heads where both sides mark one."""
    wanted, given = (
        [tuple([scored_cell(cell, fold, truth.emphasised) for cell in row]) for row in table.rows]
        for table in (truth, prediction)
    )
    heads = (truth.head_rows, prediction.head_rows)
    if wanted == given and (heads[0] == heads[1] or not all(heads)):
        return 1.0
    sizes = _size(wanted, heads[0] or 1), _size(given, heads[1] if all(heads) else heads[0] or 1)
    if sizes[0] * sizes[1] > _MOST_PAIRS:
        edits = _row_by_row(wanted, given) + (abs(heads[0] - heads[1]) > 0 and all(heads))
    else:
        edits = _tree_edits(wanted, given, heads if all(heads) else (0, 0))
    if truth.emphasised:  # the authors count <b> and the like as nodes in the denominator
        sizes = sizes[0] + _styles(wanted), sizes[1] + _styles(given)
    return max(0.0, 1 - edits / max(sizes))


def _size(rows: _Rows, head_rows: int) -> int:
    sections = 1 + (len(rows) > head_rows)
    return sections + len(rows) + sum(map(len, rows))


def _styles(rows: _Rows) -> int:
    text = "".join([cell.text for cell in _cells(rows)])
    return sum(map(text.count, STYLE_OPENERS))


def _cells(rows: _Rows) -> list[ScoredCell]:
    return [cell for row in rows for cell in row]


def _tree_edits(wanted: _Rows, given: _Rows, heads: tuple[int, int]) -> float:
    from tashif.scoring.metrics.tree_distance import tree_distance  # numba is slow to import

    one, other = _tree(wanted, heads[0]), _tree(given, heads[1])
    rename = (one.kinds[:, None] != other.kinds).astype(np.float64)
    rename[np.ix_(one.kinds >= 0, other.kinds >= 0)] = rename_costs(_cells(wanted), _cells(given))
    return tree_distance(one.leftmost, other.leftmost, rename)


def _tree(rows: _Rows, head_rows: int) -> _Tree:
    """Without a head, the rows hang from the table itself."""
    nodes: list[tuple[int, int]] = []
    for section, part in enumerate((rows[:head_rows], rows[head_rows:])):
        section_start = len(nodes)
        for row in part:
            row_start = len(nodes)
            nodes += ((0, place) for place in range(row_start, row_start + len(row)))
            nodes.append((_ROW, row_start))
        if part and head_rows:
            nodes.append((_SECTION - section, section_start))
    kinds, leftmost = np.array([*nodes, (_TABLE, 0)], dtype=np.int64).T.copy()
    return _Tree(kinds, leftmost)


def _row_by_row(wanted: _Rows, given: _Rows) -> float:
    """The edits when a cell may only pair with one in the row paired with its own.

    It is the tree distance, or more where rows were split or joined. Nothing is left out.
    """
    from tashif.scoring.metrics.tree_distance import add_row

    for _ in ("start", "end"):  # equal rows at either edge pair with each other
        pairs = enumerate(zip(wanted, given, strict=False))
        equal = next((at for at, (a, b) in pairs if a != b), min(len(wanted), len(given)))
        wanted, given = wanted[equal:][::-1], given[equal:][::-1]
    distinct: dict[ScoredCell, int] = {}
    cells = np.array([distinct.setdefault(c, len(distinct)) for c in _cells(given)], dtype=np.int64)
    starts = np.array([0, *accumulate(map(len, given))], dtype=np.int64)
    edits = (starts + np.arange(len(starts))).astype(np.float64)
    widest = max(map(len, wanted), default=0)
    step = max(1, _MOST_PAIRS // (widest * len(distinct) + 1))
    for first in range(0, len(wanted), step):
        rows = wanted[first : first + step]
        rename = rename_costs(_cells(rows), list(distinct))
        for end, row in zip(accumulate(map(len, rows)), rows, strict=True):
            add_row(edits, rename[end - len(row) : end], cells, starts)
    return float(edits[-1])
