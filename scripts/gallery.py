"""Writes docs/reference/gallery.md and its pictures from the kinds, scenes, effects and operators.

python scripts/gallery.py [--docs FOLDER]
"""

import argparse
import io
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path
from random import Random

import numpy as np
from PIL import Image, ImageOps

from tashif.degrade_img.effects import EFFECTS
from tashif.degrade_img.pipeline import in_physical_order
from tashif.degrade_img.scenes import SCENES, Scene, scenes_for
from tashif.degrade_img.step import Damage
from tashif.documents.gulf.goods import trade_catalogue
from tashif.documents.model import Line
from tashif.documents.seeds import derive_seed
from tashif.kinds import KINDS, generate
from tashif.render.page import Box, Medium
from tashif.search.mutation import random_recipe
from tashif.search.recipe import Recipe
from tashif.search.replayer import Print, Replayer
from tashif.search.rungs import rung_of
from tashif.search.sources import DrawnSource
from tashif.textops.edit import Edit
from tashif.textops.flatten import flatten_line
from tashif.textops.operators import OPERATORS
from tashif.validate.legibility.judge import Verdict

SEVERITIES = (0.3, 0.8)
STRENGTHS = (0.3, 0.25, 0.2, 0.15, 0.1, 0.05)  # of a scene's chain, until one is legible
MOST_BYTES = 3_000_000

HEIGHT, THUMBNAIL, DETAIL, GAP = 132, 116, 220, 10
WHOLE_PAGE = 1_000_000  # pixels
QUALITY = 50  # of the WebP files
DETAIL_SPAN = 260  # of the page's own pixels
DOCUMENTS_TRIED = 60
KIND_ON: dict[Medium, str] = {
    "paper": "tax_invoice",
    "form": "goods_received",
    "thermal": "till_receipt",
    "screen": "chat",
}
# These act through a camera, so they are shown in a photo.
SEEN_IN = dict.fromkeys(
    [
        "curled_sheet",
        "folded_sheet",
        "crumpled_sheet",
        "lamp_glare",
        "phone_shadow",
        "room_light",
        "focus_falloff",
    ],
    "desk_view",
) | dict.fromkeys(("screen_moire", "screen_glow"), "screen_view")

INTRODUCTION = """\
# Gallery

Every [kind of document](#kinds), [scene](#scenes), [pixel effect](#pixel-effects) and
[text operator](#text-operators). `make gallery` rewrites this page from `scripts/gallery.py`.
"""
ABOUT_KINDS = """\
## Kinds

The first page of one document of each, undamaged. Another seed gives another layout.
"""
ABOUT_OPERATORS = """\
## Text operators

An operator edits OCR output for the transcript ladder. It also edits a document before it is drawn,
where the page still gives the answer afterwards; the truth then follows the edit. Pictures show the
page before and after.

| Operator | Family | In a transcript | On a page |
|---|---|---|---|"""
ABOUT_EFFECTS = f"""\
## Pixel effects

Each effect at severities {", ".join(map(str, SEVERITIES))}: the whole page, then a detail.
They are listed in the order in which they run. Those that need a camera are shown in a photo.
The last column is the verdict of the [legibility checks](labels.md) on each of these pages; only
those with a rung could enter a set.

| Effect | Pages | Verdicts |
|---|---|---|"""
ABOUT_SCENES = """\
## Scenes

A variant takes all its damage from one scene, and only the effects that could act on what the page
is printed on. Each picture is a random chain, reduced, with the judge's verdict.
"""


@cache
def sample_source(kind: str, seed: int = 0) -> DrawnSource:
    catalogue = trade_catalogue()
    return DrawnSource(generate(kind, "gallery", seed, catalogue), (), catalogue).pages()[0]


@cache
def replayer(medium: Medium) -> Replayer:
    return Replayer(sample_source(KIND_ON[medium]))


def webp(pictures: Sequence[Image.Image]) -> bytes:
    """The pictures side by side."""
    width = sum(picture.width + GAP for picture in pictures) - GAP
    strip, left = Image.new("RGB", (width, max(p.height for p in pictures)), "white"), 0
    for picture in pictures:
        strip.paste(picture, (left, 0))
        left += picture.width + GAP
    file = io.BytesIO()
    strip.save(file, "WEBP", quality=QUALITY)
    return file.getvalue()


def picture_of(printed: Print) -> Image.Image:
    return Image.open(io.BytesIO(printed.file()[0])).convert("RGB")


def whole(printed: Print) -> bytes:
    page = picture_of(printed)
    shrink = min(1.0, (WHOLE_PAGE / (page.width * page.height)) ** 0.5)
    page.thumbnail((page.width * shrink, page.height * shrink), Image.Resampling.LANCZOS)
    return webp([page])


def damaged(medium: Medium, recipe: Recipe) -> tuple[Image.Image, str]:
    """The page beside a detail around its middle word, and the verdict on it."""
    printed = replayer(medium).print(recipe)
    verdict, page = printed.verdict(), picture_of(printed)
    words = [word for field in printed.drawing.page.fields for word in field.words]
    box = words[len(words) // 2].box
    x, y = printed.geometry.to_image(np.array([box.left, box.top], float))
    reach = DETAIL_SPAN / 2 * printed.sheet.zoom
    rise = reach * HEIGHT / DETAIL
    detail = page.crop((round(x - reach), round(y - rise), round(x + reach), round(y + rise)))
    cell = Image.new("RGB", (THUMBNAIL + 2 + DETAIL, HEIGHT), (110, 110, 110))
    cell.paste(detail.resize((DETAIL, HEIGHT), Image.Resampling.LANCZOS), (THUMBNAIL + 2, 0))
    page.thumbnail((THUMBNAIL - 2, HEIGHT - 2), Image.Resampling.LANCZOS)
    cell.paste(page, ((THUMBNAIL + 2 - page.width) // 2, (HEIGHT - page.height) // 2))
    return cell, in_words(verdict)


def in_words(verdict: Verdict) -> str:
    rung = rung_of(verdict.damage)
    return "refused" if not verdict.legible else f"rung {rung}" if rung else "too mild"


def chain_of(scene: Scene) -> tuple[Print, Verdict]:
    """The first legible page of a few random chains, or else the last of them."""
    medium, rng = scene.media[0], Random(derive_seed(0, scene.name))
    (narrowed,) = (each for each in scenes_for(medium) if each.name == scene.name)
    for strength in STRENGTHS:
        printed = replayer(medium).print(random_recipe(narrowed, strength, rng))
        verdict = printed.verdict()
        if verdict.legible:
            break
    return printed, verdict


def edited(name: str, drawn: bool) -> Iterator[tuple[DrawnSource, Edit, tuple[Line, ...]]]:
    """Sample documents, each with one edit and its result."""
    for seed in range(DOCUMENTS_TRIED):
        source = sample_source(("delivery_note", "chat")[seed % 2], seed)
        context = source.editable()._replace(drawn=drawn)
        if edit := OPERATORS[name].propose(context, Random(derive_seed(seed, name))):
            yield source, edit, OPERATORS[name].apply(context, edit)


def as_code(text: str) -> str:
    """An edit may add a bar or a backtick, which would break a Markdown table."""
    safe = "".join(f"&#{ord(char)};" if char in "|`<>&*_~\\" else char for char in text)
    return f"<code>{safe}</code>" if text else "nothing"


def transcript_example(name: str) -> str:
    examples = []
    for source, _, after in islice(edited(name, drawn=False), 3):
        old, new = (
            {field.id: field for line in lines for field in line.fields}
            for lines in (source.written(), after)
        )
        if changed := [id for id in old | new if old.get(id) != new.get(id)]:
            line = after[0]
            texts = (
                flatten_line(replace(line, fields=tuple(side[id] for id in changed if id in side)))
                for side in (old, new)
            )
        else:
            moved = [(a, b) for a, b in zip(source.written(), after, strict=True) if a != b]
            texts = (" / ".join(line.id for line in side) for side in zip(*moved, strict=True))
        # The marks keep the arrow pointing from old to new between two Arabic texts.
        examples.append("&lrm; → ".join(map(as_code, texts)))
    return "<br>".join(examples)


def drawn_example(name: str) -> bytes | None:
    """Before and after, around the first difference."""
    for source, edit, _ in edited(name, drawn=True):
        pages = [source.draw(recipe).page for recipe in (Recipe(), Recipe((edit,)))]
        old, new = ({(f.id, f.status, f.text): f.box for f in page.fields} for page in pages)
        boxes = [box for key, box in (old | new).items() if (key in old) != (key in new)]
        boxes = boxes or [box for key, box in new.items() if box != old[key]]
        around = Box.around(boxes)
        window = around.grown(max(30, (DETAIL_SPAN - around.width) // 2), 24).clipped(
            *pages[0].size
        )
        crops = [Image.fromarray(page.image[window.slices]) for page in pages]
        for crop in crops:
            crop.thumbnail((DETAIL + 60, HEIGHT), Image.Resampling.LANCZOS)
        return webp([ImageOps.expand(crop, 1, "grey") for crop in crops])
    return None


class Gallery:
    def __init__(self) -> None:
        self.pictures: dict[str, bytes] = {}

    def text(self) -> str:
        order = sorted(EFFECTS, key=lambda name: EFFECTS[name].stage)
        parts = (
            INTRODUCTION,
            ABOUT_KINDS,
            *map(self._kind, KINDS),
            ABOUT_SCENES,
            *map(self._scene, SCENES.values()),
            ABOUT_EFFECTS,
            *map(self._effect, order),
            "",
            ABOUT_OPERATORS,
            *map(self._operator, OPERATORS),
            "",
        )
        return "\n".join(parts)

    def _picture(self, kind: str, name: str, content: bytes) -> str:
        print(kind, name, file=sys.stderr)
        self.pictures[f"{kind}-{name}.webp"] = content
        return f"![{name}](gallery/{kind}-{name}.webp)"

    def _kind(self, name: str) -> str:
        page = whole(Replayer(sample_source(name)).print(Recipe()))
        return f"### `{name}`\n\n{self._picture('kind', name, page)}\n"

    def _operator(self, name: str) -> str:
        drawn = drawn_example(name)
        picture = self._picture("operator", name, drawn) if drawn else "Not drawn on these pages"
        return f"| `{name}` | {OPERATORS[name].family} | {transcript_example(name)} | {picture} |"

    def _effect(self, name: str) -> str:
        medium = EFFECTS[name].media[0]
        view = [Damage(SEEN_IN[name], 0.4, 2)] if name in SEEN_IN else []
        chains = ([*view, Damage(name, severity, 1)] for severity in SEVERITIES)
        recipes = (Recipe(pixels=in_physical_order(chain)) for chain in chains)
        cells, verdicts = zip(*(damaged(medium, recipe) for recipe in recipes), strict=True)
        picture = self._picture("effect", name, webp(cells))
        return f"| `{name}`<br>{EFFECTS[name].summary} | {picture} | {'<br>'.join(verdicts)} |"

    def _scene(self, scene: Scene) -> str:
        printed, verdict = chain_of(scene)
        shown = ", ".join(f"`{step.effect}` {step.severity}" for step in printed.recipe.pixels)
        always, sometimes = (
            ", ".join(f"`{name}`" for name in names) for names in (scene.always, scene.sometimes)
        )
        return (
            f"### `{scene.name}`\n\n{self._picture('scene', scene.name, whole(printed))}\n\n"
            f"Family: {scene.family}. Media: {', '.join(scene.media)}.\n"
            f"Always {always}; sometimes {sometimes}.\n\n"
            f"This page ({in_words(verdict)}): {shown}.\n"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--docs", type=Path, default=Path(__file__).parents[1] / "docs/reference")
    docs = parser.parse_args().docs
    gallery = Gallery()
    text = gallery.text()
    size = sum(map(len, gallery.pictures.values()))
    if size > MOST_BYTES:
        sys.exit(f"The pictures take {size:,} bytes, over {MOST_BYTES:,}. Make them smaller.")
    folder = docs / "gallery"
    folder.mkdir(parents=True, exist_ok=True)
    for kind in ("kind", "scene", "effect", "operator"):
        for stale in folder.glob(f"{kind}-*.webp"):
            stale.unlink()
    for name, content in gallery.pictures.items():
        (folder / name).write_bytes(content)
    (docs / "gallery.md").write_text(text, "utf-8")
    print(f"Wrote {docs / 'gallery.md'} and {len(gallery.pictures)} pictures, {size:,} bytes.")


if __name__ == "__main__":
    main()
