"""A set's index.html. Its data stands in small files beside it, however large the set is."""

import re
from collections.abc import Iterable, Iterator

from tashif.dataset.journal import Entry
from tashif.dataset.load import LoadedSet
from tashif.dataset.shown import entry_details, entry_row, shown_annotation
from tashif.dataset.summary import Summary
from tashif.messages import counted
from tashif.viewer.marked_text import MarkedText
from tashif.viewer.page import DETAILS_IN_PART, ROWS_IN_LIST, Json, part_file, viewer_page

INDEX = "index.html"

_FOLDER = "index"
# The HTML pages in the folder are an earlier version's.
_INDEX_FILE = re.compile(r"index\.html|index/((rows|details)-\d+\.js|(contents|page-\d+)\.html)")
_SKIPPED_SHOWN = 200


def is_index_file(path: str) -> bool:
    return _INDEX_FILE.fullmatch(path) is not None


def index_files(
    loaded: LoadedSet, entries: Iterable[Entry], summary: Summary
) -> Iterator[tuple[str, bytes]]:
    """Each file's path and content. Only one part is held at a time."""
    lists, details = _Parts("rows", ROWS_IN_LIST), _Parts("details", DETAILS_IN_PART)
    documents = 0
    for entry in entries:
        documents += bool(entry.samples or entry.transcripts)
        for row, shown in _shown(loaded, entry):
            yield from lists.add(row)
            yield from details.add(shown)
    yield from lists.flush()
    yield from details.flush()

    generator = loaded.manifest.generator
    seed = "" if generator.seed is None else f" with seed {generator.seed}"
    counts = {"document": documents, "image": summary.samples, "transcript": summary.transcripts}
    subtitle = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
    head = {
        "root": "",
        "partsFolder": _FOLDER,
        "lists": lists.written,
        "documents": documents,
        "samples": summary.samples + summary.transcripts,
        "skipped": summary.skip_reasons[:_SKIPPED_SHOWN],
        "skippedCount": len(summary.skipped),
    }
    subtitle = (
        f"{subtitle or 'Nothing'}, made by tashif {generator.command}{seed}. "
        "For a model's scores on it, run tashif eval with --report."
    )
    yield INDEX, viewer_page("tashif index", "Tashif set", subtitle, head, [])


def _shown(loaded: LoadedSet, entry: Entry) -> Iterator[tuple[Json, Json]]:
    readings = {}
    for sample in entry.samples:
        annotation = shown_annotation(loaded, sample)
        truth = MarkedText.of_markup(loaded.truth(sample))
        details = entry_details(sample, annotation, truth) | {"truth": truth.blocks()}
        if annotation.reading:
            readings[sample.id] = annotation.reading
            read = _marked(annotation.reading, annotation.printed)
            details["readings"] = [{"title": "the search's reading", "text": read.blocks()}]
        yield entry_row(sample, annotation), details
    for transcript in entry.transcripts:
        annotation = shown_annotation(loaded, transcript)
        origin = readings.get(transcript.page or "")
        text = _marked(loaded.text(transcript), origin)
        title = f"transcript, marked where it differs from the reading of {transcript.page}"
        reading = {"title": title if origin else "transcript", "text": text.blocks()}
        details = entry_details(transcript, annotation, text) | {"readings": [reading]}
        yield entry_row(transcript, annotation), details


def _marked(text: str, original: str | None) -> MarkedText:
    marked = MarkedText.of_plain(text)
    if original:
        MarkedText.of_plain(original).mark_against(marked)
    return marked


class _Parts:
    """Numbered files of one kind, each given out as soon as it is full."""

    def __init__(self, kind: str, size: int) -> None:
        self._kind, self._size = kind, size
        self._held: list[Json] = []
        self.written = 0

    def add(self, item: Json) -> Iterator[tuple[str, bytes]]:
        self._held.append(item)
        if len(self._held) == self._size:
            yield from self.flush()

    def flush(self) -> Iterator[tuple[str, bytes]]:
        if self._held:
            name = f"{self._kind}-{self.written}"
            yield f"{_FOLDER}/{name}.js", part_file(name, self._held)
            self._held, self.written = [], self.written + 1
