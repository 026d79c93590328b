"""Tables written in Markdown, HTML or OTSL, read into one shape."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

_PIPE = re.compile(r"\\.|\|")
_TABLE_TAG = re.compile(r"<(/?)(table|thead|tbody|tfoot|tr|td|th)(?![\w-])([^<>]*)>", re.I)
_SPAN = re.compile(r"(col|row)span\s*=\s*[\\\"']*(\d{1,4})", re.I)
_OTSL_CELL = re.compile(r"<(fcel|ecel|ched|rhed|srow|lcel|ucel|xcel|nl)>")
_OTSL_TABLE = re.compile(
    r"(?:<(?:fcel|ecel|ched|rhed|srow|lcel|ucel|xcel)>.*?(?:<nl>|$)\n?)++", re.M
)


@dataclass(frozen=True, slots=True)
class Cell:
    text: str  # with its inline markup
    columns: int = 1
    rows: int = 1


Row = tuple[Cell, ...]


@dataclass(frozen=True, slots=True)
class Table:
    """Where the source marks no head, the first row is the head, as in Markdown."""

    head: tuple[Row, ...]
    body: tuple[Row, ...]

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.head + self.body


def split_tables(text: str) -> list[str | Table]:
    """The text in order, as stretches of prose and the tables between them."""
    blocks: list[str | Table] = []
    for block in _split_html(text) if "<" in text else [text]:
        blocks += _split_markdown(block) if isinstance(block, str) and "|" in block else [block]
    return blocks


def otsl_to_html(text: str) -> str:
    """Rewrite the cell tokens of Docling's and PaddleOCR's models as HTML."""
    if "cel>" not in text and "<ched>" not in text:
        return text
    return _OTSL_TABLE.sub(_otsl_table, text.replace("<otsl>", "").replace("</otsl>", "\n"))


def _otsl_table(match: re.Match[str]) -> str:
    parts = _OTSL_CELL.split(match[0])
    rows: list[list[Cell]] = [[]]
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
            row.append(Cell(content.strip()))
        column += 1
    cells = (
        "".join(f'<td colspan="{c.columns}" rowspan="{c.rows}">{c.text}</td>' for c in row)
        for row in rows
        if row
    )
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>\n"


def _table(rows: list[Row], head_rows: int = 0) -> Table:
    cut = head_rows or 1
    return Table(tuple(rows[:cut]), tuple(rows[cut:]))


class _OpenTable:
    """An HTML table being read. Closing tags are optional, and a cut reply has none."""

    def __init__(self) -> None:
        self.rows: list[list[Cell]] = []
        self.head_rows = 0
        self.in_head = False
        self.in_row = False

    def start_row(self) -> None:
        self.rows.append([])
        self.head_rows += self.in_head
        self.in_row = True

    def add_cell(self, attributes: str, text: str) -> None:
        if not self.in_row:
            self.start_row()
        spans = {kind.lower(): max(1, int(size)) for kind, size in _SPAN.findall(attributes)}
        self.rows[-1].append(Cell(text, spans.get("col", 1), spans.get("row", 1)))

    def finish(self) -> Table:
        return _table([tuple(row) for row in self.rows], self.head_rows)


def _split_html(text: str) -> list[str | Table]:
    parts = _TABLE_TAG.split(text)
    blocks: list[str | Table] = [parts[0]]
    table: _OpenTable | None = None
    for closing, tag, attributes, after in zip(*(parts[i::4] for i in range(1, 5)), strict=True):
        name = tag.lower()
        if name == "table" and table is not None:
            blocks.append(table.finish())
            table = None
        if table is None and not closing:
            table = _OpenTable()
        if table is not None:
            if name in ("td", "th") and not closing:
                table.add_cell(attributes, after)
                continue
            if name == "tr" and not closing:
                table.start_row()
            elif name not in ("td", "th"):
                table.in_row = False
                if name != "tr":
                    table.in_head = name == "thead" and not closing
        if after.strip():  # inside a table this is a caption or stray text, shown before it
            blocks.append(after)
    if table is not None:
        blocks.append(table.finish())
    return [block for block in blocks if isinstance(block, str) or block.rows]


def _split_markdown(text: str) -> list[str | Table]:
    lines = text.split("\n")
    blocks: list[str | Table] = []
    prose_from = at = 0
    while at < len(lines):
        end = _table_end(lines, at)
        if end > at:
            blocks += ["\n".join(lines[prose_from:at]), _markdown_table(lines[at:end])]
            prose_from = end
        at = max(end, at + 1)
    return [*blocks, "\n".join(lines[prose_from:])]


def _table_end(lines: list[str], start: int) -> int:
    """A table is rows with a rule under the first, or rows that begin and end with a pipe."""
    if "|" not in lines[start]:
        return start
    ruled = _rule_follows(lines, start)
    belongs = (lambda line: "|" in line) if ruled else _is_fenced_row
    end = start + 2 if ruled else start
    while end < len(lines) and belongs(lines[end]):
        # A rule begins the next table, but a row such as `| - | - |` is data.
        if _rule_follows(lines, end) and "---" in lines[end + 1]:
            break
        end += 1
    return end


def _rule_follows(lines: list[str], at: int) -> bool:
    return at + 1 < len(lines) and _is_rule(lines[at + 1])


def _is_fenced_row(line: str) -> bool:
    row = line.strip()
    return row.startswith("|") and row.endswith("|") and len(_cells(row)) > 1


def _is_rule(line: str) -> bool:
    return "|" in line and "-" in line and not line.strip("|-: \t")


def _cells(line: str) -> list[str]:
    row = line.strip()
    cells = _split_escaped(row) if "\\" in row else row.split("|")
    return list(map(str.strip, cells[not cells[0] : len(cells) - (not cells[-1])]))


def _split_escaped(row: str) -> list[str]:
    cuts = [-1, *(pipe.start() for pipe in _PIPE.finditer(row) if pipe[0] == "|"), len(row)]
    return [row[left + 1 : right] for left, right in pairwise(cuts)]


def _markdown_table(lines: list[str]) -> Table:
    rows = [_cells(line) for line in lines]
    if _rule_follows(lines, 0):
        del rows[1]
        if not any(rows[0]):  # Markdown's way to write a table with no head
            del rows[0]
    return _table([tuple(map(Cell, row)) for row in rows])
