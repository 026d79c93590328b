"""One application of a text operator, recorded so that it replays alone."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Edit:
    operator: str
    target: str  # the stable id of a field or line
    params: tuple[str | int, ...] = ()  # resolved choices; what they mean is up to the operator
