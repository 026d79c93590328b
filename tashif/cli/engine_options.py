"""The options that choose and set up an engine, shared by every command that runs one."""

import functools
import json
from collections.abc import Callable, Mapping
from typing import Any

import click

from tashif.ocr.engines import EngineSpec
from tashif.ocr.engines.presets import PRESET_ENGINE, presets

Command = Callable[..., Any]

# The engine's option, its flag, and the rest of click's arguments.
_FLAGS: dict[str, tuple[str, dict[str, Any]]] = {
    "preset": (
        "--preset",
        {
            "metavar": "MODEL",
            "help": "openai, which it implies: the prompt, limit and fields that this model "
            f"needs. One of {', '.join(presets())}.",
        },
    ),
    "base_url": (
        "--base-url",
        {"metavar": "URL", "help": "openai: such as http://localhost:8000/v1."},
    ),
    "model": (
        "--model",
        {"metavar": "NAME", "help": "openai: the model. Its key is read from OPENAI_API_KEY."},
    ),
    "prompt": ("--prompt", {"help": "openai: the prompt.  [default: <image>document parsing.]"}),
    "max_tokens": (
        "--max-tokens",
        {"type": int, "help": "openai: the reply's limit.  [default: 8192]"},
    ),
    "temperature": ("--temperature", {"type": float, "help": "openai.  [default: 0]"}),
    "extra_body": (
        "--extra-body",
        {"metavar": "JSON", "help": "openai: more fields for each request."},
    ),
    "concurrency": (
        "--concurrency",
        {"type": int, "help": "openai: requests at once.  [default: 4]"},
    ),
    "retries": (
        "--retries",
        {"type": int, "help": "openai: further tries of a request.  [default: 3]"},
    ),
    "command": ("--command", {"metavar": "TEMPLATE", "help": "command: such as 'my-ocr {image}'."}),
    "timeout": (
        "--timeout",
        {"type": float, "metavar": "SECONDS", "help": "The time allowed for one page."},
    ),
}
_LANGUAGES = (
    "--languages",
    {"metavar": "CODES", "help": "tesseract: such as ara+eng, in place of each sample's own."},
)


class _EngineName(click.Option):
    """The option that names the engine, which `--preset` fills in where it is left out."""

    def consume_value(self, ctx: click.Context, opts: Mapping[str, Any]) -> Any:
        implied: dict[str, Any] = {str(self.name): PRESET_ENGINE} if "engine_preset" in opts else {}
        return super().consume_value(ctx, {**implied, **opts})


def engine_options(
    flag: str = "--engine", *, help: str = "", required: bool = False, languages: bool = True
) -> Callable[[Command], Command]:
    """Add the engine's options to a command, which gets one `EngineSpec | None` named after `flag`.

    A command with a `--languages` of its own passes `languages=False`.
    """
    parameter = flag.removeprefix("--")
    flags = ({"languages": _LANGUAGES} if languages else {}) | _FLAGS
    choices = "tesseract, rapidocr, openai, command, an installed engine, or module:function."
    options = [
        click.option(
            flag,
            parameter,
            cls=_EngineName,
            metavar="ENGINE",
            required=required,
            help=f"{help} {choices}".strip(),
        ),
        *(click.option(name, f"engine_{key}", **rest) for key, (name, rest) in flags.items()),
        click.option(
            "--engine-option",
            "engine_pairs",
            multiple=True,
            metavar="KEY=VALUE",
            help="Any other option of the engine, such as psm=6. May be repeated.",
        ),
    ]

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def with_spec(*arguments: Any, **values: Any) -> Any:
            given = {key: values.pop(f"engine_{key}") for key in flags}
            settings = _settings(given, values.pop("engine_pairs"))
            name = values[parameter]
            if name is None and settings:
                first = next(iter(settings))
                stray = flags[first][0] if first in flags else "--engine-option"
                raise click.UsageError(f"{stray} has no effect without {flag}.")
            values[parameter] = None if name is None else EngineSpec(name, settings)
            return command(*arguments, **values)

        decorated: Command = with_spec
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def _settings(given: dict[str, Any], pairs: tuple[str, ...]) -> dict[str, Any]:
    settings = {key: value for key, value in given.items() if value is not None}
    if "extra_body" in settings:
        try:
            settings["extra_body"] = json.loads(settings["extra_body"])
        except ValueError as error:
            raise click.UsageError(f"--extra-body is not JSON: {error}.") from error
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise click.UsageError(f"--engine-option takes KEY=VALUE, not {pair!r}.")
        try:
            settings[key.replace("-", "_")] = json.loads(value)
        except ValueError:
            settings[key.replace("-", "_")] = value
    return settings
