"""Checks of the option values that several engines take."""

import math

from tashif.errors import InputError


def whole_number(name: str, value: object, lowest: int, highest: float = math.inf) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not lowest <= value <= highest:
        span = f"from {lowest}" + (f" to {highest}" if math.isfinite(highest) else " up")
        raise InputError(f"The engine's {name} must be a whole number {span}, not {value!r}.")
    return value


def seconds(name: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 < value < 1e6:
        raise InputError(f"The engine's {name} must be a number of seconds above 0, not {value!r}.")
    return float(value)
