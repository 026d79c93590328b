import random
import re
import unicodedata
from pathlib import Path

import cv2
import numpy as np
import pytest

from tashif.documents.business import generate_document
from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.model import Document, Field
from tashif.render import shaping
from tashif.render.canvas import Canvas
from tashif.render.look import Look
from tashif.render.paragraph import _set, set_text
from tashif.render.style import Style, choose_typefaces
from tashif.textops.markup.markdown import plain_text
from tashif.textops.operators import BUILT_IN, apply_edits, propose

_NEAR = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (11, 11))
_SCRIPTS = ("[A-Za-z]", "[\u0621-\u064a]", "[٠-٩۰-۹]")
_GLYPH = re.compile(r"\d|(?<=\d)[.,/:٫٬-](?=\d)")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).resolve().parents[2] / "examples"


@pytest.fixture(scope="session")
def style():
    return Style(choose_typefaces(Document("d", "", "", 1, ()), Look(), "sans"))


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
def edited_document():
    def edited_document(seed, kind=None, edits=0):
        catalogue, rng = builtin_catalogue(), random.Random(seed)
        document = generate_document("d", seed, catalogue, kind)
        for _ in range(edits):
            name = rng.choice((*BUILT_IN, "correction", "correction"))
            if edit := propose(name, document, catalogue, rng, drawn=True):
                document = apply_edits(document, [edit], catalogue, drawn=True)
        return document

    return edited_document


@pytest.fixture(scope="session")
def check_page():
    """What every page promises to the code that checks its pixels."""
    return _check_page


def _check_page(page):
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
            if field.role != "preprinted":
                assert word.face.size >= 22
                assert [glyph.char for glyph in word.glyphs] == _GLYPH.findall(word.text)
                if field.status != "struck":
                    _check_ink(grey, field, word)


def _check_ink(grey, field, word):
    """The pixels are the word's ink on flat paper, and nothing else comes near it."""
    seen = grey[word.box.grown(5, 5).slices].astype(float)
    ink = np.pad(word.ink, 5)
    looked_at = cv2.dilate(ink, _NEAR) > 0
    if not all(other.spaced for other in field.words):
        looked_at = ink > 0
    slope, paper = np.polyfit(ink[looked_at] / 255, seen[looked_at], 1)
    assert slope < -110, word.text
    assert np.abs(paper + slope * ink / 255 - seen)[looked_at].max() < 2.5, (field.id, word.text)
