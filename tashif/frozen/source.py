"""A stored document of format version 1 as a source, which recipes replay on as on any other."""

from dataclasses import dataclass, replace

from pydantic import TypeAdapter

from tashif.documents import model
from tashif.documents.catalogue import Catalogue
from tashif.documents.order_schema import ORDER_SCHEMA, with_order_meanings
from tashif.documents.schema import Json
from tashif.frozen.business.chat import draw_chat
from tashif.frozen.business.design import choose_design
from tashif.frozen.business.form import draw_form
from tashif.frozen.business.paper import draw_paper
from tashif.frozen.layouts import LAYOUTS
from tashif.frozen.look import Look
from tashif.frozen.model import Document, Field, Line
from tashif.render.draw import with_meanings
from tashif.render.page import Page
from tashif.search.recipe import Recipe
from tashif.search.sources import WrittenSource


@dataclass(frozen=True)
class _SourceFile:
    document: Document


SOURCE_FILE, LOOK_FILE = TypeAdapter(_SourceFile), TypeAdapter(Look)


@dataclass(frozen=True)
class FrozenSource(WrittenSource):
    document: Document
    look: Look
    catalogue: Catalogue

    @property
    def id(self) -> str:
        return self.document.id

    @property
    def languages(self) -> tuple[str, ...]:
        return self.document.languages

    @property
    def schema(self) -> Json | None:
        return self.document.answer and ORDER_SCHEMA

    def written(self) -> tuple[model.Line, ...]:
        lines = (
            model.Line(
                line.id,
                line.kind,
                tuple(model.Field(f.id, f.role, f.text, means=f.means) for f in line.fields),
            )
            for line in self.document.lines
        )
        return with_order_meanings(lines, self.document.answer)

    def render(
        self, lines: tuple[model.Line, ...], recipe: Recipe
    ) -> tuple[Page, tuple[model.Line, ...]]:
        columns = {field.id: field.column for field in self.document.fields}

        def stored(field: model.Field) -> Field:
            column = columns[field.id.partition("+")[0]]  # a phrase stands with its field
            return Field(field.id, field.role, field.text, struck=field.struck, column=column)

        edited = (Line(line.id, line.role, tuple(map(stored, line.fields))) for line in lines)
        page = _drawn(replace(self.document, lines=tuple(edited)), self.look)
        return with_meanings(page, lines), lines


def _drawn(document: Document, look: Look) -> Page:
    if document.kind in LAYOUTS:
        return LAYOUTS[document.kind](document, look)
    design = choose_design(document, look)
    template = design.template
    if template.chat:
        canvas, truth = draw_chat(document, design, template.chat)
    elif template.layout:
        canvas, truth = draw_paper(document, design, template.layout)
    else:
        canvas, truth = draw_form(document, design)
    return canvas.page(truth, design.name)
