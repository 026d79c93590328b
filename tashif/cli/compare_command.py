"""`tashif compare`."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tashif.cli.parameters import (
    PATH,
    STDOUT,
    details_option,
    json_option,
    report_option,
    set_option,
)
from tashif.errors import CheckFailedError


def _limit(flag: str, metric: str, help: str) -> Callable[[Any], Any]:
    return click.option(flag, metric, type=click.FloatRange(0, 1), metavar="SHARE", help=help)


@click.command("compare")
@click.argument("base", metavar="BASE.json", type=PATH)
@click.argument("new", metavar="NEW.json", type=PATH)
@_limit("--max-cer-rise", "cer", "0.01 is one point.  [default: 0.01]")
@_limit("--max-number-drop", "number_accuracy", "[default: 0.01]")
@_limit("--max-teds-drop", "teds", "[default: 0.02]")
@_limit("--max-loop-rise", "loop_rate", "In the share of replies that loop.  [default: 0.01]")
@_limit("--max-field-drop", "field_accuracy", "In the share of values right.  [default: 0.01]")
@_limit("--max-formula-drop", "formula_accuracy", "[default: 0.02]")
@_limit("--max-wer-rise", "wer", "[default: 5 times --max-cer-rise]")
@_limit(
    "--max-document-drop",
    "document_accuracy",
    "In the share of pages wholly right.  [default: 5 times --max-field-drop]",
)
@click.option(
    "--min-documents",
    type=click.IntRange(2),
    metavar="N",
    help="A category with fewer cannot pass.  [default: 10]",
)
@click.option("--require-pass", is_flag=True, help="Exit 1 also when there are too few samples.")
@click.option(
    "--across-preprocessing", is_flag=True, help="Allow results with different --preprocess steps."
)
@json_option("the full comparison")
@report_option("an HTML report of what got worse, page by page and value by value")
@set_option
@click.option(
    "--markdown",
    "markdown_file",
    type=PATH,
    metavar="FILE",
    help="Write a short summary for a pull request; - for stdout.",
)
@details_option
def command(
    base: Path,
    new: Path,
    require_pass: bool,
    across_preprocessing: bool,
    json_file: Path | None,
    report_file: Path | None,
    set_path: Path | None,
    markdown_file: Path | None,
    details: bool,
    **limits: float | None,
) -> int:
    """Gate a new result against a base one.

    Each category answers pass, fail (exit 1) or too few samples.
    """
    from tashif.evaluate.compare import Limits
    from tashif.evaluate.comparison_summary import comparison_markdown, comparison_summary
    from tashif.evaluate.stored_results import compare_and_report
    from tashif.progress import ProgressBar

    given = {name: limit for name, limit in limits.items() if limit is not None}
    if any(map(math.isnan, given.values())):
        raise click.UsageError("A limit is a share from 0 to 1, such as 0.01.")
    if [json_file == STDOUT, markdown_file == STDOUT, details].count(True) > 1:
        raise click.UsageError("Only one of --json -, --markdown - and --details can be printed.")
    comparison, before, after = compare_and_report(
        (base, new),
        Limits.model_validate(given),
        across_preprocessing=across_preprocessing,
        json_file=None if json_file == STDOUT else json_file,
        report_file=report_file,
        markdown_file=None if markdown_file == STDOUT else markdown_file,
        set_path=set_path,
        progress=ProgressBar(),
    )
    for warning in comparison.warnings:
        click.echo(f"Warning: {warning}", err=True)
    if json_file == STDOUT:
        click.echo(comparison.to_json(), nl=False)
    elif markdown_file == STDOUT:
        click.echo(comparison_markdown(comparison, before, after, [str(base), str(new)]), nl=False)
    else:
        opening = f"\nOpen {report_file}" if report_file else ""
        click.echo(comparison_summary(comparison, before, after, details) + opening)
    failed = comparison.verdict == "fail" or (require_pass and comparison.verdict != "pass")
    return CheckFailedError.exit_code if failed else 0
