"""An answer set against the one that was given: one outcome for each value."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from tashif.documents.catalogue import Catalogue
from tashif.documents.schema import AMOUNTS, FIGURES, Schema, joined, value_names
from tashif.scoring.doubt import claims_no_value, says_nothing, shows_doubt
from tashif.scoring.printed import PrintedField, PrintedLine
from tashif.scoring.values import Meaning, is_same, meanings, meanings_by_schema

# "absent": there is no value, and none was given. "extra": a whole row that the page lacks.
Verdict = Literal["right", "wrong", "missing", "extra", "absent"]

_MOST_ROWS = 2000  # beyond those expected
_LONGEST_VALUE = 500  # characters beyond that expected
_BAIT_AGREES = 0.98  # in pairing rows: all but as much as the value itself


@dataclass(frozen=True, slots=True)
class Outcome:
    path: str  # an extra row has its list's pattern, such as items/*
    expected: str | None
    given: str | None
    verdict: Verdict
    name: str  # what results count it under
    doubted: bool = False  # a wrong value came with a sign of doubt


@dataclass(frozen=True)
class Labels:
    """What a page is known to hold."""

    answer: Any  # plain JSON
    schema: Schema
    lines: Sequence[PrintedLine] = ()  # all that is printed, if its fields carry their paths
    text: str = ""  # the page as plain text, where that is known

    @cached_property
    def printed(self) -> Mapping[str, list[str]]:
        """By path, each text that is printed for it."""
        texts: dict[str, list[str]] = {}
        for each in (each for line in self.lines for each in line):
            if each.path and not each.optional:
                texts.setdefault(each.path, []).append(each.text)
        return texts

    @property
    def has_paths(self) -> bool:
        """Whether `lines` say where the values stand."""
        return bool(self.printed or self.trapped)

    @cached_property
    def trapped(self) -> Mapping[str, PrintedField]:
        """By path."""
        return {each.path: each for line in self.lines for each in line if each.path and each.trap}


def lost_verdict(lost: PrintedField, given: str | None) -> Verdict:
    """A covered value that is given all the same counts neither for nor against a model."""
    is_inferred = given and lost.loss == "hidden" and is_same(given, lost.text, lost.kind)
    return "absent" if is_inferred or claims_no_value(given) else "wrong"


def value_text(value: Any) -> str | None:
    """A JSON value as text. A list or an object in a value's place stays a claim."""
    if isinstance(value, str):
        return value.strip() or None
    return None if value in (None, [], {}) else json.dumps(value, ensure_ascii=False)


def child(node: Any, key: str) -> Any:
    """`node[key]`, whatever the case of the key."""
    if not isinstance(node, dict):
        return None
    if key in node:
        return node[key]
    return next((v for k, v in node.items() if k.strip().casefold() == key.casefold()), None)


def values_of(node: Any, schema: Schema, path: str = "") -> Iterator[tuple[str, Schema, Any]]:
    """Each value that the schema names, with its path and its own schema."""
    if schema.rows:
        for number, row in enumerate(_rows(node)):
            yield from values_of(row, schema.rows, joined(path, number))
    elif schema.properties:
        for key, part in schema.properties.items():
            yield from values_of(child(node, key), part, joined(path, key))
    else:
        yield path, schema, node


def extra_row(path: str, text: str, row: Schema, whole: Schema) -> Outcome:
    """It counts under the row's first name, or else its first value."""
    values = [value for _, value in row.values()]
    first = next((value for value in values if value.kind == "name"), values[0])
    return Outcome(joined(path, "*"), None, text, "extra", value_names(whole)[first])


def compare_answers(
    labels: Labels, given: Any, catalogue: Catalogue, *, whole_rows_only: bool = False
) -> list[Outcome]:
    """Rows may come in any order. With `whole_rows_only`, a spare row with a gap is not extra."""
    return list(_Comparison(labels, catalogue, whole_rows_only).walk(labels.answer, given))


def _rows(node: Any) -> list[Any]:
    return node if isinstance(node, list) else [] if node is None else [node]


@dataclass(frozen=True, slots=True)
class _Comparison:
    labels: Labels
    catalogue: Catalogue
    whole_rows_only: bool
    _known: dict[tuple[str, Schema], frozenset[Meaning]] = field(default_factory=dict)

    def walk(
        self, expected: Any, given: Any, schema: Schema | None = None, path: str = ""
    ) -> Iterator[Outcome]:
        schema = schema or self.labels.schema
        if expected == "":  # what the label leaves open
            return
        if schema.rows:
            yield from self._walk_rows(_rows(expected), _rows(given), schema.rows, path)
        elif schema.properties:
            for key, part in schema.properties.items():
                yield from self.walk(
                    child(expected, key), child(given, key), part, joined(path, key)
                )
        else:
            yield self._outcome(value_text(expected), value_text(given), schema, path)

    def _outcome(self, wanted: str | None, text: str | None, schema: Schema, path: str) -> Outcome:
        text = text and text[: len(wanted or "") + _LONGEST_VALUE]
        verdict: Verdict = "wrong"
        if (trapped := self.labels.trapped.get(path)) and trapped.loss:
            verdict = lost_verdict(trapped, text)
        elif wanted and text and (text == wanted or self._is_right(wanted, text, schema, path)):
            verdict = "right"
        elif says_nothing(text):
            verdict = "missing" if wanted else "absent"
        doubted = verdict == "wrong" and shows_doubt(text or "", wanted or "")
        name = value_names(self.labels.schema)[schema]
        return Outcome(path, wanted, text, verdict, name, doubted)

    def _is_right(self, wanted: str, text: str, schema: Schema, path: str) -> bool:
        return not self._accepted(wanted, schema, path).isdisjoint(self._meant(text, schema))

    def _accepted(self, wanted: str, schema: Schema, path: str) -> frozenset[Meaning]:
        # A printed amount means no more than the answer's, though a reader may see two in it.
        printed = () if schema.kind in AMOUNTS else self.labels.printed.get(path, ())
        return meanings(wanted, schema.kind).union(*(meanings(t, schema.kind) for t in printed))

    def _meant(self, text: str, schema: Schema) -> frozenset[Meaning]:
        if (text, schema) not in self._known:
            found = meanings_by_schema(text, schema, self.catalogue, self.labels.text)
            self._known[text, schema] = found
        return self._known[text, schema]

    def _walk_rows(
        self, expected: list[Any], given: list[Any], row: Schema, path: str
    ) -> Iterator[Outcome]:
        given = given[: len(expected) + _MOST_ROWS]
        partners = self._partners(expected, given, row, path)
        for number, wanted in enumerate(expected):
            partner = given[partners[number]] if number in partners else None
            yield from self.walk(wanted, partner, row, joined(path, number))
        # A row that the label leaves wholly open stands for any one that is given.
        values = ([value for *_, value in values_of(wanted, row)] for wanted in expected)
        open_rows = sum("" in own and not any(map(value_text, own)) for own in values)
        for number in sorted(set(range(len(given))).difference(partners.values()))[open_rows:]:
            texts = [(part, value_text(value)) for _, part, value in values_of(given[number], row)]
            # A mention with no figures, such as an item named in a note, claims nothing.
            claims = [text for part, text in texts if part.kind in FIGURES] or [t for _, t in texts]
            gaps = [text is None for part, text in texts if part.listed != "items"]
            if not all(map(says_nothing, claims)) and not (self.whole_rows_only and any(gaps)):
                text = " | ".join(text for _, text in texts if text)[:_LONGEST_VALUE]
                yield extra_row(path, text, row, self.labels.schema)

    def _partners(
        self, expected: list[Any], given: list[Any], row: Schema, path: str
    ) -> dict[int, int]:
        """The pairing of rows that gets most values right. A shared unit alone pairs nothing."""
        if expected == given or not expected or not given:
            return {number: number for number in range(min(len(expected), len(given)))}
        from scipy.optimize import linear_sum_assignment  # slow to import

        holders: dict[tuple[Schema, Meaning], list[int]] = {}
        for number, other in enumerate(given):
            for _, part, value in values_of(other, row):
                text = (value_text(value) or "")[:_LONGEST_VALUE]
                for meaning in self._meant(text, part) if text else ():
                    holders.setdefault((part, meaning), []).append(number)
        agreed, telling = np.zeros((2, len(expected), len(given)))
        for number, wanted in enumerate(expected):
            for place, part, value in values_of(wanted, row, joined(path, number)):
                text = (value_text(value) or "")[:_LONGEST_VALUE]
                accepted = self._accepted(text, part, place) if text else ()
                others = list({n for meaning in accepted for n in holders.get((part, meaning), ())})
                # Between equal counts a name decides, so that swapped amounts are what is wrong.
                agreed[number, others] += 1 if part.kind in AMOUNTS else 1.01
                telling[number, others] += part.listed != "units"
                if (trapped := self.labels.trapped.get(place)) and trapped.bait:
                    meant = self._meant(trapped.bait, part)
                    fooled = {n for meaning in meant for n in holders.get((part, meaning), ())}
                    agreed[number, list(fooled.difference(others))] += _BAIT_AGREES
                    telling[number, list(fooled)] += part.listed != "units"
        may_pair = (telling > 0) | (sum(1 for _ in row.values()) == 1)
        distance = abs(np.subtract.outer(range(len(expected)), range(len(given))))
        gains = may_pair * (agreed + 1e-5 / (1 + distance))
        pairs = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
        return {int(number): int(other) for number, other in pairs if may_pair[number, other]}


def tallied(outcomes: Sequence[Outcome]) -> dict[str, Counter[str]]:
    """By name, how many values had each verdict."""
    counts: dict[str, Counter[str]] = {}
    for outcome in outcomes:
        if outcome.verdict != "absent":
            counts.setdefault(outcome.name, Counter())[outcome.verdict] += 1
    return counts
