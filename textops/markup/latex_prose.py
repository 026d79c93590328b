"""LaTeX outside formulas, rewritten as HTML: tables, headings, lists and styled words."""

import re
from dataclasses import dataclass, field

from tashif.textops.markup.blocks import as_literal
from tashif.textops.markup.latex_names import SPELLINGS

_WRAPPERS = {
    **dict.fromkeys(
        """title author date chapter section subsection subsubsection paragraph caption footnote
        footnotetext centerline""".split(),  # noqa: SIM905
        "p",
    ),
    **dict.fromkeys(
        """text textrm textsf texttt textsc textnormal mathrm mbox fbox boxed url makecell thead
        shortstack""".split(),  # noqa: SIM905
        "span",
    ),
    **{"textbf": "b", "textit": "i", "emph": "i", "underline": "u", "uline": "u", "sout": "del"},
    **{"textsuperscript": "sup", "textsubscript": "sub"},
}
_GROUP = r"\{(?:[^{}]|\{[^{}]{0,80}\}){0,200}+\}"
_OPTION = r"(?:\[[^\[\]\n]{0,80}\])?"
_TABLES = r"tabular[x*]?|longtable"
_ENVIRONMENTS = "table|figure|center|flushleft|flushright|document|abstract|quote|itemize|enumerate"
_OPENER = rf"\\(?P<wrapper>{'|'.join(_WRAPPERS)})\*?{_OPTION}\{{|(?P<script>[\^_])\{{"
_ANY_LATEX = re.compile(rf"{_OPENER}|\\begin\{{(?:{_TABLES}|{_ENVIRONMENTS})\*?\}}")
_TOKEN = re.compile(
    rf"{_OPENER}"
    rf"|(?P<table>\\begin\{{(?:{_TABLES})\}}(?:\{{[\d.]{{0,6}}\\[a-z]{{1,20}}\}})?{_OPTION}\s?{_GROUP})"
    rf"|(?P<table_end>\\end\{{(?:{_TABLES})\}})"
    rf"|\\(?P<edge>begin|end)\{{(?P<environment>{_ENVIRONMENTS})\*?\}}{_OPTION}"
    rf"|\\multicolumn\s?\{{(?P<columns>\d{{1,3}})\}}\s?{_GROUP}\s?\{{"
    rf"|\\multirow{_OPTION}\s?\{{(?P<rows>\d{{1,3}})\}}{_OPTION}\s?(?:\*|{_GROUP}){_OPTION}\s?\{{"
    r"|(?P<silent>\\(?:hline|toprule|midrule|bottomrule|centering|noindent|maketitle|newpage"
    r"|bfseries|itshape|bf|it|small|footnotesize|large|Large|endhead)(?![A-Za-z])"
    r"|\\(?:cline|cmidrule(?:\([lr]{1,2}\))?|label|includegraphics|vspace|hspace|documentclass"
    rf"|usepackage|rowcolor|cellcolor)\*?{_OPTION}{_GROUP})"
    r"|\\item(?![A-Za-z])(?:\[(?P<item>[^\[\]\n]{0,40})\])?"
    r"|(?P<row_end>\\\\(?:\[[-\d.]{1,6}[a-z]{2}\])?)"
    r"|\\[A-Za-z]+|\\.|&#?\w{1,8};|[{}&~]"
)
_SPACES = frozenset({"~", "\\ ", r"\,", r"\;", r"\quad", r"\qquad", r"\hfill"})


@dataclass(slots=True)
class _Cell:
    parts: list[str] = field(default_factory=list)
    columns: int = 1
    rows: int = 1


@dataclass(slots=True)
class _Tabular:
    depth: int  # how many braces were open when it began
    rows: list[list[_Cell]] = field(default_factory=lambda: [[_Cell()]])

    def as_html(self) -> str:
        """LaTeX leaves an empty cell under a cell that spans rows, and HTML leaves none."""
        covered_until: dict[int, int] = {}
        lines = []
        for y, row in enumerate(self.rows):
            x, cells = 0, []
            for cell in row:
                text = "".join(cell.parts).strip()
                if text or covered_until.get(x, 0) <= y:
                    cells.append(f'<td colspan="{cell.columns}" rowspan="{cell.rows}">{text}</td>')
                    covered_until |= dict.fromkeys(range(x, x + cell.columns), y + cell.rows)
                x += cell.columns
            if len(row) > 1 or text:
                lines.append(f"<tr>{''.join(cells)}</tr>")
        return f"<table>{''.join(lines)}</table>"

    def as_lines(self) -> str:
        return "<br>".join("".join(cell.parts) for row in self.rows for cell in row)


def latex_as_html(text: str) -> str:
    """A text without a command of LaTeX's that takes braces, such as a path, is left as it is."""
    if "{" not in text or not _ANY_LATEX.search(text):
        return text
    writer, done = _Writer(), 0
    for token in _TOKEN.finditer(text):
        writer.write(text[done : token.start()])
        writer.take(token)
        done = token.end()
    writer.write(text[done:])
    while writer.tables:  # a cut reply leaves them open
        writer.close_table()
    return "".join(writer.parts)


@dataclass(slots=True)
class _Writer:
    parts: list[str] = field(default_factory=list)
    tables: list[_Tabular] = field(default_factory=list)
    closers: list[str] = field(default_factory=list)  # what each open brace's partner stands for
    in_document: bool = False  # after a heading or an environment, every command is read as one

    def write(self, text: str) -> None:
        (self.tables[-1].rows[-1][-1].parts if self.tables else self.parts).append(text)

    def close_table(self) -> None:
        table = self.tables.pop()
        del self.closers[table.depth :]
        self.write(table.as_lines() if self.tables else table.as_html())

    def take(self, token: re.Match[str]) -> None:
        if token["wrapper"] or token["script"]:
            tag = _WRAPPERS.get(token["wrapper"]) or ("sup" if token["script"] == "^" else "sub")
            self.in_document |= tag == "p"
            self.write(f"<{tag}>")
            self.closers.append(f"</{tag}>")
        elif token["table"]:
            self.tables.append(_Tabular(len(self.closers)))
        elif token["environment"]:
            self.in_document = True
            tag = {"enumerate": "ol", "itemize": "ul"}.get(token["environment"], "div")
            self.write(f"\n<{tag}>" if token["edge"] == "begin" else f"</{tag}>\n")
        elif not (self.tables and self._take_in_table(token)):
            self.write(self._printed(token))

    def _take_in_table(self, token: re.Match[str]) -> bool:
        table = self.tables[-1]
        cell, in_braces = table.rows[-1][-1], len(self.closers) > table.depth
        if token["table_end"]:
            self.close_table()
        elif token["columns"] or token["rows"]:
            cell.columns = int(token["columns"] or cell.columns)
            cell.rows = int(token["rows"] or cell.rows)
            self.closers.append("")
        elif token[0] == "&" and not in_braces:
            table.rows[-1].append(_Cell())
        elif (token["row_end"] or token[0] == r"\tabularnewline") and not in_braces:
            table.rows.append([_Cell()])
        else:
            return False
        return True

    def _printed(self, token: re.Match[str]) -> str:
        text = token[0]
        if text == "{":
            self.closers.append("" if self.tables else "}")
            return "" if self.tables else text
        if text == "}":
            return self.closers.pop() if self.closers else text
        if not (self.tables or self.in_document or any(c != "}" for c in self.closers[-3:])):
            return text
        if token["silent"]:
            return ""
        if token["row_end"] or text in (r"\newline", r"\par"):
            return "<br>"
        if text.startswith(r"\item"):
            return f"<br>{token['item']} " if token["item"] else "<li>"
        if text in _SPACES and (text != "~" or self.tables):
            return " "
        return as_literal(SPELLINGS[text]) if text in SPELLINGS else text
