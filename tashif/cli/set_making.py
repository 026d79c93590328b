"""What `build` and `release` share: their options, and how they end."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tashif.cli.parameters import PATH
from tashif.errors import CheckFailedError
from tashif.messages import counted, listing
from tashif.traps.names import TRAP_NAMES

if TYPE_CHECKING:
    from tashif.dataset.summary import Summary


def set_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --corpus, the fonts and --clean."""
    fonts = {"latin": "Latin", "arabic": "Arabic", "cjk": "Chinese"}
    options = [
        click.option("--corpus", type=PATH, metavar="DIR", help="Take running text from here."),
        *(
            click.option(f"--{key}-font", type=PATH, metavar="FILE", help=f"Print {name} in this.")
            for key, name in fonts.items()
        ),
        click.option("--clean", is_flag=True, help="Replace a set that Tashif wrote there before."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def trap_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --traps and --stack."""
    traps = click.option(
        "--traps",
        multiple=True,
        metavar="all|NAME,NAME",
        help=f"Add trapped pages, each with an untrapped twin: {', '.join(TRAP_NAMES)}.",
    )
    stack = click.option(
        "--stack", type=click.IntRange(1), metavar="N", help="Traps on one page.  [default: 1]"
    )
    return traps(stack(command))


def close_run(root: Path, summary: "Summary") -> None:
    """Says where the set is, and fails if documents were left out of it."""
    transcripts = f" and {summary.transcripts:,} transcripts" if summary.transcripts else ""
    if summary.samples:
        index = root / "index.html"
        click.echo(f"{summary.samples:,} images{transcripts} are in {root}. Open {index}")
    if reasons := summary.skip_reasons:
        rest = "; the rest were built" if summary.samples else ""
        heading = f"{counted(len(reasons), 'document')} gave no samples{rest}:"
        where = 'The manifest lists them under "skipped".'
        raise CheckFailedError(f"{listing(heading, reasons)}\n{where}")
