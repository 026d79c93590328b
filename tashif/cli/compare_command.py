"""`tashif compare`."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tashif.cli.parameters import PATH, STDOUT, json_option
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
def command(
    base: Path,
    new: Path,
    require_pass: bool,
    across_preprocessing: bool,
    json_file: Path | None,
    **limits: float | None,
) -> int:
    """Gate a new result against a base one.

    Each category answers pass, fail (exit 1) or too few samples.
    """
    from tashif.dataset.atomic import write_atomically
    from tashif.evaluate import outputs
    from tashif.evaluate.compare import Limits, compare
    from tashif.evaluate.comparison_summary import comparison_summary

    given = {name: limit for name, limit in limits.items() if limit is not None}
    if any(map(math.isnan, given.values())):
        raise click.UsageError("A limit is a share from 0 to 1, such as 0.01.")
    comparison = compare(
        base, new, Limits.model_validate(given), across_preprocessing=across_preprocessing
    )
    for warning in comparison.warnings:
        click.echo(f"Warning: {warning}", err=True)
    to_stdout = json_file == STDOUT
    if json_file is not None and not to_stdout:
        outputs.check_output(json_file, outputs.COMPARISON_MARK)
        write_atomically(json_file, comparison.to_json().encode())
    click.echo(comparison.to_json().rstrip() if to_stdout else comparison_summary(comparison))
    failed = comparison.verdict == "fail" or (require_pass and comparison.verdict != "pass")
    return CheckFailedError.exit_code if failed else 0
