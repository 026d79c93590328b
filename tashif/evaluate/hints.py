"""Telling the user when a poor score is likely to come from the set-up and not from the model."""

import json
from collections.abc import Callable, Sequence

from tashif.documents.scripts import has_arabic
from tashif.evaluate.cases import Entry, languages_of
from tashif.evaluate.results import Result
from tashif.evaluate.scorer import Case
from tashif.messages import some_of
from tashif.ocr.engines.presets import advice_on_empty_replies
from tashif.progress import Progress
from tashif.scoring.extracted import given_answer
from tashif.scoring.field_map import FieldMap, proposed_map
from tashif.textops.ideographs import has_ideographs

_LOOKED_AT = 50


def give_hints(
    result: Result, entries: Sequence[Entry], case_for: Callable[[Entry], Case], progress: Progress
) -> None:
    protocol = result.protocol
    spread = [case_for(entry) for entry in entries[:: max(1, len(entries) // _LOOKED_AT)]]
    pages = [(case, case.expected.truth) for case in spread if case.expected.truth]

    answered = [e for e, sample in zip(entries, result.samples, strict=True) if not sample.failure]
    if answered and not any(case_for(entry).reply.strip() for entry in answered):
        progress.note(advice_on_empty_replies(protocol.engine, protocol.settings))
    if protocol.task == "extract" and (note := _unmatched_keys(spread, protocol.field_map)):
        progress.note(note)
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
    has_own_model = protocol.settings.keys() & {"script", "recogniser"}
    if protocol.engine == "rapidocr" and not has_own_model and any(has_arabic(t) for _, t in pages):
        progress.note(
            "RapidOCR's default model has no Arabic, so Arabic text counts as errors. "
            "--engine-option script=arabic chooses its Arabic one."
        )


def _unmatched_keys(cases: Sequence[Case], field_map: FieldMap | None) -> str | None:
    unmatched, proposal = proposed_map(
        (labels, given)
        for case in cases
        if (labels := case.expected.labels)
        and (given := given_answer(case.reply, labels.schema, field_map))
    )
    if not unmatched:
        return None
    keys = some_of([json.dumps(key[:80]) for key in unmatched], 20)
    example = {**(field_map or {}), **proposal} if proposal else {"Items/*/Qty": "items/*/quantity"}
    return (
        f"Some values were never given, and these keys of the replies match nothing: {keys}.\n"
        f"To score them, give --field-map a file {'with' if proposal else 'such as'}:\n"
        f"{json.dumps(example)}"
    )
