"""Finds text on the scan of a blank form that its template does not declare."""

from functools import lru_cache

from tashif.documents.model import Document
from tashif.documents.problems import Problems
from tashif.render.assets import Asset, asset_named, picture_size
from tashif.render.blank import load_blank, undeclared_text
from tashif.render.page import Box
from tashif.templates.design import Design


def undeclared_boxes(document: Document, design: Design) -> list[Box]:
    """In the page's pixels. Such text would be on the page and missing from its truth."""
    if document.paper.background is None:
        return []
    declared = tuple(
        Box(*block.format.at)
        for block in document.pages[0].walk()
        if block.format.at and (block.format.printed or block.tag == "picture")
        if not block.format.art
    )
    scan = asset_named(design.assets, document.paper.background)
    return _undeclared(scan, document.paper.width, declared)


def check_all_text_is_declared(document: Document, design: Design) -> None:
    if not (boxes := undeclared_boxes(document, design)) or design.template is None:
        return
    size, scale = (10_000, 10_000), 1.0
    cure = "Declare it in a <p printed>, or cover it with a <picture> if it is no text."
    if design.suits:  # a TOML template, whose boxes are in the scan's own pixels
        size = picture_size(asset_named(design.assets, document.paper.background or ""))
        scale = document.paper.width / size[0]
        cure = "Declare it in form.printed, or in form.pictures if it is no text."
    found = (Box(*(int(edge / scale) for edge in box.grown(5, 7))).clipped(*size) for box in boxes)
    problems = [f"the scan seems to have text at {list(box)}. {cure}" for box in found]
    Problems(design.template.name, problems).raise_any()


@lru_cache(maxsize=4)
def _undeclared(scan: Asset, width: int, declared: tuple[Box, ...]) -> list[Box]:
    return undeclared_text(load_blank(scan, width), declared)
