"""Plain photos of our pages, and the same with glare, a covered part or a part out of the frame."""

from dataclasses import dataclass, replace
from random import Random

import cv2
import numpy as np

from tashif.documents.gulf.goods import trade_catalogue
from tashif.kinds import generate, with_assets
from tashif.search.recipe import Recipe
from tashif.search.sources import DrawnSource
from tashif.templates.design import NO_DESIGN

KINDS = (
    *("tax_invoice", "delivery_note", "till_receipt", "bank_statement", "price_list"),
    *("goods_received", "customs_declaration", "purchase_order", "forms", "tables"),
    *("arabic_printed", "english_printed", "simplified_chinese", "traditional_chinese"),
)
DESKS = ((110, 84, 60), (40, 40, 44), (150, 150, 155), (190, 160, 120), (60, 90, 70), (205,) * 3)
COVERS = ((215, 160, 130), (140, 92, 66), (250, 235, 110), (25, 25, 28), (60, 90, 170), (120,) * 3)


@dataclass(frozen=True)
class Shot:
    image: np.ndarray  # RGB
    words: list[str]
    middles: np.ndarray  # of the words
    lost: int = 0  # words that cannot be seen


def drawn(kind: str, seed: int) -> Shot:
    catalogue, design = trade_catalogue(), with_assets(NO_DESIGN, [kind])
    source = DrawnSource(generate(kind, kind, seed, catalogue, design), design.assets, catalogue)
    page = source.pages()[0].draw(Recipe()).page
    words = [word for field in page.fields for word in field.words]
    boxes = np.array([word.box for word in words])
    return Shot(page.image, [word.text for word in words], (boxes[:, :2] + boxes[:, 2:]) / 2)


def photographed(page: Shot, rng: Random) -> Shot:
    """On a desk, askew and unevenly lit. One in four is a scan, whose paper is white."""
    if rng.random() < 0.25:
        return page
    height, width = page.image.shape[:2]
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    margin = width * rng.uniform(0.04, 0.15)
    shifts = np.float32([rng.uniform(-0.035, 0.035) * width for _ in range(8)]).reshape(4, 2)
    view = cv2.getPerspectiveTransform(corners, corners + np.float32(margin) + shifts)
    size = round(width + 2 * margin), round(height + 2 * margin)
    image = cv2.warpPerspective(page.image, view, size, borderValue=rng.choice(DESKS))
    level, slope = rng.uniform(0.65, 0.97), rng.uniform(0, 0.2)
    light = np.float32([[255 * (level - slope * rng.random()) for _ in "xy"] for _ in "xy"])
    lit = cv2.multiply(image, cv2.merge([cv2.resize(light, size).astype("u1")] * 3), scale=1 / 255)
    return replace(page, image=lit, middles=cv2.perspectiveTransform(page.middles[None], view)[0])


def with_glare(shot: Shot, rng: Random) -> Shot:
    """The lamp's light is either added to the paper's, or takes its place."""
    spot = _patch(shot, rng, rng.uniform(0.05, 0.2), round_=True)
    small = cv2.resize(spot, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
    glare = cv2.resize(cv2.GaussianBlur(small, (0, 0), rng.uniform(0.6, 5)), spot.shape[::-1])
    image, light = shot.image, cv2.merge([glare] * 3)
    added = light if rng.random() < 0.5 else cv2.multiply(~image, light, scale=1 / 255)
    return replace(shot, image=cv2.add(image, added), lost=_under(shot, glare > 235))


def covered(shot: Shot, rng: Random) -> Shot:
    """By a finger, a note or a phone."""
    cover = cv2.blur(_patch(shot, rng, rng.uniform(0.04, 0.14), rng.random() < 0.5), (3, 3))
    colour = np.float32(rng.choice(COVERS)) * np.percentile(shot.image[::9, ::9], 80) / 255
    shading = np.float32([[[rng.uniform(0.85, 1)] for _ in range(9)] for _ in range(9)])
    thing = cv2.resize((colour * shading).astype(np.uint8), cover.shape[::-1])
    share = cover.astype(np.float32) / 255
    image = cv2.blendLinear(thing, shot.image, share, 1 - share)
    return replace(shot, image=image, lost=_under(shot, cover > 128))


def cut_off(shot: Shot, rng: Random) -> Shot:
    """On one side or on two, through the print."""
    low, high = np.zeros(2, int), np.array(shot.image.shape[1::-1])
    for axis in rng.choice([[0], [1], [0, 1]]):
        share = rng.uniform(0.05, 0.45)
        end, share = (low, share) if rng.random() < 0.5 else (high, 1 - share)
        end[axis] = np.quantile(shot.middles[:, axis], share) + rng.uniform(-20, 20)
    inside = ((shot.middles >= low) & (shot.middles < high)).all(axis=1)
    return replace(shot, image=shot.image[low[1] : high[1], low[0] : high[0]], lost=(~inside).sum())


def as_taken(shot: Shot, rng: Random) -> np.ndarray:
    """Through a lens and a sensor, and out of a JPEG file."""
    image = cv2.GaussianBlur(shot.image, (0, 0), rng.uniform(0.4, 1.1))
    cv2.setRNGSeed(rng.getrandbits(31))
    grain = cv2.randn(np.empty(image.shape[:2], np.int8), 0, rng.uniform(0, 6))
    image = cv2.add(image, cv2.merge([grain] * 3), dtype=cv2.CV_8U)
    file = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, rng.randint(60, 95)])[1]
    return cv2.imdecode(file, cv2.IMREAD_COLOR)


def _patch(shot: Shot, rng: Random, reach: float, round_: bool) -> np.ndarray:
    """A mask about one of the words. `reach` is a share of the page's width."""
    mask = np.zeros(shot.image.shape[:2], np.uint8)
    across = 2 * reach * mask.shape[1]
    middle = tuple(shot.middles[rng.randrange(len(shot.middles))])
    box = middle, (across, across * rng.uniform(0.8, 2.2)), rng.uniform(0, 180)
    if round_:
        return cv2.ellipse(mask, box, 255, -1)
    return cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), 255)


def _under(shot: Shot, mask: np.ndarray) -> int:
    x, y = shot.middles.astype(int).clip(0, np.array(mask.shape[::-1]) - 1).T
    return int(mask[y, x].sum())
