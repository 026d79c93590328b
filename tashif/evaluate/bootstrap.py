"""Rates as sums over documents, and their intervals.

Variants of one document are not independent, so it is documents that are resampled.
"""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tashif.evaluate.results import Interval, SampleResult

METRICS = (
    "cer",
    "wer",
    "capped_cer",
    "order_free_cer",
    "number_accuracy",
    "teds",
    "formula_accuracy",
    "field_accuracy",
    "document_accuracy",
    "trap_accuracy",
    "loop_rate",
)
RESAMPLES = 1000
_DRAWS_AT_ONCE = 200_000

Numbers = NDArray[np.float64]


@dataclass(frozen=True, slots=True)
class Sums:
    """For each sample or document: each metric's numerator, denominator and whether it applies."""

    table: Numbers  # rows x 3 x metrics

    @classmethod
    def of_samples(cls, samples: Sequence[SampleResult], traps: Container[str] = ()) -> "Sums":
        """`trap_accuracy` is of the values under `traps`."""
        table = np.zeros((len(samples), 3, len(METRICS)))
        for row, sample in zip(table, samples, strict=True):
            parts = {name: (tally.count, tally.of, 1.0) for name, tally in sample.tallies.items()}
            trapped = [counts for trap, counts in (sample.by_trap or {}).items() if trap in traps]
            if total := sum(counts.total for counts in trapped):
                parts["trap_accuracy"] = sum(counts.right for counts in trapped), total, 1.0
            shares = {"teds": sample.teds, "loop_rate": float(sample.loop)}
            rates = parts | {k: (v, 1.0, 1.0) for k, v in shares.items() if v is not None}
            row.T[:] = [rates.get(name, (0, 0, 0)) for name in METRICS]
        return cls(table)

    def by_document(self, samples: Sequence[SampleResult], rows: Sequence[int]) -> "Sums":
        names = sorted({samples[row].document for row in rows})
        place = {name: index for index, name in enumerate(names)}
        table = np.zeros((len(names), *self.table.shape[1:]))
        places = np.array([place[samples[row].document] for row in rows], dtype=int)
        np.add.at(table, places, self.table[list(rows)])
        return Sums(table)

    def documents(self) -> dict[str, int]:
        """How many documents each metric applies to."""
        return dict(zip(METRICS, (self.table[:, 2] > 0).sum(axis=0).tolist(), strict=True))

    def rates(self) -> dict[str, float]:
        rates = _rates(self.table.sum(axis=0)).tolist()
        return {name: rate for name, rate in zip(METRICS, rates, strict=True) if not np.isnan(rate)}

    def resampled(self) -> Numbers:
        """Resamples x metrics. Sums of equal length get the same draws, which pairs them."""
        flat = self.table.reshape(len(self.table), -1)
        used = flat.any(axis=0)
        columns = np.ascontiguousarray(flat[:, used])
        totals = np.zeros((RESAMPLES, flat.shape[1]))
        totals[:, used] = np.vstack([weights @ columns for weights in _weights(len(flat))])
        return _rates(totals.reshape(RESAMPLES, *self.table.shape[1:]))

    def resampled_both_ways(self, first: Sequence[str], second: Sequence[int]) -> Numbers:
        """As `resampled`, for rows that each belong to two groups, which are drawn apart."""
        generator, weights = np.random.default_rng(0), np.ones((RESAMPLES, len(self.table)))
        for groups in (first, second):
            names, places = np.unique(groups, return_inverse=True)
            evenly = np.full(len(names), 1 / len(names))
            weights *= generator.multinomial(len(names), evenly, RESAMPLES)[:, places]
        return _rates(np.tensordot(weights, self.table, 1))

    def intervals(self, resampled: Numbers) -> dict[str, Interval]:
        """The middle 95% of `resampled`, for the metrics that two or more documents have."""
        found = {}
        for (name, documents), column in zip(self.documents().items(), resampled.T, strict=True):
            drawn = column[~np.isnan(column)]
            if documents > 1 and drawn.size:
                low, high = np.quantile(drawn, (0.025, 0.975)).tolist()
                found[name] = (low, high)
        return found


def _rates(totals: Numbers) -> Numbers:
    """NaN where a metric does not apply. An empty truth gives 0 against no output, otherwise 1."""
    count, of, applies = np.moveaxis(totals, -2, 0)
    rates = np.where(of > 0, count / np.where(of > 0, of, 1), count > 0)
    return np.where(applies > 0, rates, np.nan)


def _weights(documents: int) -> Iterator[Numbers]:
    """How often each resample draws each document, some resamples at a time."""
    generator = np.random.default_rng(0)
    at_once = max(1, _DRAWS_AT_ONCE // documents)
    for done in range(0, RESAMPLES, at_once):
        rows = min(at_once, RESAMPLES - done)
        draws = generator.integers(documents, size=(rows, documents))
        draws += np.arange(rows)[:, None] * documents
        counts = np.bincount(draws.ravel(), minlength=rows * documents)
        yield counts.reshape(rows, documents).astype(np.float64)
