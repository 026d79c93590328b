"""From a document to its page, or to as many pages as its rows need."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tashif.documents.business import NO_WISHES, Wishes
from tashif.documents.model import KEY_ROLES, Answer, Document, Line
from tashif.documents.order import KINDS
from tashif.documents.schema import Kind
from tashif.render.business.chat import draw_chat
from tashif.render.business.design import Design, choose_design
from tashif.render.business.form import draw_form
from tashif.render.business.paper import draw_paper
from tashif.render.canvas import PAGE_HEIGHT, Canvas
from tashif.render.look import DEFAULT_LOOK, Look
from tashif.render.page import Page
from tashif.render.template_text import parse_template

_LAST_PAGE_ONLY = ("total", "note", "signature")


def render(document: Document, look: Look = DEFAULT_LOOK) -> Page:
    """The same document and look give the same pixels. Raises UndrawableError."""
    if document.kind not in KINDS:
        from tashif.render.layouts import LAYOUTS

        return _with_paths(LAYOUTS[document.kind](document, look), document)
    design = choose_design(document, look)
    canvas, truth = _lay_out(document, design)
    return _with_paths(canvas.page(truth, design.name), document)


_KINDS: dict[str, Kind] = {
    "item": "name",
    "unit": "name",
    "quantity": "number",
    "price": "money",
    "amount": "money",
    "total": "money",
    "date": "date",
    "sku": "code",
    "number": "code",
}


def _with_paths(page: Page, document: Document) -> Page:
    lines = {field.id: line for line in document.lines for field in line.fields}
    rows = [line.id for line in document.lines if _is_item(line)]
    numbers: dict[str, int] = {}
    fields = []
    for field in page.fields:
        line = lines[field.id].id if field.id in lines else field.id
        path = ""
        if document.answer and field.role in KEY_ROLES and field.status != "struck":
            path = "date" if field.role == "date" else f"items/{rows.index(line)}/{field.role}"
        number = numbers.setdefault(line, len(numbers))
        fields.append(replace(field, kind=_KINDS.get(field.role, "text"), path=path, line=number))
    return replace(page, fields=tuple(fields))


def paginate(document: Document, look: Look = DEFAULT_LOOK) -> tuple[Document, ...]:
    """The document itself if it fits on a page, or else one document for each page.

    Each has the heading, the date and its own rows as its answer; the last has the totals.
    Every page is laid out, so UndrawableError is raised here rather than in a long run.
    """
    if document.kind not in KINDS:
        render(document, look)
        return (document,)
    design = choose_design(document, look)
    pages = [document]
    if document.answer and not _fits(document, design):
        pages = list(_split(document, document.answer, design)) or pages
    for page in pages:
        _lay_out(page, design)
    if len(pages) == 1:
        return (document,)
    return tuple(replace(page, id=f"{page.id}-p{n}") for n, page in enumerate(pages, 1))


def template_wishes(look: Look, kind: str) -> Wishes:
    """How a document of this kind should be worded for the user's template."""
    if look.template is None:
        return NO_WISHES
    template = parse_template(look.template.name, look.template.text)
    if (template.chat is not None) != (kind == "chat"):
        return NO_WISHES
    columns = (
        template.form.table.columns
        if template.form
        else template.layout and template.layout.columns
    )
    return Wishes(tuple(columns or ()), template.direction)


def _split(document: Document, answer: Answer, design: Design) -> Iterator[Document]:
    rows = [line for line in document.lines if _is_item(line)]
    first = 0
    while first < len(rows):
        end = first + 1  # a page holds at least one row, and grows if it must
        while end < len(rows) and _fits(_part(document, answer, rows, first, end + 1), design):
            end += 1
        yield _part(document, answer, rows, first, end)
        first = end


def _lay_out(document: Document, design: Design) -> tuple[Canvas, str]:
    template = design.template
    if template.chat:
        return draw_chat(document, design, template.chat)
    if template.layout:
        return draw_paper(document, design, template.layout)
    return draw_form(document, design)


def _fits(document: Document, design: Design) -> bool:
    template = design.template
    if template.form:
        return sum(map(_is_item, document.lines)) <= template.form.table.rows
    section = template.layout or template.chat
    assert section
    return _lay_out(document, design)[0].height <= max(section.height, PAGE_HEIGHT)


def _is_item(line: Line) -> bool:
    return any(field.role == "item" for field in line.fields)


def _part(
    document: Document, answer: Answer, rows: Sequence[Line], first: int, end: int
) -> Document:
    left_out = {line.id for line in (*rows[:first], *rows[end:])}
    lines = tuple(
        line
        for line in document.lines
        if line.id not in left_out and (end == len(rows) or line.kind not in _LAST_PAGE_ONLY)
    )
    return replace(document, lines=lines, answer=replace(answer, items=answer.items[first:end]))
