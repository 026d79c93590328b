"""`tashif grade`."""

from pathlib import Path

import click

from tashif.cli.parameters import PATH, STDOUT, jobs_option, json_option


@click.command("grade")
@click.argument("images", nargs=-1, required=True, type=PATH)
@click.option(
    "--max-rung",
    type=click.IntRange(0, 4),
    metavar="N",
    help="Pages above this rung go to review.  [default: the result's breaking point]",
)
@click.option(
    "--result",
    "result_file",
    type=PATH,
    metavar="FILE",
    help="From `tashif eval --json`: estimate the wrong values that would get through.",
)
@click.option(
    "--set",
    "set_path",
    type=PATH,
    metavar="SET",
    help="The result's set. It is graded too, so that the estimate allows for wrong grades.",
)
@click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="NAME",
    help="Count errors in these fields alone, such as number,total,items. May be repeated.",
)
@click.option(
    "--min-accuracy",
    type=float,
    metavar="SHARE",
    help="Set the threshold at the highest rung that holds this share of documents right.  "
    "[default: the result's]",
)
@json_option("every grade")
@click.option("--csv", "csv_file", type=PATH, metavar="FILE", help="Write a row for each page.")
@jobs_option
def command(
    images: tuple[Path, ...],
    max_rung: int | None,
    result_file: Path | None,
    set_path: Path | None,
    fields: tuple[str, ...],
    min_accuracy: float | None,
    json_file: Path | None,
    csv_file: Path | None,
    jobs: int | None,
) -> None:
    """Say which scans and photos need a person, from their pixels alone.

    IMAGES are image or PDF files, folders of them, or sets.
    """
    from tashif.dataset.atomic import write_atomically
    from tashif.documents.problems import Problems
    from tashif.evaluate import outputs
    from tashif.grading.results import CSV_COLUMNS, GRADES_MARK
    from tashif.grading.run import grade
    from tashif.grading.summary import grades_csv, grades_summary
    from tashif.progress import ProgressBar
    from tashif.workers import WorkerSettings

    to_stdout = json_file == STDOUT
    target = None if to_stdout else json_file
    outputs.check_outputs(
        {"--json": (target, GRADES_MARK), "--csv": (csv_file, ",".join(CSV_COLUMNS))}
    )
    grades = grade(
        images,
        result=result_file,
        set_path=set_path,
        max_rung=max_rung,
        fields=[name.strip() for each in fields for name in each.split(",")],
        min_accuracy=min_accuracy,
        workers=WorkerSettings(jobs),
        progress=ProgressBar(),
    )
    if target:
        write_atomically(target, grades.to_json().encode())
    if csv_file:
        write_atomically(csv_file, grades_csv(grades))
    click.echo(grades.to_json().rstrip() if to_stdout else grades_summary(grades))
    Problems("The input", [page.error for page in grades.pages if page.error]).raise_any()
