"""Pages set against pages like them: trapped ones against their twins, and effects."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from tashif.evaluate.results import Difference, SampleResult, TrapCounts
from tashif.evaluate.rises import Rise, error_of, is_by_text, trap_rises


def with_twins(samples: Sequence[SampleResult]) -> list[SampleResult]:
    """Each trapped page, with its twin's counts beside its own."""
    controls = {sample.id: sample.controls for sample in samples if sample.controls}

    def joined(sample: SampleResult) -> SampleResult:
        if not sample.by_trap or not (twin := controls.get(sample.twin or "")):
            return sample
        counts = {n: c.model_copy(update={"twin": twin.get(n)}) for n, c in sample.by_trap.items()}
        return sample.model_copy(update={"by_trap": counts})

    return list(map(joined, samples))


def summed_traps(samples: Sequence[SampleResult]) -> dict[str, TrapCounts]:
    found: dict[str, list[TrapCounts]] = {}
    for sample in samples:
        for name, counts in (sample.by_trap or {}).items():
            found.setdefault(name, []).append(counts)
    rises = {rise.name: _difference(rise) for rise in trap_rises(samples)}
    return {
        name: _added(parts).model_copy(update={"rise": rises.get(name)})
        for name, parts in sorted(found.items())
    }


def effect_rises(samples: Sequence[SampleResult]) -> dict[str, Difference]:
    """Against the same page on the same rung without the effect, so with as much other damage."""
    by_text = is_by_text(samples)
    steps: dict[tuple[str, int | None, int], list[tuple[set[str], float]]] = {}
    for sample in samples:
        if sample.rung and not sample.failure and (error := error_of(sample, by_text)) is not None:
            pages = steps.setdefault((sample.document, sample.page, sample.rung), [])
            pages.append((set(sample.effects or ()), error))
    found: dict[str, dict[str, list[tuple[float, float]]]] = {}
    for (document, *_), pages in steps.items():
        for effect in {effect for effects, _ in pages for effect in effects}:
            if without := [error for effects, error in pages if effect not in effects]:
                own = fmean(error for effects, error in pages if effect in effects)
                found.setdefault(effect, {}).setdefault(document, []).append((fmean(without), own))
    return {
        effect: _difference(Rise(effect, {name: _mean(pairs) for name, pairs in each.items()}))
        for effect, each in found.items()
    }


def _mean(pairs: Sequence[tuple[float, float]]) -> tuple[float, float]:
    return fmean(before for before, _ in pairs), fmean(after for _, after in pairs)


def _difference(rise: Rise) -> Difference:
    return Difference(size=rise.size, interval=rise.interval, documents=len(rise.pairs))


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
