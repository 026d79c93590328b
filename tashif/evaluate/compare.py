"""Two results on one set compared page by page, as a gate for a release."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pydantic import Field

from tashif.evaluate.bootstrap import Sums
from tashif.evaluate.comparability import other_differences, refuse_unlike
from tashif.evaluate.groups import slices
from tashif.evaluate.results import Interval, Mistake, Model, Result, SampleResult, read_result
from tashif.evaluate.rises import error_of, is_by_text
from tashif.evaluate.wording import METRIC_NAMES

SCHEMA_VERSION = 1

Verdict = Literal["pass", "fail", "too_few"]
Side = Literal["base", "new"]

LOWER_IS_BETTER = frozenset({"cer", "wer", "capped_cer", "order_free_cer", "loop_rate"})
LIMIT_FLAGS = {
    "cer": "--max-cer-rise",
    "wer": "--max-wer-rise",
    "number_accuracy": "--max-number-drop",
    "teds": "--max-teds-drop",
    "formula_accuracy": "--max-formula-drop",
    "field_accuracy": "--max-field-drop",
    "document_accuracy": "--max-document-drop",
    "loop_rate": "--max-loop-rise",
}
# A group cannot pass if either result has no reply to a larger share of its pages.
MOST_UNANSWERED = 0.1
# Four documents that all got worse happen by chance once in 16 times.
_FEWEST_TO_FAIL = 5
# One wrong letter spoils a word, and one wrong value a document, so those rates move faster.
_WHOLE_OVER_PART = 5
# "Much worse" is by this many times the limit, and by at least this share.
_MUCH_WORSE_TIMES, _MUCH_WORSE_SHARE = 3, 0.05
_ROUNDING = 1e-9


class Limits(Model):
    """How much worse each category may get. They are differences: 0.01 is one point."""

    cer: float = Field(default=0.01, ge=0)
    """Also the limit of capped and order-free CER."""
    number_accuracy: float = Field(default=0.01, ge=0)
    teds: float = Field(default=0.02, ge=0)
    loop_rate: float = Field(default=0.01, ge=0)
    field_accuracy: float = Field(default=0.01, ge=0)
    """Also the limit of trapped values."""
    formula_accuracy: float = Field(default=0.02, ge=0)
    wer: float | None = Field(default=None, ge=0)
    """Five times `cer`, unless given."""
    document_accuracy: float | None = Field(default=None, ge=0)
    """Five times `field_accuracy`, unless given."""
    min_documents: int = Field(default=10, ge=2)
    """A category with fewer cannot pass."""

    def of(self, metric: str) -> float:
        derived = {
            "capped_cer": self.cer,
            "order_free_cer": self.cer,
            "trap_accuracy": self.field_accuracy,
            "wer": _WHOLE_OVER_PART * self.cer,
            "document_accuracy": _WHOLE_OVER_PART * self.field_accuracy,
        }
        given: float | None = getattr(self, metric, None)
        return derived[metric] if given is None else given


class Difference(Model):
    base: float
    new: float
    difference: float
    """New minus base."""
    interval: Interval | None = None
    """95%, from a bootstrap that draws the same documents from both results."""
    verdict: Verdict | None = None
    """Only for what is gated."""
    much_worse: bool | None = None
    """It is far beyond its limit, whether or not there are documents enough to prove that."""


class GroupComparison(Model):
    count: int
    documents: int
    """Those of which the base result has read a page. Its other pages are not compared."""
    metrics: dict[str, Difference]
    verdict: Verdict | None = None
    unanswered: dict[Side, int] | None = None
    """Pages with a failed or missing reply, in each result that has too many for a pass."""


class Comparison(Model):
    schema_version: int = SCHEMA_VERSION
    verdict: Verdict
    limits: Limits
    warnings: tuple[str, ...]
    overall: GroupComparison
    by_category: dict[str, GroupComparison]
    by_rung: dict[str, GroupComparison]
    by_trap: dict[str, GroupComparison] = Field(default_factory=dict)
    """Each holds `trap_accuracy` alone. It has a verdict only if it stands in the way of a pass."""
    part_of: int | None = None
    """The size of the set, if the results are on a part of it. Then the gate cannot pass."""

    @property
    def gated_groups(self) -> dict[str, GroupComparison]:
        return self.by_category | {f"trap {name}": group for name, group in self.by_trap.items()}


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
    pair = _Pair(base, new, limits)
    categories = slices(pair.base, lambda sample: [sample.category])
    by_category = {name: pair.compared(rows) for name, rows in categories.items()}
    rungs = slices(pair.base, lambda sample: [sample.rung])
    # The whole cannot be past a limit unless some category is, even if none is large enough to
    # show it. So it can fail the gate, but never stands in the way of a pass.
    overall = _ungated(pair.compared(range(len(pair.base))), but_for="fail")
    traps = slices(pair.base, lambda sample: sample.by_trap or ())
    by_trap = {trap: pair.compared_under(trap, rows) for trap, rows in traps.items()}
    in_use = {"field_accuracy" if name == "trap_accuracy" else name for name in overall.metrics}
    idle = [
        f"{flag} gates nothing: these results have no {METRIC_NAMES[metric]}."
        for metric, flag in LIMIT_FLAGS.items()
        if metric in limits.model_fields_set and metric not in in_use
    ]
    verdicts = [group.verdict for group in (overall, *by_category.values(), *by_trap.values())]
    part = base.protocol.part or new.protocol.part
    return Comparison(
        verdict=_worst([*verdicts, "too_few" if part else None]),
        part_of=part.of if part else None,
        limits=limits.model_copy(update={metric: limits.of(metric) for metric in LIMIT_FLAGS}),
        warnings=(*other_differences(base, new), *idle),
        overall=overall,
        by_category=by_category,
        by_rung={str(rung): _ungated(pair.compared(rows)) for rung, rows in rungs.items()},
        by_trap=by_trap,
    )


def worsening(metric: str, difference: float) -> float:
    return difference if metric in LOWER_IS_BETTER else -difference


@dataclass(frozen=True, slots=True)
class WorsePage:
    id: str
    base: float  # its error
    new: float
    lost: list[Mistake]


def changed_values(base: SampleResult, new: SampleResult) -> list[Mistake]:
    """The mistakes of `new` on values that `base` is known to have right."""
    if not base.lists_every_mistake:
        return []
    old = {mistake.path for mistake in base.mistakes or ()}
    return [mistake for mistake in new.mistakes or () if mistake.path not in old]


def worse_pages(base: Result, new: Result) -> list[WorsePage]:
    """The page that lost most comes first."""
    by_text, before = is_by_text(base.samples), {sample.id: sample for sample in base.samples}
    pages = [
        WorsePage(
            sample.id,
            error_of(before[sample.id], by_text) or 0,
            error_of(sample, by_text) or 0,
            changed_values(before[sample.id], sample),
        )
        for sample in new.samples
    ]
    worse = [page for page in pages if page.lost or page.new > page.base]
    return sorted(worse, key=lambda page: (-len(page.lost), page.base - page.new))


class _Pair:
    """Two results' samples, row against row."""

    def __init__(self, base: Result, new: Result, limits: Limits) -> None:
        self.base, self.new = (sorted(r.samples, key=lambda s: s.id) for r in (base, new))
        traps = {trap for sample in self.base for trap in sample.by_trap or ()}
        self._sums = [Sums.of_samples(samples, traps) for samples in (self.base, self.new)]
        self._limits = limits

    def compared(self, rows: Sequence[int]) -> GroupComparison:
        # A page that the base left unread would count as an empty reading, which any model beats.
        read = [row for row in rows if not self.base[row].failure]
        lost: dict[Side, int]
        lost = {"base": len(rows) - len(read), "new": sum(bool(self.new[r].failure) for r in rows)}
        unanswered = {side: n for side, n in lost.items() if n > MOST_UNANSWERED * len(rows)}
        documents = len({self.base[row].document for row in read})
        can_pass = documents >= self._limits.min_documents and not unanswered
        base, new = (sums.by_document(self.base, read) for sums in self._sums)
        metrics = self._differences(base, new, can_pass)
        verdicts = [metric.verdict for metric in metrics.values()]
        return GroupComparison(
            count=len(rows),
            documents=documents,
            metrics=metrics,
            verdict=_worst(verdicts) if verdicts else "too_few",
            unanswered=unanswered or None,
        )

    def compared_under(self, trap: str, rows: Sequence[int]) -> GroupComparison:
        """One trap's values, which are too few to show in a sum over all the traps.

        They are also too few for a narrow interval, so only a large fall stands in the way.
        """
        read = [row for row in rows if not self.base[row].failure]
        pages = [[samples[row] for row in read] for samples in (self.base, self.new)]
        base, new = (Sums.of_samples(p, {trap}).by_document(p, range(len(read))) for p in pages)
        change = self._differences(base, new, can_pass=False).get("trap_accuracy")
        group = GroupComparison(
            count=len(rows),
            documents=len({page.document for page in pages[0]}),
            metrics={"trap_accuracy": change} if change else {},
            verdict=change.verdict if change else None,
        )
        return group if change and change.much_worse else _ungated(group, but_for="fail")

    def _differences(self, base: Sums, new: Sums, can_pass: bool) -> dict[str, Difference]:
        if not len(base.table):
            return {}
        intervals = base.intervals(new.resampled() - base.resampled())
        new_rates, documents = new.rates(), base.documents()
        metrics = {}
        for name, rate in base.rates().items():
            if name not in new_rates:
                continue
            change, limit = new_rates[name] - rate, self._limits.of(name) + _ROUNDING
            ends = sorted(worsening(name, end) for end in intervals.get(name, (change, change)))
            can_fail = documents[name] >= min(_FEWEST_TO_FAIL, self._limits.min_documents)
            much = max(_MUCH_WORSE_TIMES * limit, _MUCH_WORSE_SHARE)
            metrics[name] = Difference(
                base=rate,
                new=new_rates[name],
                difference=change,
                interval=intervals.get(name),
                verdict=_gate(ends, limit, can_pass, can_fail),
                much_worse=worsening(name, change) > much or None,
            )
        return metrics


def _ungated(group: GroupComparison, but_for: Verdict | None = None) -> GroupComparison:
    def kept(verdict: Verdict | None) -> dict[str, object]:
        return {"verdict": verdict if verdict == but_for else None}

    metrics = {name: d.model_copy(update=kept(d.verdict)) for name, d in group.metrics.items()}
    return group.model_copy(update={"metrics": metrics} | kept(group.verdict))


def _gate(worse_by: Sequence[float], limit: float, can_pass: bool, can_fail: bool) -> Verdict:
    if worse_by[0] > limit and can_fail:
        return "fail"
    return "pass" if worse_by[1] <= limit and can_pass else "too_few"


def _worst(verdicts: Sequence[Verdict | None]) -> Verdict:
    return "fail" if "fail" in verdicts else "too_few" if "too_few" in verdicts else "pass"
