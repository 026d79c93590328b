"""What `tashif grade` writes to JSON. Keys may be added, never renamed."""

from typing import Literal

from tashif.evaluate.results import Model, Values
from tashif.photos.flaws import FlawKind

SCHEMA_VERSION = 1
CSV_COLUMNS = ("file", "page", "rung", "damage", "review", "reason", "why")
GRADES_MARK = '"graded_on_scale": '

Reason = Literal["no_text", "too_small", "too_faint", "unreadable", FlawKind]


class GradedPage(Model):
    file: str
    page: int | None = None
    """Counted from 1, in a file that has several."""
    rung: int
    """0 to 4, or 5: beyond the ladder."""
    damage: float | None = None
    reason: Reason | None = None
    """Why there is no estimate of the damage. The rung is then 5."""
    flaws: tuple[FlawKind, ...] | None = None
    """All that is lost, cut off or turned. `reason` is the first."""
    why: str | None = None
    """In words: what puts the page beyond the ladder, or above the threshold."""
    error: str | None = None
    review: bool | None = None
    """Whether it lies above the threshold, if there is one."""


class Through(Model):
    """Expected numbers, on the pages that no person sees."""

    values: float
    wrong_values: float
    """With items that the document does not hold."""
    missing_values: float
    faulty_pages: float


class Threshold(Model):
    max_rung: int
    to_review: int
    review_share: float
    through: Through | None = None
    """Left out without a result, or where the result has no sample on a rung that would pass."""


class Rates(Model):
    """Where the rates of error come from."""

    engine: str
    set_name: str
    documents: int
    by: Literal["true_rung", "graded_rung"]
    breaking_point: str | None = None
    fields: dict[str, dict[str, Values]] | None = None
    """If fields were chosen, only they count. For each, by rung: how its values came back."""


class Grades(Model):
    schema_version: int = SCHEMA_VERSION
    graded_on_scale: int
    """The version of the rungs' cut points."""
    by_rung: dict[str, int]
    max_rung: int | None = None
    """The threshold in force. -1: no rung holds, so every page goes to review."""
    thresholds: tuple[Threshold, ...]
    rates: Rates | None = None
    pages: tuple[GradedPage, ...]
