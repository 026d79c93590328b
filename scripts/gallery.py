"""Writes docs/gallery.md and its pictures from the registries of operators, effects and scenes.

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

from PIL import Image, ImageOps

from tashif.degrade_img.effects import EFFECTS
from tashif.degrade_img.scenes import SCENES, Scene
from tashif.degrade_img.step import Damage
from tashif.documents.business import generate_document
from tashif.documents.catalogue import builtin_catalogue
from tashif.documents.model import Document
from tashif.documents.seeds import derive_seed
from tashif.render.draw import render, template_wishes
from tashif.render.look import Look, TemplateFile
from tashif.render.page import Box, Medium
from tashif.search.mutation import random_recipe
from tashif.search.recipe import Recipe
from tashif.search.sources import DrawnSource
from tashif.search.variants import page_variant
from tashif.search.workbench import Workbench
from tashif.textops.flatten import flatten_line
from tashif.textops.operators import OPERATORS, apply_edits, propose

SEVERITIES = (0.2, 0.5, 0.9)
STRENGTHS = (0.1, 0.25, 0.5)
MOST_BYTES = 1_500_000

HEIGHT, THUMBNAIL, DETAIL, GAP = 132, 116, 220, 10
DETAIL_SPAN = 260  # of the page's own pixels
DOCUMENTS_TRIED = 200
TEMPLATES = {
    "paper": '[fonts]\narabic = "Noto Naskh Arabic"\n[layout]\nheight = 1400\nlogo = "emblem"\n'
    'accent = "#173a6a"\ncolumns = ["item", "item_ar", "quantity", "unit", "price"]',
    "screen": "[chat]\nheight = 1000",
}

INTRODUCTION = """\
# Gallery

Every text operator, pixel effect and scene, as `make gallery` draws them. That command rewrites
this page, so change `scripts/gallery.py` instead.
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

Each effect alone, at severities {", ".join(map(str, SEVERITIES))}: the whole page, then a detail.
They are listed in the order in which they run. The last column is the verdict of the
[legibility checks](labels.md) on each of these pages; only those with a rung could enter a set.

| Effect | Pages | Verdicts |
|---|---|---|"""
ABOUT_SCENES = f"""\
## Scenes

A variant takes all its damage from one scene. These are random chains, with severities around
{", ".join(map(str, STRENGTHS))}. The search starts from such chains and keeps only legible pages.
"""


@cache
def sample_source(medium: Medium, seed: int = 0) -> DrawnSource:
    kind = "chat" if medium == "screen" else "delivery_note"
    catalogue = builtin_catalogue()
    template = TemplateFile(f"{medium}.toml", f"schema_version = 1\n{TEMPLATES[medium]}")
    wishes = template_wishes(Look(template), kind)._replace(direction="rtl")
    document = generate_document("gallery", seed, catalogue, kind, wishes)
    return DrawnSource(document, Look(template), catalogue)


@cache
def workbench(medium: Medium) -> Workbench:
    return Workbench(sample_source(medium))


def webp(pictures: Sequence[Image.Image]) -> bytes:
    """The pictures side by side."""
    width = sum(picture.width + GAP for picture in pictures) - GAP
    strip, left = Image.new("RGB", (width, max(p.height for p in pictures)), "white"), 0
    for picture in pictures:
        strip.paste(picture, (left, 0))
        left += picture.width + GAP
    file = io.BytesIO()
    strip.save(file, "WEBP", quality=72)
    return file.getvalue()


def damaged(medium: Medium, recipe: Recipe) -> tuple[Image.Image, str]:
    """The page beside a detail around its second quantity and unit, and the verdict on it."""
    printed = workbench(medium).print(recipe)
    verdict = printed.verdict()
    variant = page_variant(printed, verdict.damage)
    page = Image.open(io.BytesIO(variant.image)).convert("RGB")
    quantity, unit = ([f for f in variant.fields if f.role == r][1] for r in ("quantity", "unit"))
    corners = (*quantity.polygon, *unit.polygon)
    x, y = ((min(axis) + max(axis)) / 2 for axis in zip(*corners, strict=True))
    reach = DETAIL_SPAN / 2 * printed.sheet.zoom
    rise = reach * HEIGHT / DETAIL
    detail = page.crop((round(x - reach), round(y - rise), round(x + reach), round(y + rise)))
    cell = Image.new("RGB", (THUMBNAIL + 2 + DETAIL, HEIGHT), (110, 110, 110))
    cell.paste(detail.resize((DETAIL, HEIGHT), Image.Resampling.LANCZOS), (THUMBNAIL + 2, 0))
    page.thumbnail((THUMBNAIL - 2, HEIGHT - 2), Image.Resampling.LANCZOS)
    cell.paste(page, ((THUMBNAIL + 2 - page.width) // 2, (HEIGHT - page.height) // 2))
    rung = f"rung {variant.rung}" if variant.rung else "too mild"
    return cell, rung if verdict.legible else "refused"


def edited(name: str, drawn: bool) -> Iterator[tuple[DrawnSource, Document]]:
    """Sample documents, each with the result of one edit."""
    for seed in range(DOCUMENTS_TRIED):
        source = sample_source("paper", seed)
        rng = Random(derive_seed(seed, name))
        if edit := propose(name, source.document, source.catalogue, rng, drawn):
            yield source, apply_edits(source.document, [edit], source.catalogue, drawn)


def as_code(text: str) -> str:
    """An edit may add a bar or a backtick, which would break a Markdown table."""
    safe = "".join(f"&#{ord(char)};" if char in "|`<>&*_~\\" else char for char in text)
    return f"<code>{safe}</code>" if text else "nothing"


def transcript_example(name: str) -> str:
    examples = []
    for source, after in islice(edited(name, drawn=False), 3):
        old, new = ({field.id: field for field in d.fields} for d in (source.document, after))
        if changed := [id for id in old | new if old.get(id) != new.get(id)]:
            line = after.lines[0]
            texts = (
                flatten_line(replace(line, fields=tuple(side[id] for id in changed if id in side)))
                for side in (old, new)
            )
        else:
            moved = [
                (a, b) for a, b in zip(source.document.lines, after.lines, strict=True) if a != b
            ]
            texts = (" / ".join(line.id for line in side) for side in zip(*moved, strict=True))
        # The marks keep the arrow pointing from old to new between two Arabic texts.
        examples.append("&lrm; → ".join(map(as_code, texts)))
    return "<br>".join(examples)


def drawn_example(name: str) -> bytes | None:
    """Before and after, around the first difference."""
    for source, after in edited(name, drawn=True):
        pages = [render(document, source.look) for document in (source.document, after)]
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
            ABOUT_OPERATORS,
            *map(self._operator, OPERATORS),
            "",
            ABOUT_EFFECTS,
            *map(self._effect, order),
            "",
            ABOUT_SCENES,
            *map(self._scene, SCENES.values()),
        )
        return "\n".join(parts)

    def _picture(self, kind: str, name: str, content: bytes) -> str:
        print(kind, name, file=sys.stderr)
        self.pictures[f"{kind}-{name}.webp"] = content
        return f"![{name}](gallery/{kind}-{name}.webp)"

    def _operator(self, name: str) -> str:
        drawn = drawn_example(name)
        picture = self._picture("operator", name, drawn) if drawn else "Not drawn on these pages"
        return f"| `{name}` | {OPERATORS[name].family} | {transcript_example(name)} | {picture} |"

    def _effect(self, name: str) -> str:
        media = set(EFFECTS[name].media)
        medium: Medium = "screen" if media == {"screen"} else "paper"
        recipes = (Recipe(pixels=(Damage(name, severity, 1),)) for severity in SEVERITIES)
        cells, verdicts = zip(*(damaged(medium, recipe) for recipe in recipes), strict=True)
        picture = self._picture("effect", name, webp(cells))
        return f"| `{name}`<br>{EFFECTS[name].summary} | {picture} | {'<br>'.join(verdicts)} |"

    def _scene(self, scene: Scene) -> str:
        rng = Random(derive_seed(0, scene.name))
        recipes = (random_recipe(scene, strength, rng) for strength in STRENGTHS)
        cells, verdicts = zip(
            *(
                damaged("screen" if "screen" in scene.media else "paper", recipe)
                for recipe in recipes
            ),
            strict=True,
        )
        always, sometimes = (
            ", ".join(f"`{name}`" for name in names) for names in (scene.always, scene.sometimes)
        )
        return (
            f"### `{scene.name}`\n\n{self._picture('scene', scene.name, webp(cells))}\n\n"
            f"Family: {scene.family}. Verdicts: {', '.join(verdicts)}.\n"
            f"Always {always}; sometimes {sometimes}.\n"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--docs", type=Path, default=Path(__file__).parents[1] / "docs")
    docs = parser.parse_args().docs
    gallery = Gallery()
    text = gallery.text()
    size = sum(map(len, gallery.pictures.values()))
    if size > MOST_BYTES:
        sys.exit(f"The pictures take {size:,} bytes, over {MOST_BYTES:,}. Make them smaller.")
    folder = docs / "gallery"
    folder.mkdir(parents=True, exist_ok=True)
    for kind in ("operator", "effect", "scene"):
        for stale in folder.glob(f"{kind}-*.webp"):
            stale.unlink()
    for name, content in gallery.pictures.items():
        (folder / name).write_bytes(content)
    (docs / "gallery.md").write_text(text, "utf-8")
    print(f"Wrote {docs / 'gallery.md'} and {len(gallery.pictures)} pictures, {size:,} bytes.")


if __name__ == "__main__":
    main()
