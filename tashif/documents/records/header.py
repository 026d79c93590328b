"""Finds the header row of a table, and the column that each field stands in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from tashif.documents.records.cells import cell_text, folded
from tashif.documents.records.table import HEADER_SEARCH_ROWS, Row, Table, read_tables
from tashif.documents.records.vocabulary import HEADINGS, currency_code
from tashif.errors import InputError

_BRACKETED = re.compile(r"[(\[]([^)\]]*)[)\]]")


@dataclass(frozen=True, slots=True)
class HeadedTable:
    """A table whose header has been understood."""

    table: Table
    header: int  # its index among the rows
    columns: dict[str, int]
    first_row: int

    def heading(self, field: str) -> str:
        return cell_text(self.table.rows[self.header][self.columns[field]])

    def place(self, index: int, field: str) -> str:
        return f"{self.table.place(index)}, column {self.heading(field)!r}"


@dataclass(frozen=True)
class FileKind:
    """The fields that a kind of file has."""

    required: tuple[str, ...]
    optional: tuple[str, ...]
    chosen: dict[str, str]  # the user's own heading for a field
    cure: str  # for a missing column; `{field}` is filled in

    def read(self, path: Path) -> list[HeadedTable]:
        """Every sheet that has the required columns."""
        sheets = [self._sheet(table) for table in read_tables(path, self._score) if any(table.rows)]
        needed = dict.fromkeys((*self.required, *self.chosen))
        complete = [sheet for sheet in sheets if sheet.columns.keys() >= needed.keys()]
        for sheet in complete:
            self._refuse_twins(sheet, path)
        if complete:
            return complete
        if not sheets:
            raise InputError(f"{path} is empty.")
        best = max(sheets, key=lambda sheet: len(sheet.columns))
        missing = [field for field in needed if field not in best.columns]
        names = [f"{f} ({self.chosen[f]!r})" if f in self.chosen else f for f in missing]
        found = ", ".join(repr(cell_text(c)[:40]) for c in best.table.rows[best.header][:40] if c)
        raise InputError(
            f"{path}: no column for {', '.join(names)}. The headings found are: {found or 'none'}. "
            + self.cure.format(field=missing[0])
        )

    @cached_property
    def _known(self) -> dict[str, tuple[str, int]]:
        """The field and rank of each heading."""
        known = {
            _key(heading): (field, rank)
            for field in (*self.required, *self.optional)
            if field not in self.chosen
            for rank, heading in enumerate(HEADINGS[field])
        }
        return known | {_key(heading): (field, 0) for field, heading in self.chosen.items()}

    def _match(self, cell: object) -> tuple[str, int] | None:
        """Also knows `Price (OMR)` and `Qty / الكمية`."""
        text = cell_text(cell)[:200]
        latin = re.sub(r"[^\x00-\x7f]", "", text)
        forms = (text, _BRACKETED.sub("", text), _BRACKETED.sub("", latin), _without_currency(text))
        return next((self._known[key] for key in map(_key, forms) if key in self._known), None)

    def _score(self, row: Row) -> int:
        return len(self._columns(row))

    def _columns(self, row: Row) -> dict[str, int]:
        matches = sorted((m[1], i, m[0]) for i, c in enumerate(row) if c and (m := self._match(c)))
        columns: dict[str, int] = {}
        for _, index, field in matches:
            columns.setdefault(field, index)
        # Beside an English heading for the name, an Arabic one heads the Arabic name.
        names = [index for _, index, field in matches if field == "item"]
        arabic = [index for index in names if not re.search("[A-Za-z]", cell_text(row[index]))]
        if arabic and columns["item"] not in arabic:
            columns.setdefault("item_ar", arabic[0])
        if "item" not in columns and "item" not in self.chosen and "item_ar" in columns:
            columns["item"] = columns["item_ar"]
        return columns

    def _sheet(self, table: Table) -> HeadedTable:
        scores = [self._score(row) for row in table.rows[:HEADER_SEARCH_ROWS]]
        header = scores.index(max(scores))
        columns = self._columns(table.rows[header])
        below = table.rows[header + 1 : header + 2]
        height = 2 if below and self._continues_header(below[0], columns) else 1
        return HeadedTable(table, header, columns, header + height)

    def _continues_header(self, row: Row, columns: dict[str, int]) -> bool:
        """The headings again in another language, or units under the headings of numbers."""
        filled = {index for index, cell in enumerate(row) if cell_text(cell)}
        if any(re.search(r"\d", cell_text(cell)) for cell in row):
            return False
        named = {columns.get(field) for field in ("document", "item", "item_ar", "sku")}
        return self._score(row) >= 2 or filled.isdisjoint(named)

    @staticmethod
    def _refuse_twins(sheet: HeadedTable, path: Path) -> None:
        headings = [_key(cell_text(cell)) for cell in sheet.table.rows[sheet.header]]
        for field, index in sheet.columns.items():
            if headings.count(headings[index]) > 1:
                raise InputError(
                    f"{path}, {sheet.table.place(sheet.header)}: two columns are headed "
                    f"{sheet.heading(field)!r}; rename or remove one."
                )


def chosen_headings(options: Sequence[str], fields: Sequence[str]) -> dict[str, str]:
    """Reads `--column FIELD=HEADING`."""
    chosen = {}
    for option in options:
        field, _, heading = (part.strip() for part in option.partition("="))
        if field not in fields or not heading:
            raise InputError(
                f"--column {option!r}: write FIELD=HEADING, where FIELD is one of "
                f"{', '.join(fields)}."
            )
        chosen[field] = heading
    return chosen


def heading_currency(heading: str) -> str | None:
    """The currency in a heading like `Price (OMR)`."""
    parts = [*_BRACKETED.findall(heading), *heading.split()[1:]]
    return next(filter(None, map(currency_code, parts)), None)


def _without_currency(heading: str) -> str:
    return " ".join(word for word in re.split(r"[ _]", heading) if not currency_code(word))


def _key(heading: str) -> str:
    """`Doc. #`, `DocNum` and `doc_number` are one heading; so are those with and without ال."""
    words = (word.removeprefix("ال") for word in folded(heading.replace("#", " no")).split())
    return re.sub(r"(number|num|nbr)$", "no", "".join(words)) or heading
