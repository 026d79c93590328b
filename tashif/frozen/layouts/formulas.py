"""Sentences with displayed formulas, whose truth is LaTeX between `$$`."""

from tashif.frozen.layouts.design import blocks_of, choose_design, sheet_height
from tashif.frozen.layouts.flow import flow, flow_truth
from tashif.frozen.look import Look
from tashif.frozen.model import Document
from tashif.render.canvas import Canvas
from tashif.render.markdown import inline_markdown, join_blocks
from tashif.render.mathtext import FONT_SETS, typeset
from tashif.render.page import Page, PlacedField, Run

_WIDTH = 1040
_MARGIN = 80
_ROOM = 36  # above and below a formula
_NUMBER_WIDTH = 90


def draw_formulas(document: Document, look: Look) -> Page:
    design, rng = choose_design(document, look, (27, 28, 30))
    font_set = rng.choice(look.stock.formula_fonts or FONT_SETS)
    size = rng.choice((32, 34, 36))  # scripts are 0.7 of this
    is_centred = rng.random() < 0.7
    words = {
        field.id: typeset(field.text, font_set, size)
        for field in document.fields
        if field.role == "formula" and field.text
    }
    width = max([_WIDTH, *(word.box.width + 2 * _NUMBER_WIDTH for word in words.values())])
    page_width = width + 2 * _MARGIN
    canvas = Canvas(
        page_width, sheet_height(document, page_width), seed=document.seed, bottom_margin=_MARGIN
    )
    top = _MARGIN
    truths = []
    for kind, lines in blocks_of(document.lines):
        if kind != "formula":
            piece = flow(lines, design, width).moved(_MARGIN, top + (20 if kind == "title" else 0))
            piece.draw(canvas)
            top = piece.height + (16 if kind == "title" else 0)
            truths.append(flow_truth(lines))
            continue
        for formula, *rest in (line.fields for line in lines):
            number = design.set(rest, width=_NUMBER_WIDTH - 10, align="end")
            word = words.get(formula.id)
            baseline = top + _ROOM + max(number.baselines[0], -word.box.top if word else 0)
            number_top = baseline - number.baselines[0]
            top = canvas.place(number, _MARGIN + width - number.width, number_top).bottom
            if word:
                indent = (width - word.box.width) // 2 if is_centred else _NUMBER_WIDTH
                word = word.moved(_MARGIN + indent, baseline)
                runs = (Run("math", word.box, (word,)),)
                canvas.add_field(
                    PlacedField(formula.id, formula.role, formula.text, "printed", word.box, runs)
                )
                top = max(top, word.box.bottom)
            top += _ROOM
            latex = f"$${formula.text}$$" if word else ""
            truths.append(f"{latex} {inline_markdown(rest)}".strip())
    return canvas.page(join_blocks(truths), f"formulas-{font_set}", document.fields)
