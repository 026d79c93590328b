"""Draws examples/logo.png and examples/blank-form.png, and prints the form's `printed` list."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from tashif.documents.model import Field
from tashif.fonts.families import FAMILIES
from tashif.render.canvas import Canvas
from tashif.render.page import Box
from tashif.render.style import Style, Typefaces

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
NAVY, SAND = (20, 52, 104), (214, 160, 60)
COLUMNS = (
    (50, 130, "No", "رقم"),
    (130, 400, "Item", ""),
    (400, 680, "", "الصنف"),
    (680, 840, "Qty", "الكمية"),
    (840, 980, "Unit", "الوحدة"),
    (980, 1190, "Price", "السعر"),
)
HEAD, TOP, PITCH, ROWS = 450, 540, 70, 8

logo = Canvas(240, 240, bottom_margin=0)
logo.polygon([(125, 10), (125, 160), (20, 160)], NAVY)
logo.polygon([(140, 50), (215, 160), (140, 160)], SAND)
logo.polygon([(10, 176), (230, 176), (190, 226), (55, 226)], NAVY)
mark = Image.fromarray(logo.page("").image)
mark.save(EXAMPLES / "logo.png", optimize=True)

form = Canvas(1240, 1480)
faces = Typefaces(*(FAMILIES[name] for name in ("LiberationSans", "NotoSansArabic", "NotoSansSC")))
label = Style(faces, 25, bold=True, colour=NAVY)


def write(text, left, top, width, align="left", size=25):
    form.text(Field(text, "", text), replace(label, size=size), left, top, width, align=align)


form.image(np.asarray(mark.resize((120, 120), Image.Resampling.LANCZOS)), 560, 40)
write("Dhow Trading LLC", 50, 70, 480, size=38)
write("شركة الداو للتجارة", 710, 70, 480, "right", 38)
form.rule(50, 176, 1190, 176, NAVY, 4)
write("Order and delivery", 50, 200, 550, "right", 32)
write("طلب وتسليم", 640, 200, 550, size=32)
for english, arabic, left, top, right in (
    ("No.", "الرقم", 50, 290, 590),
    ("Date", "التاريخ", 630, 290, 1190),
    ("Customer", "العميل", 50, 360, 1190),
):
    write(english, left, top + 8, 200)
    write(arabic, right - 200, top + 8, 200, "right")
    form.dotted(Box(left + 20 + 14 * len(english), top + 56, right - 100, top + 58), NAVY)
bottom = TOP + PITCH * ROWS
form.fill(Box(50, HEAD, 1190, TOP), (226, 234, 246))
for y in (HEAD, *range(TOP, bottom + 1, PITCH)):
    form.rule(50, y, 1192, y, NAVY)
for left, right, *headings in COLUMNS:
    form.outline(Box(left, HEAD, right + 2, bottom + 2), NAVY)
    lines = list(filter(None, headings))
    for number, text in enumerate(lines):
        write(text, left, HEAD + 45 - 20 * len(lines) + 38 * number, right - left, "center")
form.outline(Box(840, bottom, 1192, bottom + 72), NAVY)
write("Total", 620, bottom + 18, 100)
write("الإجمالي", 700, bottom + 18, 120, "right")
form.dotted(Box(50, 1340, 420, 1342), NAVY)
write("Received by", 50, 1356, 180)
write("المستلم", 240, 1356, 180, "right")

page = form.page("")
Image.fromarray(page.image).quantize(64).save(EXAMPLES / "blank-form.png", optimize=True)
for field in page.fields:
    print(f'    {{ text = "{field.text}", box = {list(field.box.grown(4, 3))} }},')
