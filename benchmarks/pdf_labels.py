"""How true and how complete the labels taken from PDFs are, on pages whose text is known.

Needs Chromium, LibreOffice Writer and `pip install typst`.
Run: python benchmarks/pdf_labels.py FOLDER
"""

import html
import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from random import Random

from rapidfuzz.distance import LCSseq

from tashif.scans.pdf_text import read_text_layer
from tashif.textops.markup.unscored import SPAN

FONTS = Path(__file__).parent.parent / "fonts" / "files"
PAGES = 6  # for each writer and language
FACES = {
    "en": [
        "Liberation Serif",
        "Carlito",
        "Open Sans",
        "DejaVu Serif",
        "Roboto",
        "DejaVu Sans Mono",
    ],
    "ar": ["Noto Naskh Arabic", "Amiri", "Cairo", "Tajawal", "DejaVu Sans", "Almarai"],
}
WORDS = {
    "en": """The office confirms that all goods were delivered in sufficient quantity and first
    class condition Payment is due within thirty days of invoice Please quote your order
    number when writing to our Muscat branch Frozen fish rice flour sugar olive oil
    juice boxes (net) weight, VAT total: balance. Jebel Ali warehouse""",
    "ar": """تؤكد الشركة أن جميع البضائع سلمت بحالة جيدة إلى المستودع الرئيسي يستحق الدفع خلال
    ثلاثين يوما من تاريخ الفاتورة الرجاء ذكر رقم الطلب عند مراسلة فرع مسقط سمك مجمد أرز
    طحين سكر زيت زيتون عصير صناديق (الصافي) الوزن، الضريبة الإجمالي: الرصيد. الاستلام
    ملاحظات غرفة الأصناف""",
}
INDIC = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


def content(language, rng, is_indic):
    """A title, a paragraph and the rows of a table."""

    def words(count):
        return " ".join(rng.choices(WORDS[language].split(), k=count))

    def figure(text):
        return text.translate(INDIC) if is_indic else text

    rows = [
        [
            figure(str(number)),
            words(2),
            f"{rng.choice('BKMT')}{rng.choice('ADRX')}-{rng.randrange(10**4, 10**5)}",
            figure(f"{rng.uniform(1, 900):.3f}"),
        ]
        for number in range(1, 7)
    ]
    return words(3), f"{words(20)} {figure(str(rng.randrange(10, 999)))} {words(20)}", rows


def chromium(path, language, pages):
    faces = "".join(
        f"@font-face{{font-family:'{face}';src:url({file.as_uri()})}}"
        for face in FACES[language]
        for file in FONTS.glob(face.replace(" ", "") + "-Regular.ttf")
    )
    body = ""
    for face, (title, paragraph, rows) in pages:
        cells = "".join("<tr>" + "".join(f"<td>{html.escape(c)}" for c in row) for row in rows)
        body += (
            f"<section style=\"font:11pt '{face}';break-after:page\"><h2>{title}</h2>"
            f"<p>{paragraph}</p><table>{cells}</table></section>"
        )
    source = path.with_suffix(".html")
    source.write_text(
        f"<meta charset=utf-8><style>{faces}table{{border-collapse:collapse}}"
        "td{border:1px solid;padding:4pt}</style>"
        f"<body dir={'rtl' if language == 'ar' else 'ltr'}>{body}",
        encoding="utf-8",
    )
    flags = ["--headless", "--no-sandbox", "--no-pdf-header-footer", f"--print-to-pdf={path}"]
    subprocess.run(["chromium", *flags, source.as_uri()], check=True, capture_output=True)


def typst(path, language, pages):
    import typst

    def quoted(text):
        return json.dumps(text, ensure_ascii=False)

    source = "\n#pagebreak()\n".join(
        f'#set text(font: "{face}", lang: "{language}", size: 11pt)\n'
        f"= #{quoted(title)}\n#{quoted(paragraph)}\n\n"
        f"#table(columns: 4, inset: 7pt, {', '.join(quoted(c) for row in rows for c in row)})"
        for face, (title, paragraph, rows) in pages
    )
    path.write_bytes(typst.compile(source.encode(), font_paths=[str(FONTS)]))


def libreoffice(path, language, pages):
    """From flat OpenDocument, with a profile of its own that holds our fonts."""
    direction = 'style:writing-mode="rl-tb" fo:text-align="end"' if language == "ar" else ""
    styles, body = "", ""
    for number, (face, (title, paragraph, rows)) in enumerate(pages):
        for name, size, more in (("t", 16, 'fo:break-before="page"'), ("p", 11, "")):
            styles += (
                f'<style:style style:name="{name}{number}" style:family="paragraph">'
                f"<style:paragraph-properties {direction} {more}/><style:text-properties "
                f'fo:font-family="{face}" style:font-family-complex="{face}" '
                f'fo:font-size="{size}pt" style:font-size-complex="{size}pt"/></style:style>'
            )
        cell = '<table:table-cell table:style-name="cell">{}</table:table-cell>'
        text = f'<text:p text:style-name="p{number}">{{}}</text:p>'
        cells = ("".join(cell.format(text.format(each)) for each in row) for row in rows)
        table = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
        body += (
            f'<text:p text:style-name="t{number}">{title}</text:p>{text.format(paragraph)}'
            '<table:table table:style-name="table">'
            f'<table:table-column table:number-columns-repeated="4"/>{table}</table:table>'
        )
    spaces = {name: name for name in ("office", "style", "text", "table")}
    names = " ".join(
        f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for prefix, name in (spaces | {"fo": "xsl-fo-compatible"}).items()
    )
    source = path.with_suffix(".fodt")
    source.write_text(
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {names} office:version="1.2" '
        'office:mimetype="application/vnd.oasis.opendocument.text">'
        f"<office:automatic-styles>{styles}"
        '<style:style style:name="table" style:family="table">'
        f"<style:table-properties {direction.partition(' ')[0]}/></style:style>"
        '<style:style style:name="cell" style:family="table-cell"><style:table-cell-properties '
        'fo:border="0.5pt solid #000000" fo:padding="4pt"/></style:style></office:automatic-styles>'
        f"<office:body><office:text>{body}</office:text></office:body></office:document>",
        encoding="utf-8",
    )
    profile = path.parent / "libreoffice"
    shutil.copytree(FONTS, profile / "user" / "fonts", dirs_exist_ok=True)
    flags = [f"-env:UserInstallation={profile.as_uri()}", "--headless", "--convert-to", "pdf"]
    subprocess.run(
        ["soffice", *flags, "--outdir", path.parent, source], check=True, capture_output=True
    )


def main(folder, seed=0):
    folder.mkdir(parents=True, exist_ok=True)
    for write in (chromium, typst, libreoffice):
        for language, faces in FACES.items():
            rng = Random(f"{seed} {write.__name__} {language}")
            pages = [
                (face, content(language, rng, language == "ar" and number % 2))
                for number, face in enumerate(faces[:PAGES])
            ]
            path = folder / f"{write.__name__}-{language}-{seed}.pdf"
            if not path.exists():
                write(path, language, pages)
            start, total = time.process_time(), Counter()
            for (face, (title, paragraph, rows)), page in zip(
                pages, read_text_layer(path), strict=True
            ):
                printed = " ".join([title, paragraph, *map(" ".join, rows)]).split()
                label = " ".join(word.text for line in page.lines for word in line)
                claimed = SPAN.sub(" ", label).split()
                # A word is right only in its place in the reading order.
                edits = LCSseq.editops(claimed, printed)
                wrong = [claimed[edit.src_pos] for edit in edits if edit.tag == "delete"]
                total.update(printed=len(printed), claimed=len(claimed), wrong=len(wrong))
                print(f"  {face}: {len(claimed)}/{len(printed)}", *wrong, page.refusal)
            print(f"{path.name}: {dict(total)}, {time.process_time() - start:.1f} CPU s")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *map(int, sys.argv[2:]))
