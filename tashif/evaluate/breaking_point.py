"""The highest rung up to which a model can be trusted with whole documents."""

import math
from collections.abc import Sequence
from itertools import takewhile

from scipy.special import betaincinv

from tashif.evaluate.results import BreakingPoint, RungBound, SampleResult

RISK = 0.05


def lower_bound(right: int, documents: int) -> float:
    """Clopper and Pearson's exact bound, one-sided."""
    return float(betaincinv(right, documents - right + 1, RISK)) if right else 0.0


def documents_needed(min_accuracy: float) -> int:
    return math.ceil(math.log(RISK) / math.log(min_accuracy))


def breaking_point(samples: Sequence[SampleResult], min_accuracy: float) -> BreakingPoint:
    """Rungs are tested from the bottom, up to the first that does not hold.

    Tested in a fixed order, they share one 5% risk with no correction.
    """
    outcomes: dict[int, dict[str, bool]] = {}
    for sample in samples:
        if sample.rung is not None and sample.document_accuracy is not None:
            documents = outcomes.setdefault(sample.rung, {})
            so_far = documents.get(sample.document, True)
            documents[sample.document] = so_far and sample.document_accuracy == 1
    rungs = tuple(
        _bound(rung, sum(outcomes[rung].values()), len(outcomes[rung]), min_accuracy)
        for rung in sorted(outcomes)
    )
    held = list(takewhile(lambda bound: bound.verdict == "holds", rungs))
    return BreakingPoint(
        min_accuracy=min_accuracy,
        holds_up_to=held[-1].rung if held else None,
        documents_needed=documents_needed(min_accuracy),
        rungs=rungs,
        statement=_statement(rungs, len(held), min_accuracy),
    )


def _bound(rung: int, right: int, documents: int, min_accuracy: float) -> RungBound:
    lower, upper = lower_bound(right, documents), 1 - lower_bound(documents - right, documents)
    return RungBound(
        rung=rung,
        documents=documents,
        right=right,
        lower=lower,
        verdict="holds"
        if lower >= min_accuracy
        else "fails"
        if upper < min_accuracy
        else "too_few",
    )


def _statement(rungs: Sequence[RungBound], held: int, min_accuracy: float) -> str:
    goal = f"Whole-document accuracy of {min_accuracy * 100:g}%"
    if held == len(rungs):
        return f"{goal} holds on every rung, up to rung {rungs[-1].rung}."
    stop = rungs[held]
    seen = f"{stop.right} of {stop.documents} documents right"
    why = f"Rung {stop.rung} falls short: {seen}."
    if stop.verdict == "too_few":
        why = (
            f"Rung {stop.rung} has too few documents to tell: {seen}, and it takes "
            f"{documents_needed(min_accuracy)} without an error, or more with some."
        )
    if not held:
        return f"{goal} is shown on no rung, so a person checks every page. {why}"
    return (
        f"{goal} holds up to rung {rungs[held - 1].rung}: up to there the model may proceed, "
        f"above it a person checks. {why}"
    )
