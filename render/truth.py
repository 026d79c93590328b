"""A page's truth: Markdown, with HTML for a table that Markdown cannot hold."""

from collections.abc import Iterable, Iterator
from html import escape

from tashif.documents.model import Block, Field
from tashif.render.layout.table import rows_of
from tashif.render.markdown import inline_markdown, line_markdown, table_markdown
from tashif.render.tokens import clean_text


def truth_of(page: Block) -> str:
    """Neighbouring lines of one role follow each other closely, unless they are paragraphs."""
    parts: list[str] = []
    last = None
    for role, text in _passages(page):
        if text:
            parts += ["\n" if role == last and role != "paragraph" else "\n\n", text]
            last = role
    return "".join(parts[1:])


def _passages(block: Block) -> Iterator[tuple[str, str]]:
    if block.tag == "table":
        yield "paragraph", _table(block)
    elif not block.id:
        for child in block.blocks:
            yield from _passages(child)
    elif any(inner.tag == "formula" for inner in block.walk()):
        texts = (
            f"$${field.text}$$" if field.role == "formula" else inline_markdown([field])
            for field in block.fields()
            if field.text
        )
        yield "paragraph", " ".join(texts)
    else:
        yield block.role, line_markdown(block.fields())


def _table(table: Block) -> str:
    rows = rows_of(table)
    if not any(field.text for field in table.fields()):
        return ""
    head = [row.block for row in rows if row.head]
    body = [row.block for row in rows if not row.head]
    spans = (cell.format.colspan * cell.format.rowspan for r in rows for cell in r.block.blocks)
    if len(head) > 1 or max(spans) > 1:
        sections = (
            f"<{tag}>\n{''.join(map(_html_row, part))}</{tag}>\n"
            for tag, part in (("thead", head), ("tbody", body))
            if part
        )
        return f"<table>\n{''.join(sections)}</table>"
    cells = [[list(cell.fields()) for cell in row.blocks] for row in (*head, *body)]
    count = max(map(len, cells))  # Markdown drops the cells that its first row lacks
    cells = [row + [[]] * (count - len(row)) for row in cells]
    return table_markdown(cells if head else [[[] for _ in cells[0]], *cells])


def _html_row(row: Block) -> str:
    cells = []
    for cell in row.blocks:
        spans = {"colspan": cell.format.colspan, "rowspan": cell.format.rowspan}
        attributes = "".join(f' {name}="{span}"' for name, span in spans.items() if span > 1)
        cells.append(f"<td{attributes}>{_html_text(cell.fields())}</td>")
    return f"<tr>{''.join(cells)}</tr>\n"


def _html_text(fields: Iterable[Field]) -> str:
    parts = []
    for field in fields:
        parts += [f"<del>{escape(clean_text(value), False)}</del>" for value in field.struck]
        parts.append(escape(clean_text(field.text), False))
    return " ".join(filter(None, parts))
