"""Counts the false values that the judge lets through on a PDF's page.

Typst writes a table twice, the second time with one character changed in each cell. That page is
damaged as the true one was, and judged against the true one's words. As in false_labels.py, only
damage that the true page survives is used. Needs `pip install typst`.
"""

import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from random import Random

import harness
import typst
from false_labels import judged, legible_prints

from tashif.degrade_img.sheet import decode
from tashif.documents.images import png_bytes
from tashif.documents.scripts import write_digits
from tashif.fonts.library import font_source
from tashif.scans import find_scans, load_document, pdf
from tashif.search.recipe import Recipe
from tashif.search.replayer import Replayer

# We ship neither Latin font, nor the second Arabic one.
FONTS = (("Libertinus Serif", "Amiri"), ("New Computer Modern", "DejaVu Sans Mono"))
ROWS = 8
DIGITS = dict(zip("0123456789", "8778165138", strict=True))  # each to the one most like it
DOTS = dict(zip("تثنبيفقحخدرصع", "ثتتيبقفخحذزضغ", strict=True))
WORDS = ["زيتون", "طحين", "عصير", "صناديق", "فرع", "الدفع", "ثلاثين", "جيدة", "رقم", "الطلب"]
KINDS = ("Digit", "Digit, white on black", "Arabic-Indic digit", "Arabic letter's dots")


def changed(text, rivals, rng):
    at = rng.choice([n for n, character in enumerate(text) if character in rivals])
    return text[:at] + rivals[text[at]] + text[at + 1 :]


def tables(rng):
    """The true rows and the forged ones, with a column for each kind."""
    true, forged = [], []
    for _ in range(ROWS):
        figures, word = [f"{rng.uniform(100, 9000):.2f}" for _ in range(3)], rng.choice(WORDS)
        true.append([*figures, word])
        forged.append([*(changed(f, DIGITS, rng) for f in figures), changed(word, DOTS, rng)])
    return true, forged


def written(path, rows, fonts):
    cells = []
    for plain, light, indic, word in rows:
        indic = write_digits(indic, "arabic").replace("٫", ".")
        cells += [f'"{plain}"', f'table.cell(fill: black, text(white, "{light}"))']
        cells += [f'text(font: "{fonts[1]}", "{each}")' for each in (indic, word)]
    source = (
        f'#set page(width: 13cm, height: 9cm, margin: 5mm)\n#set text(10pt, font: "{fonts[0]}")\n'
        f"#table(columns: (1fr,) * 4, inset: 9pt, {', '.join(cells)})"
    )
    folder = str(font_source("Amiri-Regular").parent)
    path.parent.mkdir()
    path.write_bytes(typst.compile(source.encode(), font_paths=[folder]))
    return path


def forge(folder, fonts, rng, rounds):
    true, forged = tables(rng)
    (scan,) = find_scans(written(folder / "true" / "a.pdf", true, fonts).parent)
    other = pdf.render_labelled_pages(written(folder / "forged" / "a.pdf", forged, fonts), [0])
    image, replayer = decode(png_bytes(other[0].convert("RGB"))), Replayer(load_document(scan))
    for print in (p for _ in range(rounds) for p in legible_prints(replayer, Recipe(), rng)):
        line_of = {field.id: field.line for field in print.drawing.page.fields}
        findings, _ = judged(print, image, print.drawing.judge.pieces)
        cells = defaultdict(list)  # a figure may be several words, of which one was changed
        for box, finding in findings.items():
            column = len(KINDS) * (box.left + box.right) // (2 * image.shape[1])
            cells[line_of[finding.field], column].append(finding.is_fault)
        yield from ((KINDS[column], not any(faults)) for (_, column), faults in cells.items())


def main(rounds=3):
    counts = Counter()
    for number, fonts in enumerate(FONTS):
        with tempfile.TemporaryDirectory() as folder:
            counts.update(forge(Path(folder), fonts, Random(number), rounds))
    rows = [[kind, counts[kind, True], counts[kind, True] + counts[kind, False]] for kind in KINDS]
    harness.table(["Changed", "Accepted", "Forged"], rows)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
