"""Noticing a reply that repeats itself until it is stopped."""

import re
from collections import Counter

from tashif.textops.ideographs import IDEOGRAPH

_STEP = 80
_PROBE = 24
_LONGEST_UNIT = 8000
_SHORTEST_LOOP = 200  # characters, in ten or more repeats
_SHORTEST_SLOW_LOOP = 1000  # in four or more
_SHORTEST_MARKUP_LOOP = 4000  # tables repeat their tags and padding in good faith
_DIGITS = re.compile(r"\d+")

_TERM = re.compile(rf"\d+(?:[-.,:/٫٬]\d+)*|[{IDEOGRAPH}]|[^\W\d{IDEOGRAPH}]+")
_SHORTEST_DRIFT = 50  # terms: words, numbers or ideographs
_STALE_AFTER = 3  # uses of a term that the page does not account for
_STALE_PER_FRESH = 5  # a loop that drifts has more stale terms than this for each other one

_TERM_OR_MARK = re.compile(rf"{_TERM.pattern}|[^\w\s]+")
_TAG = re.compile(r"<[^<>]*>")
_STALL_TERMS = 12  # a reply that stalls uses at most so many different terms,
_STALL_USES = 8  # each this much more often than twice the page does,
_STALL_SHARE = 0.8  # for this share of all that it says
_LEAST_STALL_ERROR = 0.25  # a reply that is nearer to the page has not stalled


def is_loop(truth: str, prediction: str, reply: str, error: float = 1.0) -> bool:
    """`truth` and `prediction` are normalised, and differ by `error`; `reply` is as it came."""
    if _repeats_more(prediction, truth) or _drifts(prediction, truth):
        return True
    # Bullets alone normalise to nothing.
    if error > _LEAST_STALL_ERROR and _stalls(prediction or _TAG.sub(" ", reply), truth):
        return True
    if len(reply) < 2 * len(truth) + _SHORTEST_SLOW_LOOP:
        return False
    # Far too long: it may be counting as it repeats, or repeating only tags.
    uncounted, truth = _DIGITS.sub("0", reply), _DIGITS.sub("0", truth)
    return _longest_run(uncounted) >= max(_SHORTEST_MARKUP_LOOP, 10 * _longest_run(truth))


def _repeats_more(prediction: str, truth: str) -> bool:
    run = _longest_run(prediction)
    return run > 0 and run > 2 * _longest_run(truth, shortest=_SHORTEST_LOOP // 2)


def _drifts(prediction: str, truth: str) -> bool:
    """Whether a stretch of surplus text says the same few things, whatever its numbers are.

    Without a truth, nothing tells such a stretch from the rows of a statement.
    """
    if not truth or len(prediction) < len(truth) + 2 * _SHORTEST_DRIFT:
        return False
    printed, terms = Counter(_TERM.findall(truth)), _TERM.findall(prediction)
    if len(terms) < printed.total() + _SHORTEST_DRIFT:
        return False
    uses: Counter[str] = Counter()
    lead = 0  # of stale terms over fresh ones, in the best stretch that ends here
    for term in terms:
        kind = "0" if term[0].isdecimal() else term
        if printed[term]:
            printed[term] -= 1
            is_stale = False
        else:
            uses[kind] += 1
            is_stale = uses[kind] > _STALE_AFTER
        lead = lead + 1 if is_stale else max(0, lead - _STALE_PER_FRESH)
        if lead >= _SHORTEST_DRIFT:
            return True
    return False


def _stalls(prediction: str, truth: str) -> bool:
    """Whether a few terms, over and over, stand in place of the page.

    Under a low token limit, or amid boxes and tags, such a loop leaves less text than the truth.
    """
    terms = _TERM_OR_MARK.findall(prediction)
    uses = Counter("0" if term[0].isdecimal() else term for term in terms)
    commonest, least = uses.most_common(_STALL_TERMS), max(1, _STALL_SHARE * len(terms))
    if sum(count for _, count in commonest) < least:
        return False
    printed = Counter(_TERM_OR_MARK.findall(truth))
    if 2 * (printed & Counter(terms)).total() >= printed.total():  # it did read the page
        return False
    due = Counter("0" if term[0].isdecimal() else term for term in printed.elements())
    return sum(n for term, n in commonest if n >= 2 * due[term] + _STALL_USES) >= least


def _longest_run(text: str, shortest: int = _SHORTEST_LOOP) -> int:
    """The length of the longest stretch that is one piece over and over; 0 when there is none."""
    longest = at = 0
    while at + _PROBE < len(text):
        again = text.find(text[at : at + _PROBE], at + 1, at + _LONGEST_UNIT)
        end = at
        if again > 0:
            unit = text[at:again]
            start = at
            while text.endswith(unit, 0, start):
                start -= len(unit)
            while text.startswith(unit, end):
                end += len(unit)
            length, repeats = end - start, (end - start) // len(unit)
            if (repeats >= 10 and length >= shortest) or (
                repeats >= 4 and length >= _SHORTEST_SLOW_LOOP
            ):
                longest = max(longest, length)
            elif repeats < 3:
                end = at
        at = max(at + _STEP, end)
    return longest
