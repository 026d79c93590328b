"""A page's truth, in Markdown. Text that Markdown would take for a mark is escaped."""

from collections.abc import Iterable, Sequence

import regex

from tashif.documents.model import Field
from tashif.render.tokens import clean_text

_INLINE_MARK = regex.compile(
    r"""[|`~]
    | \\(?![\p{L}\p{N}])                          # an escape, or a line break
    | (?<![ ])\* | \*(?![ ])                      # emphasis; a star between spaces is none
    | (?<![\p{L}\p{N}])_ | _(?![\p{L}\p{N}])
    | <(?=[A-Za-z/!?]) | &(?=\#?\w+;)             # HTML
    | \[(?=.*\][(\[:])                            # links
    | (?<=\$.*)\$ | \$(?=.*\$)                    # formulas
    """,
    regex.VERBOSE,
)
_BLOCK_MARK = regex.compile(
    r"^(?:(?=\#{1,6}(?: |$)|>|[-+](?: |$)|[-=][-= ]*$)|[0-9]{1,9}(?=[.)](?: |$)))"
)


def escape(text: str) -> str:
    return _INLINE_MARK.sub(r"\\\g<0>", clean_text(text))


def field_markdown(field: Field) -> str:
    """`~~6~~ 5` for a corrected field."""
    struck = (f"~~{text}~~" for value in field.struck if (text := escape(value)))
    return " ".join(filter(None, [*struck, escape(field.text)]))


def inline_markdown(fields: Iterable[Field]) -> str:
    return " ".join(filter(None, map(field_markdown, fields)))


def line_markdown(fields: Iterable[Field]) -> str:
    """Fields as a line of their own, which must not open like a heading, a list or a quote."""
    return _BLOCK_MARK.sub(r"\g<0>\\", inline_markdown(fields))


def lines_markdown(lines: Iterable[Iterable[Field]]) -> str:
    return "\n".join(filter(None, map(line_markdown, lines)))


def table_markdown(rows: Sequence[Sequence[Sequence[Field]]]) -> str:
    """Rows of cells in reading order, each cell any number of fields. The first row is the head."""
    lines = ["| " + " | ".join(map(inline_markdown, row)) + " |" for row in rows]
    lines.insert(1, "|" + " --- |" * len(rows[0]))
    return "\n".join(lines)


def join_blocks(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))
