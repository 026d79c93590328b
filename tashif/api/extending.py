"""Adding an operator, an effect, an engine or a kind of document under a name."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tashif.api.arguments import checked
from tashif.errors import InputError
from tashif.ocr.engines import Engine
from tashif.ocr.engines.function import FunctionEngine
from tashif.ocr.engines.registry import ENGINES
from tashif.search.extensions import Extension, register

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_.-]{0,63}")


@checked
def register_operator(
    name: str,
    function: Callable[[str, Random], str],
    *,
    family: Literal["visual", "script", "human", "layout"],
    kinds: Sequence[Literal["text", "name", "code", "number", "money", "date"]] = (),
    drawn: bool = False,
) -> None:
    """Adds a text operator to every transcript search that this process starts.

    `function(text, rng)` returns a field's new text, or the same text to pass over that field. It
    is offered fields of these `kinds`, or all. If `drawn`, its edits may also be printed on a
    page, where a person typed or wrote the text and the answer stays as it is.
    """
    options = {"kinds": tuple(kinds), "drawn": drawn}
    register(Extension("operator", _plain(name), family, function, options))


@checked
def register_effect(
    name: str,
    function: Callable[[NDArray[np.uint8], float, np.random.Generator], ArrayLike],
    *,
    family: Literal["print", "paper", "scan", "camera"],
    stage: Literal["ink", "paper", "copy", "light", "lens", "sensor", "file"] | None = None,
    wears: Literal["sharpness", "clarity", "surface"] = "clarity",
    media: Sequence[Literal["paper", "form", "thermal", "screen"]] = ("paper", "form", "thermal"),
    colour: Callable[[NDArray[np.uint8], float, np.random.Generator], ArrayLike] | None = None,
    angle: Callable[[float, np.random.Generator], float] | None = None,
) -> None:
    """Adds a pixel effect to `degrade_page`, and to every page search that this process starts.

    `function(grey, severity, rng)` returns an array of the shape of `grey`, from 0 (black) to 255.
    It must neither move ink nor write text. It is tried once, here. `colour` does the same for
    the Cb and Cr planes, and `angle(severity, rng)` turns the sheet by so many degrees. `stage` is
    its place in the physical order, `wears` what a search eases when its page is refused, and
    `media` what it can happen to.
    """
    options = {
        "stage": stage,
        "wears": wears,
        "media": tuple(media),
        "colour": colour,
        "angle": angle,
    }
    register(Extension("effect", _plain(name), family, function, options))


@checked
def register_engine(name: str, engine: type[Engine] | Callable[..., object]) -> None:
    """Names a function or a subclass of `Engine`, for `evaluate_set` and `build_set(target=...)`.

    Unless a plug-in registers it, it runs in this process only, so a model is never copied.
    """
    if isinstance(engine, type) and issubclass(engine, Engine):
        ENGINES.add(_plain(name), engine)
    else:
        ENGINES.add(_plain(name), partial(FunctionEngine, engine))


@checked
def register_kind(
    name: str,
    generator: Callable[[Random], Mapping[str, Any]],
    *,
    template: str | Path,
    schema: str | Path | Mapping[str, Any] | None = None,
) -> None:
    """Adds a kind of document, which is then a category of `build_set` and `render_page`.

    `generator(rng)` returns one document's facts as dicts and lists, and the XML `template` sets
    them. The values that the JSON `schema` names, and the template prints, are its answer.
    """
    from tashif.kinds.outside import add_kind

    add_kind(_plain(name), generator, Path(template), schema)


def _plain(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot be a name. Begin with a letter, and use at most 64 ASCII letters, "
            "digits, '_', '.' and '-'."
        )
    return name
