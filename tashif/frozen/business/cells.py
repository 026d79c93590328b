"""Sorts the fields of a table's lines into its columns."""

from collections.abc import Iterable, Sequence

from tashif.frozen.model import Field, Line
from tashif.render.paragraph import Align
from tashif.render.shaping import UndrawableError

NAME_COLUMNS = ("item", "item_ar")
ALIGNMENTS: dict[str, Align] = {
    "index": "center",
    "item": "left",
    "item_ar": "right",
    "quantity": "center",
    "price": "right",
    "amount": "right",
}

Row = dict[str, list[Field]]


def row_cells(line: Line, shown: Sequence[str] | None = None) -> Row:
    """A field with no column of its own follows the one before it, in the same cell.

    Where only one of the two name columns is shown, the other name fills it if it is empty.
    """
    cells: Row = {}
    column = next((field.column for field in line.fields if field.column), "item")
    for field in line.fields:
        column = field.column or column
        cells.setdefault(column, []).append(field)
    if shown is None:
        return cells
    for kept, other in (NAME_COLUMNS, NAME_COLUMNS[::-1]):
        is_empty = not any(field.text for field in cells.get(kept, ()))
        if kept in shown and other not in shown and is_empty and other in cells:
            cells[kept] = cells[other]
    drawn = {column: cells[column] for column in shown if column in cells}
    if _names(line.fields) and not any(map(_names, drawn.values())):
        raise UndrawableError(
            f"{_names(line.fields)[0]!r} would be left off the page. Add its column."
        )
    return drawn


def _names(fields: Iterable[Field]) -> list[str]:
    return [field.text for field in fields if field.role in ("item", "sku") and field.text]
