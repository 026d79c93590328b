"""The data rows under a header, and the faults found in them."""

import logging
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from tashif.documents.problems import Problems
from tashif.documents.records.cells import CellError, cell_text, folded
from tashif.documents.records.header import HeadedTable
from tashif.documents.records.table import Row
from tashif.documents.records.vocabulary import TOTALS

logger = logging.getLogger(__name__)

MAX_FIELD_LENGTH = 200

Value = TypeVar("Value")

_NO_VALUE = frozenset({"NULL", "null", "\\N", "N/A", "n/a", "NaN", "nan", "-", "–", "—"})
_SPOILT = re.compile(r"\ufffd|\?{3}|^#(N/A|REF!|VALUE!|NAME\?|DIV/0!|#+)$|^\d\.\d+E\+\d\d$")
_RULE = re.compile(r"[-=_*+|:` ]*")


@dataclass(slots=True)
class DataRow:
    sheet: HeadedTable
    index: int
    cells: Row
    texts: dict[str, str]  # by field; only those that are filled in

    def cell(self, field: str) -> object:
        """As the file holds it: a workbook's numbers and dates are not text."""
        column = self.sheet.columns[field]
        return self.cells[column] if column < len(self.cells) else None

    @property
    def place(self) -> str:
        return self.sheet.table.place(self.index)


class Faults:
    """Gathers faults in any order, and lists them in the file's."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._found: list[tuple[str, int, str]] = []
        self._sound: set[str] = set()

    def add(self, row: DataRow, field: str | None, fault: object) -> None:
        place = row.sheet.place(row.index, field) if field in row.sheet.columns else row.place
        self._found.append((row.sheet.table.sheet, row.index, f"{place}: {fault}"))

    def read(self, row: DataRow, field: str, parse: Callable[[DataRow], Value]) -> Value | None:
        """None, and a fault, where the cell is empty or `parse` refuses it."""
        try:
            if field not in row.texts:
                raise CellError(_absence(row, field))
            return parse(row)
        except CellError as error:
            self.add(row, field, error)
            return None

    def check_text(self, row: DataRow, fields: Sequence[str]) -> None:
        for field in fields:
            text = row.texts.get(field)
            if text is None or text in self._sound:
                continue
            if len(text) > MAX_FIELD_LENGTH:
                self.add(row, field, f"{len(text):,} characters; the limit is {MAX_FIELD_LENGTH}")
            elif _SPOILT.search(text):
                self.add(row, field, f"{text!r} was spoilt in saving; export the file as XLSX")
            else:
                self._sound.add(text)

    def raise_any(self) -> None:
        ordered = sorted(self._found, key=lambda fault: fault[:2])
        Problems(str(self._path), [text for _, _, text in ordered]).raise_any()


def _absence(row: DataRow, field: str) -> str:
    if written := cell_text(row.cell(field)):
        return f"{written!r} is no value"
    # The library that reads workbooks gives an error cell as an empty one.
    return "is empty, or an error such as #N/A" if row.sheet.table.is_workbook else "is empty"


def data_rows(sheets: Sequence[HeadedTable], path: Path, faults: Faults) -> Iterator[DataRow]:
    """Without empty rows, repeated headers, totals and lines of prose."""
    for sheet in sheets:
        table, columns = sheet.table, sheet.columns.items()
        headings = {field: sheet.heading(field) for field in sheet.columns}
        width = len(table.rows[sheet.header])
        for index in range(sheet.first_row, len(table.rows)):
            cells = table.rows[index]
            texts = {
                field: text
                for field, column in columns
                if column < len(cells)
                and (text := cell_text(cells[column]))
                and text not in _NO_VALUE
            }
            row = DataRow(sheet, index, cells, texts)
            if texts == headings or all(map(_RULE.fullmatch, texts.values())) or _is_total(row):
                continue
            if _is_note(row):
                logger.warning("%s, %s: skipped the note %r.", path, row.place, *texts.values())
            elif table.delimiter and any(map(cell_text, cells[width:])):
                faults.add(
                    row,
                    None,
                    f"{len(cells)} cells under {width} headings; "
                    f"put quotes round a value that holds {table.delimiter!r}",
                )
            else:
                yield row


def _is_total(row: DataRow) -> bool:
    """An item may be called Total too, but then it has a unit."""
    texts = row.texts
    if "unit" in texts and not _names_a_total(texts["unit"]):
        return False
    if "item" in texts and folded(texts["item"]) not in TOTALS:
        # "Total for DN-7", as against an item "Total Quartz 5W-30" whose unit was left out.
        return _names_a_total(texts["item"]) and not texts.keys() & {"date", "sku", "document"}
    is_bare_sum = texts.keys() <= {"quantity", "price"} and not any(
        any(map(cell_text, below)) for below in row.sheet.table.rows[row.index + 1 : row.index + 3]
    )
    return is_bare_sum or any(_names_a_total(cell_text(cell)) for cell in row.cells)


@lru_cache(maxsize=1024)
def _names_a_total(text: str) -> bool:
    words = folded(text).split()
    return bool(words) and not TOTALS.isdisjoint((words[0], words[-1]))


def _is_note(row: DataRow) -> bool:
    """A footer such as `Printed on ...`: one cell of words, where a row needs several."""
    columns = row.sheet.columns
    if len(row.texts) > 1 or "quantity" not in columns or columns["item"] == 0:
        return False
    first, *others = map(cell_text, row.cells)
    return " " in first and not any(others)
