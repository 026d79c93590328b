"""Each document's source as the set keeps it, so that its samples can be made again."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter

from tashif.dataset.bundle import Bundle
from tashif.dataset.hashes import sha256
from tashif.dataset.load import LoadedSet
from tashif.dataset.paths import is_inside
from tashif.dataset.schema import CATALOGUE, Record, Sample
from tashif.documents.catalogue import Catalogue
from tashif.documents.model import Document
from tashif.errors import InputError
from tashif.render.assets import Asset
from tashif.search.pdf_source import PdfSource
from tashif.search.sources import DrawnSource, PageSource, ScanSource

ASSETS = "assets.json"
LOOK = "look.json"  # in format version 1


class StoredSource(Record):
    """Either a paginated document to draw, or a scan whose pixels are in the file `image`."""

    tree: Document | None = None
    scan: ScanSource | None = None
    pdf: PdfSource | None = None  # in place of `scan`
    image: str | None = None
    later: tuple["StoredSource", ...] = ()  # a scan's further pages
    document: dict[str, Any] | None = None  # in format version 1, in place of `tree`


_STORED, _CATALOGUE = TypeAdapter(StoredSource), TypeAdapter(Catalogue)
_ASSETS = TypeAdapter(tuple[Asset, ...])


def source_path(document: str) -> str:
    return f"sources/{document}.json"


def shared_files(catalogue: Catalogue | None, assets: tuple[Asset, ...] = ()) -> dict[str, bytes]:
    """What all documents of a set have in common, kept once."""
    files = {} if catalogue is None else {CATALOGUE: _CATALOGUE.dump_json(catalogue) + b"\n"}
    return files | ({ASSETS: _ASSETS.dump_json(assets) + b"\n"} if assets else {})


def store_source(bundle: Bundle, source: PageSource, *later: PageSource) -> None:
    """Call it after adding the samples: a scan's pixels are then in the bundle as rung 0."""

    def stored_page(page: PageSource) -> StoredSource:
        assert isinstance(page, ScanSource | PdfSource)  # no set is made from an old one's trees
        digest = sha256(page.image)
        image = next(sample.image for sample in bundle.samples if sample.sha256 == digest)
        if isinstance(page, PdfSource):
            return StoredSource(pdf=replace(page, image=b""), image=image)
        return StoredSource(scan=replace(page, image=b""), image=image)

    if isinstance(source, DrawnSource):
        stored = StoredSource(tree=source.document)
    else:
        stored = stored_page(source).model_copy(update={"later": tuple(map(stored_page, later))})
    content = stored.model_dump_json(exclude_defaults=True)
    bundle.add_file(source_path(source.id), content.encode() + b"\n")


class StoredSources:
    def __init__(self, loaded: LoadedSet) -> None:
        self._loaded = loaded

    @cached_property
    def _assets(self) -> tuple[Asset, ...]:
        return self._loaded.parsed(ASSETS, _ASSETS) if ASSETS in self._loaded.manifest.files else ()

    def has(self, document: str | None) -> bool:
        return document is not None and source_path(document) in self._loaded.manifest.files

    def load(self, document: str, page: int = 1) -> PageSource:
        loaded, path = self._loaded, source_path(document)
        stored = loaded.parsed(path, _STORED)
        if stored.tree and loaded.catalogue and 0 < page <= len(stored.tree.pages):
            return DrawnSource(stored.tree, self._assets, loaded.catalogue, page)
        if 1 < page <= len(stored.later) + 1:
            stored = stored.later[page - 2]
        if (scan := stored.scan or stored.pdf) and stored.image and is_inside(stored.image):
            return replace(scan, image=loaded.file(stored.image))
        if stored.document and loaded.catalogue:
            from tashif.frozen.source import LOOK_FILE, SOURCE_FILE, FrozenSource

            old = loaded.parsed(path, SOURCE_FILE).document
            return FrozenSource(old, loaded.parsed(LOOK, LOOK_FILE), loaded.catalogue)
        raise InputError(
            f"{loaded.root / path}: holds neither a scan with its image, nor page {page} of a "
            "document with the set's catalogue."
        )


def load_source(loaded: LoadedSet, sample: Sample) -> PageSource | None:
    """The sample's page; None for samples that were imported or included."""
    sources, document = StoredSources(loaded), sample.document
    return sources.load(document, sample.page or 1) if document and sources.has(document) else None
