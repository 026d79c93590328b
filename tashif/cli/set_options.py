"""What `build` and `release` share on the command line: options, and the closing table."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tashif.errors import CheckFailedError

if TYPE_CHECKING:
    from tashif.dataset.summary import Summary

PATH = click.Path(path_type=Path)
SEED = click.IntRange(0, 2**53 - 1)  # JSON readers hold no more

_SKIPPED_SHOWN = 40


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


def close_run(root: Path, summary: "Summary") -> None:
    """Says where the set is, and fails if documents were left out of it."""
    transcripts = f" and {summary.transcripts:,} transcripts" if summary.transcripts else ""
    if summary.samples:
        index = root / "index.html"
        click.echo(f"{summary.samples:,} images{transcripts} are in {root}. Open {index}")
    if summary.skipped:
        count = len(summary.skipped)
        rest = "; the rest were built" if summary.samples else ""
        lines = [f"{count:,} document{'s' * (count > 1)} gave no samples{rest}:"]
        lines += (f"  {skip.document}: {skip.reason}" for skip in summary.skipped[:_SKIPPED_SHOWN])
        if count > _SKIPPED_SHOWN:
            lines.append('  ... all are under "skipped" in the manifest')
        raise CheckFailedError("\n".join(lines))
