"""`tashif shrink`."""

from pathlib import Path

import click

from tashif.cli.engine_options import engine_options
from tashif.cli.parameters import PATH
from tashif.ocr.engines import EngineSpec


@click.command("shrink")
@click.argument("set_path", metavar="SET", type=PATH)
@click.argument("sample", metavar="SAMPLE")
@click.option(
    "--out", type=PATH, metavar="DIR", help="Where the images go.  [default: SAMPLE-shrunk]"
)
@click.option(
    "--calls",
    type=int,
    default=60,
    show_default=True,
    metavar="N",
    help="The most pages that the engine is asked to read.",
)
@click.option(
    "--field",
    metavar="ID",
    help="The field that must stay misread, by its id or its path: items/0/price.",
)
@engine_options(help="The model that gets the sample wrong:", required=True)
def command(
    set_path: Path, sample: str, engine: EngineSpec, out: Path | None, calls: int, field: str | None
) -> None:
    """Find the least damage that still breaks an engine.

    SAMPLE is the id or the image of a sample that the engine reads worse than its clean page.
    """
    from tashif.evaluate.shrinking import shrink
    from tashif.progress import ProgressBar

    _, summary = shrink(
        set_path, sample, engine, out, calls=calls, field=field, progress=ProgressBar()
    )
    click.echo(summary)
