"""The types and single options that several commands take."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tashif.documents.seeds import MAX_SEED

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
