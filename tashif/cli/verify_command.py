from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from tashif.cli.parameters import PATH, worker_options
from tashif.errors import CheckFailedError
from tashif.messages import listing

if TYPE_CHECKING:
    from tashif.dataset.load import LoadedSet
    from tashif.dataset.overlap import Overlap
    from tashif.dataset.verify import Verification
    from tashif.workers import WorkerSettings


@click.command()
@click.argument("first", type=PATH, metavar="SET")
@click.argument("second", type=PATH, metavar="[OTHER_SET]", required=False)
@click.option("--quick", is_flag=True, help="Check files and hashes, but replay nothing.")
@click.option("--strict", is_flag=True, help="Fail unless every sample is confirmed by a replay.")
@worker_options
def command(
    first: Path, second: Path | None, quick: bool, strict: bool, workers: "WorkerSettings"
) -> None:
    """Check a set's files and labels, or that two sets are apart.

    Each page that has a recipe is made again and compared. Two sets may share no seed, source id,
    source document, image or near-identical truth.
    """
    from tashif.dataset.load import load_set
    from tashif.dataset.verify import verify_sets
    from tashif.progress import ProgressBar

    sets = [load_set(path) for path in (first, second) if path is not None]
    overlaps, results = verify_sets(sets, quick, workers, ProgressBar(), strict)
    failed = ["the sets overlap"] if overlaps else []
    if second is not None:
        _show_overlaps(overlaps)
    for loaded, result in zip(sets, results, strict=True):
        _show_verification(loaded, result)
        if result.faults:
            failed.append(f"{loaded.root} has faults")
    if failed:
        raise CheckFailedError(f"Verification failed: {'; '.join(failed)}.")


def _show_overlaps(overlaps: Sequence["Overlap"]) -> None:
    for kind, group in groupby(overlaps, lambda overlap: overlap.kind):
        lines = [f"{o.first} and {o.second} ({o.detail})" for o in group]
        _show_list(f"Shared {kind}", lines)
    if not overlaps:
        click.echo("The sets share no seed, source id, source document, image or truth.")


def _show_verification(loaded: "LoadedSet", result: "Verification") -> None:
    manifest = loaded.manifest
    click.echo(
        f"{loaded.root}: {len(manifest.samples):,} images, "
        f"{len(manifest.transcripts):,} transcripts"
    )
    if not result.faults:
        hashes = "and matches its hash" if loaded.is_ours else "(Tashif did not write this set)"
        click.echo(f"  Every file is there {hashes}.")
    for count, what in (
        (result.replayed, "Images that replay to the same bytes, and still hold their labels"),
        (result.parsed, "Transcripts whose answers the parser recovers"),
        (result.without_source, "Images that open, but have no source here to replay"),
    ):
        if count:
            click.echo(f"  {what}: {count:,}")
    if result.unconfirmed or result.faults:
        _show_list("Versions that differ, the set's against this machine's", result.other_versions)
    _show_list("Not confirmed, which those versions may explain", result.unconfirmed)
    _show_list("Faults", result.faults)


def _show_list(title: str, lines: Sequence[str]) -> None:
    if lines:
        click.echo(listing(f"{title} ({len(lines):,}):", lines, most=50))
