"""Fits the network that tells which way up a letter is, and replaces it in the package.

    python benchmarks/grading/fit_turn.py

It learns from our pages' words, set again in every font that we ship. `flaws.py` counts its errors.
"""

import warnings
from pathlib import Path
from random import Random

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier
from spoiled import KINDS, drawn, photographed

import tashif.fonts
from tashif.fonts.families import FAMILIES
from tashif.photos.letters import find_letters
from tashif.photos.turn import MODEL_FILE, edge_directions, letter_patches

SEEDS = range(2)
SHEETS = {"latin": 260, "arabic": 160, "chi_sim": 30, "chi_tra": 30}
LETTERS = {"latin": ("0", "z"), "arabic": ("\u0621", "\u0669")}
IDEOGRAPHS = ("\u4e00", "\u9fff")


def sheet(script: str, words: list[str], rng: Random) -> np.ndarray:
    """Half of the Latin ones are in capitals, and many are narrow, as on a till's receipt."""
    family = rng.choice([each for each in FAMILIES.values() if each.script == script])
    folder = Path(tashif.fonts.__file__).with_name("files")
    file = next(folder.glob(family.font(rng.choice(family.styles)) + ".*"))
    font = ImageFont.truetype(file, 30)
    image, pitch = Image.new("L", (700, 500), 255), rng.randint(34, 60)
    capitals, space = rng.random() < 0.5, "" if script.startswith("chi") else " "
    for top in range(10, 460, pitch):
        line = space.join(rng.choices(words, k=20))
        ImageDraw.Draw(image).text((8, top), line.upper() if capitals else line, 0, font)
    size = rng.uniform(0.35, 1)
    width = size * rng.uniform(0.6 if script == "latin" else 0.9, 1.15)
    turned = np.asarray(image.rotate(rng.gauss(0, 3), Image.Resampling.BILINEAR, fillcolor=255))
    page = cv2.resize(turned, None, fx=width, fy=size, interpolation=cv2.INTER_AREA)
    page = cv2.GaussianBlur(page, (0, 0), rng.uniform(0.3, 1.3 * size + 0.2)).astype(np.float32)
    page += np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(0, 18), page.shape)
    if rng.random() < 0.3:
        page = cv2.GaussianBlur(255.0 * (page > rng.uniform(110, 190)), (0, 0), 0.5)
    return page.clip(0, 255).astype(np.uint8)


def main() -> None:
    rng = Random(0)
    pages = [drawn(kind, seed) for kind in KINDS for seed in SEEDS]
    words = [word for page in pages for word in page.words]
    images = [cv2.cvtColor(photographed(page, rng).image, cv2.COLOR_RGB2GRAY) for page in pages]
    for script, count in SHEETS.items():
        first, last = LETTERS.get(script, IDEOGRAPHS)
        own = [word for word in words if first <= word[0] <= last]
        images += [sheet(script, own, rng) for _ in range(count)]
    rows, turns = [], []
    for number, image in enumerate(images):
        if letters := find_letters(image, any_way_up=True):
            places = letters.some_places(400 if number < len(pages) else 70)
            # Patches lie half a pixel off their letters, which would give their turn away.
            shifts = np.random.default_rng(number).normal(0.5, 0.09 * letters.height, places.shape)
            patches = letter_patches(letters, places + shifts)
            for turn in range(4):
                rows.append(edge_directions(np.rot90(patches, -turn, (1, 2))))
                turns += [turn] * len(patches)
    network = MLPClassifier((96,), alpha=0.01, batch_size=256, max_iter=9, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(np.concatenate(rows), turns)
    arrays = (each.astype(np.float16) for each in (*network.coefs_, *network.intercepts_))
    names = ("hidden", "output", "hidden_bias", "output_bias")
    np.savez_compressed(MODEL_FILE, **dict(zip(names, arrays, strict=True)))
    print(f"Fitted on {len(turns):,} patches, with a loss of {network.loss_:.3f}.")


if __name__ == "__main__":
    main()
