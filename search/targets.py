"""What the search tries to make fail. A target's error runs from 0 to 1."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from statistics import fmean
from typing import NamedTuple

from tashif.documents.catalogue import Catalogue
from tashif.documents.schema import AMOUNTS, Json, read_schema
from tashif.ocr.cleaning import EvenPage
from tashif.ocr.guided import read_field, read_uncleaned
from tashif.render.page import Page, PlacedField
from tashif.scoring.extracted import extracted_outcomes
from tashif.scoring.outcomes import Labels
from tashif.scoring.page_reading import page_error, placed_lines, read_page, text_lines
from tashif.scoring.printed import PrintedField, lines_of
from tashif.search.asking import Asker
from tashif.search.replayer import Print
from tashif.textops.distance import EditCount, grapheme_edits
from tashif.validate.legibility.judge import Verdict


class Misreading(NamedTuple):
    error: float
    reply: str = ""  # of an engine that read the whole image


Told = Callable[[], Misreading]  # waits for the reading, and raises EngineError if there is none
Target = Callable[[Print, Verdict], Told]

# A page without key fields is sampled: this many characters, in runs spread evenly over it.
SAMPLED_CHARACTERS = 220
MOST_KEY_FIELDS = 40
EASY_AFTER = 6  # fields in a row that read no worse than on the clean page
UNREAD = 0.5  # the error on a clean page above which an engine has no model for a language


def guided_error(print: Print, verdict: Verdict) -> Told:
    """The guided reading's error on the key fields."""
    errors = [_error(verdict.page, field) for field in probes(print.drawing.page)]
    return partial(Misreading, fmean(errors or [0.0]))


class GuidedTarget:
    """`guided_error`, from the most worn field until the page shows itself to be an easy one.

    The other fields then count as on the clean page, which has to come first.
    """

    def __init__(self) -> None:
        self._clean: dict[tuple[str, str], float] | None = None

    def __call__(self, print: Print, verdict: Verdict) -> Told:
        errors, unhurt = [], 0
        fields = sorted(probes(print.drawing.page), key=lambda f: -verdict.wear.get(f.id, 0))
        for field in fields:
            usual = (self._clean or {}).get((field.id, field.text))
            if usual is None or unhurt < EASY_AFTER:
                errors.append(_error(verdict.page, field))
                unhurt = 0 if errors[-1] > (usual or 0) else unhurt + 1
            else:
                errors.append(usual)
        if self._clean is None:
            self._clean = {(f.id, f.text): error for f, error in zip(fields, errors, strict=True)}
        return partial(Misreading, fmean(errors or [0.0]))


def _error(page: EvenPage, field: PlacedField) -> float:
    reading = read_field(page, field)
    if field.kind not in AMOUNTS:
        return min(1.0, grapheme_edits(field.text, reading).rate)
    # A number is right or wrong. Damage that only defeats the cleaning does not count.
    run, *others = field.runs
    if reading != field.text and run.language == "eng" and not others:
        reading = read_uncleaned(page, run)
    return float(reading != field.text)


def probes(page: Page) -> list[PlacedField]:
    fields = [field for field in page.fields if field.status != "struck"]
    keys = [field for field in fields if field.path]
    keys = keys[:: len(keys) // MOST_KEY_FIELDS + 1]
    numbers = [field for field in keys if field.kind in AMOUNTS]
    # The glyph matcher hardly errs on a legible page, so then the other words give the slope.
    if 2 * sum(field.runs[0].language == "indic" for field in numbers) > len(numbers):
        others = [f for f in fields if not f.path and f.runs[0].language == "ara"]
        return keys + _sampled(others, SAMPLED_CHARACTERS // 2)
    return keys or _sampled(fields, SAMPLED_CHARACTERS)


def _sampled(fields: Sequence[PlacedField], characters: int) -> list[PlacedField]:
    runs = [
        PlacedField(field.id, field.role, run.text, field.status, run.box, (run,))
        for field in fields
        for run in field.runs
        if run.language != "math" and field.role != "stamp"
    ]
    return runs[:: sum(len(run.text) for run in runs) // characters + 1]


class EngineTarget:
    """Any engine, shown the image alone. Its first page has to be the clean one."""

    def __init__(self, asker: Asker) -> None:
        self._asker = asker
        self._first_reply: str | None = None
        self._unread: set[str] = set()

    def __call__(self, print: Print, verdict: Verdict) -> Told:
        reply = self._asker.ask(print.file()[0])
        return lambda: self._misreading(print, reply.result())

    def _misreading(self, print: Print, reply: str) -> Misreading:
        page = print.drawing.page
        if self._first_reply is None:
            self._first_reply = reply
            self._unread = _languages_unread(page, reply)
        if any(field.runs for field in page.fields):
            lines = placed_lines(print.drawing.original.with_gaps(), self._unread)
            located = read_page(lines, reply)
        else:  # a scan with no transcript is held to the engine's own reading of the original
            located = read_page(text_lines(page.truth or self._first_reply), reply, case_blind=True)
        return Misreading(page_error(located), reply)


class ExtractingTarget:
    """An engine that is asked for the answer. Its error is the share of values not right."""

    def __init__(self, asker: Asker, schema: Json, catalogue: Catalogue) -> None:
        self._asker, self._schema, self._catalogue = asker, read_schema(schema), catalogue

    def __call__(self, print: Print, verdict: Verdict) -> Told:
        reply, original = self._asker.ask(print.file()[0]), print.drawing.original
        labels = Labels(original.answer, self._schema, placed_lines(original.with_gaps()))

        def told() -> Misreading:
            outcomes, _ = extracted_outcomes(labels, reply.result(), self._catalogue)
            wrong = [each.verdict != "right" for each in outcomes if each.verdict != "absent"]
            return Misreading(fmean(wrong or [0.0]), reply.result())

        return told


def _languages_unread(page: Page, reply: str) -> set[str]:
    """A script that an engine cannot read when clean would be noise, or else a cheap trick."""
    runs = lines_of(
        (field.line, PrintedField(run.language, run.text, optional=field.status == "struck"))
        for field in page.fields
        for run in field.runs
    )
    counts: dict[str, EditCount] = defaultdict(EditCount)
    for reading in read_page(runs, reply).readings:
        if not reading.field.optional:
            counts[reading.field.id] += EditCount(reading.edits, reading.length)
    unread = {language for language, count in counts.items() if count.rate >= UNREAD}
    return unread if len(unread) < len(counts) else set()
