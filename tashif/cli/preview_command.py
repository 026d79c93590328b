from pathlib import Path

import click

from tashif.cli.parameters import PATH


@click.command()
@click.argument("template", type=PATH)
@click.option(
    "--output",
    type=PATH,
    default="preview.png",
    show_default=True,
    help="The PNG file to write. Only an earlier preview is replaced.",
)
@click.option("--seed", type=int, default=0, show_default=True, help="Chooses the sample document.")
def command(template: Path, output: Path, seed: int) -> None:
    """Draw one page of TEMPLATE with its boxes, and print its truth."""
    from tashif.dataset.preview import preview
    from tashif.render.overlay import LEGEND

    click.echo(preview(template, output, seed))
    click.echo(f"Wrote {output} ({LEGEND}).", err=True)
