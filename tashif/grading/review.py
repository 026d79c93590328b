"""What a review threshold would send to a person, and which errors it would let through."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from tashif.evaluate.results import SampleResult, Values
from tashif.grading.results import Threshold, Through
from tashif.search.rungs import TOP_RUNG

PerPage = dict[int, np.ndarray]  # by rung: the mean of each of `Through`'s fields


def errors_per_page(samples: Sequence[SampleResult], rungs: Mapping[str, int]) -> PerPage:
    """`rungs` holds, by id, the rung that each sample counts under."""
    rows: dict[int, list[tuple[int, ...]]] = {}
    for sample in samples:
        if sample.values and sample.id in rungs:
            rows.setdefault(rungs[sample.id], []).append(_errors(sample.values))
    return {rung: np.mean(each, axis=0) for rung, each in rows.items()}


def _errors(values: Values) -> tuple[int, ...]:
    wrong = values.wrong + values.extra
    return values.total, wrong, values.missing, int(wrong + values.missing > 0)


def thresholds(grades: Sequence[int], per_page: PerPage) -> tuple[Threshold, ...]:
    return tuple(_threshold(max_rung, grades, per_page) for max_rung in range(TOP_RUNG + 1))


def _threshold(max_rung: int, grades: Sequence[int], per_page: PerPage) -> Threshold:
    passing = Counter(grade for grade in grades if grade <= max_rung)
    to_review = len(grades) - passing.total()
    through = None
    if per_page and passing.keys() <= per_page.keys():
        sums = sum((per_page[rung] * pages for rung, pages in passing.items()), np.zeros(4))
        through = Through(**dict(zip(Through.model_fields, sums.round(4).tolist(), strict=True)))
    return Threshold(
        max_rung=max_rung,
        to_review=to_review,
        review_share=to_review / len(grades),
        through=through,
    )
