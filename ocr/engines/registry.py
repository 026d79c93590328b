"""Engines by name: ours, other packages' entry points, and those registered in this process."""

import inspect
from collections.abc import Callable
from functools import partial
from importlib.metadata import EntryPoint, entry_points

from tashif.errors import InputError, MissingDependencyError
from tashif.ocr.engines.base import Engine, EngineSpec
from tashif.registry import Registry

ENTRY_POINT_GROUP = "tashif.engines"

EngineFactory = Callable[..., Engine]

_BUILT_IN = {
    "command": "tashif.ocr.engines.command:CommandEngine",
    "openai": "tashif.ocr.engines.openai:OpenAIEngine",
    "rapidocr": "tashif.ocr.engines.rapidocr:RapidOcrEngine",
    "tesseract": "tashif.ocr.engines.tesseract:TesseractEngine",
}


def _installed() -> dict[str, EntryPoint]:
    # Made anew, since the importlib_metadata backport, once loaded, gives its own class of them.
    found = {point.name: point.value for point in entry_points(group=ENTRY_POINT_GROUP)} | _BUILT_IN
    return {name: EntryPoint(name, value, ENTRY_POINT_GROUP) for name, value in found.items()}


# An installed engine is imported only when it is opened.
ENGINES: Registry[EngineFactory | EntryPoint] = Registry("engine", lambda: _installed().items())


def engine_names() -> tuple[str, ...]:
    return tuple(sorted(ENGINES))


def is_registered_here(spec: EngineSpec) -> bool:
    return ENGINES.is_local(spec.name)


def open_engine(spec: EngineSpec) -> Engine:
    """Start the engine. Its name may also be `module:function`."""
    factory = _factory(spec.name)
    signature = inspect.signature(factory)
    try:
        signature.bind(**spec.options)
    except TypeError as error:
        known = ", ".join(signature.parameters) or "none"
        raise InputError(f"Engine {spec.name}: {error}. Its options are: {known}.") from error
    engine = factory(**spec.options)
    if not isinstance(engine, Engine):
        raise InputError(f"Engine {spec.name} must be a subclass of tashif.Engine.")
    return engine


def _factory(name: str) -> EngineFactory:
    if ":" in name:
        from tashif.ocr.engines.function import FunctionEngine, import_function

        target = import_function(name)
        if isinstance(target, type) and issubclass(target, Engine):
            return target
        return partial(FunctionEngine, target)
    point = ENGINES.get(name) or _installed().get(name)  # perhaps installed since the first look
    if point is None:
        raise InputError(
            f"There is no engine {name!r}. Choose {', '.join(engine_names())}, "
            "or give a Python function as module:function."
        )
    if not isinstance(point, EntryPoint):
        return point
    try:
        factory: EngineFactory = point.load()
    except (ImportError, AttributeError) as error:
        raise MissingDependencyError(
            f"Engine {name} ({point.value}) cannot be loaded: {error}. Reinstall its package."
        ) from error
    return factory
