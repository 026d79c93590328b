"""`tashif report`."""

from pathlib import Path

import click

from tashif.cli.parameters import PATH, details_option, report_option, set_option


@click.command("report")
@click.argument("results", metavar="RESULT.json...", type=PATH, nargs=-1, required=True)
@report_option("the HTML report")
@set_option
@details_option
def command(
    results: tuple[Path, ...], report_file: Path | None, set_path: Path | None, details: bool
) -> None:
    """Show stored results, or several models in one table.

    Each RESULT comes from `tashif eval --json`, on one and the same set.
    """
    from tashif.evaluate.ranking import model_names, models_summary
    from tashif.evaluate.stored_results import report
    from tashif.evaluate.summary import result_summary
    from tashif.progress import ProgressBar

    read = report(results, report_file, set_path, ProgressBar())
    texts = [result_summary(result, details) for result in read if details or len(read) == 1]
    if len(read) > 1:
        texts.insert(0, models_summary(read, model_names(read, list(map(str, results)))))
    click.echo("\n\n".join(texts))
    click.echo(f"Open {report_file}" if report_file else "Add --report FILE to see the pages.")
