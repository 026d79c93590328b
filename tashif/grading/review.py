"""What a review threshold would send to a person, and which errors it would let through."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from tashif.documents.schema import Schema, pattern_of, value_names
from tashif.errors import InputError
from tashif.evaluate.results import SampleResult, Values, add_values
from tashif.grading.results import Threshold, Through
from tashif.search.rungs import TOP_RUNG

PerPage = dict[int, np.ndarray]  # by rung: the mean of each of `Through`'s fields


def chosen_fields(
    asked: Sequence[str], samples: Sequence[SampleResult], schemas: Iterable[Schema]
) -> list[str]:
    """The result's names for keys and paths. With schemas, a list stands for all its values."""
    known = list(dict.fromkeys(name for sample in samples for name in sample.fields or ()))
    paths = {
        pattern: value_names(schema)[value]
        for schema in schemas
        for pattern, value in schema.values()
    }
    chosen = []
    for name in asked:
        pattern = pattern_of(name)
        within = [own for path, own in paths.items() if f"{path}/".startswith(f"{pattern}/")]
        guesses = [pattern] if paths or pattern in known else [pattern.rpartition("/")[2]]
        found = [own for own in within or guesses if own in known]
        if not found:
            hint = "" if paths else " To name a whole list, such as items, add --set."
            raise InputError(
                f"The result has no field {name!r}. Choose from: {', '.join(known)}.{hint}"
            )
        chosen += found
    return list(dict.fromkeys(chosen))


def narrowed(samples: Sequence[SampleResult], names: Sequence[str]) -> list[SampleResult]:
    """Those that hold any of these fields, scored on them alone."""
    kept = []
    for sample in samples:
        if fields := {name: each for name, each in (sample.fields or {}).items() if name in names}:
            values = add_values(fields.values())
            is_right = values.right == values.total and not values.extra
            scores = {"fields": fields, "values": values, "document_accuracy": float(is_right)}
            kept.append(sample.model_copy(update=scores))
    return kept


def values_by_rung(
    name: str, samples: Sequence[SampleResult], rungs: Mapping[str, int]
) -> dict[str, Values]:
    parts: dict[int, list[Values]] = {}
    for sample in samples:
        if sample.fields and name in sample.fields:
            parts.setdefault(rungs[sample.id], []).append(sample.fields[name])
    return {str(rung): add_values(parts[rung]) for rung in sorted(parts)}


def errors_per_page(samples: Sequence[SampleResult], rungs: Mapping[str, int]) -> PerPage:
    """`rungs` holds, by id, the rung that each sample counts under."""
    rows: dict[int, list[tuple[int, ...]]] = {}
    for sample in samples:
        if sample.values:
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
