"""Reads the columns beyond an order's: tax numbers, batches, sums, and the user's own."""

import datetime
import logging
import re
import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import ROUND_HALF_UP, Decimal
from itertools import permutations
from pathlib import Path

from tashif.documents.records.cells import CellError, ascii_digits, folded
from tashif.documents.records.dates import Dates
from tashif.documents.records.detailed import Cell, Column
from tashif.documents.records.drafts import Draft
from tashif.documents.records.fields import ALL, DETAILS, FIGURES, OF_A_DOCUMENT, OF_A_LINE
from tashif.documents.records.figures import Written, settle_meanings, sums_of
from tashif.documents.records.header import FileKind, HeadedTable
from tashif.documents.records.rows import DataRow, Faults, text_fault
from tashif.documents.records.sums import Check, Figures
from tashif.documents.records.vocabulary import OF_A_PARTY
from tashif.documents.schema import Kind
from tashif.messages import listing

logger = logging.getLogger(__name__)

# What a sheet has room for, beside the columns that we know.
_MOST_OTHERS = {True: 6, False: 16}  # of a line, and of a document

_CODE = re.compile(r"(?=.*\d)[A-Za-z\d/.#_+-]+(?: \d[A-Z\d]*)*")
_LONGEST_IN_A_WORKBOOK = 1e15  # it keeps 15 digits of a number


@dataclass(frozen=True, slots=True)
class _Source:
    """A column of text or dates, and where each sheet has it."""

    column: Column
    places: dict[HeadedTable, int]
    read_date: Callable[[DataRow], datetime.date] | None = None

    def text(self, row: DataRow) -> str:
        return row.text_at(self.places[row.sheet]) if row.sheet in self.places else ""


class ExtraColumns:
    """Settles what each column holds from all the documents, then gives each one's cells."""

    def __init__(
        self,
        path: Path,
        layout: FileKind,
        documents: Sequence[Written],
        dates: Callable[[Sequence[DataRow], str], Dates],
        faults: Faults,
    ) -> None:
        self._path, self._faults = path, faults
        self._drafts = [each.draft for each in documents]
        self._rows = [row for draft in self._drafts for row in draft.lines]
        self._sheets = list(dict.fromkeys(row.sheet for row in self._rows))
        self._meanings = settle_meanings(documents, layout.chosen)
        self._disagreements: list[str] = []
        self._left_out: list[str] = []
        self._guessed_parties: list[str] = []
        self._is_rounded = False
        known = [self._with_its_party(source, layout) for source in self._known_sources(dates)]
        self._sources = [*known, *self._other_sources(layout)]
        figures = (
            Column(meant, self._heading(field), DETAILS[meant], meant in OF_A_LINE, True)
            for field, (meant, _) in self._meanings.items()
            if meant in DETAILS
        )
        self.columns = (*figures, *(source.column for source in self._sources))

    def cells(self, written: Written) -> tuple[dict[str, Cell], list[dict[str, Cell]]]:
        """Those of the whole document, and those of each line."""
        rows, sums = written.draft.lines, sums_of(written, self._meanings)
        self._disagreements += (self._described(c, written) for c in sums.checks if not c.holds)
        self._check_stated_once(written)
        own = self._printed(sums.totals, written)
        lines = [self._printed(figures, written) for figures in sums.lines]
        for source in self._sources:
            for row, line in zip(rows, lines, strict=True):
                if cell := self._cell(source, row):
                    (line if source.column.of_a_line else own)[source.column.key] = cell
        return own, lines

    def announce(self) -> None:
        path = self._path
        if self.columns:
            kept = ", ".join(f"{column.heading!r} as {column.key}" for column in self.columns)
            logger.warning("%s: read %s. To change that, add --column FIELD=HEADING.", path, kept)
        for guess in self._guessed_parties:
            logger.warning("%s: %s", path, guess)
        if self._left_out:
            names = ", ".join(map(repr, self._left_out))
            cure = "--column omit=HEADING makes room"
            logger.warning("%s: left out for lack of room: %s. %s.", path, names, cure)
        if self._is_rounded:
            logger.warning("%s: sums are rounded to the decimals of the currency.", path)
        if self._disagreements:
            heading = f"{path}: these figures disagree, and are printed as you gave them:"
            logger.warning("%s", listing(heading, self._disagreements, most=20))

    def _heading(self, field: str) -> str:
        return next(sheet.heading(field) for sheet in self._sheets if field in sheet.columns)

    def _known_sources(self, dates: Callable[[Sequence[DataRow], str], Dates]) -> Iterator[_Source]:
        kinds: dict[str, Kind] = {"sku": "code", **DETAILS}
        for field, kind in kinds.items():
            places = {s: s.columns[field] for s in self._sheets if field in s.columns}
            filled = [row for row in self._rows if field in row.texts]
            if field in FIGURES or not filled:
                continue
            column = Column(field, self._heading(field), kind, field not in OF_A_DOCUMENT, True)
            source = _Source(column, places)
            if not column.of_a_line and self._varies(source):  # as an invoice of several orders
                source = replace(source, column=replace(column, of_a_line=True, is_known=False))
            if kind == "date":
                read = dates(filled, field).date
                try:
                    for row in filled:
                        read(row)
                    source = replace(source, read_date=read)
                except CellError:  # such as 09/2027, which is printed as it is written
                    source = replace(source, column=replace(source.column, kind="code"))
            yield source

    def _with_its_party(self, source: _Source, layout: FileKind) -> _Source:
        """One `VAT No` for several customers is the supplier's, wherever its column stands."""

        def goes_with(party: str) -> bool:
            rows = (draft.lines[0] for draft in self._drafts)
            pairs = {(row.texts.get(party), source.text(row)) for row in rows if source.text(row)}
            return all(len(set(side)) == len(pairs) for side in zip(*pairs, strict=True))

        key, heading = source.column.key, source.column.heading
        for owned in OF_A_PARTY.values() if layout.names_no_party(heading) else ():
            for own, other in permutations(("supplier", "customer")):
                is_free = not any(owned[other] in sheet.columns for sheet in self._sheets)
                if key != owned[own] or not is_free or not goes_with(other):
                    continue
                if not goes_with(own):
                    return replace(source, column=replace(source.column, key=owned[other]))
                if any(other in row.texts for row in self._rows):
                    option = shlex.quote(f"{owned[other]}={heading}")
                    self._guessed_parties.append(
                        f"{heading!r} is taken as the {own}'s, by its place alone. "
                        f"If it is the {other}'s, add --column {option}"
                    )
        return source

    def _other_sources(self, layout: FileKind) -> Iterator[_Source]:
        places: dict[tuple[str, int], dict[HeadedTable, int]] = {}
        for sheet in self._sheets:
            for index, heading in enumerate(sheet.headings):
                if index not in sheet.columns.values() and not layout.omits(heading):
                    name = heading or f"Column {index + 1}"
                    twins = sheet.headings[:index].count(heading) if heading else 0
                    places.setdefault((name, twins), {})[sheet] = index
        keys, room = {*ALL, "number", "line", "items"}, dict(_MOST_OTHERS)
        for (heading, _), found in places.items():
            source = _Source(Column("", heading, "text", False, False), found)
            filled = [row for row in self._rows if source.text(row)]
            if not filled or self._numbers_the_lines(source):
                continue
            of_a_line = self._varies(source) or any(
                _is_on_some_lines(source, d) for d in self._drafts
            )
            room[of_a_line] -= 1
            if room[of_a_line] < 0:
                self._left_out.append(heading)
                continue
            keys.add(key := _key(heading, keys))
            kind = _kind([(row.cell_at(found[row.sheet]), source.text(row)) for row in filled])
            yield replace(source, column=Column(key, heading, kind, of_a_line, False))

    def _numbers_the_lines(self, source: _Source) -> bool:
        """The page does so already."""
        numbered = (pair for draft in self._drafts for pair in enumerate(draft.lines, 1))
        return self._varies(source) and all(source.text(row) == str(n) for n, row in numbered)

    def _varies(self, source: _Source) -> bool:
        return any(len({source.text(row) for row in d.lines} - {""}) > 1 for d in self._drafts)

    def _cell(self, source: _Source, row: DataRow) -> Cell | None:
        if not (text := source.text(row)):
            return None
        cell, kind = row.cell_at(source.places[row.sheet]), source.column.kind
        fault = text_fault(text)
        if kind == "code" and isinstance(cell, float) and cell >= _LONGEST_IN_A_WORKBOOK:
            fault = f"{text} lost its last digits as a number; export the column as text"
        if fault:
            self._faults.add(row, None, f"under {source.column.heading!r}, {fault}")
        if kind == "date":
            return source.read_date(row) if source.read_date else datetime.date.fromisoformat(text)
        return ascii_digits(text) if kind == "code" else text

    def _printed(self, figures: Figures, written: Written) -> dict[str, Cell]:
        """Money has at least the decimals of its currency."""
        step = Decimal(1).scaleb(-written.decimals)
        is_typed = written.draft.lines[0].sheet.table.is_workbook
        printed: dict[str, Cell] = {}
        for field, value in figures.items():
            if field == "price" or DETAILS.get(field) == "money":
                padded = value.quantize(step, ROUND_HALF_UP) if abs(value) < 10**20 else value
                hides_decimals = padded != value and is_typed and field != "price"
                self._is_rounded |= hides_decimals
                printed[field] = (padded if padded == value or hides_decimals else value) + 0
            else:
                printed[field] = Decimal(f"{value.normalize():f}")
        return printed

    def _check_stated_once(self, written: Written) -> None:
        for field, (meant, _) in self._meanings.items():
            lines = zip(written.draft.lines, written.lines, strict=True)
            stated = [(row, line[field]) for row, line in lines if field in line]
            for row, value in stated[1:] if meant in OF_A_DOCUMENT else ():
                if value != stated[0][1]:
                    fault = f"{value}, but {stated[0][0].place} gives this document {stated[0][1]}"
                    self._faults.add(row, field, fault)

    def _described(self, check: Check, written: Written) -> str:
        draft = written.draft
        fields = [field for field, (meant, _) in self._meanings.items() if meant == check.field]
        if fields:
            row = draft.lines[check.line or 0]
            place = row.sheet.place(row.index, fields[0]) if fields[0] in row.texts else row.place
        else:
            place = f"{draft.totals[0].place}, the {check.field}"
        given, implied = (f"{n:.{written.decimals}f}" for n in (check.given, check.implied))
        return f"{draft.lines[0].document}, {place}: {given}, but {check.source} is {implied}"


def _is_on_some_lines(source: _Source, draft: Draft) -> bool:
    """A document's own value stands on every row, or on its first row before the item."""
    filled, sheet = [bool(source.text(row)) for row in draft.lines], draft.lines[0].sheet
    if all(filled) or not any(filled):
        return False
    return any(filled[1:]) or source.places[sheet] > sheet.columns["item"]


def _key(heading: str, taken: set[str]) -> str:
    """`Sales Rep / المندوب` gives `sales_rep`."""
    latin = re.findall(r"[a-z\d]+", folded(heading)) if re.search("[A-Za-z]", heading) else []
    stem = "_".join(latin or re.findall(r"[^\W_]+", heading.casefold()))[:40]
    stem = stem if stem.strip("_0123456789") and not stem.isdecimal() else f"column_{stem}"
    names = (stem if number == 1 else f"{stem}_{number}" for number in range(1, len(taken) + 2))
    return next(name for name in names if name not in taken)


def _kind(cells: Sequence[tuple[object, str]]) -> Kind:
    """What is not a workbook's own date is printed as it is written."""
    if all(isinstance(cell, datetime.date) for cell, _ in cells):
        return "date"
    return "code" if all(_CODE.fullmatch(ascii_digits(text)) for _, text in cells) else "text"
