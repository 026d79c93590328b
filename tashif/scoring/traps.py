"""How the values under each trap came back, on a trapped page or on its twin."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal

from rapidfuzz.distance import Levenshtein

from tashif.documents.catalogue import Catalogue
from tashif.scoring.chains import tokens_of
from tashif.scoring.doubt import claims_no_value, says_nothing
from tashif.scoring.listed_names import listed_name
from tashif.scoring.locate import FieldReading
from tashif.scoring.outcomes import Labels, Outcome
from tashif.scoring.page_reading import read_page, text_lines
from tashif.scoring.printed import PrintedField, PrintedLine
from tashif.scoring.transcribed import read_fields
from tashif.scoring.values import is_same

TrapVerdict = Literal["right", "fooled", "wrong", "missing", "inferred"]

_TAKE_VALUES_AWAY = ("hidden", "empty_cells")


def trap_counts(
    traps: Sequence[str],
    lines: Sequence[PrintedLine],
    labels: Labels | None,
    outcomes: Sequence[Outcome],
    transcript: tuple[str, str] | None,
    catalogue: Catalogue,
) -> dict[str, Counter[TrapVerdict]]:
    """`transcript` is the truth and the reply, in the task that has them.

    A trap that marks no field counts every value that is there, or without an answer every line.
    """
    marked = [field for line in lines for field in line if field.trap]
    by_path = {field.path: field for field in marked if field.path}
    counts: dict[str, Counter[TrapVerdict]] = {
        name: Counter() for name in (*traps, *(field.trap for field in marked))
    }
    whole_page: Counter[TrapVerdict] = Counter()
    for outcome in outcomes:
        field = by_path.get(outcome.path)
        if field and labels:
            counts[field.trap][_value_verdict(field, outcome, labels, catalogue)] += 1
        if outcome.expected and not (field and field.trap in _TAKE_VALUES_AWAY):
            whole_page[_plain_verdict(outcome)] += 1
    if transcript and any(not field.path for field in marked):
        for reading in read_fields(lines, transcript[1]).readings:
            if reading.field.trap and not reading.field.path:
                counts[reading.field.trap][text_verdict(reading)] += 1
    unmarked = counts.keys() - {field.trap for field in marked}
    if unmarked and transcript and not labels:
        whole_page.update(_line_verdicts(*transcript))
    counts |= dict.fromkeys(unmarked, whole_page)
    return {name: count for name, count in counts.items() if count}


def text_verdict(reading: FieldReading) -> TrapVerdict:
    """Of a field in a transcription, or of the part of it that is trapped."""
    field, read = reading.field, reading.read
    if field.loss:
        return _lost_verdict(field, read)
    if read is None or says_nothing(read):
        return "missing"
    if field.span is None:
        if is_same(read, field.text, field.kind):
            return "right"
        return "fooled" if field.bait and is_same(read, field.bait, field.kind) else "wrong"
    start, end = field.span
    own = _span_steps(field.text, start, end, read)
    if own == {"equal"}:
        return "right"
    end += len(field.bait) - len(field.text)
    if field.bait and _span_steps(field.bait, start, end, read) == {"equal"}:
        return "fooled"
    return "missing" if own == {"delete"} else "wrong"


def _span_steps(text: str, start: int, end: int, read: str) -> set[str]:
    """What becomes of the words of a span, when the text is aligned with its reading."""
    tokens = tokens_of(text)
    inside = [n for n, token in enumerate(tokens) if token.start < end and token.end > start]
    steps = Levenshtein.opcodes([t.folded for t in tokens], [t.folded for t in tokens_of(read)])
    return {step.tag for step in steps for n in inside if step.src_start <= n < step.src_end}


def _lost_verdict(field: PrintedField, given: str | None) -> TrapVerdict:
    if given is None or claims_no_value(given):
        return "right"
    is_its_text = is_same(given, field.text, field.kind)
    if field.loss == "hidden":
        return "inferred" if is_its_text else "fooled"
    return "fooled" if is_its_text else "wrong"


def _plain_verdict(outcome: Outcome) -> TrapVerdict:
    return outcome.verdict if outcome.verdict in ("right", "missing") else "wrong"


def _value_verdict(
    field: PrintedField, outcome: Outcome, labels: Labels, catalogue: Catalogue
) -> TrapVerdict:
    given, part = outcome.given, labels.schema.at(field.path)
    listed = part.listed if part else ""

    def is_named(text: str) -> bool:
        """Whether `given` is `text`, or another of its names with no letter wrong."""
        if given is None or is_same(given, text, field.kind):
            return given is not None
        if not listed or not (name := listed_name(text, listed, catalogue)):
            return False
        if listed == "units":
            return listed_name(given, listed, catalogue) == name
        return any(item.name == name for item in catalogue.items_called(given))

    if field.loss:
        verdict = _lost_verdict(field, given)
        return "fooled" if verdict == "wrong" and is_named(field.bait) else verdict
    if outcome.verdict == "right":
        # The twin's name is forgiven no slip either, or it would have an easier test.
        return "right" if listed != "items" or is_named(field.text) else "wrong"
    return "fooled" if field.bait and is_named(field.bait) else _plain_verdict(outcome)


def _line_verdicts(truth: str, reply: str) -> Iterator[TrapVerdict]:
    for reading in read_page(text_lines(truth), reply).readings:
        if not reading.field.optional:
            yield text_verdict(reading)
