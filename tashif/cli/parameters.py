"""The types and options that several commands take."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from tashif.documents.seeds import MAX_SEED
from tashif.documents.text_files import reading_as

PATH = click.Path(path_type=Path)
SEED = click.IntRange(0, MAX_SEED)
STDOUT = Path("-")

jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 1024),
    metavar="J",
    help="Worker processes.  [default: one for each core]",
)


def encoding_option(command: Callable[..., None]) -> Callable[..., None]:
    """Adds --encoding, which holds while the command runs and so is no argument of it."""

    @click.option(
        "--encoding",
        metavar="NAME",
        help="That of your text files that are not Unicode, such as cp1256.  [default: detected]",
    )
    @wraps(command)
    def reading(encoding: str | None, **options: Any) -> None:
        with reading_as(encoding):
            command(**options)

    return reading


def json_option(what: str) -> Callable[[Any], Any]:
    """The command gets `json_file`, which may be STDOUT."""
    return click.option(
        "--json", "json_file", type=PATH, metavar="FILE", help=f"Write {what}; - for stdout."
    )


def report_option(what: str) -> Callable[[Any], Any]:
    return click.option("--report", "report_file", type=PATH, metavar="FILE", help=f"Write {what}.")


set_option = click.option(
    "--set",
    "set_path",
    type=PATH,
    metavar="DIR",
    help="The set, for the report's pages.  [default: a folder of its name nearby]",
)
details_option = click.option("--details", is_flag=True, help="Print every group's figures too.")


def worker_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --jobs, --scheduler and --deadline. The command gets `workers: WorkerSettings`."""

    @jobs_option
    @click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    @click.option(
        "--deadline",
        type=click.IntRange(1, 1_000_000),
        metavar="SECONDS",
        help="Kill a worker that spends longer on one document, and try it once more.",
    )
    @wraps(command)
    def with_workers(
        *arguments: Any,
        jobs: int | None,
        scheduler: str | None,
        deadline: int | None,
        **options: Any,
    ) -> Any:
        from tashif.workers import WorkerSettings

        return command(*arguments, workers=WorkerSettings(jobs, scheduler, deadline), **options)

    return with_workers
