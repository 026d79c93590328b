"""A table's cells as TEDS compares them, and what it costs to read one cell as another."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from tashif.scoring.gaps import GAP, LEAST_ALLOWANCE
from tashif.textops.markup.blocks import CLOSE, OPEN, TextCell, without_styles
from tashif.textops.markup.scripts import SMALL_RUN, levelled

Fold = Callable[[str], str]

_STYLES = ("b", "i", "u", "sub", "sup")
STYLE_OPENERS = "".join(OPEN[style] for style in _STYLES)
_STYLE_MARKS = STYLE_OPENERS + "".join(CLOSE[style] for style in _STYLES)


@dataclass(frozen=True, slots=True)
class ScoredCell:
    text: str
    spans: tuple[int, int]
    has_formula: bool  # whose spaces cost nothing


def scored_cell(cell: TextCell, fold: Fold, styled: bool) -> ScoredCell:
    """`styled` follows the authors: each style tag is a token, and so is a space at the edge."""
    if styled:
        text = SMALL_RUN.sub(_marked_script, without_styles(cell.text, _STYLE_MARKS))
        text = fold(text)
        text = " " * cell.text[:1].isspace() + text + " " * bool(text and cell.text[-1].isspace())
    else:
        text = fold(without_styles(cell.text))
    return ScoredCell(text, (cell.columns, cell.rows), OPEN["math"] in cell.text)


def rename_costs(printed: Sequence[ScoredCell], read: Sequence[ScoredCell]) -> NDArray[np.float64]:
    """For each pair, from 0 for equal cells to 1 for cells that share no text or differ in span."""
    texts = [cell.text for cell in printed], [cell.text for cell in read]
    costs = _distances(*texts)
    loose = [np.array([cell.has_formula for cell in side], dtype=bool) for side in (printed, read)]
    if loose[0].any() or loose[1].any():
        unspaced = _distances(*([text.replace(" ", "") for text in side] for side in texts))
        costs = np.where(np.logical_or.outer(*loose), unspaced, costs)
    for row, text in enumerate(texts[0]):
        if GAP in text:
            costs[row] = _gap_costs(text, texts[1])
    kinds: dict[tuple[int, int], int] = {}
    one, other = (
        np.array([kinds.setdefault(cell.spans, len(kinds)) for cell in side])
        for side in (printed, read)
    )
    if len(kinds) > 1:
        costs[one[:, None] != other] = 1
    return costs


def _marked_script(run: re.Match[str]) -> str:
    style = "sup" if run["sup"] else "sub"
    return OPEN[style] + levelled(run[0]) + CLOSE[style]


def _distances(printed: Sequence[str], read: Sequence[str]) -> NDArray[np.float64]:
    costs = cdist(printed, read, scorer=Levenshtein.normalized_distance, dtype=np.float64)
    return np.asarray(costs, dtype=np.float64)


def _gap_costs(printed: str, texts: Sequence[str]) -> list[float]:
    """A cell with unscored spans is held to the text around them."""
    first, *middle, last = (part.strip() for part in printed.split(GAP))
    length = len(first) + sum(map(len, middle)) + len(last)
    longest = length + LEAST_ALLOWANCE * (len(middle) + 1)

    def cost(text: str) -> float:
        start = min(len(first), len(text))
        end = max(start, len(text) - len(last))
        edits = Levenshtein.distance(first, text[:start]) + Levenshtein.distance(last, text[end:])
        edits += sum(len(part) for part in middle if part not in text[start:end])
        surplus = max(0, len(text) - longest)
        return (edits + surplus) / max(1, length + surplus)

    return list(map(cost, texts))
