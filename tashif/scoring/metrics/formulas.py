"""Formulas compared as normalised LaTeX."""

from collections import Counter

from tashif.textops.markup.latex import formulas, normal_latex

_LONGEST_BARE_REPLY = 20_000


def formulas_found(truth: str, prediction: str) -> tuple[int, int]:
    """How many of the truth's formulas the prediction holds, and how many there are."""
    wanted = Counter(map(_without_full_stop, formulas(truth)))
    if not wanted:
        return 0, 0
    # Formula recognisers answer in bare LaTeX, a formula a line.
    given = formulas(prediction) or map(normal_latex, prediction[:_LONGEST_BARE_REPLY].split("\n"))
    return (wanted & Counter(map(_without_full_stop, given))).total(), wanted.total()


def _without_full_stop(formula: str) -> str:
    """The sentence's punctuation may stand on either side of the closing delimiter."""
    return formula.rstrip(".,")
