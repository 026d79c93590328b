"""Adding an operator, an effect or an engine under a name."""

import re
from collections.abc import Callable
from functools import partial
from random import Random
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tashif.api.arguments import checked
from tashif.errors import InputError
from tashif.ocr import engines
from tashif.ocr.engines import Engine
from tashif.ocr.engines.function import FunctionEngine
from tashif.search.extensions import Extension, register

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]{0,63}")


@checked
def register_operator(
    name: str,
    function: Callable[[str, Random], str],
    *,
    family: Literal["visual", "script", "human", "layout"],
) -> None:
    """Adds a text operator to every transcript search that this process starts.

    `function(text, rng)` returns a field's new text, or the same text to pass over that field.
    """
    register(Extension("operator", _plain(name), family, function))


@checked
def register_effect(
    name: str,
    function: Callable[[NDArray[np.uint8], float, np.random.Generator], ArrayLike],
    *,
    family: Literal["print", "paper", "scan", "camera"],
) -> None:
    """Adds a pixel effect to `degrade_page`, and to every page search that this process starts.

    `function(grey, severity, rng)` returns an array of the shape of `grey`, from 0 (black) to 255.
    It must neither move ink nor write text. It is tried once, here.
    """
    register(Extension("effect", _plain(name), family, function))


@checked
def register_engine(name: str, engine: type[Engine] | Callable[..., object]) -> None:
    """Names a function or a subclass of `Engine`, for `evaluate_set` and `build_set(target=...)`.

    It runs in this process only, so a model is never copied.
    """
    if isinstance(engine, type) and issubclass(engine, Engine):
        engines.register_engine(_plain(name), engine)
    else:
        engines.register_engine(_plain(name), partial(FunctionEngine, engine))


def _plain(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot be a name. Begin with a letter, and use at most 64 ASCII letters, "
            "digits, '_', '.' and '-'."
        )
    return name
