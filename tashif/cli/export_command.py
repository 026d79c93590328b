from pathlib import Path

import click

from tashif.cli.parameters import PATH, encoding_option
from tashif.dataset.formats import EXPORT_FORMATS, SPLITS


@click.command(name="export")
@click.argument("format", type=click.Choice(EXPORT_FORMATS))
@click.argument("source", metavar="SET", type=PATH)
@click.argument("out", type=PATH)
@click.option(
    "--split", type=click.Choice(SPLITS), help="For imagefolder and donut.  [default: train]"
)
@encoding_option
def command(format: str, source: Path, out: Path, split: str | None) -> None:
    """Write a set in a format that other tools read."""
    from tashif.exporters.exporting import export_set
    from tashif.progress import ProgressBar

    exported = export_set(format, source, out, split=split, progress=ProgressBar())
    click.echo(f"{exported.samples} samples as {exported.files} files in {out}")
