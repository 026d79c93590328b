"""Filling the report's template."""

import base64
import io
import json
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tashif.dataset.html_templates import html_templates
from tashif.dataset.images import open_image
from tashif.dataset.load import LoadedSet
from tashif.dataset.schema import Sample
from tashif.errors import InputError
from tashif.evaluate import labels
from tashif.evaluate.cases import Entry, Expected
from tashif.evaluate.report import charts
from tashif.evaluate.report.diff import Marked, marked_pair, unmarked
from tashif.evaluate.results import Result, SampleResult
from tashif.evaluate.rung_trend import rung_trend
from tashif.evaluate.scoring import Case, Scorer
from tashif.messages import counted
from tashif.scoring.comparable import comparable
from tashif.scoring.gaps import GAP
from tashif.textops.normal_forms import normalize

_WORST_SHOWN = 12
_FAILURES_SHOWN = 20
_IMAGE_SIDE = 1400


@dataclass(frozen=True, slots=True)
class _Example:
    sample: SampleResult
    image: str | None  # a data URL
    transcript: Marked | None
    truth: Marked
    prediction: Marked


def report_html(
    result: Result,
    loaded: LoadedSet,
    entries: Sequence[Entry],
    case_for: Callable[[Entry], Case],
    scorer: Scorer,
) -> str:
    by_id = {entry.id: entry for entry in entries}
    templates = html_templates(
        "tashif.evaluate.report", percent=labels.percent, character_name=_character_name
    )
    return templates.get_template("report.html").render(
        result=result,
        labels=labels,
        counted=counted,
        charts=charts,
        trend=rung_trend(result.samples),
        metrics=labels.shown_metrics(result.overall),
        failures=[sample for sample in result.samples if sample.failure][:_FAILURES_SHOWN],
        settings={
            key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
            for key, value in result.protocol.settings.items()
            if value is not None
        },
        examples=[
            _example(sample, case_for(by_id[sample.id]), loaded, scorer)
            for sample in _worst(result.samples)
        ],
    )


def _badness(sample: SampleResult) -> float:
    lost_fields = 0 if sample.field_accuracy is None else 1 - sample.field_accuracy
    return (sample.capped_cer or 0) + lost_fields + 0.01 * (sample.document_accuracy == 0)


def _worst(samples: Sequence[SampleResult]) -> list[SampleResult]:
    """Every document's worst sample comes before any document's second worst."""
    flawed = sorted(
        (s for s in samples if _badness(s) and not s.failure), key=_badness, reverse=True
    )
    seen: Counter[str] = Counter()
    turns = {}
    for sample in flawed:
        turns[sample.id] = seen[sample.document]
        seen[sample.document] += 1
    chosen = sorted(flawed, key=lambda sample: turns[sample.id])[:_WORST_SHOWN]
    return sorted(chosen, key=_badness, reverse=True)


def _example(sample: SampleResult, case: Case, loaded: LoadedSet, scorer: Scorer) -> _Example:
    entry, reply = case.entry, case.prediction.text
    if case.expected.truth is None:
        truth, prediction = unmarked(_answer_text(case.expected)), unmarked(reply)
    else:
        rules = scorer.rules_for(entry)
        source = comparable(case.expected.truth, reply, rules).source.replace(GAP, "[unscored]")
        texts = [normalize(text, rules.profile, keep_lines=True) for text in (source, reply)]
        truth, prediction = marked_pair(texts[0], texts[1], case_blind=rules.case_blind)
    if isinstance(entry, Sample):
        return _Example(sample, _image_url(loaded, entry), None, truth, prediction)
    return _Example(sample, None, unmarked(loaded.text(entry)), truth, prediction)


def _answer_text(expected: Expected) -> str:
    return json.dumps(expected.labels and expected.labels.answer, ensure_ascii=False, indent=1)


def _image_url(loaded: LoadedSet, sample: Sample) -> str | None:
    try:
        image = open_image(loaded.path(sample.image))
    except InputError:  # saved predictions can be scored without their images
        return None
    image.thumbnail((_IMAGE_SIDE, _IMAGE_SIDE))
    file = io.BytesIO()
    image.save(file, "JPEG", quality=80)
    return f"data:image/jpeg;base64,{base64.b64encode(file.getvalue()).decode()}"


def _character_name(grapheme: str) -> str:
    names = (unicodedata.name(letter, f"U+{ord(letter):04X}").lower() for letter in grapheme[:4])
    return " + ".join(names) or "nothing"
