"""Tree-edit-distance similarity of tables, as defined with PubTabNet (Zhong et al., 2020)."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

from tashif.textops.markup.markdown import emphasis_as_tags
from tashif.textops.markup.tables import Cell, Table, split_tables

CellText = Callable[[str], str]

_STYLE_TAG = re.compile(r"<(/?)(b|i|u|sub|sup|strong|em)>", re.IGNORECASE)
_STYLE_NAMES = {"strong": "b", "em": "i"}
_STYLE_CODES = {
    (closing, name): chr(0xF0000 + 2 * number + bool(closing))
    for number, name in enumerate(("b", "i", "u", "sub", "sup"))
    for closing in ("", "/")
}
_OPENING_CODES = [code for (closing, _), code in _STYLE_CODES.items() if not closing]
_MOST_PAIRS = 40_000_000  # of nodes; each takes 24 bytes


@dataclass(slots=True)
class _Tree:
    """Nodes in post-order."""

    kinds: list[str] = field(default_factory=list)
    texts: list[str] = field(default_factory=list)
    leftmost: list[int] = field(default_factory=list)
    left_out: int = 0  # nodes past the size limit
    styles: int = 0  # the authors count <b> and the like as nodes in the denominator

    def add(self, kind: str, first_below: int, text: str = "") -> None:
        self.kinds.append(kind)
        self.texts.append(text)
        self.leftmost.append(first_below)

    @property
    def size(self) -> int:
        return len(self.kinds) - 1 + self.left_out + self.styles


def tables_in(text: str) -> list[Table]:
    return [block for block in split_tables(text) if isinstance(block, Table) and block.rows]


def page_teds(truth: Sequence[Table], prediction: Sequence[Table], cell_text: CellText) -> float:
    """The mean over the truth's tables, each paired with the predicted table that suits it."""
    candidates = prediction[: 3 * len(truth) + 10]
    if not candidates:
        return 0.0
    scores = np.array([[teds(table, other, cell_text) for other in candidates] for table in truth])
    return float(scores[linear_sum_assignment(scores, maximize=True)].sum() / len(truth))


def teds(truth: Table, prediction: Table, cell_text: CellText) -> float:
    """Bold, italics and raised text count only where the truth marks some as HTML."""
    styled = any(_STYLE_TAG.search(cell.text) for row in truth.rows for cell in row)
    wanted = _tree(truth, cell_text, styled, limit=None)
    # A looping table is compared up to a few times the truth's size; the rest is inserted.
    nodes = len(wanted.kinds)
    given = _tree(prediction, cell_text, styled, min(4 * nodes + 200, _MOST_PAIRS // nodes))
    if given == wanted:
        return 1.0
    from tashif.scoring.metrics.tree_distance import tree_distance  # numba is slow to import

    rename = cdist(
        wanted.texts, given.texts, scorer=Levenshtein.normalized_distance, dtype=np.float64
    )
    rename[np.array(wanted.kinds)[:, None] != np.array(given.kinds)] = 1
    edits = tree_distance(np.array(wanted.leftmost), np.array(given.leftmost), rename)
    return max(0.0, 1 - (edits + given.left_out) / max(wanted.size, given.size))


def _tree(table: Table, cell_text: CellText, styled: bool, limit: int | None) -> _Tree:
    tree = _Tree()
    for kind, rows in (("thead", table.head), ("tbody", table.body)):
        section_start = len(tree.kinds)
        for row in rows:
            row_start = len(tree.kinds)
            room = len(row) + 1 if limit is None else max(0, limit - row_start)
            for cell in row[:room]:
                text = _styled_text(cell, cell_text) if styled else cell_text(cell.text)
                tree.styles += sum(map(text.count, _OPENING_CODES))
                tree.add(f"td {cell.columns} {cell.rows}", len(tree.kinds), text)
            tree.left_out += len(row[room:]) + (not room)
            if room:
                tree.add("tr", row_start)
        if rows:
            tree.add(kind, section_start)
    tree.add("table", 0)
    return tree


def _styled_text(cell: Cell, cell_text: CellText) -> str:
    """To the authors each style tag is one token, and so is a space at a cell's edge."""

    def code(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        return _STYLE_CODES[tag[1], _STYLE_NAMES.get(name, name)]

    text = cell_text(_STYLE_TAG.sub(code, emphasis_as_tags(cell.text)))
    if "\n" in cell.text:  # the indentation of the HTML, not of the page
        return text
    return " " * cell.text[:1].isspace() + text + " " * bool(text and cell.text[-1].isspace())
