import io
import struct
import sys
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import Image, ImageOps

from tashif.documents.images import plain_file
from tashif.errors import InputError, MissingDependencyError
from tashif.scans import find_scans, load_scan
from tashif.scans.languages import languages_of

ANSWER = {"date": "2026-01-02", "items": []}
SHOWN = "BT /F 20 Tf 20 150 Td (Total 46.50) Tj 0 -40 Td (Thank you) Tj ET"
PICTURE = "q 300 0 0 200 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID C0> EI Q"

pillow_heif.register_heif_opener()


def page():
    """No turn or flip maps it to itself."""
    image = Image.new("L", (96, 64), 240)
    image.paste(20, (8, 8, 48, 24))
    return image


def encoded(image, format, **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def pixels(scan):
    return np.asarray(Image.open(io.BytesIO(load_scan(scan).image)).convert("L"), dtype=int)


def pdf(*contents, page_keys="", letter_t=None):
    """`letter_t` is the code point that the font claims for its T."""
    to_unicode = "/ToUnicode 4 0 R" if letter_t else ""
    cmap = f"begincmap 1 beginbfchar <54> <{letter_t}> endbfchar endcmap"
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(contents)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(contents)} >>",
        f"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica {to_unicode} >>",
        f"<< /Length {len(cmap)} >> stream\n{cmap}\nendstream",
    ]
    for content in contents:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 300 200] {page_keys} "
            f"/Resources << /Font << /F 3 0 R >> >> /Contents {len(objects) + 2} 0 R >>",
            f"<< /Length {len(content)} >> stream\n{content}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer << /Root 1 0 R >>\n%%EOF".encode()


@pytest.fixture
def find(tmp_path):
    def find(files, answers=None):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return find_scans(tmp_path, answers)

    return find


def with_exif(image, format, orientation):
    exif = Image.Exif()
    exif.update({274: orientation, 271: "PrivateCamera"})
    return encoded(image, format, exif=exif, comment="PrivateNote") + b"PrivateTrailer"


def transparent():
    image = Image.new("RGBA", page().size, "black")
    image.putalpha(ImageOps.invert(page()))
    return image


PNG = encoded(page(), "PNG")
TWO_PAGES = encoded(page(), "TIFF", save_all=True, append_images=[ImageOps.mirror(page())])
WIDE = np.asarray(page(), dtype=np.uint16)
TURNED = Image.Exif()
TURNED[274] = 6
KINDS = {
    "plain.JPG": with_exif(page(), "JPEG", 1),
    "progressive.jpeg": encoded(page(), "JPEG", progressive=True, comment="Private"),
    "turned.jpg": with_exif(page().rotate(90, expand=True), "JPEG", 6),
    "turned.png": with_exif(page().rotate(180), "PNG", 3),
    "turned.tif": with_exif(page().rotate(-90, expand=True), "TIFF", 8),
    "turned.HEIC": encoded(page().rotate(90, expand=True), "HEIF", exif=TURNED.tobytes()),
    "turned by EXIF alone.heic": encoded(page().rotate(90, expand=True), "HEIF", exif=TURNED),
    "second.heif": encoded(
        ImageOps.mirror(page()), "HEIF", save_all=True, append_images=[page()], primary_index=1
    ),
    "cmyk.jpg": encoded(page().convert("CMYK"), "JPEG"),
    "cmyk.tiff": encoded(page().convert("CMYK"), "TIFF"),
    "16-bit.png": encoded(Image.fromarray(WIDE * 257), "PNG"),
    "12-bit.TIF": encoded(Image.fromarray(WIDE * 16), "TIFF"),
    "palette.gif": encoded(page().convert("P"), "GIF"),
    "transparent.png": encoded(transparent(), "PNG"),
    "fax.tif": encoded(page().resize((96, 32), Image.NEAREST), "TIFF", dpi=(204, 98)),
    "سند تسليم.webp": encoded(page(), "WEBP", lossless=True),
    "really a png.jpg": PNG,
}


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_image_gives_the_upright_page_and_no_metadata(find, name):
    (scan,) = find({name: KINDS[name], name.rpartition(".")[0] + ".txt": "text"})
    assert np.abs(pixels(scan) - np.asarray(page())).mean() < 2
    assert b"Private" not in load_scan(scan).image


def test_an_engine_is_given_a_heic_photo_as_a_png():
    image = Image.open(io.BytesIO(plain_file(KINDS["turned.HEIC"])))
    assert (image.format, image.size) == ("PNG", page().size)


def test_a_plain_jpeg_keeps_its_exact_pixels(find):
    (scan,) = find({"a.jpg": KINDS["plain.JPG"], "a.txt": "text"})
    assert load_scan(scan).suffix == ".jpg"
    assert (pixels(scan) == Image.open(io.BytesIO(KINDS["plain.JPG"]))).all()


def test_transcripts_are_found_beside_or_in_ground_truth(find):
    scans = find(
        {
            "images/a.png": PNG,
            "ground_truth/a.TXT": "one \r\ntwo\r\n".encode("utf-16"),
            "x/a.png": PNG,
            "x/a.gt.txt": "\u200fﺳﻼﻡ".encode(),
            "y/a.png": PNG,
            "y/a.md": "أرز بسمتي".encode("cp1256"),
            "y/._a.png": b"junk",
        }
    )
    assert [scan.truth for scan in scans] == ["one\ntwo", "سلام", "أرز بسمتي"]
    assert len({scan.id for scan in scans}) == 3


def huge_png():
    header = b"IHDR" + struct.pack(">2I", 40_000, 40_000) + PNG[24:29]
    return PNG[:12] + header + struct.pack(">I", zlib.crc32(header)) + PNG[33:]


NOISE = Image.fromarray(np.random.default_rng(0).integers(0, 255, (200, 200), dtype=np.uint8))
BAD = {
    **{f"cut.{f}": (encoded(NOISE, f)[:9000], "damaged") for f in ("png", "jpeg", "tiff", "bmp")},
    "cut-pages.tif": (TWO_PAGES[: len(TWO_PAGES) // 2], "damaged"),
    "empty.png": (b"", "not an image"),
    "huge.png": (huge_png(), "30,000 pixels"),
    "long.png": (encoded(Image.new("1", (40_000, 8)), "PNG"), "30,000 pixels"),
    "cut.heic": (encoded(NOISE, "HEIF")[:2000], "damaged"),
    "cut.pdf": (b"%PDF-1.4 ", "damaged"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_refused_up_front_with_the_other_problems(find, name):
    content, cause = BAD[name]
    with pytest.raises(
        InputError, match=rf"(?s)2 problems.*{name}: .*{cause}.*z.png: no transcript"
    ):
        find({name: content, name.rpartition(".")[0] + ".txt": "text", "z.png": PNG})


def test_pages_with_one_transcript_are_stacked(find):
    (scan,) = find({"a.tif": TWO_PAGES, "a.txt": "one\ntwo"})
    assert (pixels(scan) == np.vstack([page(), ImageOps.mirror(page())])).all()


@pytest.mark.parametrize("texts", [{"a.txt": "1\n\f2\n\f"}, {"a-p1.txt": "1", "a-p2.txt": "2"}])
def test_pages_with_a_transcript_each_are_scans_of_their_own(find, texts):
    scans = find({"a.tif": TWO_PAGES, **texts})
    assert [(scan.id, scan.truth) for scan in scans] == [("a-p1", "1"), ("a-p2", "2")]
    assert (pixels(scans[1]) == ImageOps.mirror(page())).all()


def test_too_many_pages_for_one_label_are_refused(find):
    with pytest.raises(InputError, match=r"a-p1\.txt"):
        find({"a.pdf": pdf(*[SHOWN] * 60), "a.txt": "text"})


@pytest.mark.parametrize(
    ("keys", "turn"),
    [
        ("", ""),
        ("/Rotate 90", "0 1 -1 0 250 0 cm"),
        ("/CropBox [10 20 280 190]", ""),
        ("/Rotate 90", ""),
        ("/Rotate 180", ""),
        ("", "0 1 -1 0 250 0 cm"),
    ],
)
def test_a_born_digital_pdf_brings_its_truth_and_boxes(find, keys, turn):
    hidden = "BT /F 9 Tf 20 40 Td 3 Tr (hidden) Tj 0 Tr 1 g ( white) Tj 0 g 900 0 Td (off) Tj ET"
    (scan,) = find({"a.pdf": pdf(f"{turn} {SHOWN} {hidden}", page_keys=keys)})
    assert scan.truth == "Total 46.50\nThank you"
    ink = pixels(scan) < 128
    for word in scan.words:
        (left, top), _, (right, bottom), _ = np.asarray(word.polygon, dtype=int)
        assert ink[top:bottom, left:right].mean() > 0.1
        ink[top:bottom, left:right] = False
    assert not ink.any()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf(f"{PICTURE} 3 Tr {SHOWN}"), "is a scan"),
        (pdf(f"{SHOWN} {PICTURE}"), "is a scan"),
        (pdf(f"{PICTURE} {SHOWN}"), "is a scan"),
        (pdf(f"3 Tr {SHOWN}"), "no visible text"),
        (pdf(SHOWN, letter_t="0628"), "fonts"),
        (pdf(SHOWN, letter_t="E001"), "fonts"),
    ],
    ids=[
        "hidden OCR",
        "OCR under the scan",
        "stamped scan",
        "hidden",
        "wrong letter",
        "unmapped",
    ],
)
def test_pdf_text_that_cannot_be_trusted_is_not_truth(find, content, cause):
    with pytest.raises(InputError, match=cause):
        find({"a.pdf": content})
    assert find({}, {"a": ANSWER})[0].answer_only


def test_a_missing_pdf_library_is_named(find, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    with pytest.raises(MissingDependencyError, match="pip install pypdfium2"):
        find({"a.pdf": pdf(SHOWN)})


def test_scans_join_records_by_document_number(find):
    files = {"march/dn_26_7.png": PNG, "DN-8.pdf": pdf(SHOWN, SHOWN)}
    digital, photo = find(files, {"DN/26/7": ANSWER, "DN-8": ANSWER})
    assert (photo.answer, photo.answer_only) == (ANSWER, True)
    assert (digital.answer, digital.truth.count("Total")) == (ANSWER, 2)
    assert digital.words[-1].polygon[0][1] > len(pixels(digital)) / 2
    with pytest.raises(InputError, match="fits the documents"):
        find({}, {"DN/26/7": ANSWER, "DN.26.7": ANSWER})


@pytest.mark.parametrize(
    ("text", "languages"),
    [
        ("Dose in μg for each patient", ("eng",)),
        ("<table><tr><td>أرز</td></tr></table>", ("ara",)),
        ("حليب طويل الأجل UHT", ("ara", "eng")),
        ("发票号码", ("chi_sim",)),
        ("發票號碼 No", ("chi_tra", "eng")),
        ("٤٧٩", ("ara",)),
    ],
)
def test_languages_follow_the_scripts(text, languages):
    assert languages_of(text) == languages


@pytest.mark.parametrize(
    ("name", "count"), [("scans", 4), ("arabic_lines", 27), ("arabic_pdfs", 2)]
)
def test_real_scans_load(shared_data, name, count):
    scans = find_scans(shared_data / name)
    assert len(scans) == count
    assert pixels(scans[0]).std() > 10


def test_a_box_file_is_not_taken_for_a_transcript(tmp_path):
    page().save(tmp_path / "a.png")
    (tmp_path / "a.txt").write_bytes(b"7,2,32,2,32,6,7,6,TOTAL, RM\r\n5,8,44,8,44,12,5,12,9.00\r\n")
    with pytest.raises(InputError, match="tashif import sroie"):
        find_scans(tmp_path)
    (tmp_path / "a.txt").rename(tmp_path / "a.gt.txt")
    assert find_scans(tmp_path)[0].truth.startswith("7,2,32")
