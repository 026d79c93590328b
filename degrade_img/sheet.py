"""A page on its way through the effects, and the files that it starts from and ends as."""

import functools
import io
from collections.abc import Callable
from dataclasses import dataclass, replace
from statistics import median

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from tashif.render.page import Medium, Page, Pixels, PlacedField

# Effects are tuned for text of this size, and scale with it.
USUAL_EM = 28
NEUTRAL = 128
EMS_PER_INCH = 7.2  # where a page does not say, its text is taken to be of 10 points

Points = NDArray[np.float64]  # ... x 2
Size = tuple[int, int]

# Takes and gives the Cb and Cr planes, at half the resolution.
Recolour = Callable[[Pixels], Pixels]


@dataclass(frozen=True, slots=True, eq=False)
class Sheet:
    """Brightness now, colour later.

    JPEG stores the two apart and every check reads brightness alone, so the colour steps wait
    until a page is kept. Effects never change an array in place: sheets are shared by children.
    """

    luma: Pixels
    zoom: float = 1.0  # the size of the text against USUAL_EM
    colour: tuple[Recolour, ...] = ()
    quality: int = 92  # of the JPEG file
    bilevel: bool = False
    ems_per_inch: float = EMS_PER_INCH
    medium: Medium = "paper"
    dpi: int | None = None  # of the page; without it, effects act as the first release's did
    # These two lie where they did on the page, so they hold only until the sheet is posed.
    preprinted: Pixels | None = None
    fields: tuple[PlacedField, ...] = ()

    @classmethod
    def of(cls, image: Pixels, em: float = USUAL_EM) -> "Sheet":
        if image.ndim == 2:
            return cls(image, em / USUAL_EM)

        @functools.cache
        def own_colours() -> Pixels:
            half = resized(image, half_size(image.shape[1], image.shape[0]))
            return as_pixels(cv2.cvtColor(half, cv2.COLOR_RGB2YCrCb)[:, :, [2, 1]])

        return cls(grey(image), em / USUAL_EM, (lambda _: own_colours(),))

    @classmethod
    def of_page(cls, page: Page) -> "Sheet":
        """A page that states no resolution is damaged as the first release damaged it."""
        sizes = [word.face.size for field in page.fields for word in field.words]
        em = median(sizes) if page.dpi and sizes else USUAL_EM
        sheet = cls.of(page.image, em)
        ems_per_inch = page.dpi / em if page.dpi else EMS_PER_INCH
        return replace(
            sheet,
            ems_per_inch=ems_per_inch,
            medium=page.medium,
            dpi=page.dpi,
            preprinted=page.preprinted,
            fields=page.fields,
        )

    @property
    def size(self) -> tuple[int, int]:
        return self.luma.shape[1], self.luma.shape[0]

    @property
    def em(self) -> float:
        return self.zoom * USUAL_EM

    @property
    def millimetre(self) -> float:
        """In pixels."""
        return self.em * self.ems_per_inch / 25.4

    def chroma(self) -> Pixels:
        """The Cb and Cr planes after every colour step so far."""
        width, height = half_size(*self.size)
        chroma: Pixels = np.full((height, width, 2), NEUTRAL, np.uint8)
        for step in self.colour:
            chroma = step(chroma)
        return chroma

    def with_luma(self, luma: cv2.typing.MatLike) -> "Sheet":
        return replace(self, luma=as_pixels(luma))

    def recoloured(self, step: Recolour) -> "Sheet":
        return replace(self, colour=(*self.colour, step))

    def in_grey(self) -> "Sheet":
        return replace(self, colour=())

    @property
    def suffix(self) -> str:
        return ".png" if self.bilevel else ".jpg"

    def stored_luma(self) -> Pixels:
        """The brightness that `encode` decodes to, for a third of the cost."""
        if self.bilevel:
            return as_pixels(cv2.threshold(self.luma, NEUTRAL - 1, 255, cv2.THRESH_BINARY)[1])
        from tashif.degrade_img.jpeg import compressed  # numba is slow to import

        return compressed(self.luma, self.quality)

    def encode(self) -> bytes:
        """The file. Its brightness decodes the same with or without the colour steps."""
        image = Image.fromarray(self.luma)
        file = io.BytesIO()
        if self.bilevel:
            image.convert("1", dither=Image.Dither.NONE).save(file, "PNG", compress_level=3)
            return file.getvalue()
        if self.colour:
            planes = cv2.split(resized(self.chroma(), self.size))
            image = Image.merge("YCbCr", [image, *map(Image.fromarray, planes)])
        image.save(file, "JPEG", quality=self.quality)
        return file.getvalue()


def as_pixels(array: cv2.typing.MatLike) -> Pixels:
    return np.ascontiguousarray(array, dtype=np.uint8)


def points_of(x: NDArray[np.floating], y: NDArray[np.floating]) -> Points:
    """With each coordinate in one piece of memory, where arithmetic on it is quickest."""
    return np.array([x, y], np.float64).transpose(*range(1, np.ndim(x) + 1), 0)


def grey(image: Pixels) -> Pixels:
    return image if image.ndim == 2 else as_pixels(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY))


def half_size(width: int, height: int) -> tuple[int, int]:
    return (width + 1) // 2, (height + 1) // 2


def resized(image: Pixels, size: tuple[int, int]) -> Pixels:
    method = cv2.INTER_AREA if size[0] * 2 <= image.shape[1] + 1 else cv2.INTER_LINEAR
    return as_pixels(cv2.resize(image, size, interpolation=method))


def encode_png(image: Pixels) -> bytes:
    if image.ndim == 3:
        image = as_pixels(cv2.cvtColor(image, cv2.COLOR_RGB2BGR))
    return cv2.imencode(".png", image, [cv2.IMWRITE_PNG_COMPRESSION, 3])[1].tobytes()


def decode_luma(file: bytes) -> Pixels:
    with Image.open(io.BytesIO(file)) as image:
        image.draft("L", image.size)  # a JPEG's own brightness plane, with no trip through RGB
        return grey(np.asarray(image if image.mode in ("L", "RGB") else image.convert("L")))


def decode(file: bytes) -> Pixels:
    with Image.open(io.BytesIO(file)) as image:
        return np.asarray(image if image.mode == "L" else image.convert("RGB"))
