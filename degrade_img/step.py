"""One application of a pixel effect, recorded so that it replays alone."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Damage:
    effect: str
    severity: float  # 0 to 1
    seed: int
