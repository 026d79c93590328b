"""Where a model fails, in plain words, for the terminal and the viewer alike."""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from tashif.documents.schema import pattern_of
from tashif.evaluate import wording
from tashif.evaluate.results import Group, Mistake, Result, SampleResult, Values, add_values
from tashif.evaluate.rises import (
    FEWEST_DOCUMENTS,
    Rise,
    error_of,
    family_rises,
    is_by_text,
    ladder_pages,
    rung_rises,
    trap_rises,
)
from tashif.evaluate.wording import percent, points
from tashif.messages import counted, some_of

LEADING = 3  # findings with which a result opens

_LEAST_WEIGHT = 0.005
_UNPROVEN = 0.5  # of its size, for the weight of a rise that may be chance
_FIRST = 1.0  # added to the weight of what outranks any difference in error
_FEW_VALUES = 3
_MANY_UNANSWERED = 0.1
# A rung counts as where errors start if it rose by this share of the first proven rise.
_AS_MUCH = 0.5

_PARTS = {
    "number_accuracy": ("Numbers are misread", "of them are read exactly"),
    "teds": ("Tables lose their shape", "alike to the truth's, by TEDS"),
    "formula_accuracy": ("Formulas are misread", "of them are read exactly"),
}
_ON_PHOTOS = {
    "field_accuracy": "values right",
    "document_accuracy": "pages with every value right",
    "capped_cer": "characters wrong",
}
_BAD_REPLIES: dict[str, tuple[Callable[[SampleResult], object], str, str]] = {
    "unanswered": (lambda s: s.failure, "got no reply", "They are scored as empty."),
    "loops": (lambda s: s.loop, "made the model loop", "It repeats itself far past the page."),
    "cut": (lambda s: s.cut, "had the reply cut short", "A higher --max-tokens may mend that."),
    "not_json": (lambda s: s.not_json, "got no JSON", "Their values all count as missing."),
}


@dataclass(frozen=True, slots=True)
class Insight:
    headline: str
    evidence: str
    weight: float  # about the share of error that it explains
    samples: Sequence[SampleResult]  # those that it is about, the most telling first
    filters: dict[str, str] = field(default_factory=dict)  # that list them in the viewer
    view: Literal["samples", "values"] = "samples"
    is_shown_by: Callable[[Mistake], bool] = lambda _: True  # whether it can serve as the picture


def findings(result: Result) -> list[Insight]:
    """All that stands out, what matters most first. A faultless result has none."""
    study = _Study(result)
    kinds = (
        study.on_photos,
        study.bad_replies,
        study.traps,
        study.clean_pages,
        study.families,
        study.rungs,
        study.effects,
        study.fields,
        study.categories,
        study.parts,
    )
    found = [each for kind in kinds for each in kind() if each.weight >= _LEAST_WEIGHT]
    found.sort(key=lambda finding: -finding.weight)
    return found if len(found) >= LEADING else [*found, *study.worst_page()]


def rise_in_words(rise: Rise) -> str:
    """Such as "+12.0 points, 95% interval +8.1 to +15.9, on 12 documents"."""
    documents = counted(len(rise.pairs), "document")
    if len(rise.pairs) < FEWEST_DOCUMENTS or rise.interval is None:
        return f"{points(rise.size)} points on {documents}, too few to rule out chance"
    low, high = map(points, rise.interval)
    return f"{points(rise.size)} points, 95% interval {low} to {high}, on {documents}"


def field_of(path: str, names: Container[str]) -> str:
    """Which of a result's `fields` a value counts under: its pattern, or else its last key."""
    pattern = pattern_of(path)
    keys = [step for step in pattern.split("/") if step != "*"]
    return pattern if pattern in names or not keys else keys[-1]


def _never(_: Mistake) -> bool:
    return False


def _weight(rise: Rise) -> float:
    return rise.size * (1 if rise.is_proven else _UNPROVEN)


def _not_right(values: Values) -> float:
    return 1 - values.right / values.total if values.total else 0


class _Study:
    def __init__(self, result: Result) -> None:
        self._result = result
        self._by_text = is_by_text(result.samples)
        self._measure = wording.error_name(self._by_text)
        self._read = sorted((s for s in result.samples if not s.failure), key=self._error)[::-1]
        self._ladders = sorted(ladder_pages(result.samples), key=self._error)[::-1]

    def on_photos(self) -> Iterator[Insight]:
        like = self._result.like
        names = [name for name in _ON_PHOTOS if like and name in like.scores][:2]
        if not like or not names:
            return

        def said(name: str) -> str:
            ends = " to ".join(map(percent, like.intervals.get(name, ())))
            interval = f" (95% interval {ends})" * bool(ends)
            return f"{percent(like.scores[name])} of {_ON_PHOTOS[name]}{interval}"

        caveats = {
            f"{like.beyond_share:.0%} of the photos are worse than any legible page": (
                like.beyond_share
            ),
            f"{like.eased_share:.0%} of the pages are milder than their photo": like.eased_share,
            f"{like.incomplete_share:.0%} of the photos have lost print": like.incomplete_share,
        }
        worse = "; ".join(text for text, share in caveats.items() if share)
        yield Insight(
            f"On photos like yours, expect {' and '.join(map(said, names))}.",
            f"That is on {counted(like.pages, 'page')} of {counted(like.documents, 'document')}, "
            f"which imitate {counted(like.photos, 'photo')}"
            + (": too few to rely on." if like.documents < FEWEST_DOCUMENTS else ".")
            + f" It may well be worse: {worse}." * bool(worse),
            2 * _FIRST,
            [sample for sample in self._read if sample.effects],
        )

    def bad_replies(self) -> Iterator[Insight]:
        everything = self._result.samples
        for name, (holds, what, consequence) in _BAD_REPLIES.items():
            if pages := [sample for sample in everything if holds(sample)]:
                share = len(pages) / len(everything)
                outranks = name == "unanswered" and share > _MANY_UNANSWERED
                headline = f"{len(pages):,} of {counted(len(everything), 'page')} {what}."
                weight = max(share, _LEAST_WEIGHT) + 2 * _FIRST * outranks
                yield Insight(
                    headline, consequence, weight, pages, {"only": name}, is_shown_by=_never
                )

    def traps(self) -> Iterator[Insight]:
        for rise in trap_rises(self._result.samples):
            pages = [s for s in self._read if rise.name in (s.by_trap or {})]
            fooled = sum(s.by_trap[rise.name].fooled for s in pages if s.by_trap)
            verb = "breaks it" if rise.is_proven else "may trouble it"
            yield Insight(
                f"The trap {rise.name} {verb}: {percent(rise.after)} of its values are not right.",
                f"On the same pages without the trap it is {percent(rise.before)}: "
                f"{rise_in_words(rise)}."
                + f" It took the bait on {counted(fooled, 'value')}."
                * bool(fooled),
                _weight(rise) + _FIRST * rise.is_proven,
                pages,
                {"trap": rise.name},
            )

    def clean_pages(self) -> Iterator[Insight]:
        pages = [sample for sample in self._ladders if sample.rung == 0]
        if pages and len(pages) < len(self._read):
            error = self._pooled(pages)
            yield Insight(
                f"Even clean pages have {percent(error)} of {self._measure}.",
                f"That is on {counted(len(pages), 'page')} with no damage at all, so a better "
                "scan would not mend it.",
                error,
                pages,
                {"rung": "0"},
            )

    def families(self) -> Iterator[Insight]:
        rises = family_rises(self._result.samples)
        if len(rises) < 2:
            return
        worst, others = rises[0], rises[1:]
        if worst.beyond(others[0]).is_proven:
            headline = f"{worst.name.capitalize()} damage hurts most."
        else:
            headline = (
                f"{worst.name.capitalize()} damage hurts most, "
                f"though its lead over {others[0].name} may be chance."
            )
        rest = ", ".join(f"{rise.name} {points(rise.size)}" for rise in others)
        yield Insight(
            headline,
            f"With it, {self._measure} go from {percent(worst.before)} to {percent(worst.after)}: "
            f"{rise_in_words(worst)}. On the same documents and rungs: {rest}.",
            _weight(worst),
            [sample for sample in self._ladders if sample.family == worst.name],
            {"family": worst.name},
        )

    def rungs(self) -> Iterator[Insight]:
        rises = rung_rises(self._result.samples)
        if not rises:
            return
        proven = next((rise for rise in rises if rise.is_proven), None)
        mark = proven or max(rises, key=lambda rise: rise.size)
        first = next((rise for rise in rises if rise.size >= _AS_MUCH * mark.size), mark)
        rest = ", ".join(f"rung {r.name} {points(r.size)}" for r in rises if r is not first)
        yield Insight(
            f"Errors {'rise' if proven else 'seem to rise'} from rung {first.name} on.",
            f"Against each document's clean page, {self._measure}: {rise_in_words(first)}."
            + f" The rise is first proven on rung {mark.name}." * bool(proven and first is not mark)
            + f" The others: {rest}." * bool(rest),
            first.size * (1 if proven else _UNPROVEN),
            [sample for sample in self._ladders if str(sample.rung) == first.name],
            {"rung": first.name},
        )

    def effects(self) -> Iterator[Insight]:
        """Effects come together and there are many, so even the clearest is only a suspect."""
        rises = [
            (rise.interval[0], name, rise.size, rise.interval[1], rise.documents)
            for name, group in self._result.by_effect.items()
            if (rise := group.rise) and rise.interval and rise.documents >= FEWEST_DOCUMENTS
        ]
        if rises and max(rises)[0] > 0:
            low, name, size, high, documents = max(rises)
            yield Insight(
                f"Of the effects, {name} is the likeliest culprit.",
                f"Against the same pages on the same rungs without it, {self._measure}: "
                f"{points(size)} points, 95% interval {points(low)} to {points(high)}, on "
                f"{counted(documents, 'document')}.",
                size * _UNPROVEN,
                [sample for sample in self._ladders if name in (sample.effects or ())],
                {"effect": name},
            )

    def fields(self) -> Iterator[Insight]:
        sums: dict[str, Values] = {}
        for sample in self._read:
            for name, values in (sample.fields or {}).items():
                before = sums.get(name, Values())
                sums[name] = Values(**{key: n + getattr(before, key) for key, n in values})
        never = [name for name, each in sums.items() if each.missing == each.total > _FEW_VALUES]
        rest = add_values(each for name, each in sums.items() if name not in never)
        if never and rest.right:
            yield Insight(
                f"It never gives {some_of(never)}.",
                f"Of the other values, {percent(_not_right(rest))} are not right.",
                _not_right(add_values(sums.values())),
                self._read,
                {"field": never[0]},
                "values",
                _never,
            )
            sums = {name: each for name, each in sums.items() if name not in never}
        if not sums:
            return
        # The count breaks ties, and keeps a field with one or two values from leading.
        name = max(sums, key=lambda n: (sums[n].total - sums[n].right) / (sums[n].total + 5))
        worst = sums.pop(name)
        others = Values(
            right=sum(values.right for values in sums.values()),
            wrong=sum(values.total - values.right for values in sums.values()),
        )
        if worst.right < worst.total:
            yield Insight(
                f"The weakest field is {name}: {percent(_not_right(worst))} are not right.",
                f"Of {worst.total:,}, {worst.wrong:,} came back as another value and "
                f"{worst.missing:,} not at all."
                + f" For the other fields it is {percent(_not_right(others))}."
                * bool(sums),
                max(_not_right(worst) - _not_right(others), _not_right(worst) / 2, _LEAST_WEIGHT),
                self._read,
                {"field": name},
                "values",
                lambda mistake: field_of(mistake.path, [name, *sums]) == name,
            )

    def categories(self) -> Iterator[Insight]:
        groups: dict[str, list[SampleResult]] = {}
        for sample in self._read:
            groups.setdefault(sample.category, []).append(sample)
        if len(groups) < 2:
            return
        name = max(sorted(groups), key=lambda category: self._pooled(groups[category]))
        pages = groups[name]
        error = self._pooled(pages)
        rest = self._pooled([sample for sample in self._read if sample.category != name])
        documents = len({sample.document for sample in pages})
        yield Insight(
            f"The hardest category is {name}: {percent(error)} of {self._measure}.",
            f"That is on {counted(documents, 'document')}. For the rest it is {percent(rest)}.",
            (error - rest) * (1 if documents >= FEWEST_DOCUMENTS else _UNPROVEN),
            pages,
            {"category": name},
        )

    def parts(self) -> Iterator[Insight]:
        """Numbers, tables and formulas, where they fare worse than the text around them."""
        overall: Group = self._result.overall
        said = {"number_accuracy"} if overall.fields else set()  # the weakest field says it
        for metric in sorted(_PARTS.keys() & set(wording.shown_metrics(overall)) - said):
            headline, meaning = _PARTS[metric]
            score, text_error = getattr(overall, metric), overall.capped_cer or 0
            pages = [sample for sample in self._read if getattr(sample, metric) is not None]
            yield Insight(
                f"{headline}: {percent(score)} {meaning}.",
                f"The text as a whole has {percent(text_error)} of characters wrong.",
                (1 - score - text_error) * _UNPROVEN if pages else 0,
                sorted(pages, key=lambda sample: getattr(sample, metric)),
                {"sort": metric},
                is_shown_by=_never,
            )

    def worst_page(self) -> Iterator[Insight]:
        faulty = [s for s in self._read if self._error(s) or s.document_accuracy == 0]
        if faulty:
            worst = faulty[0]
            yield Insight(
                f"{len(faulty):,} of {counted(len(self._read), 'page')} read have a fault.",
                f"The worst is {worst.id}, with {percent(self._error(worst))} of {self._measure}.",
                0,
                faulty,
            )

    def _error(self, sample: SampleResult) -> float:
        return error_of(sample, self._by_text) or 0

    def _pooled(self, samples: Sequence[SampleResult]) -> float:
        """As a group's score is: the sum of faults over the sum of lengths."""
        metric = "capped_cer" if self._by_text else "field_accuracy"
        tallies = [sample.tallies[metric] for sample in samples if metric in sample.tallies]
        count, of = sum(tally.count for tally in tallies), sum(tally.of for tally in tallies)
        return (count if self._by_text else of - count) / of if of else 0
