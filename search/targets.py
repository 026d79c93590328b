"""What the search tries to make fail. A target's error runs from 0 to 1, at most 1 a field."""

from collections.abc import Callable, Sequence
from statistics import fmean

from rapidfuzz import fuzz

from tashif.documents.model import KEY_ROLES
from tashif.ocr.cleaning import EvenPage
from tashif.ocr.engines import Engine
from tashif.ocr.guided import read_field, read_uncleaned
from tashif.render.page import Page, PlacedField
from tashif.search.workbench import Print
from tashif.textops.distance import grapheme_edits
from tashif.textops.normal_forms import normalize
from tashif.validate.legibility.judge import Verdict

Target = Callable[[Print, Verdict], float]

# A page without key fields is sampled: this many characters, in runs spread evenly over it.
SAMPLED_CHARACTERS = 220
MOST_KEY_FIELDS = 40


def guided_error(print: Print, verdict: Verdict) -> float:
    """The guided reading's error on the key fields. Kept pages are later read in full."""
    errors = [_error(verdict.page, field) for field in probes(print.drawing.page)]
    return fmean(errors) if errors else 0.0


def _error(page: EvenPage, field: PlacedField) -> float:
    reading = read_field(page, field)
    if field.role not in ("quantity", "price"):
        return min(1.0, grapheme_edits(field.text, reading).rate)
    # A number is right or wrong. Damage that only defeats the cleaning does not count.
    run, *others = field.runs
    if reading != field.text and run.language == "eng" and not others:
        reading = read_uncleaned(page, run)
    return float(reading != field.text)


def probes(page: Page) -> list[PlacedField]:
    fields = [field for field in page.fields if field.status != "struck"]
    if keys := [field for field in fields if field.role in KEY_ROLES]:
        return keys[:: len(keys) // MOST_KEY_FIELDS + 1]
    runs = [
        PlacedField(field.id, field.role, run.text, field.status, run.box, (run,))
        for field in fields
        for run in field.runs
        if run.language != "math" and field.role != "stamp"
    ]
    return runs[:: sum(len(run.text) for run in runs) // SAMPLED_CHARACTERS + 1]


class EngineTarget:
    """Any engine, shown the image alone."""

    def __init__(self, engine: Engine, languages: Sequence[str]) -> None:
        self._engine = engine
        self._languages = languages
        self._first_reply: str | None = None
        self.last_reply = ""

    def __call__(self, print: Print, verdict: Verdict) -> float:
        self.last_reply = self._engine.read(print.file()[0], self._languages).text
        if self._first_reply is None:
            self._first_reply = self.last_reply
        page = print.drawing.page
        wanted = [field.text for field in page.fields if field.status != "struck"]
        # A scan with no transcript is held to the engine's own reading of the original.
        lines = normalize(page.truth or self._first_reply, keep_lines=True).splitlines()
        return field_error(wanted or lines, self.last_reply, case_blind=not wanted)


def field_error(fields: Sequence[str], reply: str, case_blind: bool = False) -> float:
    """How much of each field is missing from the reply, wherever it stands there."""

    def squeezed(text: str) -> str:
        text = "".join(normalize(text).split())
        return text.casefold() if case_blind else text

    found = squeezed(reply)
    # Padded, so that a reply shorter than a field is not taken for a match of the whole.
    scores = [
        fuzz.partial_ratio(field, found.center(len(found) + 2 * len(field), "\0"))
        for field in filter(None, map(squeezed, fields))
    ]
    return 1 - fmean(scores) / 100 if scores else 0.0
