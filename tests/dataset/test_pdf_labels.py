"""A PDF's label holds what its page prints, whatever its text layer says."""

import io

import numpy as np
import pytest
from PIL import Image, ImageDraw

from tashif.errors import InputError
from tashif.scans import find_scans, load_scan

HEAD = "Blue Dune Trading delivery note"


def text(x, y, words, size=12, font="F"):
    return f"BT /{font} {size} Tf {x} {y} Td ({words}) Tj ET "


def pdf(*contents, keys="", claims="<36> <0038>"):
    """Font G is Helvetica whose map says `claims`: by default, that its 6 is an 8."""
    cmap = f"begincmap 1 beginbfchar {claims} endbfchar endcmap"
    fonts = "/Resources << /Font << /F 3 0 R /G 4 0 R >> >>"
    helvetica = "/Type /Font /Subtype /Type1 /BaseFont /Helvetica"

    def stream(content, keys=""):
        return f"<< {keys} /Length {len(content)} >> stream\n{content}\nendstream"

    kids = " ".join(f"{7 + 2 * n} 0 R" for n in range(len(contents)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(contents)} /MediaBox [0 0 400 200] >>",
        f"<< {helvetica} >>",
        f"<< {helvetica} /ToUnicode 5 0 R >>",
        stream(cmap),
        stream(text(2, 5, "Sam Example"), f"/Subtype /Form /BBox [0 0 100 20] {fonts}"),
    ]
    for content in contents:
        objects += [
            f"<< /Type /Page /Parent 2 0 R {keys} {fonts} /Contents {len(objects) + 2} 0 R >>",
            stream(content),
        ]
    body = "".join(f"{n} 0 obj\n{part}\nendobj\n" for n, part in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer << /Root 1 0 R >>\n%%EOF".encode()


@pytest.fixture
def scans(tmp_path):
    def scans(content):
        (tmp_path / "a.pdf").write_bytes(content)
        return find_scans(tmp_path)

    return scans


def picture(x, y):
    logo = Image.new("L", (90, 36), 255)
    ImageDraw.Draw(logo).text((0, 0), "Dune", font_size=32)
    pixels = f"BI /W 90 /H 36 /BPC 8 /CS /G /F /AHx ID {logo.tobytes().hex()}> EI"
    return f"q 30 0 0 12 {x} {y} cm {pixels} Q "


TOTAL = text(20, 100, "Total 468.00")
PAGES = {
    "retyped": (TOTAL + "1 g 49 95 60 16 re f 0 g " + text(50, 100, "558.00"), "Total 558.00"),
    "blacked out": (TOTAL + "49 95 60 16 re f ", "Total"),
    "half covered": (TOTAL + "1 g 49 95 60 9 re f ", "Total [[unscored]]"),
    "overprinted": (TOTAL + text(50, 100, "157.32"), "Total [[unscored]]"),
    "clipped": (f"q 0 0 67 200 re W n {TOTAL} Q", "Total [[unscored]]"),
    "clipped below": (f"q 0 102 400 50 re W n {text(20, 100, 'EEL')} Q", "[[unscored]]"),
    "bold": (TOTAL + text(20, 60, "Paid") + text(20.4, 100, "Total 468.00"), "Total 468.00\nPaid"),
    "wrong digit": (text(20, 100, "Total 468.00", font="G"), "Total [[unscored]]"),
    "logo": (picture(20, 100) + text(120, 100, "Muscat"), "[[unscored]] Muscat"),
    "outline": ("20 100 m 26 112 l 32 100 l S " + text(120, 100, "Muscat"), "[[unscored]] Muscat"),
    "superscript": (text(20, 100, "Area 10") + text(62.5, 105, "3", 8), "Area [[unscored]]"),
    "fraction": (
        text(20, 100, "Add") + text(50, 108, "1") + text(50, 92, "2") + "49 104 9 0.5 re f",
        "Add [[unscored]]",
    ),
    "slanted": ("q .8 .6 -.6 .8 50 50 cm " + text(0, 0, "VOID") + "Q", "[[unscored]]"),
    "spaced out": (text(20, 100, "T A X  D U E"), "[[unscored]]"),
    "underlined": (text(20, 100, "Quantity paid") + "20 98 72 0.6 re f", "Quantity paid"),
    "white on black": (f"10 90 200 30 re f 1 g {TOTAL}", "Total 468.00"),
    "cells": (
        "20 80 100 40 re 120 80 100 40 re S "
        + text(125, 105, "81") + text(25, 105, "Tomato") + text(25, 88, "Paste"),
        "Tomato Paste 81",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", PAGES)
def test_the_label_is_what_is_printed(scans, name):
    content, label = PAGES[name]
    (scan,) = scans(pdf(f"q {content} Q {text(20, 170, HEAD)}"))
    assert scan.truth == f"{HEAD}\n{label}"


def test_a_crop_box_takes_words_away_and_cuts_others(scans):
    content = text(20, 170, HEAD) + text(20, 150, "Rice 12 bags") + text(20, 50, "Gone")
    (scan,) = scans(pdf(content, keys="/CropBox [0 100 146 200]"))
    assert scan.truth == "Blue Dune Trading [[unscored]]\nRice 12 bags"


def test_a_form_entry_is_in_the_image_and_in_the_label(scans):
    entry = "<< /Subtype /Widget /F 4 /Rect [100 95 200 115] /AP << /N 6 0 R >> >>"
    (scan,) = scans(pdf(text(20, 100, "Received by:"), keys=f"/Annots [{entry}]"))
    assert scan.truth == "Received by: Sam Example"
    image = Image.open(io.BytesIO(load_scan(scan).image))
    assert image.width == 2 * image.height
    (left, top), _, (right, bottom), _ = scan.words[-1].polygon
    assert np.mean(np.asarray(image.crop((left, top, right, bottom))) < 128) > 0.1


def test_columns_of_prose_are_read_one_after_the_other(scans):
    lines = [f"line {n} of the terms that we both agreed" for n in range(8)]
    placed = [text(10 + 200 * (n // 4), 150 - 13 * (n % 4), s, 10) for n, s in enumerate(lines)]
    (scan,) = scans(pdf("".join(reversed(placed)) + text(120, 180, HEAD)))
    assert scan.truth.split("\n") == [HEAD, *lines]


def test_a_page_that_is_mostly_unconfirmed_is_refused_with_the_reason(scans, caplog):
    wrong = text(20, 100, "16 26 36 bags", font="G")
    with pytest.raises(InputError, match="3 of its 4 words are not confirmed: its fonts"):
        scans(pdf(wrong))
    assert [scan.id for scan in scans(pdf(wrong, TOTAL))] == ["a-p2"]
    assert "page 1 is left out: 3 of its 4 words" in caplog.text


@pytest.mark.parametrize("font", ["Noto Naskh Arabic", "Tajawal"])
def test_arabic_is_in_typed_order(scans, font):
    import typst

    from tashif.fonts.library import font_source

    lines = ["الاستلام خلال 30 يوما (الصافي) ١٢.٥", "رقم الفاتورة INV-204 الإجمالي: 46.50"]
    source = f'#set page(width: 9cm, height: 5cm)\n#set text(font: "{font}", lang: "ar")\n'
    source += "\n\n".join(f'#"{line}"' for line in [*lines, "خصم 5% الطلب 2026-04-02", "رقم 24 56"])
    folder = str(font_source("Tajawal-Regular").parent)
    (scan,) = scans(typst.compile(source.encode(), font_paths=[folder], ignore_system_fonts=True))
    assert scan.truth.split("\n") == [
        *lines,
        "خصم 5% الطلب [[unscored]]",
        "رقم [[unscored]] [[unscored]]",
    ]


def test_a_letter_with_one_dot_is_not_confirmed_as_its_neighbour_with_two(scans, monkeypatch):
    import typst

    from tashif.fonts.library import font_source
    from tashif.scans import pdf_glyphs

    source = '#set page(width: 9cm, height: 3cm)\n#set text(11pt, font: "Almarai", lang: "ar")\n'
    folder = str(font_source("Almarai-Regular").parent)
    content = (source + "يستحق المستودع عند استلام").encode()
    monkeypatch.setattr(pdf_glyphs, "_HYPHENS", str.maketrans("ن", "ت"))  # as a wrong map would
    (scan,) = scans(typst.compile(content, font_paths=[folder], ignore_system_fonts=True))
    assert scan.truth == "يستحق المستودع [[unscored]] استلام"
