"""Presets: the prompt, limit and extra fields that a served model needs, from `presets.toml`."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

from tashif.errors import InputError

PRESET_ENGINE = "openai"


@dataclass(frozen=True)
class Preset:
    """The defaults are the protocol that is used without a preset."""

    name: str = ""
    source: str = ""  # where its values are published
    model: str = ""  # the name that it is served under, unless --model gives another
    prompt: str = "<image>document parsing."
    prompt_first: bool = False  # before the image
    longest_side: int | None = None  # in pixels; a larger page is scaled down to it
    max_tokens: int = 8192
    limit_field: str = "max_tokens"
    sends_temperature: bool = True
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    # What changes when one request holds several pages.
    pages_prompt: str = ""
    pages_body: Mapping[str, Any] = field(default_factory=dict)
    # Fields that are left out once a server refuses them by name, each with what that costs.
    if_refused: Mapping[str, str] = field(default_factory=dict)
    if_empty: str = ""  # what to try when every reply is empty


@cache
def presets() -> Mapping[str, Preset]:
    tables = tomllib.loads(files(__package__).joinpath("presets.toml").read_text(encoding="utf-8"))
    found = {}
    for name, table in tables.items():
        inherited = tables[table.pop("like")] if "like" in table else {}
        found[name] = Preset(name, **inherited | table)
    return found


def find_preset(model: object) -> Preset:
    """The preset of this name, whatever its case and punctuation.

    A model's full name will do: `ibm-granite/granite-docling-258M` finds `granite-docling`.
    """
    wanted = _bare(str(model).rpartition("/")[2])
    fitting = [name for name in presets() if re.fullmatch(rf"{_bare(name)}(\d.*)?", wanted)]
    if not fitting:
        raise InputError(f"There is no preset {model!r}. Choose {', '.join(presets())}.")
    return presets()[fitting[0]]


def implied_engine(options: Mapping[str, Any] | None) -> str | None:
    """The engine that these options stand for where none is named."""
    return PRESET_ENGINE if options and "preset" in options else None


def advice_on_empty_replies(engine: str, settings: Mapping[str, Any]) -> str:
    """What to try when no reply holds any text."""
    if engine == PRESET_ENGINE:
        preset = presets().get(str(settings.get("preset")))
        cure = (
            "Most models need their own prompt and fields: give --preset "
            f"({', '.join(presets())}), or --prompt."
            if preset is None
            else preset.if_empty or f"Check that the server runs the model as {preset.source} says."
        )
        cure += " If the replies are counted as cut, raise --max-tokens."
    elif engine == "command":
        cure = "The command must print what it read, and not write it to a file."
    else:
        cure = "Check that the images show text, and that the engine reads their language."
    return f"Every reply is empty. {cure}"


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())
