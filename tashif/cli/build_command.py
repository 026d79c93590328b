from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tashif.cli.engine_options import engine_options
from tashif.cli.parameters import PATH, SEED, encoding_option, worker_options
from tashif.cli.set_making import close_run, set_options, trap_options
from tashif.messages import table

if TYPE_CHECKING:
    from tashif.dataset.summary import Summary
    from tashif.workers import WorkerSettings


@click.command()
@click.argument("out", type=PATH, required=False, metavar="OUT")
@click.option(
    "--documents",
    type=click.IntRange(1),
    metavar="N",
    help="How many documents.  [default: 12; all of the records or scans]",
)
@click.option("--seed", type=SEED, default=0, metavar="S", help="The same seed, the same bytes.")
@click.option(
    "--effort",
    type=click.Choice(["quick", "standard", "thorough"]),
    default="standard",
    show_default=True,
    help="How many pages the search reads for each document.",
)
@click.option(
    "--strategy",
    type=click.Choice(["evolve", "random"]),
    default="evolve",
    show_default=True,
    help="random is the baseline: as many pages, without selection.",
)
@click.option(
    "--category",
    multiple=True,
    metavar="ID",
    help="Generate this category, or draw the records as it. May be repeated.",
)
@click.option(
    "--family",
    type=click.Choice(["print", "paper", "scan", "camera"]),
    multiple=True,
    help="Use only this family of damage. May be repeated.",
)
@trap_options
@click.option("--as-category", metavar="ID", help="File the samples under this name.")
@click.option("--scans", type=PATH, metavar="DIR", help="Degrade your images or PDF files.")
@click.option("--answers", type=PATH, metavar="DIR", help="The scans' answers, as STEM.json.")
@click.option("--schema", type=PATH, metavar="FILE", help="A JSON Schema of those answers.")
@click.option("--like", type=PATH, metavar="PHOTOS", help="Draw damage like that of these images.")
@click.option(
    "--records",
    type=PATH,
    metavar="FILE",
    help="Draw your line items; with --scans, take the scans' answers from them.",
)
@click.option(
    "--column",
    multiple=True,
    metavar="FIELD=HEADING",
    help="Name a column of the records; the field omit drops it. May be repeated.",
)
@click.option(
    "--date-order", type=click.Choice(["dmy", "mdy", "ymd"]), help="How to read 01/02/2026."
)
@click.option("--decimal-mark", type=click.Choice(["point", "comma"]), help="How to read 1,250.")
@click.option("--catalogue", type=PATH, metavar="FILE", help="Your items and their other names.")
@click.option("--template", type=PATH, metavar="FILE", help="Draw the documents in your layout.")
@click.option(
    "--leave-out", multiple=True, metavar="NAME", help="Skip this document. May be repeated."
)
@click.option("--check", is_flag=True, help="Say what would be built, and write nothing.")
@set_options
@worker_options
@click.option(
    "--target-calls",
    type=click.IntRange(2),
    metavar="N",
    help="Read this many pages of each document, whatever the effort. Without --target, a search "
    "goes on while a rung is missing.",
)
@click.option(
    "--task",
    type=click.Choice(["ocr", "extract"]),
    default="ocr",
    show_default=True,
    help="What the target is asked for: a transcription, or the answer as JSON.",
)
@engine_options("--target", help="Search for pages that are hard for this:", languages=False)
@encoding_option
def command(out: Path | None, check: bool, workers: "WorkerSettings", **options: Any) -> None:
    """Evolve each document into a ladder from clean to barely legible.

    OUT is a new or empty folder. If the run is stopped, the same command resumes it.
    """
    from tashif.building.build import build_set
    from tashif.building.options import BuildOptions
    from tashif.progress import ProgressBar

    if check:
        from tashif.building.check import check_build, planned_text

        click.echo(planned_text(check_build(BuildOptions(**options), out, ProgressBar())))
        return
    if out is None:
        raise click.UsageError("Missing argument 'OUT'.")
    summary = build_set(out, BuildOptions(**options), workers, ProgressBar())
    if summary.samples and options["like"]:
        _show_match(out)
    elif summary.samples:
        _show_rungs(summary)
    close_run(out, summary)


def _show_match(out: Path) -> None:
    from tashif.dataset.load import our_manifest
    from tashif.like.match import match_of, match_summary

    if (manifest := our_manifest(out)) and (match := match_of(manifest)):
        click.echo(match_summary(match))


def _show_rungs(summary: "Summary") -> None:
    from tashif.search.rungs import TOP_RUNG

    rows = [("Rung", "Documents", "Images", "Damage", "OCR error", "Transcripts")]
    for number, rung in sorted(summary.by_rung.items()):
        damage = f"{rung.damage / rung.pages:.2f}" if rung.pages else "-"
        error = f"{rung.error / rung.measured:.1%}" if rung.measured else "-"
        counts = f"{rung.documents:,}", f"{rung.pages:,}"
        rows.append((f"{number:>4}", *counts, damage, error, f"{rung.transcripts:,}"))
    click.echo(table(rows if summary.transcripts else [row[:-1] for row in rows], gap=3))
    if search := summary.search:
        click.echo(
            f"The search tried {search.tried:,} pages, read {search.read:,}, "
            f"and filled {search.cells_filled:,} of {search.cells:,} cells (family by rung)."
        )
    reached = {number: rung.documents for number, rung in summary.by_rung.items()}
    if any(reached.get(number, 0) < reached[0] for number in range(1, TOP_RUNG + 1)):
        click.echo(
            "Some documents lack a rung: no page with that much damage was found whose label "
            "still holds.\nA higher --effort may find one."
        )
