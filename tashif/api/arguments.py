"""The API's edge: arguments are checked here, as click checks the commands' options."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, wraps
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, ParamSpec, TypeVar, Union, get_args, get_origin

from pydantic import ConfigDict, TypeAdapter, ValidationError

from tashif.documents.seeds import MAX_SEED
from tashif.errors import InputError
from tashif.ocr.engines import EngineSpec
from tashif.ocr.engines.presets import implied_engine
from tashif.progress import SILENT, Progress, ProgressBar

Parameters = ParamSpec("Parameters")
Returned = TypeVar("Returned")
Unnamed = TypeVar("Unnamed")

_SEEDS = (0, MAX_SEED)
_SHARE = (0, 1)
# A parameter means the same in every function that has it.
_RANGES = {
    "seed": _SEEDS,
    "generator_seed": _SEEDS,
    "jobs": (0, 1024),
    "deadline": (1, 1_000_000),
    "target_calls": (2, 1_000_000),
    "generations": (1, 1000),
    "min_documents": (2, 1_000_000_000),
    "limit": (1, 1_000_000_000),
    "min_length": _SHARE,
    "max_length": (1, 100),
    "max_stray_marks": _SHARE,
    "max_corrections": (0, 200),
    "max_phrases": (0, 200),
    "max_rung": (0, 4),
    "max_cer_rise": _SHARE,
    "max_number_drop": _SHARE,
    "max_teds_drop": _SHARE,
    "max_loop_rise": _SHARE,
    "max_field_drop": _SHARE,
    "max_formula_drop": _SHARE,
    "max_wer_rise": _SHARE,
    "max_document_drop": _SHARE,
}


def checked(function: Callable[Parameters, Returned]) -> Callable[Parameters, Returned]:
    """Holds each argument to its annotation and range, and raises InputError if it falls short."""
    signature = inspect.signature(function)

    @cache
    def adapter(name: str) -> TypeAdapter[Any]:
        config = ConfigDict(arbitrary_types_allowed=True)
        return TypeAdapter(signature.parameters[name].annotation, config=config)

    def valid(name: str, value: object) -> object:
        if name == "self":
            return value
        place = f"{function.__name__}: {name}"
        try:
            accepted = adapter(name).validate_python(value)
        except ValidationError as error:
            demand = _union_fault(signature.parameters[name].annotation, value)
            raise InputError(f"{place}{demand or first_fault(error, nested=False)}") from None
        if name in _RANGES and accepted is not None:
            lowest, highest = _RANGES[name]
            if not lowest <= accepted <= highest:
                raise InputError(f"{place} should be from {lowest} to {highest:,}, not {value!r}.")
        return accepted

    @wraps(function)
    def with_checks(*arguments: Parameters.args, **options: Parameters.kwargs) -> Returned:
        try:
            given = signature.bind(*arguments, **options)
        except TypeError as error:
            raise TypeError(f"{function.__name__}(): {error}") from None
        given.arguments = {name: valid(name, value) for name, value in given.arguments.items()}
        return function(*given.args, **given.kwargs)

    return with_checks


def _union_fault(annotation: object, value: object) -> str | None:
    """Names every type that would do. Pydantic's first fault names only the first."""
    is_union = get_origin(annotation) in (Union, UnionType)
    if not is_union or len(set(get_args(annotation)) - {NoneType}) < 2:
        return None
    choices = (inspect.formatannotation(each) for each in get_args(annotation) if each != NoneType)
    types = re.sub(r"(?:\w+\.)+(?=\w)", "", " or ".join(choices))
    return f" should be {types} (found {value!r:.80})."


def first_fault(error: ValidationError, nested: bool = True) -> str:
    """The end of a sentence that begins with the value's name: `['date'] is missing.`"""
    fault = error.errors()[0]
    place = "".join(f"[{part!r}]" for part in fault["loc"]) if nested else ""
    if fault["type"] == "missing":
        return f"{place} is missing."
    _, should, wish = fault["msg"].partition("should ")
    demand = should + wish.partition(", unable")[0] if should else f"is wrong: {fault['msg']}"
    return f"{place} {demand} (found {fault['input']!r:.80})."


def as_path(path: str | Path | None) -> Path | None:
    return None if path is None else Path(path)


def as_names(given: str | Sequence[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def engine_of(engine: str | Unnamed, options: Mapping[str, Any] | None) -> EngineSpec | Unnamed:
    if engine is None and (implied := implied_engine(options)):
        return EngineSpec(implied, options or {})
    if isinstance(engine, str):
        return EngineSpec(engine, options or {})
    if options:
        raise InputError("engine_options needs an engine that is given by name.")
    return engine


def progress_of(shown: bool) -> Progress:
    return ProgressBar() if shown else SILENT
