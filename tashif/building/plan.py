"""A set before it is made: how many documents it has, and how to get each one's job."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Generic, TypeVar

from tashif.dataset.bundle import Bundle
from tashif.dataset.hashes import fingerprint, sha256
from tashif.dataset.schema import Source
from tashif.scans import ScanReference, load_document
from tashif.search.recipe import Recipe
from tashif.search.sources import DocumentSource, PageSource

Made = TypeVar("Made")


@dataclass(frozen=True, slots=True)
class Begun:
    """A long document whose first pages are written."""

    pages: Sequence[PageSource]
    done: int
    entries: Bundle  # of those pages, without their files


@dataclass(frozen=True, slots=True)
class Job:
    """All that a worker needs for one document. It names no file."""

    source: DocumentSource
    category: str
    origin: Source
    case_blind: bool = False
    key_values: dict[str, str] | None = None
    cell: tuple[str, int] | None = None  # the family and rung of a release's damaged page
    hints: tuple[Recipe, ...] = ()  # what was hard for the target on earlier documents
    position: int = 0  # among the documents of its set
    begun: Begun | None = None


@dataclass(frozen=True, slots=True)
class Instalment:
    """The files of a few pages. A long document's would not fit in memory together."""

    files: dict[str, bytes]
    rest: Job


@dataclass(frozen=True, slots=True)
class Part(Generic[Made]):
    """Documents of one origin, each made from its index only when it is needed."""

    count: int
    make: Callable[[int], Made]
    languages: frozenset[str] = frozenset()
    inputs: dict[str, Any] = field(default_factory=dict)  # pins down the user's files, by hash
    has_scans: bool = False  # pages whose words are not known, and which only an engine can read


def generated_id(name: str, seed: int, index: int) -> str:
    """With the seed in it, so that sets of different seeds share no id."""
    return f"{name}-s{seed}-{index + 1:04d}"


def scans_part(name: str, scans: Sequence[ScanReference]) -> Part[Job]:
    def job(index: int) -> Job:
        scan = scans[index]
        return Job(
            load_document(scan),
            scan.category or "scans",
            scan.source,
            scan.case_blind,
            scan.key_values,
        )

    files = {path: sha256(path.read_bytes()) for path in {scan.path for scan in scans}}
    pages = [page for scan in scans for page in scan.parts or (scan,)]
    contents = ((replace(page, path=Path()), files[page.path]) for page in pages)
    languages = frozenset(code for scan in scans for code in scan.languages)
    has_scans = not all(page.has_known_words for page in pages)
    return Part(len(scans), job, languages, {name: fingerprint(contents)}, has_scans)
