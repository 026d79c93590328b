"""Reports on results that were stored earlier: `tashif report`, and `compare`'s own files."""

from collections.abc import Sequence
from pathlib import Path

from tashif.dataset.atomic import write_atomically
from tashif.errors import InputError
from tashif.evaluate import outputs
from tashif.evaluate.comparability import refuse_other_samples
from tashif.evaluate.compare import Comparison, Limits, compare
from tashif.evaluate.comparison_summary import comparison_markdown
from tashif.evaluate.results import Result, read_result
from tashif.progress import SILENT, Progress

Stored = Result | str | Path


def report(
    stored: Sequence[Stored],
    report_file: str | Path | None,
    set_path: str | Path | None = None,
    progress: Progress = SILENT,
) -> list[Result]:
    """The results, which must be of one set. With `report_file`, the report is written too."""
    if not stored:
        raise InputError("Name at least one result. `tashif eval --json FILE` makes one.")
    _check_outputs(set_path, report_file)
    results = [_read(each) for each in stored]
    for other in results[1:]:
        refuse_other_samples(results[0], other)
    if report_file is not None:
        _write_report(Path(report_file), stored, results, set_path, None, progress)
    return results


def compare_and_report(
    stored: tuple[Stored, Stored],
    limits: Limits,
    *,
    across_preprocessing: bool = False,
    json_file: Path | None = None,
    report_file: str | Path | None = None,
    markdown_file: str | Path | None = None,
    set_path: str | Path | None = None,
    progress: Progress = SILENT,
) -> tuple[Comparison, Result, Result]:
    _check_outputs(set_path, report_file, json_file, markdown_file)
    base, new = map(_read, stored)
    comparison = compare(base, new, limits, across_preprocessing=across_preprocessing)
    if json_file is not None:
        write_atomically(json_file, comparison.to_json().encode())
    if markdown_file is not None:
        summary = comparison_markdown(comparison, base, new, _files(stored))
        write_atomically(Path(markdown_file), summary.encode())
    if report_file is not None:
        _write_report(Path(report_file), stored, [base, new], set_path, comparison, progress)
    return comparison, base, new


def _read(stored: Stored) -> Result:
    return stored if isinstance(stored, Result) else read_result(stored)


def _files(stored: Sequence[Stored]) -> list[str]:
    return [str(each) for each in stored if not isinstance(each, Result)]


def _check_outputs(
    set_path: str | Path | None,
    report_file: str | Path | None,
    json_file: Path | None = None,
    markdown_file: str | Path | None = None,
) -> None:
    if set_path is not None and report_file is None:
        raise InputError("--set gives a report its images and truths. Add --report FILE.")
    outputs.check_outputs(
        {
            "--report": (report_file, outputs.REPORT_MARK),
            "--json": (json_file, outputs.COMPARISON_MARK),
            "--markdown": (markdown_file, outputs.MARKDOWN_MARK),
        }
    )


def _write_report(
    path: Path,
    stored: Sequence[Stored],
    results: Sequence[Result],
    set_path: str | Path | None,
    comparison: Comparison | None,
    progress: Progress,
) -> None:
    # A gate that writes no report should not wait for these imports.
    from tashif.evaluate.report import write_report
    from tashif.evaluate.scored_set import find_scored_set

    files = _files(stored)
    near = [*(Path(file).parent for file in files), Path()]
    scored = find_scored_set(results[0].protocol, set_path, near, progress)
    write_report(path, results, scored, comparison=comparison, files=files, progress=progress)
