"""How `build` and `release` end."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from tashif.errors import CheckFailedError
from tashif.messages import counted, listing

if TYPE_CHECKING:
    from tashif.dataset.summary import Summary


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
