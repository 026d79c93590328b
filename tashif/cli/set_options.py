"""The options that `build` and `release` share."""

from collections.abc import Callable
from typing import Any

import click

from tashif.cli.parameters import PATH
from tashif.traps.names import TRAP_NAMES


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


def trap_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --traps and --stack."""
    traps = click.option(
        "--traps",
        multiple=True,
        metavar="all|NAME,NAME",
        help=f"Add trapped pages, each with an untrapped twin: {', '.join(TRAP_NAMES)}.",
    )
    stack = click.option(
        "--stack", type=click.IntRange(1), metavar="N", help="Traps on one page.  [default: 1]"
    )
    return traps(stack(command))
