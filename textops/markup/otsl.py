"""OTSL, the cell tokens of Docling's and PaddleOCR's models, rewritten as HTML."""

import re
from dataclasses import replace

from tashif.textops.markup.blocks import TextCell

_OTSL_CELL = re.compile(r"<(fcel|ecel|ched|rhed|srow|lcel|ucel|xcel|nl)>")
_OTSL_TABLE = re.compile(
    r"(?:<(?:fcel|ecel|ched|rhed|srow|lcel|ucel|xcel)>.*?(?:<nl>|$)\n?)++", re.M
)


def otsl_as_html(text: str) -> str:
    if "cel>" not in text and "<ched>" not in text:
        return text
    return _OTSL_TABLE.sub(_otsl_table, text.replace("<otsl>", "").replace("</otsl>", "\n"))


def _otsl_table(match: re.Match[str]) -> str:
    parts = _OTSL_CELL.split(match[0])
    rows: list[list[TextCell]] = [[]]
    above: dict[int, tuple[int, int]] = {}  # for each column, the cell that last began in it
    column = 0
    for token, content in zip(parts[1::2], parts[2::2], strict=True):
        row = rows[-1]
        if token == "nl":
            rows.append([])
            column = -1
        elif token == "lcel" and row:
            row[-1] = replace(row[-1], columns=row[-1].columns + 1)
        elif token == "ucel" and column in above:
            y, x = above[column]
            rows[y][x] = replace(rows[y][x], rows=rows[y][x].rows + 1)
        elif token != "xcel":
            above[column] = (len(rows) - 1, len(row))
            row.append(TextCell(content.strip()))
        column += 1
    cells = (
        "".join(f'<td colspan="{c.columns}" rowspan="{c.rows}">{c.text}</td>' for c in row)
        for row in rows
        if row
    )
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>\n"
