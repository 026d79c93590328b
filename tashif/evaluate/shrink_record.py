"""What `tashif shrink` writes to shrink.json. Keys may be added, never renamed."""

from typing import Any

from tashif.evaluate.results import Model
from tashif.search.recipe import Recipe

SCHEMA_VERSION = 1


class ReadPage(Model):
    image: str
    """Its file, beside shrink.json."""
    damage: float
    recipe: Recipe
    printed: str
    """The field, as it stands on the page."""
    read: str | None = None
    """The field in the reply. Left out when nothing stands in its place."""
    truth: str
    reply: str


class ShrinkRecord(Model):
    schema_version: int = SCHEMA_VERSION
    sample: str
    engine: str
    settings: dict[str, Any]
    minimal: bool
    """No one step can be dropped or lowered further."""
    repeats: bool
    """The engine made the error again on a second try."""
    field: str
    path: str | None = None
    """Of the field's value in the answer."""
    cause: str | None = None
    """What breaks the engine, in one sentence."""
    calls: int
    budget: int
    clean: ReadPage
    original: ReadPage
    shrunk: ReadPage
    files: dict[str, str]
    """The SHA-256 of each image."""
