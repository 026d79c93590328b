"""The visible sheets of an Excel or OpenDocument workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tashif.errors import InputError

_MAX_UNPACKED_BYTES = 1 << 30
_MAX_CELLS = 30_000_000
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DECLARED_CORNER = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*>')


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def read_workbook(content: bytes, path: Path) -> dict[str, Sequence[Sequence[object]]]:
    try:
        if content.startswith(_ZIP):
            _check_size(content, path)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return {
            sheet.name: book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            for sheet in book.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise InputError(
            f"{path}: the workbook is damaged or locked ({error}); save it again as XLSX or CSV."
        ) from error


def _check_size(content: bytes, path: Path) -> None:
    """A sheet is held as a full grid, so one stray cell in a far corner can exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
            raise InputError(f"{path}: unpacks to over 1 GB; export a shorter period.")
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            with archive.open(name) as sheet:
                head = sheet.read(4096)
                if 0 < _cells(_DECLARED_CORNER, head) <= _MAX_CELLS:
                    continue
                if _cells(_FILLED_CELL, head + sheet.read()) > _MAX_CELLS:
                    raise InputError(
                        f"{path}: a sheet spans over {_MAX_CELLS:,} cells; delete what lies far "
                        "from the table (Ctrl+End finds it)."
                    )


def _cells(pattern: re.Pattern[bytes], xml: bytes) -> int:
    """The size of the grid that reaches every cell that the pattern finds."""
    columns, row = set(), b"0"
    for match in pattern.finditer(xml):
        column, row = match.groups()  # rows come in order
        columns.add(column)
    width = 0
    for letter in max(columns, key=lambda column: (len(column), column), default=b""):
        width = width * 26 + letter - ord("A") + 1
    return width * int(row)
