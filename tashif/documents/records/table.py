"""CSV, TSV, workbooks, JSON and JSON Lines, all read as numbered rows of cells."""

import csv
import io
import itertools
import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from tashif.documents.records.workbook import is_workbook, read_workbook
from tashif.documents.text_files import decode_text, invalid_json, read_bytes
from tashif.errors import InputError

MAX_BYTES = 200 << 20
MAX_ROWS = 500_000
HEADER_SEARCH_ROWS = 50

_DELIMITERS = ",;\t|؛،"
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)

Row = Sequence[object]  # text, or a workbook's or JSON's own numbers and dates


@dataclass(frozen=True, slots=True)
class Table:
    rows: Sequence[Row]
    sheet: str = ""  # named only where a workbook has several
    delimiter: str = ""
    first_row: int = 1  # the number that a user's editor shows for `rows[0]`
    row_word: str = "row"
    is_workbook: bool = False

    def place(self, index: int) -> str:
        sheet = f"sheet {self.sheet!r}, " if self.sheet else ""
        return f"{sheet}{self.row_word} {index + self.first_row}"


def read_tables(path: Path, header_score: Callable[[Row], int]) -> list[Table]:
    """`header_score` counts the known headings in a row: the best delimiter is found by it."""
    content = read_bytes(path, MAX_BYTES)
    if is_workbook(content):
        sheets = read_workbook(content, path)
        tables = [
            Table(rows, name if len(sheets) > 1 else "", is_workbook=True)
            for name, rows in sheets.items()
        ]
    else:
        text = decode_text(content, path)
        is_json = path.suffix.lower() in (".json", ".jsonl", ".ndjson")
        if is_json or re.match(r'\s*(\[\s*)?\{\s*"', text):
            tables = [_json_table(text, path)]
        else:
            tables = [_delimited_table(text, path, header_score)]
    if sum(len(table.rows) for table in tables) > MAX_ROWS + HEADER_SEARCH_ROWS:
        raise InputError(f"{path}: over the limit of {MAX_ROWS:,} rows; export a shorter period.")
    return tables


def _delimited_table(text: str, path: Path, header_score: Callable[[Row], int]) -> Table:
    if declared := _SEPARATOR_LINE.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        head = text[:50_000].split("\n")[:HEADER_SEARCH_ROWS]

        def fit(delimiter: str) -> tuple[int, int]:
            rows = [next(csv.reader([line], delimiter=delimiter), []) for line in head]
            return max((header_score(row), len(row)) for row in rows)

        delimiter = max(_DELIMITERS, key=fit)
    rows: list[Row] = []
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows.extend(itertools.islice(reader, MAX_ROWS + HEADER_SEARCH_ROWS + 1))
    except csv.Error as error:
        raise InputError(f"{path}, row {len(rows) + 1}: a quote is never closed.") from error
    if reader.line_num > len(rows):
        _refuse_swallowed_rows(rows, delimiter, path)
    return Table(rows, delimiter=delimiter)


def _refuse_swallowed_rows(rows: Sequence[Row], delimiter: str, path: Path) -> None:
    """An unclosed quote makes one cell of the rows below it, which would vanish unnoticed."""
    width = max(map(len, rows))
    for number, row in enumerate(rows, 1):
        for cell in row:
            if str(cell).partition("\n")[2].count(delimiter) >= max(width - 1, 2):
                raise InputError(f"{path}, row {number}: a quote is never closed.")


def _json_table(text: str, path: Path) -> Table:
    decoder = json.JSONDecoder(parse_float=Decimal, parse_constant=str, object_pairs_hook=_object)
    between = re.compile(r"\S")
    records: list[dict[str, Any]] = []
    position = 0
    try:
        while start := between.search(text, position):
            value, position = decoder.raw_decode(text, start.start())
            records += _flattened(value, {})
    except json.JSONDecodeError as error:
        raise invalid_json(error, path) from error
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise InputError(f"{path}: cannot be read as records ({error}).") from error
    keys = list(dict.fromkeys(key for record in records for key in record))
    rows: list[Row] = [keys, *([record.get(key) for key in keys] for record in records)]
    return Table(rows, first_row=0, row_word="record")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if found.setdefault(key, value) != value:
            raise ValueError(f"an object has two values for {key!r}")
    return found


def _flattened(value: Any, outer: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A list of objects inside an object gives a row each, sharing the outer object's values."""
    if isinstance(value, list):
        for element in value:
            yield from _flattened(element, outer)
        return
    if not isinstance(value, dict):
        raise ValueError("expected an object for each row")
    nested = [k for k, v in value.items() if isinstance(v, list) and v and isinstance(v[0], dict)]
    own = outer | {key: cell for key, cell in value.items() if key not in nested}
    if len(nested) > 1:
        raise ValueError(f"both {nested[0]!r} and {nested[1]!r} hold lists of objects; keep one")
    if nested:
        yield from _flattened(value[nested[0]], own)
    else:
        yield own
