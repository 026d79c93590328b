from pathlib import Path
from random import Random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

import tashif.fonts

FONTS = Path(tashif.fonts.__file__).with_name("files")


def table_page(font, words):
    """A small ruled table, 600 x 560 pixels, in grey."""
    image, rng = Image.new("L", (600, 560), 255), Random(1)
    draw, face = ImageDraw.Draw(image), ImageFont.truetype(FONTS / font, 22)
    for top in range(50, 500, 38):
        draw.line([40, top, 560, top], 60, 1)
        draw.text((50, top + 19), " ".join(rng.sample(words.split(), 4)), 0, face, "lm")
        draw.text((550, top + 19), f"{rng.uniform(100, 9999):.3f}", 0, face, "rm")
    return np.asarray(image)


@pytest.fixture(scope="session")
def page():
    words = "Basmati rice Sugar white Flour Black tea Olive oil Lentils Dates"
    return table_page("LiberationSans-Regular.ttf", words)


@pytest.fixture(scope="session")
def arabic_page():
    words = "أرز بسمتي سكر أبيض طحين شاي أسود زيت زيتون عدس تمر خلاص"
    return table_page("NotoNaskhArabic-Regular.ttf", words)
