"""How much a rung, a family of damage, an effect or a trap raises the error.

Each document is set against itself, since two groups' scores are of different documents.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from scipy.special import stdtrit

from tashif.evaluate.results import Interval, SampleResult

FEWEST_DOCUMENTS = 5  # to prove a rise

Pairs = dict[str, tuple[float, float]]  # by document: its error before and after


@dataclass(frozen=True, slots=True)
class Rise:
    name: str
    pairs: Pairs

    @property
    def before(self) -> float:
        return fmean(before for before, _ in self.pairs.values())

    @property
    def after(self) -> float:
        return fmean(after for _, after in self.pairs.values())

    @property
    def size(self) -> float:
        return self.after - self.before

    @property
    def interval(self) -> Interval | None:
        """95%, by Student's t over documents."""
        sizes = [after - before for before, after in self.pairs.values()]
        if len(sizes) < 2:
            return None
        reach = float(stdtrit(len(sizes) - 1, 0.975)) * stdev(sizes) / len(sizes) ** 0.5
        return max(-1.0, self.size - reach), min(1.0, self.size + reach)

    @property
    def is_proven(self) -> bool:
        return len(self.pairs) >= FEWEST_DOCUMENTS and (self.interval or (0, 0))[0] > 0

    def beyond(self, other: "Rise") -> "Rise":
        """From the other's error to this one's. Both must be of the same documents."""
        pairs = {name: (other.pairs[name][1], after) for name, (_, after) in self.pairs.items()}
        return Rise(self.name, pairs)


def is_by_text(samples: Sequence[SampleResult]) -> bool:
    """Whether the error is capped CER. Otherwise it is the share of values not right."""
    return any(sample.capped_cer is not None for sample in samples)


def error_of(sample: SampleResult, by_text: bool) -> float | None:
    if by_text:
        return sample.capped_cer
    return None if sample.field_accuracy is None else 1 - sample.field_accuracy


def ladder_pages(samples: Sequence[SampleResult]) -> list[SampleResult]:
    """Those that show what damage does: with a reply, and neither trapped nor a twin."""
    twins = {sample.twin for sample in samples}
    return [s for s in samples if not (s.failure or s.traps or s.id in twins)]


def rung_rises(samples: Sequence[SampleResult]) -> list[Rise]:
    ladders = _Ladders(samples)
    rungs = sorted({page.rung for page in ladders.damaged})
    return [ladders.rise(str(n), (p for p in ladders.damaged if p.rung == n)) for n in rungs]


def family_rises(samples: Sequence[SampleResult]) -> list[Rise]:
    """The most harmful first, all on the same documents and the same rungs.

    The rarest families are left out until enough documents have all the others.
    """
    ladders = _Ladders(samples)
    pages = [page for page in ladders.damaged if page.family]
    on_step: dict[tuple[str, int], set[str]] = {}
    for page in pages:
        on_step.setdefault((page.document, page.rung), set()).add(page.family)
    counts = Counter(family for families in on_step.values() for family in families)
    families = sorted(counts, key=lambda family: (-counts[family], family))
    enough = min(FEWEST_DOCUMENTS, len({document for document, _ in on_step}) / 2)
    while families:
        shared = {step for step, found in on_step.items() if found.issuperset(families)}
        if len({document for document, _ in shared}) >= enough:
            alike = [page for page in pages if (page.document, page.rung) in shared]
            rises = [ladders.rise(f, (p for p in alike if p.family == f)) for f in families]
            return sorted(rises, key=lambda rise: -rise.size)
        families.pop()
    return []


def effect_rises(samples: Sequence[SampleResult]) -> list[Rise]:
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
    return [Rise(effect, _means(pairs)) for effect, pairs in found.items()]


def trap_rises(samples: Sequence[SampleResult]) -> list[Rise]:
    """The share of trapped values not right, against the same values of the twins. Worst first."""
    unanswered = {sample.id for sample in samples if sample.failure}
    found: dict[str, dict[str, list[tuple[float, float]]]] = {}
    for sample in samples:
        if unanswered.isdisjoint({sample.id, sample.twin}):
            for trap, counts in (sample.by_trap or {}).items():
                if counts.total and counts.twin and counts.twin.total:
                    pair = counts.twin.share_not_right, counts.share_not_right
                    found.setdefault(trap, {}).setdefault(sample.document, []).append(pair)
    rises = [Rise(trap, _means(pairs)) for trap, pairs in sorted(found.items())]
    return sorted(rises, key=lambda rise: -rise.size)


def _means(pairs: dict[str, list[tuple[float, float]]]) -> Pairs:
    return {
        document: (fmean(before for before, _ in pages), fmean(after for _, after in pages))
        for document, pages in pairs.items()
    }


@dataclass(frozen=True, slots=True)
class _DamagedPage:
    document: str
    rung: int
    family: str
    errors: tuple[float, float]  # of its clean page, and its own


class _Ladders:
    """The damaged pages whose clean page was read too."""

    def __init__(self, samples: Sequence[SampleResult]) -> None:
        by_text = is_by_text(samples)
        scored = ((sample, error_of(sample, by_text)) for sample in ladder_pages(samples))
        read = [(sample, error) for sample, error in scored if error is not None]
        clean = {(s.document, s.page): error for s, error in read if s.rung == 0}
        self.damaged = [
            _DamagedPage(s.document, s.rung, s.family or "", (clean[s.document, s.page], error))
            for s, error in read
            if s.rung and (s.document, s.page) in clean
        ]

    def rise(self, name: str, pages: Iterable[_DamagedPage]) -> Rise:
        pairs: dict[str, list[tuple[float, float]]] = {}
        for page in pages:
            pairs.setdefault(page.document, []).append(page.errors)
        return Rise(name, _means(pairs))
