"""Two results on one set compared page by page, as a gate for a release."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import Field

from tashif.evaluate.bootstrap import Sums
from tashif.evaluate.groups import slices
from tashif.evaluate.likeness import other_differences, refuse_unlike
from tashif.evaluate.result_file import read_result
from tashif.evaluate.results import Interval, Model, Result

SCHEMA_VERSION = 1

Verdict = Literal["pass", "fail", "too_few"]

_LOWER_IS_BETTER = frozenset({"cer", "wer", "capped_cer", "order_free_cer", "loop_rate"})
# Four documents that all got worse happen by chance once in 16 times.
_FEWEST_TO_FAIL = 5
_ROUNDING = 1e-9


class Limits(Model):
    """How much worse each category may get. They are differences: 0.01 is one point."""

    cer: float = Field(default=0.01, ge=0)
    number_accuracy: float = Field(default=0.01, ge=0)
    teds: float = Field(default=0.02, ge=0)
    loop_rate: float = Field(default=0.01, ge=0)
    field_accuracy: float = Field(default=0.01, ge=0)
    """Gated in the extract task only, which has no CER."""
    min_documents: int = Field(default=10, ge=2)
    """A category with fewer cannot pass."""


class Difference(Model):
    base: float
    new: float
    difference: float
    """New minus base."""
    interval: Interval | None = None
    """95%, from a bootstrap that draws the same documents from both results."""
    verdict: Verdict | None = None
    """Only for what is gated."""


class GroupComparison(Model):
    count: int
    documents: int
    metrics: dict[str, Difference]
    verdict: Verdict | None = None


class Comparison(Model):
    schema_version: int = SCHEMA_VERSION
    verdict: Verdict
    limits: Limits
    warnings: tuple[str, ...]
    overall: GroupComparison
    by_category: dict[str, GroupComparison]
    by_rung: dict[str, GroupComparison]


def compare(
    base: Result | str | Path,
    new: Result | str | Path,
    limits: Limits | None = None,
    *,
    across_preprocessing: bool = False,
) -> Comparison:
    """A gate passes when the whole interval is within its limit, and fails when none of it is."""
    base, new = (r if isinstance(r, Result) else read_result(r) for r in (base, new))
    limits = limits or Limits()
    refuse_unlike(base, new, across_preprocessing)
    samples, others = (sorted(r.samples, key=lambda sample: sample.id) for r in (base, new))
    before, after = Sums.of_samples(samples), Sums.of_samples(others)
    gated = dict(limits)
    if base.protocol.task != "extract" and any(sample.cer is not None for sample in samples):
        del gated["field_accuracy"]

    def compared(rows: Sequence[int], gates: dict[str, float]) -> GroupComparison:
        pair = before.by_document(samples, rows), after.by_document(samples, rows)
        return _compare_group(*pair, len(rows), gates, limits.min_documents)

    categories = {
        name: compared(rows, gated)
        for name, rows in slices(samples, lambda sample: [sample.category]).items()
    }
    rungs = slices(samples, lambda sample: [sample.rung])
    # The whole cannot be past a limit unless some category is, even if none is large enough to
    # show it. So it can fail the gate, but never stands in the way of a pass.
    overall = compared(range(len(samples)), gated)
    if overall.verdict != "fail":
        overall = compared(range(len(samples)), {})
    return Comparison(
        verdict=_worst([group.verdict for group in (overall, *categories.values())]),
        limits=limits,
        warnings=tuple(other_differences(base, new)),
        overall=overall,
        by_category=categories,
        by_rung={str(rung): compared(rows, {}) for rung, rows in rungs.items()},
    )


def _compare_group(
    base: Sums, new: Sums, count: int, gates: dict[str, float], min_documents: int
) -> GroupComparison:
    intervals = base.intervals(new.resampled() - base.resampled())
    new_rates, documents = new.rates(), base.documents()
    metrics = {}
    for name, rate in base.rates().items():
        interval, verdict = intervals.get(name), None
        if name in gates:
            can_pass = len(base.table) >= min_documents
            can_fail = documents[name] >= min(_FEWEST_TO_FAIL, min_documents)
            change = interval or (new_rates[name] - rate,) * 2
            worsening = change if name in _LOWER_IS_BETTER else (-change[1], -change[0])
            verdict = _gate(worsening, gates[name] + _ROUNDING, can_pass, can_fail)
        metrics[name] = Difference(
            base=rate,
            new=new_rates[name],
            difference=new_rates[name] - rate,
            interval=interval,
            verdict=verdict,
        )
    return GroupComparison(
        count=count,
        documents=len(base.table),
        metrics=metrics,
        verdict=_worst([metric.verdict for metric in metrics.values()]) if gates else None,
    )


def _gate(worsening: Sequence[float], limit: float, can_pass: bool, can_fail: bool) -> Verdict:
    if worsening[0] > limit and can_fail:
        return "fail"
    return "pass" if worsening[1] <= limit and can_pass else "too_few"


def _worst(verdicts: Sequence[Verdict | None]) -> Verdict:
    return "fail" if "fail" in verdicts else "too_few" if "too_few" in verdicts else "pass"
