"""One prediction scored against what was expected of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from tashif.dataset.schema import UNCATEGORISED, Sample
from tashif.documents.catalogue import Catalogue
from tashif.evaluate.cases import Entry, Expected
from tashif.evaluate.predictions import Prediction
from tashif.evaluate.results import (
    Mistake,
    SampleResult,
    Tally,
    Task,
    TrapCounts,
    Values,
    add_values,
)
from tashif.scoring.comparable import Rules
from tashif.scoring.extracted import extracted_outcomes
from tashif.scoring.field_map import FieldMap
from tashif.scoring.metrics.loops import is_loop
from tashif.scoring.outcomes import Outcome, tallied
from tashif.scoring.text import Confusions, score_text
from tashif.scoring.transcribed import transcribed_outcomes
from tashif.scoring.traps import trap_counts
from tashif.textops.distance import EditCount

MOST_MISTAKES = 1000  # kept for one sample
_LONGEST_REPLY_KEPT = 30_000  # characters
_LONGEST_KEPT = 200  # characters of a value


@dataclass(frozen=True, slots=True)
class Case:
    entry: Entry
    expected: Expected
    prediction: Prediction

    @property
    def reply(self) -> str:
        """Empty for a failure, whatever text was kept of it."""
        return "" if self.prediction.failure else self.prediction.text


@dataclass(frozen=True, slots=True)
class Scorer:
    task: Task
    rules: Rules
    catalogue: Catalogue
    field_map: FieldMap | None = None

    def score_all(self, cases: Sequence[Case]) -> tuple[list[SampleResult], Confusions]:
        confusions: Confusions = Counter()
        return [self._score(case, confusions) for case in cases], confusions

    def rules_for(self, entry: Entry) -> Rules:
        blind = isinstance(entry, Sample) and entry.case_blind
        return replace(self.rules, case_blind=True) if blind else self.rules

    def _score(self, case: Case, confusions: Confusions) -> SampleResult:
        entry, expected, prediction, reply = case.entry, case.expected, case.prediction, case.reply
        counts: dict[str, tuple[int, int]] = {}
        found: dict[str, Any] = {}
        if expected.truth is None:
            found["loop"] = is_loop("", Rules().text(reply), reply)
        else:
            text = score_text(expected.truth, reply, self.rules_for(entry))
            counts |= text.counts
            confusions.update(text.confusions)
            found |= {"loop": text.loop, "teds": text.teds}
            if text.teds is not None or text.wrote_table:
                found["wrote_table"] = text.wrote_table

        outcomes: list[Outcome] = []
        if expected.labels and self.task == "extract":
            outcomes, is_json = extracted_outcomes(
                expected.labels, reply, self.catalogue, self.field_map
            )
            found["not_json"] = not is_json and prediction.failure is None
        elif expected.labels:
            outcomes = transcribed_outcomes(expected.labels, reply, self.catalogue)
        if fields := {name: Values(**count) for name, count in tallied(outcomes).items()}:
            values = add_values(fields.values())
            found |= {"fields": fields, "values": values, "mistakes": _mistakes(outcomes)}
            counts["document_accuracy"] = int(values.right == values.total and not values.extra), 1
            if values.total:
                counts["field_accuracy"] = values.right, values.total
            if errors := values.wrong + values.missing:
                undoubted = sum(each.verdict == "wrong" and not each.doubted for each in outcomes)
                found["undoubted"] = Tally(count=undoubted, of=errors)
                found["undoubted_share"] = undoubted / errors
        if expected.traps:
            by_trap = self._by_trap(case, outcomes)
            found |= {"controls": by_trap} if expected.is_twin else {"by_trap": by_trap or None}
        else:
            found |= {"rung": entry.rung, "family": entry.family or None}

        found |= {name: EditCount(*parts).rate for name, parts in counts.items()}
        if isinstance(entry, Sample):
            found |= {"writing": entry.writing, "page": entry.page, "pages": entry.pages}
            found |= {"traps": entry.traps, "twin": entry.twin, "effects": expected.effects or None}
        return SampleResult(
            id=entry.id,
            document=entry.document or entry.id,
            category=entry.category or UNCATEGORISED,
            tallies={name: Tally(count=count, of=of) for name, (count, of) in counts.items()},
            cut=prediction.cut,
            failure=prediction.failure,
            error=prediction.error,
            seconds=prediction.seconds,
            reply=prediction.text[:_LONGEST_REPLY_KEPT].encode(errors="replace").decode(),
            **found,
        )

    def _by_trap(self, case: Case, outcomes: Sequence[Outcome]) -> dict[str, TrapCounts]:
        expected = case.expected
        transcript = None if expected.truth is None else (expected.truth, case.reply)
        counts = trap_counts(
            expected.traps, expected.lines, expected.labels, outcomes, transcript, self.catalogue
        )
        covering = {f.trap for line in expected.lines for f in line if f.loss == "hidden"}
        return {
            name: TrapCounts.model_validate({"inferred": 0 if name in covering else None, **count})
            for name, count in counts.items()
        }


def _mistakes(outcomes: Sequence[Outcome]) -> tuple[Mistake, ...] | None:
    """Where there are too many to keep, what is only missing goes first."""
    mistakes = [
        Mistake(
            path=each.path,
            expected=each.expected and each.expected[:_LONGEST_KEPT],
            given=each.given and each.given[:_LONGEST_KEPT].encode(errors="replace").decode(),
            verdict=each.verdict,
        )
        for each in sorted(outcomes, key=lambda each: each.verdict == "missing")
        if each.verdict in ("wrong", "missing", "extra")
    ]
    return tuple(mistakes[:MOST_MISTAKES]) or None
