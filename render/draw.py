"""From one page of a document to its pixels, its truth and the places of its fields."""

from collections.abc import Sequence
from dataclasses import replace

from tashif.documents.answers import own_paths
from tashif.documents.format import rgb
from tashif.documents.model import Document, Line
from tashif.render.assets import Asset, asset_named
from tashif.render.blank import load_blank
from tashif.render.canvas import WHITE, Canvas
from tashif.render.layout.pages import page_frame
from tashif.render.layout.setting import Setting
from tashif.render.page import Page, PlacedField
from tashif.render.truth import truth_of


def render(document: Document, assets: tuple[Asset, ...] = (), number: int = 1) -> Page:
    """A page of a paginated document. Raises UndrawableError."""
    paper, page = document.paper, document.pages[number - 1]
    blank = paper.background and load_blank(asset_named(assets, paper.background), paper.width)
    if blank:
        paper = replace(paper, height=blank.image.shape[0])
    frame = page_frame(page, Setting.of(paper, assets, document.seed))
    ground = rgb(page.format.fill) if page.format.fill else WHITE
    canvas = Canvas(
        frame.width, frame.height, ground, seed=document.seed, medium=paper.medium, bottom_margin=0
    )
    if blank:
        canvas.image(blank.image, 0, 0)
    frame.draw(canvas, 0, 0)
    drawn = canvas.page(truth_of(page), order=tuple(page.fields()))
    preprinted = canvas.without_text() if paper.medium == "form" else None
    return replace(with_meanings(drawn, page.lines()), dpi=paper.dpi, preprinted=preprinted)


def with_meanings(page: Page, lines: Sequence[Line]) -> Page:
    """Tells each placed field its kind, its line, and its path in the page's own answer."""
    known = {field.id: (field, n) for n, line in enumerate(lines) for field in line.fields}
    paths = own_paths(field for field, _ in known.values())
    fields: list[PlacedField] = []
    for placed in page.fields:
        if placed.id in known:
            field, line = known[placed.id]
            path = paths.get(field.path, "") if placed.status != "struck" else ""
            placed = replace(placed, kind=field.kind, path=path, line=line)
        else:
            placed = replace(placed, line=len(lines) + len(fields))
        fields.append(placed)
    return replace(page, fields=tuple(fields))
