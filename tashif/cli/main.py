"""The `tashif` command: finds each sub-command in its file and turns errors into exit codes."""

import importlib
import io
import pkgutil
import sys

import click

import tashif.cli
from tashif.errors import InputError, TashifError
from tashif.workers.system import explain_import_error, use_one_thread

INTERRUPTED = 130


class _FileCommands(click.Group):
    """`tashif NAME` is `command` in `NAME_command.py`. Those files import heavy code lazily."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = (module.name for module in pkgutil.iter_modules(tashif.cli.__path__))
        return sorted(m.removesuffix("_command") for m in modules if m.endswith("_command"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"tashif.cli.{cmd_name}_command").command
        return command


@click.group(cls=_FileCommands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tashif")
def cli() -> None:
    """Documents as hard as you ask for, whose labels are still true."""


def main(arguments: list[str] | None = None) -> int:
    use_one_thread()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack Arabic or Chinese
    try:
        return int(cli.main(arguments, prog_name="tashif", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except (click.Abort, KeyboardInterrupt):
        print("Interrupted.", file=sys.stderr)
        return INTERRUPTED
    except TashifError as error:
        return _report(error)
    except OSError as error:
        if error.filename is None:
            raise
        return _report(InputError(f"{error.filename}: {error.strerror}."))
    except ImportError as error:
        if explained := explain_import_error(error):
            return _report(explained)
        raise


def _report(error: TashifError) -> int:
    print(f"Error: {error}", file=sys.stderr)
    return error.exit_code
