"""What a pixel effect is."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Literal

from numpy.random import Generator

from tashif.degrade_img.geometry import Geometry, Pose
from tashif.degrade_img.sheet import Sheet
from tashif.render.page import Medium, Page

# What an effect uses up, so that a search knows which to ease when a page is refused. Sharpness is
# fine detail, and clarity is freedom from noise. The surface (light, fading, dirt, pose) costs the
# words little. The judge reports the figures' load apart; only retired effects wear them alone.
Wear = Literal["sharpness", "clarity", "figures", "surface"]

CUT_SHEETS: tuple[Medium, ...] = ("paper", "form")
PAPERS: tuple[Medium, ...] = (*CUT_SHEETS, "thermal")
ALL_MEDIA: tuple[Medium, ...] = (*PAPERS, "screen")


class Stage(IntEnum):
    """Damage runs in physical order."""

    INK = 1
    PAPER = 2
    COPY = 3
    POSE = 4
    LIGHT = 5
    LENS = 6
    SAMPLING = 7
    SENSOR = 8
    FILE = 9


@dataclass(frozen=True, slots=True)
class Effect:
    """Each part takes the severity, 0 to 1, and a generator fresh from the step's seed."""

    name: str
    stage: Stage
    summary: str
    paint: Callable[[Sheet, float, Generator], Sheet] | None = None  # never moves ink
    pose: Callable[[Pose, float, Generator], Pose] | None = None
    scale: Callable[[float], float] | None = None  # of the final image
    write: Callable[[Page, float, Generator], Page] | None = None  # adds text, and its truth
    wears: Wear = "clarity"
    # A `paint` for the posed sheet, which also needs to know its shape and its place in the frame.
    expose: Callable[[Sheet, Geometry, float, Generator], Sheet] | None = None
    media: tuple[Medium, ...] = ALL_MEDIA  # on which its cause could act
