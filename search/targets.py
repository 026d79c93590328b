"""What the search tries to make fail. A target's error runs from 0 to 1."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from tashif.documents.model import KEY_ROLES
from tashif.ocr.cleaning import EvenPage
from tashif.ocr.engines import Engine
from tashif.ocr.guided import read_field, read_uncleaned
from tashif.render.page import Page, PlacedField, Run
from tashif.search.workbench import Print
from tashif.textops.distance import EditCount, grapheme_edits
from tashif.textops.normal_forms import fold_case, normalize
from tashif.validate.legibility.judge import Verdict


class Misreading(NamedTuple):
    error: float
    reply: str = ""  # of an engine that read the whole image


Target = Callable[[Print, Verdict], Misreading]

# A page without key fields is sampled: this many characters, in runs spread evenly over it.
SAMPLED_CHARACTERS = 220
MOST_KEY_FIELDS = 40
NUMBER_ROLES = ("quantity", "price")
UNREAD = 0.5  # the error on a clean page above which an engine has no model for a language


def guided_error(print: Print, verdict: Verdict) -> Misreading:
    """The guided reading's error on the key fields. Kept pages are later read in full."""
    errors = [_error(verdict.page, field) for field in probes(print.drawing.page)]
    return Misreading(fmean(errors) if errors else 0.0)


def _error(page: EvenPage, field: PlacedField) -> float:
    reading = read_field(page, field)
    if field.role not in NUMBER_ROLES:
        return min(1.0, grapheme_edits(field.text, reading).rate)
    # A number is right or wrong. Damage that only defeats the cleaning does not count.
    run, *others = field.runs
    if reading != field.text and run.language == "eng" and not others:
        reading = read_uncleaned(page, run)
    return float(reading != field.text)


def probes(page: Page) -> list[PlacedField]:
    fields = [field for field in page.fields if field.status != "struck"]
    keys = [field for field in fields if field.role in KEY_ROLES]
    keys = keys[:: len(keys) // MOST_KEY_FIELDS + 1]
    numbers = [field for field in keys if field.role in NUMBER_ROLES]
    # The glyph matcher hardly errs on a legible page, so then the other words give the slope.
    if 2 * sum(field.runs[0].language == "indic" for field in numbers) > len(numbers):
        others = [f for f in fields if f.role not in KEY_ROLES and f.runs[0].language == "ara"]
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

    def __init__(self, engine: Engine, languages: Sequence[str]) -> None:
        self._engine = engine
        self._languages = languages
        self._first_reply: str | None = None
        self._read: set[str] = set()

    def __call__(self, print: Print, verdict: Verdict) -> Misreading:
        reply = self._engine.read(print.file()[0], self._languages).text
        page = print.drawing.page
        runs = [run for field in page.fields if field.status != "struck" for run in field.runs]
        if self._first_reply is None:
            self._first_reply = reply
            self._read = _languages_read(runs, reply)
        if runs:
            wanted = [run.text for run in runs if run.language in self._read]
            return Misreading(edits_anywhere(wanted, reply).rate, reply)
        # A scan with no transcript is held to the engine's own reading of the original.
        lines = normalize(page.truth or self._first_reply, keep_lines=True).splitlines()
        return Misreading(edits_anywhere(lines, reply, case_blind=True).rate, reply)


def _languages_read(runs: Sequence[Run], reply: str) -> set[str]:
    """A script that an engine cannot read when clean would be noise, or else a cheap trick."""
    languages = {run.language for run in runs}
    read = {
        language
        for language in languages
        if edits_anywhere([run.text for run in runs if run.language == language], reply).rate
        < UNREAD
    }
    return read or languages


def edits_anywhere(texts: Sequence[str], reply: str, case_blind: bool = False) -> EditCount:
    """Each word against the part of the reply that is most like it, wherever that stands."""

    def words_of(text: str) -> list[str]:
        return (fold_case(normalize(text)) if case_blind else normalize(text)).split()

    words = sorted((word for text in texts for word in words_of(text)), key=len, reverse=True)
    length, edits = sum(map(len, words)), 0
    found = "".join(words_of(reply))[: 10 * length + 2000]  # the rest is a loop
    for word in words:
        match = fuzz.partial_ratio_alignment(word, found.ljust(len(word) + 1))
        start, end = (match.dest_start, match.dest_end) if match else (0, 0)
        edits += min(len(word), Levenshtein.distance(word, found[start:end]))
        if found[start:end] == word:  # each part of the reply is used once
            found = found[:start] + " " + found[end:]
    return EditCount(edits, length)
