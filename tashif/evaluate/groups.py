"""Samples' results summed into groups: overall, and by category, rung, trap and so on."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from heapq import nsmallest
from statistics import fmean
from typing import TypeVar

from tashif.evaluate.bootstrap import Sums
from tashif.evaluate.breaking_point import breaking_point
from tashif.evaluate.results import (
    Confusion,
    ErrorRise,
    Group,
    Protocol,
    Result,
    SampleResult,
    Tally,
    TrapCounts,
    add_values,
)
from tashif.evaluate.rises import Rise, effect_rises, trap_rises

Key = TypeVar("Key", str, int, tuple[str, int])

_CONFUSIONS_KEPT = 30


def summed_result(
    protocol: Protocol,
    samples: Sequence[SampleResult],
    confusions: Mapping[tuple[str, str], int],
    min_accuracy: float | None,
) -> Result:
    samples = _with_twins(samples)
    grouper = _Grouper(samples)
    effects = grouper.by(lambda s: set() if s.traps else set(s.effects or ()))
    rises = {rise.name: _stored(rise) for rise in effect_rises(samples)}
    cells = grouper.by(lambda s: [(s.family, s.rung)] if s.family and s.rung is not None else [])
    any_writing = any(sample.writing for sample in samples)
    commonest = nsmallest(_CONFUSIONS_KEPT, confusions.items(), key=lambda p: (-p[1], p[0]))
    return Result(
        protocol=protocol,
        overall=grouper.overall,
        by_category=grouper.by(lambda s: [s.category]),
        by_rung={str(rung): group for rung, group in grouper.by(lambda s: [s.rung]).items()},
        by_family=grouper.by(lambda s: [s.family]),
        by_writing=grouper.by(lambda s: set(s.writing or ["none"])) if any_writing else {},
        by_effect={
            n: group.model_copy(update={"rise": rises.get(n)}) for n, group in effects.items()
        },
        by_trap=_summed_traps(samples),
        by_family_and_rung={
            family: {str(rung): group for (name, rung), group in cells.items() if name == family}
            for family, _ in cells
        },
        breaking_point=None if min_accuracy is None else breaking_point(samples, min_accuracy),
        confusions=tuple(Confusion(truth=a, prediction=b, count=n) for (a, b), n in commonest),
        samples=tuple(samples),
    )


def slices(
    samples: Sequence[SampleResult], keys: Callable[[SampleResult], Iterable[Key | None]]
) -> dict[Key, list[int]]:
    """The places of the samples under each key, in the keys' order."""
    rows: dict[Key, list[int]] = {}
    for row, sample in enumerate(samples):
        for key in keys(sample):
            if key is not None:
                rows.setdefault(key, []).append(row)
    return dict(sorted(rows.items()))


class _Grouper:
    def __init__(self, samples: Sequence[SampleResult]) -> None:
        self._samples = samples
        self._sums = Sums.of_samples(samples)
        self._wrote_tables = any(sample.wrote_table for sample in samples)
        self.overall = self._group(range(len(samples)))

    def by(self, keys: Callable[[SampleResult], Iterable[Key | None]]) -> dict[Key, Group]:
        return {
            key: self.overall if len(rows) == len(self._samples) else self._group(rows)
            for key, rows in slices(self._samples, keys).items()
        }

    def _group(self, rows: Sequence[int]) -> Group:
        members = [self._samples[row] for row in rows]
        sums = self._sums.by_document(self._samples, rows)
        rates, intervals = sums.rates(), sums.intervals(sums.resampled())
        del rates["loop_rate"]
        intervals.pop("loop_rate", None)
        answered = [sample.fields for sample in members if sample.fields]
        names = dict.fromkeys(name for fields in answered for name in fields)
        fields = {n: add_values(each[n] for each in answered if n in each) for n in names}
        times = [sample.seconds for sample in members if sample.seconds is not None]
        unparsed = [sample.not_json for sample in members if sample.not_json is not None]
        failures = [sample.failure for sample in members]
        errors = [sample.undoubted for sample in members if sample.undoubted]
        undoubted = Tally(count=sum(t.count for t in errors), of=sum(t.of for t in errors))
        return Group.model_validate(
            {
                **rates,
                "values": add_values(fields.values()) if fields else None,
                "fields": fields or None,
                "undoubted": undoubted if errors else None,
                "undoubted_share": undoubted.count / undoubted.of if errors else None,
                "count": len(members),
                "documents": len(sums.table),
                "intervals": intervals,
                "loops": sum(sample.loop for sample in members),
                "cut": sum(sample.cut for sample in members),
                "not_json": sum(unparsed) if unparsed else None,
                "wrote_tables": None if rates.get("teds") is None else self._wrote_tables,
                "failures": failures.count("engine") + failures.count("transport"),
                "transport_failures": failures.count("transport"),
                "missing": failures.count("missing"),
                "seconds_per_page": round(fmean(times), 4) if times else None,
            }
        )


def _with_twins(samples: Sequence[SampleResult]) -> list[SampleResult]:
    """Each trapped page, with its twin's counts beside its own."""
    controls = {sample.id: sample.controls for sample in samples if sample.controls}

    def joined(sample: SampleResult) -> SampleResult:
        if not sample.by_trap or not (twin := controls.get(sample.twin or "")):
            return sample
        counts = {n: c.model_copy(update={"twin": twin.get(n)}) for n, c in sample.by_trap.items()}
        return sample.model_copy(update={"by_trap": counts})

    return list(map(joined, samples))


def _summed_traps(samples: Sequence[SampleResult]) -> dict[str, TrapCounts]:
    found: dict[str, list[TrapCounts]] = {}
    for sample in samples:
        for name, counts in (sample.by_trap or {}).items():
            found.setdefault(name, []).append(counts)
    rises = {rise.name: _stored(rise) for rise in trap_rises(samples)}
    return {
        name: _added(parts).model_copy(update={"rise": rises.get(name)})
        for name, parts in sorted(found.items())
    }


def _stored(rise: Rise) -> ErrorRise:
    return ErrorRise(size=rise.size, interval=rise.interval, documents=len(rise.pairs))


def _added(parts: Iterable[TrapCounts]) -> TrapCounts:
    every = list(parts)
    twins = [part.twin for part in every if part.twin]
    inferred = [part.inferred for part in every if part.inferred is not None]
    return TrapCounts(
        right=sum(part.right for part in every),
        fooled=sum(part.fooled for part in every),
        wrong=sum(part.wrong for part in every),
        missing=sum(part.missing for part in every),
        inferred=sum(inferred) if inferred else None,
        twin=_added(twins) if twins else None,
    )
