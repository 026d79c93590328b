"""The data rows under a header, and the faults found in them."""

import logging
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from tashif.documents.problems import Problems, leave_out_hint
from tashif.documents.records.cells import CellError, bare_words, cell_text
from tashif.documents.records.fields import FIGURES
from tashif.documents.records.header import HeadedTable
from tashif.documents.records.table import Row
from tashif.documents.records.vocabulary import (
    TAXES,
    TOTAL_FILLERS,
    TOTALS,
    WEAK_TOTALS,
    currency_code,
)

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
    total_label: str | None = None  # None unless it is a row of totals
    is_shifted: bool = False  # it has too many cells, so that none of them can be trusted
    document: str = ""  # the name of the one that it belongs to

    def cell(self, field: str) -> object:
        """As the file holds it: a workbook's numbers and dates are not text."""
        return self.cell_at(self.sheet.columns[field])

    def cell_at(self, column: int) -> object:
        return self.cells[column] if column < len(self.cells) else None

    def text_at(self, column: int) -> str:
        text = cell_text(self.cell_at(column))
        return "" if text in _NO_VALUE else text

    @property
    def place(self) -> str:
        return self.sheet.table.place(self.index)


class Faults:
    """Gathers faults in any order, and lists them in the file's."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._found: list[tuple[DataRow, str]] = []
        self._sound: set[str] = set()

    def add(self, row: DataRow, field: str | None, fault: object) -> None:
        place = row.sheet.place(row.index, field) if field in row.sheet.columns else row.place
        self._found.append((row, f"{place}: {fault}"))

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
            if fault := text_fault(text):
                self.add(row, field, fault)
            else:
                self._sound.add(text)

    def forget(self, documents: Collection[str]) -> None:
        self._found = [fault for fault in self._found if fault[0].document not in documents]

    def raise_any(self, documents: int = 0) -> None:
        """Of that many documents, the faulty ones may be left out, if that leaves any."""
        ordered = sorted(self._found, key=lambda f: (f[0].sheet.table.sheet, f[0].index))
        faulty = dict.fromkeys(row.document for row, _ in ordered)
        cure = leave_out_hint(faulty) if all(faulty) and len(faulty) < documents else ""
        Problems(str(self._path), [text for _, text in ordered]).raise_any(cure)


def text_fault(text: str) -> str:
    """Why it cannot be printed, or nothing."""
    if len(text) > MAX_FIELD_LENGTH:
        return f"{len(text):,} characters; the limit is {MAX_FIELD_LENGTH}"
    return f"{text!r} was spoilt in saving; export the file as XLSX" if _SPOILT.search(text) else ""


def _absence(row: DataRow, field: str) -> str:
    if written := cell_text(row.cell(field)):
        return f"{written!r} is no value"
    # The library that reads workbooks gives an error cell as an empty one.
    return "is empty, or an error such as #N/A" if row.sheet.table.is_workbook else "is empty"


def data_rows(sheets: Sequence[HeadedTable], path: Path, faults: Faults) -> Iterator[DataRow]:
    """Without empty rows, repeated headers and lines of prose. Rows of totals are marked."""
    for sheet in sheets:
        table, columns = sheet.table, sheet.columns.items()
        headers = [_texts(row, columns) for row in table.rows[sheet.header : sheet.first_row]]
        width = len(sheet.headings)
        for index in range(sheet.first_row, len(table.rows)):
            cells = table.rows[index]
            texts = _texts(cells, columns)
            row = DataRow(sheet, index, cells, texts)
            if texts in headers or all(map(_RULE.fullmatch, texts.values())):
                continue
            row.total_label = _total_label(row)
            if row.total_label is not None:
                yield row
            elif _is_note(row):
                logger.warning("%s, %s: skipped the note %r.", path, row.place, *texts.values())
            elif table.delimiter and any(map(cell_text, cells[width:])):
                faults.add(
                    row,
                    None,
                    f"{len(cells)} cells under {width} headings; "
                    f"put quotes round a value that holds {table.delimiter!r}",
                )
                row.is_shifted = True
                yield row
            else:
                yield row


def _texts(cells: Row, columns: Iterable[tuple[str, int]]) -> dict[str, str]:
    return {
        field: text
        for field, column in columns
        if column < len(cells) and (text := cell_text(cells[column])) and text not in _NO_VALUE
    }


def _total_label(row: DataRow) -> str | None:
    """What a row of totals calls itself, which may be nothing. None for any other row."""
    texts = row.texts
    if "unit" in texts and not _mentions_a_total(texts["unit"]):
        return None  # an item may be called Total too
    if item := texts.get("item"):
        # "Total for Muscat branch", as against the item "Total Quartz 5W-30".
        is_bare = texts.keys().isdisjoint(("date", "sku", "document", "price"))
        is_total = _is_only_a_total(item) or (is_bare and not TOTALS.isdisjoint(bare_words(item)))
        return item if is_total else None
    labels = [text for text in map(cell_text, row.cells) if _mentions_a_total(text)]
    if labels:
        return labels[0]
    is_last = not any(
        any(map(cell_text, below)) for below in row.sheet.table.rows[row.index + 1 : row.index + 3]
    )
    is_priced = "quantity" in texts and "price" in texts
    return "" if texts.keys() <= set(FIGURES) and (is_last or not is_priced) else None


@lru_cache(maxsize=1024)
def _mentions_a_total(text: str) -> bool:
    return not (TOTALS | TAXES).isdisjoint(bare_words(text))


@lru_cache(maxsize=1024)
def _is_only_a_total(text: str) -> bool:
    """Such as `VAT 5%`, or `Total for DN-7`."""
    words = {word for word in bare_words(text) if word.isalpha()} - TOTAL_FILLERS
    naming = words & (TOTALS | TAXES | WEAK_TOTALS)
    return bool(naming) and all(map(currency_code, words - naming))


def _is_note(row: DataRow) -> bool:
    """A footer such as `Printed on ...`: one cell of words, where a row needs several."""
    columns = row.sheet.columns
    if len(row.texts) > 1 or "quantity" not in columns or columns["item"] == 0:
        return False
    first, *others = map(cell_text, row.cells)
    return " " in first and not any(others)
