"""A Python function as an engine."""

import importlib
import json
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from pathlib import Path
from typing import Any

from tashif.errors import EngineError, InputError, MissingDependencyError, TashifError
from tashif.ocr.engines.base import Engine, Reply
from tashif.ocr.engines.pictures import decode
from tashif.ocr.engines.secrets import Secrets, secrets_in


class FunctionEngine(Engine):
    """Gives the function an RGB Pillow image, or a transcript, and takes text or an answer."""

    def __init__(self, function: Callable[..., object], /, **options: Any) -> None:
        self._function = function
        self._options = options

    def read(self, image: bytes, languages: Sequence[str]) -> Reply:
        return self._call(decode(image))

    def read_transcript(self, text: str) -> Reply:
        return self._call(text)

    def _call(self, page: object) -> Reply:
        try:
            output = self._function(page, **self._options)
        except TashifError:
            raise
        except Exception as error:
            said = Secrets(secrets_in(self._options)).hide(repr(error))
            raise EngineError(f"The function raised {said}") from error
        if isinstance(output, Reply):
            return output
        if isinstance(output, str):
            return Reply(output)
        if isinstance(output, Mapping):
            return Reply(json.dumps(dict(output), ensure_ascii=False, default=str))
        raise EngineError(f"The function returned {type(output).__name__}, not text or a dict.")


def import_function(name: str) -> Callable[..., Any]:
    """`module:function`, from the installed packages or else the working folder."""
    module, _, attribute = name.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found: Any = reduce(getattr, attribute.split("."), importlib.import_module(module))
    except Exception as error:  # importing runs the user's code
        needs = error.name if isinstance(error, ModuleNotFoundError) else None
        if needs and not f"{module}.".startswith(f"{needs}."):
            raise MissingDependencyError(f"{module} needs {needs}. Install it.") from error
        raise InputError(f"Engine {name} cannot be imported: {error!r}") from error
    if not callable(found):
        raise InputError(f"Engine {name} is not a function.")
    function: Callable[..., Any] = found
    return function
