"""The look of a scan or photo in a few numbers, none of which tells what it says."""

from dataclasses import dataclass

LOSSLESS = 100  # the quality of a file that is no JPEG


@dataclass(frozen=True, slots=True, order=True)
class Measures:
    print_size: float  # the height of the usual letter, in pixels
    blur: float  # the width of a stroke's edge, in pixels
    noise: float  # the deviation of blank paper, in grey levels
    brightness: float  # of the paper, 0 to 255
    contrast: float  # the share of the paper's light that the ink takes
    unevenness: float  # between the lightest paper and the darkest, against the lightest
    skew: float  # degrees clockwise
    blueness: float = 0.0  # of the paper: Cb and Cr, from grey
    redness: float = 0.0
    quality: int = LOSSLESS  # of the JPEG file
    turn: int = 0  # degrees clockwise
    has_colour: bool = False
    has_desk: bool = False


@dataclass(frozen=True, slots=True)
class Photos:
    measures: tuple[Measures, ...]  # sorted, so that the files' names and order change nothing
    without_text: int = 0  # further pages, in which no text was found
    incomplete: int = 0  # of `measures`: with glare, a covered part or a cut edge
