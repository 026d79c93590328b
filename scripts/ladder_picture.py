"""Draws the README's picture: the line items of one document of a built set, rung by rung."""

import argparse
import io
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from tashif.dataset.load import LoadedSet, load_set
from tashif.dataset.schema import Sample

WIDTH, HEIGHT, CAPTION = 900, 130, 130


def strip(ladders: LoadedSet, sample: Sample) -> Image.Image:
    image = Image.open(io.BytesIO(ladders.image(sample))).convert("RGB")
    zoom = WIDTH / image.width
    prices = [field for field in ladders.annotation(sample).fields if field.role == "price"]
    top = round(min(y for _, y in prices[0].polygon) * zoom) - 16
    scaled = image.resize((WIDTH, round(image.height * zoom)), Image.Resampling.LANCZOS)
    return scaled.crop((0, top, WIDTH, top + HEIGHT))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("set", type=Path)
    options.add_argument("samples", nargs="+", help="their ids, from the top down")
    options.add_argument("--output", type=Path, default=Path("docs/ladder.jpg"))
    given = options.parse_args()
    ladders = load_set(given.set)
    by_id = {sample.id: sample for sample in ladders.manifest.samples}
    picture = Image.new("RGB", (CAPTION + WIDTH, (HEIGHT + 6) * len(given.samples) - 6), "white")
    pen = ImageDraw.Draw(picture)
    for row, sample in enumerate(by_id[name] for name in given.samples):
        top = row * (HEIGHT + 6)
        picture.paste(strip(ladders, sample), (CAPTION, top))
        pen.text((6, top + 40), f"Rung {sample.rung}", "black", ImageFont.load_default(22))
        scene = (sample.scene or "clean").replace("_", " ")
        pen.text((6, top + 70), scene, "#555555", ImageFont.load_default(15))
    picture.save(given.output, quality=88)


if __name__ == "__main__":
    main()
