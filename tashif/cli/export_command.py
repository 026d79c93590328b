from pathlib import Path
from typing import Any

import click

from tashif.cli.parameters import PATH, encoding_option
from tashif.dataset.formats import EXPORT_FORMATS, SPLITS
from tashif.messages import counted


@click.command(name="export")
@click.argument("format", type=click.Choice(EXPORT_FORMATS))
@click.argument("source", metavar="SET", type=PATH)
@click.argument("out", type=PATH)
@click.option(
    "--split", type=click.Choice(SPLITS), help="For chat, imagefolder and donut.  [default: train]"
)
@click.option(
    "--task",
    type=click.Choice(["ocr", "extract"]),
    help="For chat: teach the page's text, or its answer as JSON.  [default: ocr]",
)
@click.option("--prompt", help="For chat: the user's message, in place of ours.")
@encoding_option
def command(format: str, source: Path, out: Path, **options: Any) -> None:
    """Write a set in a format that other tools read."""
    from tashif.exporters.exporting import export_set
    from tashif.progress import ProgressBar

    exported = export_set(format, source, out, progress=ProgressBar(), **options)
    click.echo(f"{counted(exported.samples, 'sample')} as {exported.files} files in {out}")
