"""Finds every scan in a folder, gives each its label, and checks all of it before any work."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import regex

from tashif.dataset.polygons import joined
from tashif.dataset.schema import Source
from tashif.documents import images
from tashif.documents.ids import distinct_ids
from tashif.documents.problems import Problems
from tashif.documents.schema import Json
from tashif.errors import InputError
from tashif.scans import pdf
from tashif.scans.folder import ScanFile, ScanFolder, read_transcript
from tashif.scans.from_set import scans_of_set
from tashif.scans.pdf_text import NoTruthError, PageText, TextLines, read_text_layer
from tashif.scans.reference import ScanReference
from tashif.search.results import LocatedWord

logger = logging.getLogger(__name__)


def find_scans(
    folder: Path, answers: Mapping[str, Json] | None = None
) -> tuple[ScanReference, ...]:
    """`answers`, by document number, labels the scans whose files are named after them."""
    book = _AnswerBook(answers or {})
    if scans := scans_of_set(folder):
        return tuple(
            replace(scan, answer=book.get(scan.source.id or scan.id) or scan.answer)
            for scan in scans
        )
    files = ScanFolder(folder)
    if not files.scans:
        raise InputError(f"{folder} holds no image or PDF file.")
    problems = Problems(str(folder))
    found: list[ScanReference] = []
    for file in files.scans:
        with problems.gathered():
            found += _labelled(file, files, book)
    problems.raise_any()
    return with_safe_ids(found)


def with_safe_ids(scans: Sequence[ScanReference]) -> tuple[ScanReference, ...]:
    ids = distinct_ids([scan.id for scan in scans])
    seen: dict[str, Path] = {}
    for scan in scans:
        if scan.id in seen:
            raise InputError(f"{seen[scan.id]} and {scan.path} are both {scan.id!r}; rename one.")
        seen[scan.id] = scan.path
    return tuple(replace(scan, id=ids[scan.id]) for scan in scans)


class _AnswerBook:
    """Finds `DN/26/7` under the file name `dn-26-7`, since a name cannot hold every character."""

    def __init__(self, answers: Mapping[str, Json]) -> None:
        self.answers = answers
        self._numbers: dict[str, list[str]] = {}
        for number in answers:
            self._numbers.setdefault(self._loose(number), []).append(number)

    def get(self, stem: str) -> Json | None:
        for name in (stem, stem.rpartition("/")[2]):
            numbers = [name] if name in self.answers else self._numbers.get(self._loose(name), [])
            if len(numbers) > 1:
                raise InputError(f"{stem}: the name fits the documents {' and '.join(numbers)}.")
            if numbers:
                return self.answers[numbers[0]]
        return None

    @staticmethod
    def _loose(name: str) -> str:
        plain = regex.sub(r"\d", lambda digit: str(int(digit[0])), name.casefold())
        return "-".join(regex.findall(r"[\p{L}\p{N}]+", plain))


def _labelled(file: ScanFile, files: ScanFolder, book: _AnswerBook) -> list[ScanReference]:
    sizes = pdf.check_pdf(file.path) if pdf.is_pdf(file.path) else images.check_image(file.path)
    whole = ScanReference(
        id=file.name,
        path=file.path,
        source=Source(name="scans", id=file.name),
        pages=tuple(range(len(sizes))),
        answer=book.get(file.stem),
    )
    truths = _transcripts(file, files, len(sizes))
    if truths or not pdf.is_pdf(file.path):
        scans = _from_transcripts(whole, truths)
        reason = ""
    else:
        try:
            pages = read_text_layer(file.path)
            scans, reason = _from_text_layer(whole, pages), ""
            sizes = tuple(page.size for page in pages)
        except NoTruthError as error:
            scans, reason = [whole], f" Its own text cannot serve: {error}."
            if whole.answer:
                logger.warning("%s is scored on its answer alone.%s", file.path, reason)
    if not any(scan.truth or scan.answer for scan in scans):
        raise InputError(_unlabelled(file, bool(truths), bool(book.answers)) + reason)
    if any(
        not images.within_limits(images.stacked_size([sizes[p] for p in s.pages])) for s in scans
    ):
        raise InputError(
            f"{file.path}: its {len(sizes)} pages share one label but are too many for one image; "
            f"split the file, or give each page a transcript ({file.path.stem}-p1.txt, ...)."
        )
    if book.answers and whole.answer is None:
        logger.warning("%s is not in the records, so it is scored on its text alone.", file.path)
    return scans


def _unlabelled(file: ScanFile, empty: bool, has_records: bool) -> str:
    fault = "its transcript is empty" if empty else "no transcript"
    cure = f"write {file.path.stem}.txt beside it or in ground_truth/"
    if has_records:
        return f"{file.path}: {fault}, and no document of that name in the records; {cure}."
    return f"{file.path}: {fault}; {cure}, or give its rows with --records."


def _transcripts(file: ScanFile, files: ScanFolder, pages: int) -> list[str]:
    """One text for each page, one for the whole file, or none."""
    own = files.transcript(file.stem + file.path.suffix, file.stem)
    if own is None:
        paths = [files.transcript(f"{file.stem}-p{page + 1}") for page in range(pages)]
        if any(paths) and None in paths:
            missing = f"{file.path.stem}-p{paths.index(None) + 1}.txt"
            raise InputError(f"{file.path}: has {pages} pages, but {missing} is missing.")
        return [read_transcript(path) for path in paths if path]
    parts = [part.strip("\n") for part in read_transcript(own).removesuffix("\f").split("\f")]
    return parts if len(parts) == pages else ["\n".join(parts)]


def _from_transcripts(whole: ScanReference, truths: list[str]) -> list[ScanReference]:
    if len(truths) <= 1 or whole.answer:
        return [replace(whole, truth="\n".join(truths).strip("\n"))]
    return _each_page(whole, [replace(whole, truth=truth) for truth in truths])


def _from_text_layer(whole: ScanReference, pages: list[PageText]) -> list[ScanReference]:
    refusals = [page.refusal for page in pages]
    are_apart = len(pages) > 1 and not whole.answer
    has_text = any(page.lines for page in pages)
    if any(refusals) and not (are_apart and has_text):
        number, refusal = next((n, refusal) for n, refusal in enumerate(refusals, 1) if refusal)
        raise NoTruthError(f"page {number}: {refusal}" if len(pages) > 1 else refusal)
    if not has_text:
        raise NoTruthError("it holds no visible text")
    if are_apart:
        return _each_page(whole, [_with_lines(whole, page.lines) for page in pages], refusals)
    stacked, top = [], 0
    for page in pages:
        stacked += [
            [LocatedWord(w.text, tuple((x, y + top) for x, y in w.polygon)) for w in line]
            for line in page.lines
        ]
        top += page.size[1]
    return [_with_lines(whole, stacked)]


def _with_lines(scan: ScanReference, words: TextLines) -> ScanReference:
    lines = tuple(joined(line) for line in words)
    return replace(
        scan,
        truth="\n".join(line.text for line in lines),
        words=tuple(word for line in words for word in line),
        lines=lines,
        born_digital=True,
    )


def _each_page(
    whole: ScanReference, pages: list[ScanReference], refusals: Sequence[str] = ()
) -> list[ScanReference]:
    kept = []
    for index, page in enumerate(pages):
        if page.truth:
            kept.append(replace(page, id=f"{whole.id}-p{index + 1}", pages=(index,)))
        elif refusals and refusals[index]:
            logger.warning("%s: page %d is left out: %s.", whole.path, index + 1, refusals[index])
        else:
            logger.warning("%s: page %d has no text and is left out.", whole.path, index + 1)
    return kept
