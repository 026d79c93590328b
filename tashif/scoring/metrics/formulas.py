"""Formulas compared as normalised LaTeX."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from tashif.textops.markup.latex import read_formula
from tashif.textops.normal_forms import unwrap

_LONGEST_BARE_REPLY = 20_000
_DIVIDER = re.compile(r"(?P<opens>[(\[{])|(?P<closes>[)\]}])|\\\\|(?<!\d),|,(?!\d)")
_END = "\n"  # of a part; no normalised formula holds one


def formulas_found(printed: Sequence[str], written: Sequence[str], reply: str) -> tuple[int, int]:
    """How many of the truth's formulas the reply holds, and how many there are.

    The parts of a formula may be given as formulas of their own, and the other way round.
    """
    wanted = list(filter(None, map(_parts, printed)))
    if not wanted:
        return 0, 0
    given = list(map(_parts, written or _bare(reply)))
    missed = Counter(wanted) - Counter(given)
    if not missed:
        return len(wanted), len(wanted)
    surplus = Counter(given) - Counter(wanted)
    spare = _END + _END.join(part for parts in given if parts in surplus for part in parts) + _END
    found = len(wanted) - missed.total()
    for parts in missed.elements():
        before, is_given, after = spare.partition(_END + _END.join(parts) + _END)
        if is_given:
            spare = before + _END + _END + after
            found += 1
    return found, len(wanted)


def _bare(reply: str) -> Iterable[str]:
    """Formula recognisers answer without delimiters, a formula a line."""
    text = unwrap(reply)[:_LONGEST_BARE_REPLY]
    return (
        read_formula(line).latex for line in ([text] if r"\begin" in text else text.split("\n"))
    )


def _parts(formula: str) -> tuple[str, ...]:
    """The formula cut at its rows, and at commas outside brackets: "$a, b$" is "$a$, $b$".

    The sentence's punctuation may stand on either side of the closing delimiter.
    """
    parts, start, depth = [], 0, 0
    for sign in _DIVIDER.finditer(formula):
        if sign["opens"] or sign["closes"]:
            depth += 1 if sign["opens"] else -1
        elif depth == 0:
            parts.append(formula[start : sign.start()])
            start = sign.end()
    return tuple(filter(None, (part.rstrip(".,") for part in (*parts, formula[start:]))))
