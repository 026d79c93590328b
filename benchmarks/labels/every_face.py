"""Forges a line of words in every shipped face at every small size, under mild wear.

A gap in the judge can hang on one letter of one font at one size, which few documents hold.
"""

import argparse
from functools import partial
from random import Random

import cv2
import harness
import numpy as np
from forgeries import FORGERIES

from tashif.degrade_img.geometry import Geometry, Pose
from tashif.fonts.families import FAMILIES
from tashif.render.page import Face, Page, Pixels, PlacedField, Run
from tashif.render.shaping import draw_word
from tashif.validate.legibility.judge import Judge

SIZE = (1500, 110)
FLAT = Geometry(SIZE, Pose())
BLUR, NOISE = 0.6, 2
# By the script of a family: the language of a run, the kind of its field, and its words.
LINES = {
    "latin": [
        ("eng", "number", "300 88 17.5 10 97 56.25 4 1 72 0.49 3.6 11"),
        ("eng", "code", "B8S5 Z2G6 OD0Q EFPR UV7T HNMA"),
    ],
    "arabic": [
        ("ara", "text", "لوز غرام خل هذا الرياض جبن تمر ثوم بيت حفظ برغل سوق بخار نضج"),
        ("indic", "number", "٣٠٠ ٨٧ ١٢ ١٠ ٩٦ ٥٤ ٢ ١ ٧٠ ٤٩ ٥ ٦١"),
    ],
}


def line_of(face: Face, language: str, kind: str, texts: str) -> Page:
    image, fields, left = np.full((*SIZE[::-1], 3), 250, np.uint8), [], 30
    for number, text in enumerate(texts.split()):
        word = draw_word(text, face, kind)
        word = word.moved(left - word.box.left, 65)
        image[word.box.slices] = (250 - word.ink * 0.9)[..., None]
        run = Run(language, word.box, (word,))
        fields.append(PlacedField(str(number), "", text, "printed", word.box, (run,)))
        left = word.box.right + round(1.5 * face.size)
    return Page(image, "", tuple(fields), dpi=200)


def passing(judge: Judge, image: Pixels) -> set[str]:
    soft = cv2.GaussianBlur(image[..., 0], (0, 0), BLUR) * 0.7 + 30
    worn = (soft + np.random.default_rng(1).normal(0, NOISE, soft.shape)).astype(np.uint8)
    findings = judge.findings(judge.even_page(worn, FLAT), FLAT)
    return {finding.field for finding in findings if not finding.is_fault}


def forge_font(given: argparse.Namespace, task: tuple[str, str]) -> list[tuple[str, bool]]:
    """Each forgery of a word that passes when true, and whether it passed too."""
    (font, script), outcomes = task, []
    for size in given.sizes:
        for line in LINES[script]:
            page = line_of(Face(font, size), *line)
            judge, rng = Judge.of_page(page, {}), Random(given.seed + size)
            true = passing(judge, page.image)
            for kind, forge in FORGERIES.items():
                image = page.image.copy()
                forged = [p for p in judge.pieces if p.field in true and forge(image, p.word, rng)]
                passed = passing(judge, image) if forged else set()
                outcomes += [
                    (f"{font} {size}: {kind}, {p.text}", p.field in passed) for p in forged
                ]
    return outcomes


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--sizes", type=int, nargs="+", default=[16, 17, 18, 20, 23])
    options.add_argument("--seed", type=int, default=harness.COUNTING_SEED)
    options.add_argument("--jobs", type=int, default=2)
    given = options.parse_args()
    families = [family for family in FAMILIES.values() if family.script in LINES]
    fonts = [(family.font(style), family.script) for family in families for style in family.styles]
    outcomes = [
        o for each in harness.run(partial(forge_font, given), fonts, given.jobs) for o in each
    ]
    accepted = [name for name, passed in outcomes if passed]
    print(
        *accepted,
        f"Accepted: {len(accepted)} of {len(outcomes):,}, in {len(fonts)} fonts.",
        sep="\n",
    )


if __name__ == "__main__":
    main()
