"""What an engine is, what it answers, and how it fails."""

import json
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from tashif.errors import EngineError, InputError
from tashif.ocr.engines.secrets import without_secrets


class TransportError(EngineError):
    """The request or the reply was lost on the way, which says nothing about the model."""


class UnfinishedReplyError(EngineError):
    """The reply was filtered, aborted or refused. Its text is kept, but is no reading."""

    def __init__(self, message: str, text: str = "") -> None:
        super().__init__(message)
        self.text = text


class EngineUnusableError(InputError):
    """No page can succeed (a dead server, a refused key), so the run stops."""


@dataclass(frozen=True, slots=True)
class Reply:
    text: str  # empty for a blank page; a failure is an EngineError
    cut: bool = False  # the model ran into its token limit


@dataclass(frozen=True)
class EngineSpec:
    """An engine's name and its options as JSON values: all that a worker needs to open it."""

    name: str
    options: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        try:
            options = json.loads(json.dumps(dict(self.options), sort_keys=True))
        except (TypeError, ValueError) as error:
            raise InputError(f"The options of {self.name} must be JSON values: {error}") from error
        object.__setattr__(self, "options", options)

    def __hash__(self) -> int:
        return hash((self.name, tuple(self.options)))

    @property
    def timeout(self) -> float | None:
        """Seconds for one page. A user's engine may mean anything by an option of that name."""
        given = self.options.get("timeout")
        return float(given) if isinstance(given, int | float) and 0 < given < 1e6 else None

    def recorded_settings(self, engine: "Engine") -> dict[str, Any]:
        """What files say of the engine. Where it names its settings, its options stay private."""
        settings = engine.settings()
        named = self if settings is None else EngineSpec(self.name, settings)
        return without_secrets(named.options)


class Engine(ABC):
    """Only `read` is required. The constructor's keyword arguments are the engine's options."""

    concurrency = 1  # above 1, `read` is called from this many threads at once
    can_extract = True  # False when it only transcribes, and so cannot answer in JSON
    one_per_core = False  # True when a copy may run on every core without being asked for

    @abstractmethod
    def read(self, image: bytes, languages: Sequence[str]) -> Reply:
        """Read one encoded image. `languages` are Tesseract's codes, and may be empty."""

    def read_pages(self, images: Sequence[bytes], languages: Sequence[str]) -> Reply:
        """Read a document's pages at once. By default `read` gets them stacked into one image."""
        from tashif.ocr.engines.pictures import stacked  # NumPy would slow `--help` down

        return self.read(stacked(images), languages)

    def read_transcript(self, text: str) -> Reply:
        """Extract the answer from a transcript."""
        raise EngineUnusableError(f"{type(self).__name__} reads images, not transcripts.")

    def check(self, languages: Sequence[str]) -> None:  # noqa: B027
        """Raise, before any page is read, if pages in these languages cannot be."""

    def settings(self) -> dict[str, Any] | None:
        """All that can change a reply, and no secret. None stands for the options as given."""
        return None

    def close(self) -> None:  # noqa: B027
        """Release connections and the like."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
