"""The plain values that more than one part of the API returns."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """Whether a check held. It is true when it did, so `assert verdict` works."""

    faults: tuple[str, ...]
    unconfirmed: tuple[str, ...] = ()  # of a set: what other library versions may explain

    @property
    def holds(self) -> bool:
        return not self.faults

    def __bool__(self) -> bool:
        return self.holds


@dataclass(frozen=True, kw_only=True)
class Transcript:
    """A degraded text from which the parser still recovers `answer`."""

    id: str
    text: str
    answer: dict[str, Any]
    rung: int
    family: str
    annotation: dict[str, Any]


def as_json(record: BaseModel) -> dict[str, Any]:
    """As its file would be read by `json.load`."""
    return record.model_dump(mode="json", exclude_none=True)
