"""`tashif paper`: the paper's text-only experiment."""

from pathlib import Path
from typing import Any

import click

_FILE = click.Path(dir_okay=False, path_type=Path)
_SHARE = click.FloatRange(0, 1)


def _count(most: int, least: int = 1) -> click.IntRange:
    return click.IntRange(least, most)


def _chances(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    try:
        return None if text is None else tuple(float(part) for part in text.split(","))
    except ValueError:
        raise click.BadParameter("give numbers with commas between, such as 0.5,0.3,0.2") from None


def _names(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    return None if text is None else tuple(dict.fromkeys(text.replace(",", " ").split()))


@click.command()
@click.option("--seed", type=int, metavar="S", help="[default: 20261014]")
@click.option(
    "--seeds",
    type=_count(100),
    default=1,
    help="Run this many seeds, from S on, and add their spread.",
)
@click.option("--documents", type=_count(2000), help="[default: 48]")
@click.option("--json", "json_file", type=_FILE, help="Write every figure here.")
@click.option("--report", type=_FILE, help="Write an HTML report here.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="Save the variants as a set."
)
@click.option("--generations", type=_count(1000), help="[default: 16]")
@click.option("--children", type=_count(1000), help="In each generation.  [default: 24]")
@click.option(
    "--archive-share", type=_SHARE, help="Parents drawn from the archive.  [default: 0.5]"
)
@click.option(
    "--hardest", type=_count(1000), help="Variants that tournaments draw on.  [default: 8]"
)
@click.option("--tournament", type=_count(1000), help="Entrants.  [default: 3]")
@click.option("--crossover", type=_SHARE, help="[default: 0.2]")
@click.option(
    "--mutations",
    callback=_chances,
    metavar="P1,P2,...",
    help="Chances of 1, 2, ... operators.  [default: 0.5,0.3,0.2]",
)
@click.option(
    "--budget", type=_count(200, 4), help="Applications a variant may carry.  [default: 12]"
)
@click.option(
    "--per-level",
    type=_count(100_000),
    help="Random variants at each level.  [default: the search's cost]",
)
@click.option("--operators", callback=_names, metavar="A,B,...", help="[default: all eleven]")
@click.option("--min-length", "shortest", type=_SHARE, help="Of the clean length.  [default: 0.75]")
@click.option(
    "--max-length",
    "longest",
    type=click.FloatRange(1, 100),
    help="Of the clean length.  [default: 1.5]",
)
@click.option(
    "--max-stray-marks", "stray_marks", type=_SHARE, help="Of the clean length.  [default: 0.04]"
)
@click.option("--max-corrections", "corrections", type=_count(200, 0), help="[default: 3]")
@click.option("--max-phrases", "phrases", type=_count(200, 0), help="[default: 3]")
def command(
    seeds: int, json_file: Path | None, report: Path | None, out: Path | None, **options: Any
) -> None:
    """Reproduce the paper's experiment, with its figures beside ours.

    Text only: it needs neither Tesseract nor fonts.
    """
    from tashif.paper.command import run_and_write
    from tashif.paper.tables import format_figures
    from tashif.progress import ProgressBar

    experiment = run_and_write(options, seeds, json_file, report, out, ProgressBar())
    click.echo(format_figures(experiment.figures))
    for path in filter(None, (json_file, report, out)):
        click.echo(f"Wrote {path}", err=True)
