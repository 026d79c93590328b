"""Telling the user when a poor score is likely to come from the set-up and not from the model."""

from collections.abc import Callable, Sequence

from tashif.documents.scripts import has_arabic
from tashif.evaluate.cases import Entry, languages_of
from tashif.evaluate.results import Result
from tashif.evaluate.scoring import Case
from tashif.progress import Progress
from tashif.textops.ideographs import has_ideographs

_LOOKED_AT = 50


def give_hints(
    result: Result, entries: Sequence[Entry], case_for: Callable[[Entry], Case], progress: Progress
) -> None:
    protocol = result.protocol
    spread = map(case_for, entries[:: max(1, len(entries) // _LOOKED_AT)])
    pages = [(case, case.expected.truth) for case in spread if case.expected.truth]

    if not protocol.case_blind and protocol.normalize != "lenient":
        for case, truth in pages:
            recased = len(truth) > 100 and truth.isupper() and truth.isascii()
            lower_case = sum(map(str.islower, case.prediction.text[:5000]))
            if recased and lower_case > 20 and not getattr(case.entry, "case_blind", False):
                progress.note(
                    f"The truth of {case.entry.id} is all upper case. "
                    "If the page is not, add --case-blind."
                )
                break
    if protocol.engine == "tesseract" and not protocol.settings.get("languages"):
        unnamed = [truth for case, truth in pages if not languages_of(case.entry)]
        if any(has_arabic(truth) or has_ideographs(truth) for truth in unnamed):
            progress.note(
                "The set names no languages, so Tesseract read it as English. "
                "Give --languages, such as ara+eng or chi_sim."
            )
    if protocol.engine == "rapidocr" and any(has_arabic(truth) for _, truth in pages):
        progress.note("RapidOCR's own models have no Arabic, so Arabic text counts as errors.")
