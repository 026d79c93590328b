from pathlib import Path

import click

from tashif.cli.parameters import PATH, encoding_option
from tashif.dataset.formats import IMPORT_FORMATS
from tashif.messages import counted


@click.command(name="import")
@click.argument("format", type=click.Choice(IMPORT_FORMATS))
@click.argument("source", type=PATH)
@click.argument("out", type=PATH)
@click.option(
    "--as-category", metavar="ID", help="The samples' category, in place of the format's own."
)
@click.option("--limit", type=click.IntRange(min=1), help="Take only the first N samples.")
@encoding_option
def command(
    format: str, source: Path, out: Path, as_category: str | None, limit: int | None
) -> None:
    """Make a set of public data, or of images beside transcripts."""
    from tashif.importers.importing import import_set
    from tashif.progress import ProgressBar

    summary = import_set(
        format, source, out, category=as_category, limit=limit, progress=ProgressBar()
    )
    click.echo(f"{counted(summary.samples, 'sample')} in {out}")
