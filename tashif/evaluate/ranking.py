"""Several results on one set, side by side, to choose among their models."""

from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from tashif.evaluate import wording
from tashif.evaluate.findings import rise_in_words
from tashif.evaluate.results import Result
from tashif.evaluate.rises import Rise, error_of, is_by_text
from tashif.messages import table, wrapped


def model_names(results: Sequence[Result], files: Sequence[str] = ()) -> list[str]:
    """Each model's own name if that tells it from the others, or else its file's."""
    own = [wording.model_name(result.protocol) for result in results]
    choices = [own]
    if len(files) == len(own):
        vague = {"predictions", *(name for name in own if own.count(name) > 1)}
        pairs = zip(own, files, strict=True)
        choices = [[Path(file).stem if name in vague else name for name, file in pairs], [*files]]
    for names in choices:
        if len(set(names)) == len(own):
            return names
    return [f"{name} {number}" for number, name in enumerate(own, 1)]


def ranking(results: Sequence[Result], names: Sequence[str]) -> list[str]:
    """Which model has the least error, and whether its lead over the next may be chance."""
    by_text = is_by_text(results[0].samples)
    errors = [_by_document(result, by_text) for result in results]
    shared = sorted(set.intersection(*map(set, errors)))
    if not shared:
        return []
    best, second, *_ = sorted(range(len(results)), key=lambda n: sum(errors[n][d] for d in shared))
    lead = Rise("", {name: (errors[best][name], errors[second][name]) for name in shared})
    measure = wording.error_name(by_text)
    if not lead.size:
        return [f"{names[best]} and {names[second]} are level in {measure}."]
    doubt = "" if lead.is_proven else ", though its lead may be chance"
    return [
        f"{names[best]} has the fewest {measure}{doubt}.",
        f"Document by document, {names[second]} has {rise_in_words(lead)}.",
    ]


def models_summary(results: Sequence[Result], names: Sequence[str]) -> str:
    shown = [wording.shown_metrics(result.overall) for result in results]
    metrics = [name for name in wording.METRIC_NAMES if any(name in each for each in shown)]
    rows = [["", *(wording.METRIC_NAMES[name] for name in metrics)]]
    for name, result, own in zip(names, results, shown, strict=True):
        rates = (getattr(result.overall, metric) if metric in own else None for metric in metrics)
        rows.append([name, *map(wording.percent, rates)])
    return "\n".join([*wrapped(" ".join(ranking(results, names))), "", table(rows)])


def _by_document(result: Result, by_text: bool) -> dict[str, float]:
    pages: dict[str, list[float]] = {}
    for sample in result.samples:
        if (error := error_of(sample, by_text)) is not None:
            pages.setdefault(sample.document, []).append(error)
    return {document: fmean(errors) for document, errors in pages.items()}
