"""The experiment from the options of `tashif paper` to its files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tashif.dataset.atomic import write_atomically
from tashif.errors import InputError
from tashif.evaluate.outputs import check_output
from tashif.paper.experiment import PaperSettings
from tashif.paper.report import html_report
from tashif.paper.run import GENERATOR, Experiment, run_paper
from tashif.progress import Progress
from tashif.search.transcript_settings import TranscriptSettings
from tashif.validate.bounds import Bounds

_BOUNDS = ("shortest", "longest", "stray_marks", "corrections", "phrases")


def run_and_write(
    options: Mapping[str, Any],
    seeds: int,
    json_file: Path | None,
    report_file: Path | None,
    out: Path | None,
    progress: Progress,
) -> Experiment:
    """`options` are fields of the settings, the search's and the bounds'. None is the paper's."""
    given = {name: value for name, value in options.items() if value is not None}

    def take(*names: str) -> dict[str, Any]:
        return {name: given.pop(name) for name in names if name in given}

    bounds, experiment = Bounds(**take(*_BOUNDS)), take("seed", "documents", "per_level")
    settings = PaperSettings(**experiment, search=TranscriptSettings(**given, bounds=bounds))
    if json_file and report_file and json_file.resolve() == report_file.resolve():
        raise InputError("--json and --report name the same file.")
    for path in filter(None, (json_file, report_file)):
        check_output(path, f'"{GENERATOR}"')

    result = run_paper(settings, seeds, out, progress)
    if json_file:
        write_atomically(json_file, result.to_json().encode())
    if report_file:
        write_atomically(report_file, html_report(result).encode())
    return result
