"""One prediction scored against what was expected of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tashif.dataset.schema import UNCATEGORISED, Sample
from tashif.documents.catalogue import Catalogue
from tashif.evaluate.cases import Entry, Expected
from tashif.evaluate.extraction import extracted_values
from tashif.evaluate.fields import add_values
from tashif.evaluate.parsed_values import transcription_values
from tashif.evaluate.predictions import Prediction
from tashif.evaluate.results import SampleResult, Tally, Task
from tashif.scoring.comparable import Comparable, Rules, comparable
from tashif.scoring.metrics.formulas import formulas_found
from tashif.scoring.metrics.loops import is_loop
from tashif.scoring.metrics.numbers import numbers_found
from tashif.scoring.metrics.order_free import order_free_edits
from tashif.scoring.metrics.teds import page_teds, tables_in
from tashif.textops.distance import EditCount, edits_and_slips, sequence_edits, word_edits, words
from tashif.textops.graphemes import graphemes, pack
from tashif.textops.normal_forms import unwrap

Confusions = Counter[tuple[str, str]]
_Counts = dict[str, tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Case:
    entry: Entry
    expected: Expected
    prediction: Prediction


@dataclass(frozen=True, slots=True)
class Scorer:
    task: Task
    rules: Rules
    catalogue: Catalogue

    def score_all(self, cases: Sequence[Case]) -> tuple[list[SampleResult], Confusions]:
        confusions: Confusions = Counter()
        return [self._score(case, confusions) for case in cases], confusions

    def rules_for(self, entry: Entry) -> Rules:
        blind = isinstance(entry, Sample) and entry.case_blind
        return replace(self.rules, case_blind=True) if blind else self.rules

    def _score(self, case: Case, confusions: Confusions) -> SampleResult:
        entry, expected, prediction = case.entry, case.expected, case.prediction
        counts: _Counts = {}
        found: dict[str, Any] = {}
        if expected.truth is None:
            found["loop"] = is_loop("", Rules().text(prediction.text), prediction.text)
        else:
            rules = self.rules_for(entry)
            counts, found = _text_scores(expected.truth, prediction.text, rules, confusions)
        if expected.has_values:
            if self.task == "extract":
                fields, is_json = extracted_values(prediction.text, expected, self.catalogue)
                found["not_json"] = not is_json and prediction.failure is None
            else:
                fields = transcription_values(prediction.text, expected, self.catalogue)
            values = add_values(fields.values())
            if values.total:
                found |= {"fields": fields, "values": values}
                counts["field_accuracy"] = values.right, values.total
                counts["document_accuracy"] = (
                    int(values.right == values.total and not values.extra),
                    1,
                )
        found |= {name: EditCount(*parts).rate for name, parts in counts.items()}
        return SampleResult(
            id=entry.id,
            document=entry.document or entry.id,
            category=entry.category or UNCATEGORISED,
            rung=entry.rung,
            family=entry.family or None,
            writing=entry.writing if isinstance(entry, Sample) else None,
            tallies={name: Tally(count=count, of=of) for name, (count, of) in counts.items()},
            cut=prediction.cut,
            failure=prediction.failure,
            error=prediction.error,
            seconds=prediction.seconds,
            **found,
        )


def _text_scores(
    truth: str, reply: str, rules: Rules, confusions: Confusions
) -> tuple[_Counts, dict[str, Any]]:
    pair = comparable(truth, reply, rules)
    counts = _edit_counts(pair, confusions)
    has_markup = any(mark in pair.source for mark in "$\\|<")
    source, marked_up = (unwrap(pair.source), unwrap(reply)) if has_markup else ("", "")
    shares = {
        "number_accuracy": numbers_found(pair.required, pair.prediction),
        "formula_accuracy": formulas_found(source, marked_up),
    }
    counts |= {name: share for name, share in shares.items() if share[1]}
    found: dict[str, Any] = {"loop": is_loop(pair.truth, pair.prediction, reply)}
    if tables := tables_in(source):
        found["teds"] = page_teds(tables, tables_in(marked_up), rules.cell)
    return counts, found


def _edit_counts(pair: Comparable, confusions: Confusions) -> _Counts:
    packed = pack(pair.truth, pair.prediction)
    truth, prediction = packed.texts
    if len(prediction) > 2 * len(truth):
        edits = sequence_edits(truth, prediction).edits  # listing a loop's edits takes too long
    else:
        edits, slips = edits_and_slips(truth, prediction)
        if edits < len(truth) / 2:  # in a worse reading, even the matches are chance
            unpack = packed.unpack
            confusions.update(
                [(unpack(a), unpack(b)) for a, b in slips] if packed.stands_for else slips
            )

    aligned = word_edits(truth, prediction)
    by_word = aligned.count
    if packed.stands_for:  # a space with a mark on it is packed, and then parts no words
        by_word = sequence_edits(words(pair.truth), words(pair.prediction))
    length, word_count = len(truth), by_word.length
    if pair.required != pair.truth:
        length, word_count = len(graphemes(pair.required)), len(words(pair.required))
    return {
        "cer": (edits, length),
        "wer": (by_word.edits, word_count),
        "capped_cer": (min(edits, max(length, 1)), length),
        "order_free_cer": (edits and min(edits, order_free_edits(aligned)), length),
    }
