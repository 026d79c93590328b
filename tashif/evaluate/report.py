"""The report on one result, on several, or on a comparison: the viewer, filled with their data."""

import os
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from rapidfuzz.distance.Levenshtein import normalized_similarity

from tashif.dataset.atomic import write_atomically
from tashif.dataset.index import INDEX
from tashif.evaluate import wording
from tashif.evaluate.compare import LOWER_IS_BETTER, Comparison
from tashif.evaluate.comparison_summary import conclusion
from tashif.evaluate.findings import LEADING, Insight, findings
from tashif.evaluate.ranking import model_names, ranking
from tashif.evaluate.report_samples import ShownSamples
from tashif.evaluate.results import Mistake, Result, SampleResult
from tashif.evaluate.rises import Rise, family_rises, is_by_text, rung_rises, trap_rises
from tashif.evaluate.scored_set import ScoredSet
from tashif.messages import counted
from tashif.progress import SILENT, Progress
from tashif.textops.normal_forms import lenient_folds
from tashif.viewer.page import Json, present, viewer_page

_NEAR_MISS = 0.7  # a reading this like its truth makes a telling picture
_NO_SET = (
    "The set was not at hand, so there are no images and no truths here. "
    "Write this report again with --set DIR."
)
_NO_REPLIES = (
    "A result from an earlier Tashif holds scores, but not what was read. To see that too, score "
    "its saved replies again with: tashif eval SET --predictions DIR"
)


def write_report(
    path: Path,
    results: Sequence[Result],
    scored: ScoredSet | None,
    *,
    comparison: Comparison | None = None,
    files: Sequence[str] = (),
    progress: Progress = SILENT,
) -> None:
    """`results` are on one set. Their `files` tell apart two models of one name."""
    first = results[0]
    names = model_names(results, files)
    if comparison:
        title = f"{names[1]} against {names[0]} on {first.protocol.set_name}"
        names = ["base", "new"]
    else:
        subject = names[0] if len(names) == 1 else counted(len(names), "model")
        title = f"{subject} on {first.protocol.set_name}"
    models = [_model(result, name) for result, name in zip(results, names, strict=True)]
    examples = [each["sample"] for model in models for each in model["findings"][:LEADING]]
    shown = ShownSamples(results, scored, is_comparison=comparison is not None)
    stored = [*shown.parts(progress, examples)]

    by_text = is_by_text(first.samples)
    kept_replies = all(any(s.reply is not None or s.failure for s in r.samples) for r in results)
    head: Json = {
        "models": models,
        "metrics": [_metric(key) for key in wording.METRIC_NAMES],
        "errorMetric": "capped_cer" if by_text else "field_accuracy",
        "errorName": wording.error_name(by_text),
        "hasValues": first.overall.values is not None,
        "folds": lenient_folds(),
        "leading": LEADING,
        "lists": shown.lists,
        "notices": [_NO_SET] * (scored is None) + [_NO_REPLIES] * (not kept_replies),
        "ranking": " ".join(ranking(results, names)) if len(results) > 1 else None,
    }
    if scored:
        head |= _links(scored.loaded.root, path)
    if comparison:
        head |= {
            "comparison": comparison.model_dump(exclude_none=True),
            "conclusion": conclusion(comparison),
            "limits": {key: comparison.limits.of(key) for key in wording.METRIC_NAMES},
        }
    subtitle = f"{wording.extent(first.overall)}; {wording.conditions(first.protocol)}"
    write_atomically(path, viewer_page("tashif eval", title, subtitle, head, stored))


def _links(root: Path, report: Path) -> Json:
    """Relative, so that the report and the set can move together."""
    try:
        way = os.path.relpath(root.resolve(), report.resolve().parent)
        address = f"./{quote(os.fsencode(Path(way).as_posix()))}/"
    except ValueError:  # they are on different drives
        address = f"{root.resolve().as_uri()}/"
    return {"root": address, "index": address + INDEX if (root / INDEX).is_file() else None}


def _metric(key: str) -> Json:
    name, meaning = wording.METRIC_NAMES[key], wording.METRIC_MEANINGS[key]
    return {"key": key, "name": name, "meaning": meaning, "lowerIsBetter": key in LOWER_IS_BETTER}


def _model(result: Result, name: str) -> Json:
    letters = {letter for each in result.confusions for letter in (each.truth, each.prediction)}
    pictured: set[str] = set()
    return {
        "name": name,
        "result": result.model_dump(mode="json", exclude={"samples"}, exclude_none=True),
        "shownMetrics": wording.shown_metrics(result.overall),
        "notes": wording.notes(result),
        "findings": [_finding(finding, pictured) for finding in findings(result)],
        "rungRises": list(map(_rise, rung_rises(result.samples))),
        "familyRises": list(map(_rise, family_rises(result.samples))),
        "trapRises": list(map(_rise, trap_rises(result.samples))),
        "letterNames": [(letter, _letter_name(letter)) for letter in sorted(letters)],
    }


def _finding(finding: Insight, pictured: set[str]) -> Json:
    """Its picture is of a misread value if it has one, and of a page not yet in `pictured`."""

    def rank(pair: tuple[SampleResult, Mistake | None]) -> tuple[bool, ...]:
        sample, mistake = pair
        expected, given = (mistake.expected or "", mistake.given or "") if mistake else ("", "")
        is_misread = bool(expected and given)
        is_near = is_misread and normalized_similarity(expected, given) >= _NEAR_MISS
        return mistake is None, not is_misread, sample.id in pictured, not is_near

    examples = (
        (sample, mistake)
        for sample in finding.samples
        for mistake in (*filter(finding.is_shown_by, sample.mistakes or ()), None)
    )
    sample, mistake = min(examples, key=rank)
    pictured.add(sample.id)
    return {
        "headline": finding.headline,
        "evidence": finding.evidence,
        "view": finding.view,
        "filters": finding.filters,
        "sample": sample.id,
        "value": mistake and mistake.path,
    }


def _rise(rise: Rise) -> Json:
    figures = {"before": rise.before, "after": rise.after, "interval": rise.interval}
    return present({"name": rise.name, "documents": len(rise.pairs)} | figures)


def _letter_name(grapheme: str) -> str:
    names = (unicodedata.name(letter, f"U+{ord(letter):04X}").lower() for letter in grapheme[:4])
    return " + ".join(names) or "nothing"
