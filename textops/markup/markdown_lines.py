"""Markdown's lines and tables. What is inside a line is left to `inline`.

They are not read with markdown-it, because CommonMark would lose text: it drops a list's numbers,
and the cells of a row that is longer than its head.
"""

import re
from itertools import pairwise

from tashif.textops.markup.blocks import BREAK, Block, TextCell, TextTable

_PIPE = re.compile(r"\\.|\|")
# A dash before an amount is its sign, not a bullet.
_LINE_MARK = re.compile(
    r"\n[ \t]*+(?:([-*_=])(?:[ \t]*+\1){2,}+[ \t]*+(?=\n|\Z)"
    r"|(?:(?:#{1,6}|[*•]|>(?![ \t]+\d)|[-+](?![ \t]+\d+[.,٫]\d))[ \t]++)++)"
)


def without_line_marks(text: str) -> str:
    """Prose without the marks of headings, bullets, quotations and rules."""
    return _LINE_MARK.sub("\n", f"\n{text}")[1:]


def markdown_blocks(text: str) -> list[Block]:
    """The text in order, as stretches of prose and the tables between them."""
    if "|" not in text:
        return [text]
    lines = [line.strip(f" \t{BREAK}") if "|" in line else line for line in text.split("\n")]
    blocks: list[Block] = []
    prose_from = at = 0
    while at < len(lines):
        end = _table_end(lines, at)
        if end > at:
            blocks += ["\n".join(lines[prose_from:at]), _table(lines[at:end])]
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


def _table(lines: list[str]) -> TextTable:
    rows = [_cells(line) for line in lines]
    if _rule_follows(lines, 0):
        del rows[1]
        if not any(rows[0]):  # Markdown's way to write a table with no head
            del rows[0]
    return TextTable(tuple(tuple(map(TextCell, row)) for row in rows))
