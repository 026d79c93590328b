"""The layouts of the release categories, by kind of document."""

from collections.abc import Callable, Mapping

from tashif.frozen.layouts.forms import draw_form
from tashif.frozen.layouts.formulas import draw_formulas
from tashif.frozen.layouts.prose import draw_columns, draw_prose
from tashif.frozen.layouts.sales import draw_invoice, draw_receipt
from tashif.frozen.layouts.tables import draw_table_page
from tashif.frozen.look import Look
from tashif.frozen.model import Document
from tashif.render.page import Page

LAYOUTS: Mapping[str, Callable[[Document, Look], Page]] = {
    "letter": draw_prose,
    "notice": draw_prose,
    "report": draw_prose,
    "article": draw_prose,
    "dense": draw_prose,
    "columns": draw_columns,
    "table": draw_table_page,
    "form": draw_form,
    "invoice": draw_invoice,
    "receipt": draw_receipt,
    "formulas": draw_formulas,
}
