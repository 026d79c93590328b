"""Spaces in and beside a formula, which its source does not decide and which so cost nothing."""

import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tashif.textops.distance import edit_steps
from tashif.textops.markup.blocks import CLOSE, OPEN

FORMULA_MARKS = OPEN["math"] + CLOSE["math"]

_SPACED_FORMULA = re.compile(f"{OPEN['math']}(?:(?<=( ).))?([^{FORMULA_MARKS}]*+.? ?)")

_Flags = NDArray[np.bool_]
_ENCODING = ("utf-32-le", "surrogatepass")


@dataclass(frozen=True, slots=True)
class _Letters:
    """A text without its spaces and marks, and what holds of the place before each letter."""

    codes: NDArray[np.uint32]
    spaced: _Flags
    by_formula: _Flags
    between_digits: _Flags


def spaced_like(truth: str, prediction: str) -> str:
    """The prediction with the truth's spaces wherever either has a formula between its marks.

    "1 2" and "12" stay apart unless both are formulas.
    """
    if _SPACED_FORMULA.findall(truth) == _SPACED_FORMULA.findall(prediction):
        return prediction.replace(OPEN["math"], "").replace(CLOSE["math"], "")
    printed, read = _letters(truth), _letters(prediction)
    searched = read.codes[: 3 * len(truth) + 100]  # past this, a reply is all insertions
    at, to = _paired_places(_text(printed.codes), _text(searched))
    one, other = printed.by_formula[at], read.by_formula[to]
    is_free = (one & other) | ((one | other) & ~read.between_digits[to])
    spaced = read.spaced.copy()
    spaced[to[is_free]] = printed.spaced[at[is_free]]
    return _text(np.insert(read.codes, np.flatnonzero(spaced), ord(" ")))


def _paired_places(truth: str, prediction: str) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The places of the letters that stand for each other, read rightly or not."""
    printed, read = np.ones(len(truth), dtype=bool), np.ones(len(prediction), dtype=bool)
    for kind, at, to in edit_steps(truth, prediction):
        if kind == "delete":
            printed[at] = False
        elif kind == "insert":
            read[to] = False
    return np.flatnonzero(printed), np.flatnonzero(read)


def _letters(text: str) -> _Letters:
    codes = np.frombuffer(text.encode(*_ENCODING), dtype="<u4")
    is_space, opens, closes = (codes == ord(sign) for sign in f" {FORMULA_MARKS}")
    is_letter = ~(is_space | opens | closes)
    in_formula = (np.cumsum(opens) > np.cumsum(closes))[is_letter]
    letters = codes[is_letter]
    is_digit = np.char.isdecimal(letters.view("<U1"))
    return _Letters(
        codes=letters,
        spaced=np.diff(np.cumsum(is_space)[is_letter], prepend=0) > 0,
        by_formula=in_formula | _of_previous(in_formula),
        between_digits=is_digit & _of_previous(is_digit),
    )


def _of_previous(flags: _Flags) -> _Flags:
    return np.concatenate(([False], flags))[:-1]


def _text(codes: NDArray[np.uint32]) -> str:
    return codes.tobytes().decode(*_ENCODING)
