"""A set on disk, opened for reading."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from PIL import Image

from tashif.api.arguments import checked
from tashif.api.values import Transcript, as_json
from tashif.dataset import load, schema
from tashif.documents.images import open_image
from tashif.errors import InputError


@dataclass(frozen=True, kw_only=True)
class Sample:
    """One image of a set with its label. What the set does not record is None."""

    id: str
    path: Path
    truth: str = field(repr=False)
    answer: dict[str, Any] | None = field(repr=False)
    category: str
    document: str | None
    rung: int | None
    family: str | None
    annotation: dict[str, Any] | None = field(repr=False)

    @property
    def image(self) -> Image.Image:
        """Upright and in RGB, decoded anew each time."""
        return open_image(self.path).convert("RGB")


class Dataset:
    """A sequence of samples, each read from disk when it is asked for."""

    def __init__(self, loaded: load.LoadedSet) -> None:
        self._loaded = loaded

    @property
    def path(self) -> Path:
        return self._loaded.root

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return as_json(self._loaded.manifest)

    def transcripts(self) -> Iterator[Transcript]:
        """The transcript ladder."""
        for entry in self._loaded.manifest.transcripts:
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
        return len(self._loaded.manifest.samples)

    def __getitem__(self, index: int) -> Sample:
        if isinstance(index, slice):
            raise TypeError("A Dataset takes whole numbers. Use itertools.islice for a part.")
        entry = self._loaded.manifest.samples[index]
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
        )

    def __iter__(self) -> Iterator[Sample]:
        return (self[index] for index in range(len(self)))

    def __repr__(self) -> str:
        transcripts = len(self._loaded.manifest.transcripts)
        return f"<Dataset {self.path}: {len(self):,} images, {transcripts:,} transcripts>"

    def _annotation(self, entry: schema.Sample | schema.Transcript) -> dict[str, Any] | None:
        annotation = self._loaded.annotation(entry)
        return None if annotation is None else as_json(annotation)


@checked
def load_set(path: str | Path) -> Dataset:
    """Opens a set that Tashif wrote, or any folder with `images/` and `ground_truth/`."""
    return Dataset(load.load_set(Path(path).absolute()))


def folder_of(dataset: str | Path | Dataset) -> Path:
    return dataset.path if isinstance(dataset, Dataset) else Path(dataset)
