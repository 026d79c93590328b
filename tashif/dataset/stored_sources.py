"""Each document's source as the set keeps it, so that its samples can be made again."""

from dataclasses import replace
from functools import cached_property

from pydantic import TypeAdapter

from tashif.dataset.bundle import Bundle
from tashif.dataset.load import LoadedSet
from tashif.dataset.paths import is_inside
from tashif.dataset.schema import CATALOGUE, Record
from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Document
from tashif.errors import InputError
from tashif.messages import some_of
from tashif.render.look import DEFAULT_LOOK, Look
from tashif.render.stock import builtin_stock, not_built_in
from tashif.search.sources import DrawnSource, PageSource, ScanSource

LOOK = "look.json"


class StoredSource(Record):
    """Either a document to draw, or a scan whose pixels are in the file `image`."""

    document: Document | None = None
    scan: ScanSource | None = None
    image: str | None = None


_STORED, _CATALOGUE, _LOOK = TypeAdapter(StoredSource), TypeAdapter(Catalogue), TypeAdapter(Look)


def source_path(document: str) -> str:
    return f"sources/{document}.json"


def shared_files(catalogue: Catalogue | None, look: Look | None) -> dict[str, bytes]:
    """What all documents of a set have in common, kept once. Scans have no look."""
    files = {} if catalogue is None else {CATALOGUE: _CATALOGUE.dump_json(catalogue) + b"\n"}
    if look is not None:
        files[LOOK] = _LOOK.dump_json(replace(look, stock=builtin_stock())) + b"\n"
    return files


def store_source(bundle: Bundle, source: PageSource) -> None:
    """Call it after adding the samples: a scan's pixels are then in the bundle as rung 0."""
    if isinstance(source, DrawnSource):
        stored = StoredSource(document=source.document)
    else:
        image = next(path for path, content in bundle.files.items() if content == source.image)
        stored = StoredSource(scan=replace(source, image=b""), image=image)
    content = stored.model_dump_json(exclude_defaults=True)
    bundle.add_file(source_path(source.id), content.encode() + b"\n")


class StoredSources:
    def __init__(self, loaded: LoadedSet) -> None:
        self._loaded = loaded

    @cached_property
    def _look(self) -> Look:
        has_look = LOOK in self._loaded.manifest.files
        look = self._loaded.parsed(LOOK, _LOOK) if has_look else DEFAULT_LOOK
        if unknown := not_built_in(look.stock):
            raise InputError(
                f"{self._loaded.root / LOOK}: the set was drawn by a newer Tashif, with "
                f"{some_of(unknown)}. Upgrade to replay it."
            )
        return look

    def has(self, document: str | None) -> bool:
        return document is not None and source_path(document) in self._loaded.manifest.files

    def load(self, document: str) -> PageSource:
        stored = self._loaded.parsed(source_path(document), _STORED)
        if stored.document and self._loaded.catalogue:
            return DrawnSource(stored.document, self._look, self._loaded.catalogue)
        if stored.scan and stored.image and is_inside(stored.image):
            return replace(stored.scan, image=self._loaded.file(stored.image))
        raise InputError(
            f"{self._loaded.root / source_path(document)}: holds neither a scan with its image, "
            "nor a document with the set's catalogue."
        )


def load_source(loaded: LoadedSet, document: str | None) -> PageSource | None:
    """The source behind `Sample.document`; None for samples that were imported or included."""
    sources = StoredSources(loaded)
    return sources.load(document) if document and sources.has(document) else None
