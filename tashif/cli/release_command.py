from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tashif.cli.parameters import PATH, SEED, encoding_option, worker_options
from tashif.cli.set_making import close_run, set_options, trap_options
from tashif.messages import table

if TYPE_CHECKING:
    from tashif.workers import WorkerSettings


def _numbers(context: click.Context, option: click.Parameter, text: str | None) -> tuple[int, ...]:
    parts = (text or "").replace(",", " ").split()
    if not all(part.isdecimal() and len(part) < 10 for part in parts):
        raise click.BadParameter("give whole numbers with commas between them, as in 0,1.")
    return tuple(sorted({int(part) for part in parts}))


@click.command()
@click.option("--output-root", type=PATH, required=True, metavar="DIR", help="The set's folder.")
@click.option(
    "--generator-seed",
    type=SEED,
    required=True,
    metavar="S",
    help="Give calibration and evaluation sets different seeds.",
)
@click.option(
    "--scale", type=float, default=1.0, metavar="F", help="Multiply the counts; 1 gives 700 pages."
)
@click.option(
    "--include", type=PATH, multiple=True, metavar="SET", help="Add its images. May be repeated."
)
@click.option(
    "--funsd-ids", callback=_numbers, metavar="0,1", help="Add these forms, counted in name order."
)
@click.option("--funsd-dir", type=PATH, metavar="DIR", help="Take the forms from this folder.")
@click.option("--funsd-revision", metavar="SHA", help="Download the forms at this revision.")
@trap_options
@set_options
@worker_options
@encoding_option
def command(output_root: Path, workers: "WorkerSettings", **options: Any) -> None:
    """Build a benchmark set with every category.

    If the run is stopped, the same command resumes it.
    """
    from tashif.building.release import ReleaseOptions, release_set
    from tashif.progress import ProgressBar

    summary = release_set(output_root, ReleaseOptions(**options), workers, ProgressBar())
    rows = [(category, f"{count:,}") for category, count in summary.by_category.items()]
    click.echo(table([("Category", "Images"), *rows], gap=3))
    close_run(output_root, summary)
