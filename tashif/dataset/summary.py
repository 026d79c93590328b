"""A set in a few numbers, for the table that ends a run."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from tashif.dataset.schema import Sample, SearchTotals, Skipped, Transcript


@dataclass(slots=True)
class RungTotals:
    documents: int = 0
    pages: int = 0
    transcripts: int = 0
    measured: int = 0  # pages that were read
    damage: float = 0.0  # summed over `pages`
    error: float = 0.0  # summed over `measured`


@dataclass(slots=True)
class Summary:
    samples: int = 0
    transcripts: int = 0
    by_category: Counter[str] = field(default_factory=Counter)
    by_rung: dict[int, RungTotals] = field(default_factory=dict)
    search: SearchTotals | None = None
    skipped: list[Skipped] = field(default_factory=list)

    @property
    def skip_reasons(self) -> list[str]:
        return [f"{skip.document}: {skip.reason}" for skip in self.skipped]

    def add(
        self,
        samples: Iterable[Sample],
        transcripts: Iterable[Transcript],
        search: SearchTotals | None,
        skipped: Iterable[Skipped],
    ) -> None:
        reached = set()
        for sample in samples:
            self.samples += 1
            self.by_category[sample.category] += 1
            if sample.rung is not None:
                rung = self.by_rung.setdefault(sample.rung, RungTotals())
                rung.documents += (sample.document, sample.rung) not in reached
                reached.add((sample.document, sample.rung))
                rung.pages += 1
                rung.damage += sample.damage or 0.0
                rung.measured += sample.error is not None
                rung.error += sample.error or 0.0
        for transcript in transcripts:
            self.transcripts += 1
            self.by_rung.setdefault(transcript.rung, RungTotals()).transcripts += 1
        if search is not None:
            self.search = added_totals(self.search, search)
        self.skipped += skipped


def added_totals(first: SearchTotals | None, second: SearchTotals) -> SearchTotals:
    totals = {}
    for (key, one), (_, other) in zip(first or SearchTotals(), second, strict=True):
        totals[key] = (
            {name: one.get(name, 0) + other.get(name, 0) for name in sorted(one | other)}
            if isinstance(one, dict)
            else one + other
        )
    return SearchTotals.model_validate(totals)
