from pathlib import Path

import click

from tashif.cli.parameters import PATH, SEED, encoding_option


@click.command()
@click.argument("template", type=PATH)
@click.option(
    "--out",
    type=PATH,
    metavar="FILE",
    default="preview.png",
    show_default=True,
    help="The PNG file to write. Only an earlier preview is replaced.",
)
@click.option("--seed", type=SEED, default=0, metavar="S", help="Chooses the sample document.")
@click.option(
    "--category", metavar="NAME", help="The kind of document that an XML template is for."
)
@encoding_option
def command(template: Path, out: Path, seed: int, category: str | None) -> None:
    """Draw one page of TEMPLATE with its boxes, and print its truth."""
    from tashif.building.preview import preview
    from tashif.render.overlay import LEGEND

    click.echo(preview(template, out, seed, category))
    click.echo(f"Wrote {out} ({LEGEND}).", err=True)
