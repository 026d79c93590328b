"""How the judge's loops are compiled: once for an installation, and with no threads of their own.

Numba's cache notices a change only to a function's own file. So a compiled function calls none in
another file, and takes its thresholds as arguments.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic

_Function = TypeVar("_Function", bound=Callable[..., object])
_OPTIONS = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled(function: _Function) -> _Function:
    try:
        return cast(_Function, njit(cache=True, **_OPTIONS)(function))
    except RuntimeError:  # no folder can be written, so each process compiles for itself
        return cast(_Function, njit(**_OPTIONS)(function))


def _copy(_: Any, source: Any, start: Any, target: Any, to: Any, count: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        read, written = (
            builder.gep(context.make_array(kind)(context, builder, values[n]).data, [values[n + 1]])
            for n, kind in ((0, source), (2, target))
        )
        cgutils.raw_memcpy(builder, written, read, values[4], source.dtype.bitwidth // 8)

    return types.void(source, types.intp, target, types.intp, types.intp), generate


# copy(source, start, target, to, count), between contiguous arrays. Over rows as short as a word's,
# a loop takes several times as long.
copy = intrinsic(_copy)
