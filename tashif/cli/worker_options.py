"""The options that say where the work runs, shared by every command that spreads it."""

import functools
from collections.abc import Callable
from typing import Any

import click

from tashif.cli.parameters import jobs_option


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
    @functools.wraps(command)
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
