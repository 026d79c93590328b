"""From one page of a document to its pixels, its truth and the places of its fields."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tashif.documents.answers import own_paths
from tashif.documents.format import rgb
from tashif.documents.model import Block, Document, Line
from tashif.render.assets import Asset, asset_named
from tashif.render.blank import load_blank
from tashif.render.canvas import WHITE, Canvas
from tashif.render.layout.pages import page_frame, sized
from tashif.render.layout.setting import Setting
from tashif.render.losses import as_in_truth, loss_of, with_covers, with_stand_ins
from tashif.render.page import Box, Page, PlacedField
from tashif.render.shaping import UndrawableError
from tashif.render.tokens import clean_text
from tashif.render.truth import truth_of

TALLEST_PAGE = 20_000
_SOLID = 128  # of a word's ink


def render(document: Document, assets: tuple[Asset, ...] = (), number: int = 1) -> Page:
    """A page of a paginated document. Raises UndrawableError."""
    paper, page = sized(document.paper, assets), document.pages[number - 1]
    blank = paper.background and load_blank(asset_named(assets, paper.background), paper.width)
    setting, fields = (
        Setting.of(paper, assets, document.seed, document.languages),
        tuple(page.fields()),
    )
    frame = page_frame(with_stand_ins(page), setting)
    if frame.height > TALLEST_PAGE:
        raise UndrawableError(
            f"The page would be {frame.height:,} pixels tall, and the limit is {TALLEST_PAGE:,}. "
            "Let it break: give it a `height`, and put long tables directly in the <document>."
        )
    ground = rgb(page.format.fill) if page.format.fill else WHITE
    canvas = Canvas(
        frame.width, frame.height, ground, seed=document.seed, medium=paper.medium, bottom_margin=0
    )
    if blank:
        canvas.image(blank.image, 0, 0)
    canvas.inkless.update(field.id for field in fields if loss_of(field))
    frame.draw(canvas, 0, 0)
    drawn = canvas.page(truth_of(as_in_truth(page)), order=fields)
    _check_all_is_drawn(page, drawn)
    _check_nothing_is_overprinted(drawn)
    drawn = with_covers(with_meanings(drawn, page.lines()), fields, setting.random("covers"))
    preprinted = canvas.without_text() if paper.medium == "form" else None
    return replace(drawn, dpi=paper.dpi, preprinted=preprinted)


def _check_all_is_drawn(tree: Block, page: Page) -> None:
    drawn = {field.id for field in page.fields}
    for field in tree.fields():
        if field.id not in drawn and clean_text(field.text):
            raise UndrawableError(
                f"{field.text!r} would be in the truth and not on the page. Give it a <p> of its "
                "own, and keep stamps out of lines and tables."
            )


def _check_nothing_is_overprinted(page: Page) -> None:
    words = [(field, word) for field in page.fields for word in field.words]
    left, top, right, bottom = np.array([w.box for _, w in words], int).reshape(-1, 4).T
    reaches = (left[:, None] < right) & (top[:, None] < bottom)
    for m, n in np.argwhere(np.triu(reaches & reaches.T, 1)):
        (field, word), (other_field, other) = words[m], words[n]
        if field is other_field or field.role == other_field.role == "preprinted":
            continue
        both = Box(
            *np.maximum(word.box, other.box)[:2].tolist(),
            *np.minimum(word.box, other.box)[2:].tolist(),
        )
        inks = (w.ink[both.moved(-w.box.left, -w.box.top).slices] for w in (word, other))
        if np.minimum(*inks).max() >= _SOLID:
            raise UndrawableError(
                f"{field.text!r} and {other_field.text!r} would be printed over each other, at "
                f"{list(both)}. Move one of them."
            )


def with_meanings(page: Page, lines: Sequence[Line]) -> Page:
    """Tells each placed field its kind, its line, and its path in the page's own answer."""
    known = {field.id: (field, n) for n, line in enumerate(lines) for field in line.fields}
    paths = own_paths(field for field, _ in known.values())
    fields: list[PlacedField] = []
    for placed in page.fields:
        if placed.id in known:
            field, line = known[placed.id]
            placed = replace(placed, kind=field.kind, line=line)
            if placed.status != "struck":
                placed = replace(placed, path=paths.get(field.path, ""), mark=field.mark)
        else:
            placed = replace(placed, line=len(lines) + len(fields))
        fields.append(placed)
    return replace(page, fields=tuple(fields))
