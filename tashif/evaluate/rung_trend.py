"""Where a model starts to fail: each rung against the same documents' rung 0.

The scores by rung cannot say, since not every document reaches every rung.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean, stdev

from scipy.special import stdtrit

from tashif.evaluate.results import SampleResult
from tashif.messages import counted

_FEWEST_DOCUMENTS = 5


def rung_trend(samples: Sequence[SampleResult]) -> str | None:
    """None unless some document has both a clean and a damaged page."""
    by_text = any(sample.capped_cer is not None for sample in samples)
    rises = _rises(samples, by_text)
    if not rises:
        return None
    each = ", ".join(
        f"{fmean(values) * 100:+.1f} on rung {rung} ({counted(len(values), 'document')})"
        for rung, values in rises.items()
    )
    measure = "CER" if by_text else "the share of values not right"
    return f"{_conclusion(rises)} Against each document's rung 0, {measure} in points: {each}."


def _rises(samples: Sequence[SampleResult], by_text: bool) -> dict[int, list[float]]:
    """For each rung, one difference for each document on it."""
    errors: dict[int, dict[str, list[float]]] = {}
    for rung, document, error in _errors(samples, by_text):
        errors.setdefault(rung, {}).setdefault(document, []).append(error)
    clean = errors.pop(0, {})
    rises = {
        rung: [fmean(pages) - fmean(clean[name]) for name, pages in found.items() if name in clean]
        for rung, found in sorted(errors.items())
    }
    return {rung: values for rung, values in rises.items() if values}


def _errors(samples: Sequence[SampleResult], by_text: bool) -> Iterator[tuple[int, str, float]]:
    for sample in samples:
        score = sample.capped_cer if by_text else sample.field_accuracy
        # A page without a reply says nothing of what the damage did.
        if sample.rung is not None and score is not None and not sample.failure:
            yield sample.rung, sample.document, score if by_text else 1 - score


def _conclusion(rises: dict[int, list[float]]) -> str:
    testable = {rung: values for rung, values in rises.items() if len(values) >= _FEWEST_DOCUMENTS}
    if not testable:
        return (
            f"It takes {_FEWEST_DOCUMENTS} documents on a rung to tell where errors start to rise."
        )
    for rung, values in testable.items():
        count = len(values)
        if fmean(values) > stdtrit(count - 1, 0.975) * stdev(values) / count**0.5:
            return f"Rung {rung} is the first on which errors rise by more than chance."
    return "On no rung do errors rise by more than chance."
