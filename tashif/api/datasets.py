"""A set on disk, opened for reading."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, overload

from PIL import Image
from pydantic import ValidationError

from tashif.api.arguments import checked
from tashif.api.notebook import page_html, thumbnails_html
from tashif.api.values import Transcript, as_json
from tashif.dataset import load, schema
from tashif.documents.images import open_image
from tashif.errors import InputError
from tashif.messages import some_of, wrapped

_THUMBNAILS = 8


@dataclass(frozen=True, kw_only=True)
class Sample:
    """One image of a set with its label. What the set does not record is None."""

    id: str
    path: Path
    truth: str = field(repr=False)
    answer: dict[str, Any] | None = field(default=None, repr=False)
    category: str
    document: str | None = None
    rung: int | None = None
    family: str | None = None
    annotation: dict[str, Any] | None = field(default=None, repr=False)
    page: int | None = field(default=None, repr=False)
    pages: int | None = field(default=None, repr=False)
    traps: tuple[str, ...] = field(default=(), repr=False)
    twin: str | None = field(default=None, repr=False)  # the id of this page without its traps
    _set: Path | None = field(default=None, repr=False, compare=False)

    @property
    def image(self) -> Image.Image:
        """Upright and in RGB, decoded anew each time."""
        return open_image(self.path).convert("RGB")

    def _repr_html_(self) -> str:
        rung = [] if self.rung is None else [f"rung {self.rung}"]
        heading = f"{self.id}: {', '.join([self.category, *rung, *self.traps])}"
        return page_html(heading, self.image, self.truth)


class Dataset(Sequence[Sample]):
    """A sequence of samples, each read from disk when it is asked for."""

    def __init__(self, loaded: load.LoadedSet, part: Sequence[schema.Sample] | None = None) -> None:
        self._loaded = loaded
        self._entries = loaded.manifest.samples if part is None else part

    @property
    def path(self) -> Path:
        return self._loaded.root

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return as_json(self._loaded.manifest)

    def transcripts(self) -> Iterator[Transcript]:
        """The transcript ladder. A part of a set has those that descend from its pages."""
        for entry in self._transcripts:
            annotation = self._annotation(entry) or {}
            if "answer" not in annotation:
                raise InputError(f"{self.path / entry.annotation}: has no answer; rebuild the set.")
            yield Transcript(
                id=entry.id,
                text=self._loaded.text(entry),
                answer=annotation["answer"],
                rung=entry.rung,
                family=entry.family,
                annotation=annotation,
            )

    def __len__(self) -> int:
        return len(self._entries)

    @overload
    def __getitem__(self, index: int | str) -> Sample: ...
    @overload
    def __getitem__(self, index: slice) -> "Dataset": ...
    def __getitem__(self, index: int | str | slice) -> "Sample | Dataset":
        """A sample by its place or its id, or a part of the set."""
        if isinstance(index, slice):
            return Dataset(self._loaded, self._entries[index])
        entry = self._by_id[index] if isinstance(index, str) else self._entries[index]
        annotation = self._annotation(entry)
        return Sample(
            id=entry.id,
            path=self._loaded.path(entry.image),
            truth=self._loaded.truth(entry),
            answer=annotation.get("answer") if annotation else None,
            category=entry.category,
            document=entry.document,
            rung=entry.rung,
            family=entry.family,
            annotation=annotation,
            page=entry.page,
            pages=entry.pages,
            traps=entry.traps or (),
            twin=entry.twin,
            _set=self.path,
        )

    def __contains__(self, sample: object) -> bool:
        """Takes a sample or an id."""
        if isinstance(sample, Sample):
            return sample.id in self._by_id and self[sample.id] == sample
        return isinstance(sample, str) and sample in self._by_id

    def __iter__(self) -> Iterator[Sample]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        whole = f" of {len(self._loaded.manifest.samples):,}" * self._is_part
        transcripts = len(self._transcripts)
        return f"<Dataset {self.path}: {len(self):,}{whole} images, {transcripts:,} transcripts>"

    def _repr_html_(self) -> str:
        lines = [repr(self)[1:-1]]
        for title, counts in (
            ("Categories", Counter(entry.category for entry in self._entries)),
            ("Rungs", Counter(sorted(e.rung for e in self._entries if e.rung is not None))),
            ("Traps", Counter(trap for entry in self._entries for trap in entry.traps or ())),
        ):
            listed = [f"{name} ({count:,})" for name, count in counts.items()]
            lines += wrapped(f"{title}: {some_of(listed, 20)}") if listed else []
        spread = self[:: -(-len(self) // _THUMBNAILS) or 1]
        return thumbnails_html("\n".join(lines), [(each.id, each.image) for each in spread])

    @property
    def _is_part(self) -> bool:
        return len(self) < len(self._loaded.manifest.samples)

    @cached_property
    def _by_id(self) -> dict[str, schema.Sample]:
        return {entry.id: entry for entry in self._entries}

    @property
    def _transcripts(self) -> list[schema.Transcript]:
        every = self._loaded.manifest.transcripts
        return [entry for entry in every if not self._is_part or entry.page in self._by_id]

    def _annotation(self, entry: schema.Sample | schema.Transcript) -> dict[str, Any] | None:
        annotation = self._loaded.annotation(entry)
        return None if annotation is None else as_json(annotation)


@checked
def load_set(path: str | Path) -> Dataset:
    """Opens a set that Tashif wrote, or any folder with `images/` and `ground_truth/`."""
    return Dataset(load.load_set(Path(path).absolute()))


def folder_of(dataset: str | Path | Dataset) -> Path:
    return dataset.path if isinstance(dataset, Dataset) else Path(dataset)


def part_of(dataset: str | Path | Iterable[Sample]) -> tuple[Path, tuple[str, ...] | None]:
    """The set's folder, and the ids of the samples unless they are the whole set."""
    if isinstance(dataset, str | Path):
        return Path(dataset), None
    if isinstance(dataset, Dataset) and not dataset._is_part:
        return dataset.path, None
    try:
        if isinstance(dataset, Dataset):
            homes = dict.fromkeys((id, dataset.path) for id in dataset._by_id)
        else:
            homes = dict.fromkeys((each.id, each._set) for each in dataset if each._set)
    except ValidationError as error:  # of `checked`, which looks at each as it comes
        found = type(error.errors()[0]["input"]).__name__
        raise InputError(f"dataset should be a set or its samples, and holds a {found}.") from None
    folders = list(dict.fromkeys(folder for _, folder in homes))
    if len(folders) != 1:
        found = f"they come from {folders[0]} and {folders[1]}" if folders else "there are none"
        raise InputError(f"dataset should hold samples of one set, but {found}.")
    return folders[0], tuple(id for id, _ in homes)
