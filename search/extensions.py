"""The operators and effects that a user has registered, and how they reach worker processes."""

import pickle
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, TypeVar

from tashif.errors import InputError
from tashif.registry import load_plugins

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True, slots=True)
class Extension:
    kind: Literal["effect", "operator"]
    name: str
    family: str
    function: Callable[..., Any]
    options: Mapping[str, Any] = field(default_factory=dict)


_registered: list[Extension] = []


def register(extension: Extension) -> None:
    """Takes the place of an earlier one of the same kind and name."""
    kind, name = extension.kind, extension.name
    if kind == "effect":
        from tashif.degrade_img.registry import check_effect

        check_effect(name, extension.family, extension.function)
    else:
        from tashif.textops.operators import check_operator

        check_operator(name, extension.family)
    _packed(extension)
    _install([*(e for e in _registered if (e.kind, e.name) != (kind, name)), extension])


def recorded_extensions() -> dict[str, Any]:
    """What a manifest's settings gain, so that no run resumes one that had other extensions."""
    load_plugins()
    names = [f"{e.kind} {e.name} ({e.family})" for e in _registered]
    return {"registered": names} if names else {}


def with_extensions(work: Callable[[Task], Result]) -> Callable[[Task], Result]:
    """`work`, carrying this process's extensions to whichever process runs it."""
    load_plugins()
    if not _registered:
        return work
    return partial(_work_with, tuple(map(_packed, _registered)), work)


@contextmanager
def only(extensions: Iterable[Extension]) -> Iterator[None]:
    """Puts back afterwards what was there before: a cluster's worker outlives a run."""
    load_plugins()
    before = list(_registered)
    _install(extensions)
    try:
        yield
    finally:
        _install(before)


def _work_with(packed: tuple[bytes, ...], work: Callable[[Task], Result], task: Task) -> Result:
    with only(map(pickle.loads, packed)):
        return work(task)


def _packed(extension: Extension) -> bytes:
    """By value where need be: a worker cannot import from a script or a notebook."""
    import cloudpickle

    try:
        packed: bytes = cloudpickle.dumps(extension)
    except (pickle.PicklingError, TypeError, AttributeError, ValueError) as error:
        raise InputError(
            f"The {extension.kind} {extension.name!r} cannot be sent to worker processes "
            f"({error}). Define it at the top level of a module that can be imported."
        ) from error
    return packed


def _install(extensions: Iterable[Extension]) -> None:
    """In order of name, so that the order of registering changes no byte of a set."""
    wanted = sorted(extensions, key=lambda extension: (extension.kind, extension.name))
    while _registered:
        _remove(_registered.pop())
    for extension in wanted:
        _add(extension)
        _registered.append(extension)


# Imported late: the effects need OpenCV, which work on text alone should not wait for.
def _add(extension: Extension) -> None:
    if extension.kind == "effect":
        from tashif.degrade_img.registry import add_effect

        add_effect(extension.name, extension.family, extension.function, **extension.options)
    else:
        from tashif.textops.operators import add_operator

        add_operator(extension.name, extension.family, extension.function, **extension.options)


def _remove(extension: Extension) -> None:
    if extension.kind == "effect":
        from tashif.degrade_img.registry import remove_effect

        remove_effect(extension.name)
    else:
        from tashif.textops.operators import remove_operator

        remove_operator(extension.name)
