"""Accuracy on numbers alone."""

import re
from collections import Counter

# Every script's digits lie in these ranges, which are far quicker to scan a page for than `\d`.
_MAY_START = "[-−0-9\u0660-\u0669\u06f0-\u1fff\ua000-\U0010ffff]"
# The hyphen in INV-20 is no sign.
_DIGITS = r"(?:(?<=\d)|(?<=[-−])(?<![A-Za-z]-)\d)\d*(?:[-.,:/٫٬]\d+)*"
_NUMBER = re.compile(f"{_MAY_START}{_DIGITS}[⁻⁰¹²³⁴-⁹]*")


def numbers_found(truth: str, prediction: str) -> tuple[int, int]:
    """How many of the truth's numbers stand in the prediction exactly, and how many there are.

    A number keeps its sign, separators, exponent and digit script. A date is one number.
    """
    wanted = Counter(_NUMBER.findall(truth))
    if not wanted:
        return 0, 0
    return (wanted & Counter(_NUMBER.findall(prediction))).total(), wanted.total()
