"""`tashif paper` as a function."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tashif.api.arguments import as_path, checked, progress_of
from tashif.api.results import Summarised
from tashif.paper.command import run_and_write
from tashif.paper.tables import format_figures


@checked
def run_paper(
    *,
    seed: int | None = None,
    seeds: int = 1,
    documents: int | None = None,
    json_file: str | Path | None = None,
    report_file: str | Path | None = None,
    out: str | Path | None = None,
    generations: int | None = None,
    children: int | None = None,
    archive_share: float | None = None,
    hardest: int | None = None,
    tournament: int | None = None,
    crossover: float | None = None,
    mutations: Sequence[float] | None = None,
    budget: int | None = None,
    per_level: int | None = None,
    operators: Sequence[str] | None = None,
    min_length: float | None = None,
    max_length: float | None = None,
    max_stray_marks: float | None = None,
    max_corrections: int | None = None,
    max_phrases: int | None = None,
    progress: bool = True,
) -> dict[str, Any]:
    """Reproduces the paper's experiment, and returns the JSON of `tashif paper`.

    An option that is left out has the paper's value.
    """
    options = {
        "seed": seed,
        "documents": documents,
        "generations": generations,
        "children": children,
        "archive_share": archive_share,
        "hardest": hardest,
        "tournament": tournament,
        "crossover": crossover,
        "mutations": None if mutations is None else tuple(mutations),
        "budget": budget,
        "per_level": per_level,
        "operators": None if operators is None else tuple(dict.fromkeys(operators)),
        "shortest": min_length,
        "longest": max_length,
        "stray_marks": max_stray_marks,
        "corrections": max_corrections,
        "phrases": max_phrases,
    }
    experiment = run_and_write(
        options,
        seeds,
        as_path(json_file),
        as_path(report_file),
        as_path(out),
        progress_of(progress),
    )
    figures = Summarised(json.loads(experiment.to_json()))
    figures.summary = format_figures(experiment.figures)
    return figures
