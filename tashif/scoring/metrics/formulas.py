"""Formulas compared as normalised LaTeX."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tashif.textops.markup.latex import read_formula
from tashif.textops.normal_forms import unwrap

_LONGEST_BARE_REPLY = 20_000
_NEW_ROW = r"\\"
_END = "\n"  # of a row; no normalised formula holds one


def formulas_found(printed: Sequence[str], written: Sequence[str], reply: str) -> tuple[int, int]:
    """How many of the truth's formulas the reply holds, and how many there are.

    The rows of a formula may be given as formulas of their own, and the other way round.
    """
    wanted = [rows for formula in printed if any(rows := _rows(formula))]
    if not wanted:
        return 0, 0
    given = list(map(_rows, written or _bare(reply)))
    missed = Counter(wanted) - Counter(given)
    if not missed:
        return len(wanted), len(wanted)
    surplus = Counter(given) - Counter(wanted)
    spare = _END + _END.join(row for rows in given if rows in surplus for row in rows) + _END
    found = len(wanted) - missed.total()
    for rows in missed.elements():
        before, is_given, after = spare.partition(_END + _END.join(rows) + _END)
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


def _rows(formula: str) -> tuple[str, ...]:
    """The sentence's punctuation may stand on either side of the closing delimiter."""
    return tuple(row.rstrip(".,") for row in formula.split(_NEW_ROW))
