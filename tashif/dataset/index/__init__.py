"""A set's index.html: plain pages without scripts, each small however large the set is."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter

from tashif.dataset.html_templates import html_templates
from tashif.dataset.index.views import document_view, isolate_cells, isolate_numbers
from tashif.dataset.journal import Entry
from tashif.dataset.load import LoadedSet
from tashif.dataset.summary import Summary

_FIRST_PAGE = "index.html"
_CONTENTS = "index/contents.html"
_INDEX_FILE = re.compile(r"index\.html|index/(contents|page-\d+)\.html")
_ENTRIES_A_PAGE = 300  # samples and transcripts
_IMAGES_A_PAGE = 150


@dataclass(frozen=True, slots=True)
class _Place:
    """Where a document stands in the index."""

    page: int
    anchor: str
    name: str
    category: str

    @property
    def link(self) -> str:
        return f"{_page_path(self.page)}#{self.anchor}"


def is_index_file(path: str) -> bool:
    return _INDEX_FILE.fullmatch(path) is not None


def index_files(
    loaded: LoadedSet, entries: Callable[[], Iterable[Entry]], summary: Summary
) -> Iterator[tuple[str, bytes]]:
    """Each page's path and content. `entries` is called twice; only one page is held at a time."""
    places = [place for place, _ in _placed(entries())]
    pages = places[-1].page if places else 1
    common = {
        "generator": loaded.manifest.generator,
        "summary": summary,
        "documents": len(places),
        "pages": pages,
        "page_path": _page_path,
        "contents": _CONTENTS,
        "category_links": {place.category: place.link for place in reversed(places)},
    }

    templates = html_templates(
        __name__, isolate_numbers=isolate_numbers, isolate_cells=isolate_cells
    )

    def drawn(template: str, path: str, **values: object) -> tuple[str, bytes]:
        up = "../" * path.count("/")
        return path, templates.get_template(template).render(common, up=up, **values).encode()

    if not places:
        yield drawn("page.html", _FIRST_PAGE, page=1, views=[])
    numbered = ((place.page, place, entry) for place, entry in _placed(entries()))
    for page, group in groupby(numbered, itemgetter(0)):
        views = [document_view(loaded, entry, at.anchor, at.name) for _, at, entry in group]
        yield drawn("page.html", _page_path(page), page=page, views=views)
    if pages > 1:
        yield drawn("contents.html", _CONTENTS, places=places)


def _placed(entries: Iterable[Entry]) -> Iterator[tuple[_Place, Entry]]:
    page, images, listed = 1, 0, 0
    filled = (entry for entry in entries if entry.samples or entry.transcripts)
    for number, entry in enumerate(filled, 1):
        if images >= _IMAGES_A_PAGE or listed >= _ENTRIES_A_PAGE:
            page, images, listed = page + 1, 0, 0
        images += len(entry.samples)
        listed += len(entry.samples) + len(entry.transcripts)
        first = (entry.samples or entry.transcripts)[0]
        yield _Place(page, f"d{number}", first.document or first.id, first.category or ""), entry


def _page_path(page: int) -> str:
    return _FIRST_PAGE if page == 1 else f"index/page-{page}.html"
