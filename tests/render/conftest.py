import random
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest

from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.model import Field
from tashif.documents.order import draw_order
from tashif.fonts.families import FAMILIES
from tashif.kinds import order_document
from tashif.render import shaping
from tashif.render.canvas import Canvas
from tashif.render.paragraph import _set, set_text
from tashif.render.style import Style, Typefaces
from tashif.search.sources import DrawnSource
from tashif.templates.compose import Content, compose
from tashif.templates.design import Design, read_design
from tashif.templates.toml_format import TomlTemplate
from tashif.templates.toml_options import from_toml
from tashif.textops.markup.markdown import plain_text
from tashif.textops.operators import BUILT_IN, OPERATORS

_ORDERS = ("delivery_note", "purchase_order", "chat")
_LAYOUTS = {
    "logo": ("emblem", None),
    "letterhead": ("split", "centered", "start"),
    "title": ("plain", "band", "boxed", "underlined"),
    "details": ("plain", "boxed", "dotted"),
    "table": ("grid", "rows", "columns", "striped", "plain"),
}
_SCRIPTS = ("[A-Za-z]", "[\u0621-\u064a]", "[٠-٩۰-۹]")
_GLYPH = re.compile(r"\d|(?<=\d)[.,/:٫٬-](?=\d)")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).resolve().parents[2] / "examples"


@pytest.fixture(scope="session")
def style():
    return Style(Typefaces(*(FAMILIES[n] for n in ("Roboto", "Almarai", "NotoSansSC"))))


@pytest.fixture(scope="session")
def write(style):
    """A page with one field on it."""

    def write(text, width=1100, style=style, struck=(), **options):
        canvas = Canvas(1200, 0)
        field = Field("f", "text", text, struck=struck)
        canvas.place(set_text(field, style, width, **options), 40, 40)
        return canvas.page(text)

    return write


@pytest.fixture(params=["raqm", "arabic-reshaper"])
def shaper(request, monkeypatch):
    """Runs a test with Raqm, and again as on a machine whose Pillow could not load it."""

    def forget():
        for cached in (shaping.shaper_name, shaping.draw_word, _set):
            cached.cache_clear()

    if request.param != "raqm":
        monkeypatch.setattr(shaping.features, "check_feature", lambda feature: False)
    elif not shaping.features.check_feature("raqm"):
        pytest.skip("Pillow has no Raqm here")
    forget()
    yield request.param
    forget()


@pytest.fixture(scope="session")
def order_page():
    """The source of a short order's only page, after so many tries at a writing edit.

    Unless a design is given, the seed chooses the options of a TOML layout.
    """

    def order_page(seed, kind=None, edits=0, design=None):
        catalogue, rng = builtin_catalogue(), random.Random(seed)
        if design is None:
            layout = {key: rng.choice(options) for key, options in _LAYOUTS.items()}
            toml = TomlTemplate(schema_version=1, layout=layout)
            design = Design(*from_toml("seeded.toml", toml, ()))
        order = draw_order(kind or _ORDERS[seed % 3], catalogue, rng)
        document = order_document(order, "d", seed, catalogue, design)
        (source,) = DrawnSource(document, design.assets, catalogue).pages()
        context = source.editable()
        for _ in range(edits):
            operator = OPERATORS[rng.choice((*BUILT_IN, "correction", "correction"))]
            if edit := operator.propose(context, rng):
                context = context._replace(lines=operator.apply(context, edit))
        pages = (source.document.pages[0].with_lines(context.lines),)
        return replace(source, document=replace(source.document, pages=pages))

    return order_page


@pytest.fixture
def pages_of(tmp_path):
    """The source of each page that a user's XML template makes of some facts."""

    def pages_of(markup, schema=None, **facts):
        (tmp_path / "ours.xml").write_text(markup, "utf-8")
        design, catalogue = read_design(tmp_path / "ours.xml"), builtin_catalogue()
        document = compose(Content("d", "ours", 0, facts, schema, catalogue), design.template)
        return DrawnSource(document, design.assets, catalogue).pages()

    return pages_of


@pytest.fixture(scope="session")
def check_page():
    """What every page promises to the code that checks its pixels."""
    return _check_page


def _check_page(page, dense=False):
    """A dense page has smaller print, and its rules stand closer to its words."""
    smallest, clear = (17, 1) if dense else (22, 5)
    texts = " ".join(
        field.text for field in page.fields if field.text != "•"
    )  # a list's mark is markup
    assert plain_text(page.truth).split() == texts.split()
    assert unicodedata.is_normalized("NFC", page.truth)
    grey = cv2.cvtColor(page.image, cv2.COLOR_RGB2GRAY)
    for field in page.fields:
        assert "".join(word.text for word in field.words) == field.text.replace(" ", "")
        for run in field.runs:
            assert sum(bool(re.search(script, run.text)) for script in _SCRIPTS) <= 1, run.text
        for word in field.words:
            assert word.box.grown(6, 6) == word.box.grown(6, 6).clipped(*page.size), word.text
            assert cv2.boundingRect(word.ink) == (0, 0, word.box.width, word.box.height)
            if field.role not in ("preprinted", "stamp"):
                assert word.face.size >= smallest
                glyphs = "".join(glyph.char for glyph in word.glyphs)
                if field.kind == "code":
                    assert re.sub(r"\W", "", glyphs) == re.sub(r"\W", "", word.text)
                else:
                    assert list(glyphs) == _GLYPH.findall(word.text)
                if field.status != "struck" and not (dense and _is_by_a_stamp(page, word)):
                    _check_ink(grey, field, word, clear)


def _is_by_a_stamp(page, word):
    """On business papers a stamp's ring may cross the print."""
    rings = (field.box.grown(30, 30) for field in page.fields if field.role == "stamp")
    joined = ((ring, ring.union(word.box)) for ring in rings)
    return any(
        both.width < ring.width + word.box.width and both.height < ring.height + word.box.height
        for ring, both in joined
    )


def _check_ink(grey, field, word, clear):
    """The pixels are the word's ink on flat paper, and nothing else comes near it."""
    seen = grey[word.box.grown(clear, clear).slices].astype(float)
    ink = np.pad(word.ink, clear)
    looked_at = (
        cv2.dilate(ink, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * clear + 1,) * 2)) > 0
    )
    if not all(other.spaced for other in field.words):
        looked_at = ink > 0
    slope, paper = np.polyfit(ink[looked_at] / 255, seen[looked_at], 1)
    assert slope < -110, word.text
    assert np.abs(paper + slope * ink / 255 - seen)[looked_at].max() < 2.5, (field.id, word.text)
