"""Finds the headings of a table, and the column that each field stands in."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from tashif.documents.records.cells import ascii_digits, bare_words, cell_text
from tashif.documents.records.table import HEADER_SEARCH_ROWS, Row, Table, read_tables
from tashif.documents.records.vocabulary import HEADINGS, OF_A_PARTY, currency_code
from tashif.errors import InputError

OMIT = "omit"  # the field of `--column` that leaves a column off the page

_BRACKETED = re.compile(r"[(\[]([^)\]]*)[)\]]")
_RATE = re.compile(r"(\d+(?:\.\d+)?) ?[%٪]|[%٪] ?(\d+(?:\.\d+)?)")
_NAMING = ("document", "item", "item_ar", "sku")

_Ranks = dict[str, int]  # how well a heading fits each field; the lowest fits best


@dataclass(frozen=True, slots=True, eq=False)
class HeadedTable:
    """A table whose header has been understood."""

    table: Table
    header: int  # the index of its first row
    first_row: int
    headings: tuple[str, ...]  # one for each column, from one row or two
    columns: dict[str, int]

    def heading(self, field: str) -> str:
        return self.headings[self.columns[field]]

    def place(self, index: int, field: str) -> str:
        return f"{self.table.place(index)}, column {self.heading(field)!r}"


@dataclass(frozen=True)
class FileKind:
    """The fields that a kind of file has."""

    required: tuple[str, ...]
    optional: tuple[str, ...]
    cure: str  # for a missing column; `{field}` is filled in
    chosen: Mapping[str, str] = field(default_factory=dict)  # the user's own heading for a field
    preferred: Mapping[str, Sequence[str]] = field(default_factory=dict)  # before the usual ones
    omitted: tuple[str, ...] = ()  # headings that stand for no field

    def read(self, path: Path) -> list[HeadedTable]:
        """Every sheet that has the required columns."""
        sheets = [self._sheet(table) for table in read_tables(path, self._score) if any(table.rows)]
        needed = dict.fromkeys((*self.required, *self.chosen))
        complete = [sheet for sheet in sheets if sheet.columns.keys() >= needed.keys()]
        for sheet in complete:
            self._refuse_twins(sheet, path)
        if not sheets:
            raise InputError(f"{path} is empty.")
        best = max(complete or sheets, key=lambda sheet: len(sheet.columns))
        found = ", ".join(repr(heading[:40]) for heading in best.headings[:40] if heading)
        if not complete:
            missing = [field for field in needed if field not in best.columns]
            names = [f"{f} ({self.chosen[f]!r})" if f in self.chosen else f for f in missing]
            raise InputError(
                f"{path}: no column for {', '.join(names)}. The headings found are: "
                f"{found or 'none'}. {self.cure.format(field=missing[0])}"
            )
        present = {_key(heading) for sheet in complete for heading in sheet.headings}
        for heading in (heading for heading in self.omitted if _key(heading) not in present):
            raise InputError(f"{path}: no column {heading!r} to omit. The headings are: {found}.")
        return complete

    def omits(self, heading: str) -> bool:
        return _key(heading) in map(_key, self.omitted)

    def names_no_party(self, heading: str) -> bool:
        """As `VAT No`, which may be the supplier's or the customer's."""
        return not OF_A_PARTY.keys().isdisjoint(self._match(heading))

    @cached_property
    def _known(self) -> dict[str, _Ranks]:
        known: dict[str, _Ranks] = {}
        for name in (*self.required, *self.optional):
            headings = (*self.preferred.get(name, ()), *HEADINGS[name])
            for rank, heading in enumerate(() if name in self.chosen else headings):
                known.setdefault(_key(heading), {}).setdefault(name, rank)
        for name, owned in OF_A_PARTY.items():
            if owned["supplier"] in self.optional:
                known |= {_key(heading): {name: 0} for heading in owned["headings"]}
        known |= {_key(heading): {} for heading in self.omitted}
        return known | {_key(heading): {name: 0} for name, heading in self.chosen.items()}

    def _match(self, text: str) -> _Ranks:
        """Also knows `Price (OMR)`, `VAT 5%` and `Qty / الكمية`."""
        whole = text[:200]
        plain = _RATE.sub("", whole)
        languages = (plain, re.sub(r"[^\x00-\x7f]", "", plain), re.sub("[A-Za-z]", "", plain))
        forms = (f for t in languages for f in (t, _BRACKETED.sub("", t), _without_currency(t)))
        return next((self._known[k] for k in map(_key, (whole, *forms)) if k in self._known), {})

    def _score(self, row: Row) -> int:
        return len(self._columns([cell_text(cell) for cell in row]))

    def _columns(self, headings: Sequence[str]) -> dict[str, int]:
        matches = {index: self._match(text) for index, text in enumerate(headings) if text}
        columns: dict[str, int] = {}

        def fitting(name: str) -> list[int]:
            ranked = sorted((ranks[name], i) for i, ranks in matches.items() if name in ranks)
            return [index for _, index in ranked if index not in columns.values()]

        for name in (*self.required, *self.optional):
            if indexes := fitting(name):
                columns[name] = indexes[0]
        parties = sorted((columns[p], p) for p in ("supplier", "customer") if p in columns)
        for name, owned in OF_A_PARTY.items():
            for index in fitting(name):
                before = [party for place, party in parties if place < index]
                columns.setdefault(owned[before[-1] if before else "supplier"], index)
        # Beside an English heading for the name, an Arabic one heads the Arabic name.
        arabic = [i for i in fitting("item") if not re.search("[A-Za-z]", headings[i])]
        if arabic and re.search("[A-Za-z]", headings[columns["item"]]):
            columns.setdefault("item_ar", arabic[0])
        if "item" not in columns and "item" not in self.chosen and "item_ar" in columns:
            columns["item"] = columns["item_ar"]
        return columns

    def _sheet(self, table: Table) -> HeadedTable:
        rows = [[cell_text(cell) for cell in row] for row in table.rows[: HEADER_SEARCH_ROWS + 1]]
        scores = [self._score(row) for row in rows[:HEADER_SEARCH_ROWS]]
        best = scores.index(max(scores))

        def headed(first: int, last: int) -> HeadedTable:
            headings = rows[best]
            if first < last:
                headings = self._joined(rows[first], rows[last], upper_leads=first == best)
            return HeadedTable(table, first, last + 1, tuple(headings), self._columns(headings))

        def merit(sheet: HeadedTable) -> tuple[int, int, int]:
            joined = set(map(sheet.heading, sheet.columns)).difference(rows[best])
            return len(sheet.columns.keys() & self.required), len(sheet.columns), len(joined)

        sheet = headed(best, best)
        if best + 1 < len(rows) and self._continues_header(rows[best + 1], sheet.columns):
            return headed(best, best + 1)
        if best and not _has_figures(rows[best - 1]):
            return max(sheet, headed(best - 1, best), key=merit)
        return sheet

    def _joined(self, upper: Sequence[str], lower: Sequence[str], upper_leads: bool) -> list[str]:
        """`VAT`, merged over `Rate` and `Amount`, gives `VAT Rate` and `VAT Amount`.

        An upper row that does not lead may be a title, and so counts only where it adds a meaning.
        """
        headings: list[str] = []
        group = ""
        for top, below in zip_longest(upper, lower, fillvalue=""):
            group = (top or group) if below else ""
            both = f"{top or group} {below}".strip()
            forms: tuple[str, ...] = (both, below, top) if upper_leads else (both, below)
            if not upper_leads and below and self._match(both) == self._match(below):
                forms = (below,)
            unknown = both if top and (upper_leads or not below) else below
            headings.append(next((form for form in forms if form and self._match(form)), unknown))
        return headings

    def _continues_header(self, row: Sequence[str], columns: dict[str, int]) -> bool:
        """The headings again in another language, their second lines, or units under them."""
        if _has_figures(row):
            return False
        filled = {index for index, text in enumerate(row) if text}
        return self._score(row) >= 2 or filled.isdisjoint(map(columns.get, _NAMING))

    def _refuse_twins(self, sheet: HeadedTable, path: Path) -> None:
        headings = list(map(_key, sheet.headings))
        for name, index in sheet.columns.items():
            if name in (*self.required, *_NAMING, "quantity", "unit", "price") and (
                headings.count(headings[index]) > 1
            ):
                raise InputError(
                    f"{path}, {sheet.table.place(sheet.header)}: two columns are headed "
                    f"{sheet.heading(name)!r}; rename or remove one."
                )


def chosen_headings(
    options: Sequence[str], fields: Sequence[str]
) -> tuple[dict[str, str], tuple[str, ...]]:
    """Reads `--column FIELD=HEADING`: each field's heading, and the headings to omit."""
    chosen, omitted = {}, []
    for option in options:
        name, _, heading = (part.strip() for part in option.partition("="))
        if name not in (*fields, OMIT) or not heading:
            raise InputError(
                f"--column {option!r}: write FIELD=HEADING, where FIELD is {OMIT} or one of "
                f"{', '.join(fields)}."
            )
        if name == OMIT:
            omitted.append(heading)
        else:
            chosen[name] = heading
    return chosen, tuple(omitted)


def heading_currency(heading: str) -> str | None:
    """The currency in a heading like `Price (OMR)`."""
    parts = [*_BRACKETED.findall(heading), *heading.split()[1:]]
    return next(filter(None, map(currency_code, parts)), None)


def _has_figures(row: Sequence[str]) -> bool:
    return any(re.search(r"\d", _RATE.sub("", ascii_digits(text))) for text in row)


def _without_currency(heading: str) -> str:
    return " ".join(word for word in re.split(r"[ _]", heading) if not currency_code(word))


def _key(heading: str) -> str:
    """`Doc. #`, `DocNum` and `doc_number` are one heading; so are those with and without ال."""
    spelt = re.sub("[%٪]", " percent ", heading.replace("#", " no"))
    return re.sub(r"(number|num|nbr)$", "no", "".join(bare_words(spelt))) or heading
