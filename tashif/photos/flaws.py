"""What is wrong with a photo as a whole, however sharp it is.

Whole print ends in a margin. Where lines and rules run into the frame, into a thing that lies on
the sheet or into a patch of white light, some of the print is lost.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from tashif.degrade_img.sheet import as_pixels, grey
from tashif.photos.ink_map import InkMap, Mask, map_ink
from tashif.photos.letters import Letters, find_letters
from tashif.photos.lost_regions import lost_regions
from tashif.photos.turn import find_turn
from tashif.render.page import Pixels

FlawKind = Literal["glare", "covered", "cut_off", "sideways", "upside_down"]

_SIDES = ("left", "top", "right", "bottom")  # clockwise
_ENDS_AT_THE_FRAME = 3  # of lines or rules
_GRAINY = 0.07  # the median darkness of a desk or a cloth; that of print on paper is 0


@dataclass(frozen=True, slots=True)
class Flaw:
    kind: FlawKind
    text: str  # for a person; places are those of the upright page


@dataclass(frozen=True, slots=True, eq=False)
class Inspection:
    upright: Pixels
    turns: int  # the quarters by which the image was turned clockwise
    letters: Letters | None  # of `upright`
    flaws: tuple[Flaw, ...]


def inspect(image: Pixels) -> Inspection:
    """Of a grey or RGB image."""
    turns = find_turn(grey(image))
    upright = as_pixels(np.rot90(image, turns))
    letters = find_letters(grey(upright))
    page = letters and map_ink(upright, letters)
    flaws: list[Flaw] = []
    if page:
        flaws += [Flaw(*each) for each in lost_regions(page)]
        flaws += _cut_sides(page)
    if turns == 2:
        flaws.append(Flaw("upside_down", "the page is upside down"))
    elif turns:
        flaws.append(Flaw("sideways", f"the page is sideways, its top to the {_SIDES[3 - turns]}"))
    return Inspection(upright, turns, letters, tuple(flaws))


def _cut_sides(page: InkMap) -> Iterator[Flaw]:
    if sides := [side for turns, side in enumerate(_SIDES) if _is_cut(page, turns)]:
        yield Flaw("cut_off", f"the page is cut off at the {' and the '.join(sides)}")


def _is_cut(page: InkMap, turns: int) -> bool:
    """Whether print runs out of the side that so many turns bring to the left."""
    letter, depth = page.letter, round(4 * page.letter)
    sheet = np.rot90(page.sheet, turns)
    ink, text = (np.rot90(each, turns)[:, :depth].copy() for each in (page.ink, page.text))
    darkness = np.rot90(page.darkness, turns)[:, :depth]
    on_sheet = darkness[sheet[:, :depth]]
    if not len(on_sheet) or np.median(on_sheet) > _GRAINY:
        return False
    # A scan may be cropped close to its text, but a photo that shows the desk opposite was not.
    has_desk = sheet[:, -round(1.5 * letter) :].mean() < 0.1
    near = np.count_nonzero(text[:, : round(2 * letter)].any(axis=1)) / letter
    if has_desk and near > 4:
        return True
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink.view(np.uint8))
    beside_text = page.grown(text, 2, 2 if turns % 2 else 0.2)[:, 0]
    # At half the size, which is enough to tell a table's rule from a line on the desk.
    near_text = page.grown(np.rot90(page.text, turns)[::2, : 8 * depth : 2].copy(), 16, 2)[:, 0]
    cuts = 0
    for start, end in _runs(ink[:, 0] & sheet[:, 0]):
        reach, middle = stats[labels[start, 0], 2], (start + end) // 2
        if end - start < 1.6 * letter and reach > 0.3 * letter:
            is_rule = (
                reach == ink.shape[1] and end - start < 0.6 * letter and near_text[middle // 2]
            )
            is_dark = darkness[start:end, : round(letter / 2)].max() > 0.5
            cuts += bool(is_rule or (is_dark and beside_text[middle]))
    return cuts >= _ENDS_AT_THE_FRAME


def _runs(line: Mask) -> list[list[int]]:
    ends = np.flatnonzero(np.diff(line, prepend=False, append=False))
    return list(ends.reshape(-1, 2).tolist())
