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


def inline_markdown(fields: Iterable[Field]) -> str:
    """A corrected field is `~~6~~ 5`."""
    # Marks can pair up across fields, so the line is escaped whole. Clean text holds no NUL.
    values: list[str] = []
    for field in fields:
        values += (f"\0{text}\0" for value in field.struck if (text := clean_text(value)))
        values.append(clean_text(field.text))
    return _INLINE_MARK.sub(r"\\\g<0>", " ".join(filter(None, values))).replace("\0", "~~")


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
