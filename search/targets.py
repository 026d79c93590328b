"""What the search tries to make fail. A target's error runs from 0 to 1."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from rapidfuzz import fuzz

from tashif.documents.model import KEY_ROLES
from tashif.ocr.cleaning import EvenPage
from tashif.ocr.engines import Engine
from tashif.ocr.guided import read_field, read_uncleaned
from tashif.render.page import Page, PlacedField, Run
from tashif.search.workbench import Print
from tashif.textops.distance import grapheme_edits
from tashif.textops.normal_forms import normalize
from tashif.validate.legibility.judge import Verdict


class Misreading(NamedTuple):
    error: float
    reply: str = ""  # of an engine that read the whole image


Target = Callable[[Print, Verdict], Misreading]

# A page without key fields is sampled: this many characters, in runs spread evenly over it.
SAMPLED_CHARACTERS = 220
MOST_KEY_FIELDS = 40
UNREAD = 0.5  # the error on a clean page above which an engine has no model for a language


def guided_error(print: Print, verdict: Verdict) -> Misreading:
    """The guided reading's error on the key fields. Kept pages are later read in full."""
    errors = [_error(verdict.page, field) for field in probes(print.drawing.page)]
    return Misreading(fmean(errors) if errors else 0.0)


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
    """Any engine, shown the image alone. Its first page has to be the clean one."""

    def __init__(self, engine: Engine, languages: Sequence[str]) -> None:
        self._engine = engine
        self._languages = languages
        self._first_reply: str | None = None
        self._unread: set[str] = set()

    def __call__(self, print: Print, verdict: Verdict) -> Misreading:
        reply = self._engine.read(print.file()[0], self._languages).text
        page = print.drawing.page
        runs = [run for field in page.fields if field.status != "struck" for run in field.runs]
        if self._first_reply is None:
            self._first_reply = reply
            self._unread = _unread_languages(runs, reply)
        if runs:
            wanted = [run.text for run in runs if run.language not in self._unread]
            return Misreading(missing_share(wanted, reply), reply)
        # A scan with no transcript is held to the engine's own reading of the original.
        lines = normalize(page.truth or self._first_reply, keep_lines=True).splitlines()
        return Misreading(missing_share(lines, reply, case_blind=True), reply)


def _unread_languages(runs: Sequence[Run], reply: str) -> set[str]:
    """Those that an engine cannot read even when clean. They would only add noise to its error."""
    languages = {run.language for run in runs}
    unread = {
        language
        for language in languages
        if missing_share([run.text for run in runs if run.language == language], reply) > UNREAD
    }
    return unread if unread != languages else set()


def missing_share(texts: Sequence[str], reply: str, case_blind: bool = False) -> float:
    """How much of the texts is missing from the reply, wherever each stands there."""

    def squeezed(text: str) -> str:
        text = "".join(normalize(text).split())
        return text.casefold() if case_blind else text

    found = squeezed(reply)
    wanted = [*filter(None, map(squeezed, texts))]
    # Padded, so that a reply shorter than a text is not taken for a match of the whole.
    scores = [fuzz.partial_ratio(w, found.center(len(found) + 2 * len(w), "\0")) for w in wanted]
    return 1 - fmean(scores, [*map(len, wanted)]) / 100 if wanted else 0.0
