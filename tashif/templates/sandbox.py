"""The Jinja environment that templates run in, which stops one that never ends."""

from collections.abc import Iterable, Mapping, Sized
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment

MAX_STEPS = 500_000  # turns of loops, and calls
MAX_CHARACTERS = 8_000_000
_MAX_POWER = 1000

_steps: ContextVar[int] = ContextVar("steps", default=0)


def run_template(name: str, text: str, variables: Mapping[str, Any]) -> str:
    """Raises whatever the template's expressions do, and OverflowError at a limit."""
    _steps.set(0)
    parts, length = [], 0
    for part in _compiled(name, text).generate(variables):
        parts.append(part)
        _check_length(length := length + len(part))
    return "".join(parts)


def _check_length(length: int) -> None:
    if length > MAX_CHARACTERS:
        raise OverflowError(f"it writes more than the limit of {MAX_CHARACTERS:,} characters")


def _spend(steps: int) -> None:
    _steps.set(_steps.get() + steps)
    if _steps.get() > MAX_STEPS:
        raise OverflowError(f"it takes more than the limit of {MAX_STEPS:,} loop turns and calls")


class _CountingLoops(CodeGenerator):
    def visit_For(self, node: nodes.For, frame: Frame) -> None:  # noqa: N802
        counted = nodes.EnvironmentAttribute("counted")
        node.iter = nodes.Call(counted, [node.iter], [], None, None, lineno=node.lineno)
        super().visit_For(node, frame)


class _Sandbox(ImmutableSandboxedEnvironment):
    code_generator_class = _CountingLoops
    intercepted_binops = frozenset({"*", "**"})

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A fact may be called `items` or `values`, like a method of the dict that holds it."""
        if isinstance(obj, dict) and attribute in obj:
            return obj[attribute]
        return super().getattr(obj, attribute)

    def counted(self, turns: Iterable[Any]) -> list[Any]:
        listed = list(turns)
        _spend(len(listed))
        return listed

    def call(self, context: Context, callee: Any, /, *args: Any, **kwargs: Any) -> Any:
        _spend(1)
        return super().call(context, callee, *args, **kwargs)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        if operator == "**" and abs(right) > _MAX_POWER:
            raise OverflowError(f"a power may be {_MAX_POWER:,} at most")
        for repeated, times in ((left, right), (right, left)):
            if isinstance(repeated, Sized) and isinstance(times, int):
                _check_length(len(repeated) * times)
        return super().call_binop(context, operator, left, right)


@cache
def _environment() -> jinja2.Environment:
    """Any template may include or import those of the built-in kinds."""
    return _Sandbox(
        loader=jinja2.PackageLoader("tashif", "kinds"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        extensions=["jinja2.ext.loopcontrols"],
    )


@lru_cache(maxsize=32)
def _compiled(name: str, text: str) -> jinja2.Template:
    environment = _environment()
    code = environment.compile(text, name, name)
    return jinja2.Template.from_code(environment, code, environment.make_globals(None))
