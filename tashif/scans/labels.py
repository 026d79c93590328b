"""Gives one file its label: from a transcript, from its own text, or from an answer."""

import logging
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace

import regex

from tashif.dataset.polygons import as_line
from tashif.dataset.schema import Source
from tashif.documents import images
from tashif.documents.schema import Json
from tashif.errors import InputError
from tashif.scans import pdf
from tashif.scans.answer_files import AnswerFiles
from tashif.scans.folder import ScanFile, ScanFolder, read_transcript
from tashif.scans.pdf_text import NoTruthError, PageText, TextLines, read_text_layer
from tashif.scans.reference import ScanReference
from tashif.search.results import LocatedWord

logger = logging.getLogger(__name__)


def loose_name(name: str) -> str:
    """Without its case, its punctuation and the script of its digits."""
    plain = regex.sub(r"\d", lambda digit: str(int(digit[0])), name.casefold())
    return "-".join(regex.findall(r"[\p{L}\p{N}]+", unicodedata.normalize("NFC", plain)))


class AnswerBook:
    """Finds `DN/26/7` under the file name `dn-26-7`, since a name cannot hold every character."""

    def __init__(self, answers: Mapping[str, Json]) -> None:
        self.answers = answers
        self.are_files = isinstance(answers, AnswerFiles)  # or else records
        self._numbers: dict[str, list[str]] = {}
        for number in answers:
            self._numbers.setdefault(loose_name(number), []).append(number)

    def get(self, stem: str) -> Json | None:
        for name in (stem, stem.rpartition("/")[2]):
            numbers = [name] if name in self.answers else self._numbers.get(loose_name(name), [])
            if len(numbers) > 1:
                raise InputError(f"{stem}: the name fits the documents {' and '.join(numbers)}.")
            if numbers:
                return self.answers[numbers[0]]
        return None

    def answered(self, scan: ScanReference) -> ScanReference:
        answer = self.get(scan.source.id or scan.id)
        return replace(scan, answer=answer, schema=None) if answer else scan


def labelled_scans(file: ScanFile, files: ScanFolder, book: AnswerBook) -> list[ScanReference]:
    sizes = pdf.check_pdf(file.path) if pdf.is_pdf(file.path) else images.check_image(file.path)
    whole = ScanReference(
        id=file.name,
        path=file.path,
        source=Source(name="scans", id=file.name),
        pages=tuple(range(len(sizes))),
        answer=book.get(file.stem),
    )
    truths, reason = _transcripts(file, files, len(sizes)), ""
    is_by_page = book.are_files and whole.answer is not None
    if is_by_page and (len(truths) != 1 or len(sizes) == 1):
        scans = [_by_page(whole, truths)]
    elif truths or not pdf.is_pdf(file.path):
        scans = _from_transcripts(whole, truths)
    else:
        try:
            pages = read_text_layer(file.path)
            scans = _from_text_layer(whole, pages)
            sizes = tuple(page.size for page in pages)
        except NoTruthError as error:
            scans, reason = [whole], f" Its own text cannot serve: {error}."
            if whole.answer:
                logger.warning("%s is scored on its answer alone.%s", file.path, reason)
    if not any(scan.truth or scan.answer for scan in scans):
        raise InputError(_unlabelled(file, bool(truths), book) + reason)
    stacks = (images.stacked_size([sizes[p] for p in s.pages]) for s in scans if not s.parts)
    if not all(map(images.within_limits, stacks)):
        raise InputError(
            f"{file.path}: its {len(sizes)} pages share one label but are too many for one image; "
            f"split the file, or give each page a transcript ({file.path.stem}-p1.txt, ...)."
        )
    if book.answers and whole.answer is None:
        lack = "has no answer" if book.are_files else "is not in the records"
        logger.warning("%s %s, so it is scored on its text alone.", file.path, lack)
    return scans


def _unlabelled(file: ScanFile, empty: bool, book: AnswerBook) -> str:
    fault = "its transcript is empty" if empty else "no transcript"
    cure = f"write {file.path.stem}.txt beside it or in ground_truth/"
    if book.are_files:
        return f"{file.path}: {fault}, and no answer; write {file.path.stem}.json in their folder."
    if book.answers:
        return f"{file.path}: {fault}, and no document of that name in the records; {cure}."
    return f"{file.path}: {fault}; {cure}, or give its values with --answers or --records."


def _by_page(whole: ScanReference, truths: Sequence[str]) -> ScanReference:
    """With a part for each page that is not blank, among which its answer is then shared."""
    parts = [replace(whole, pages=(index,)) for index in whole.pages]
    if truths:
        parts = [replace(part, truth=truth) for part, truth in zip(parts, truths, strict=True)]
        parts = [part for part in parts if part.truth] or parts
    elif pdf.is_pdf(whole.path):
        pages = read_text_layer(whole.path)
        for number, page in enumerate(pages, 1):
            if page.refusal:
                message = "%s: page %d is scored on its answer alone: %s."
                logger.warning(message, whole.path, number, page.refusal)
        parts = [
            _with_layer(part, page) if page.lines else part
            for part, page in zip(parts, pages, strict=True)
            if page.lines or page.refusal
        ] or parts
    return parts[0] if len(parts) == 1 else replace(whole, parts=tuple(parts))


def _transcripts(file: ScanFile, files: ScanFolder, pages: int) -> list[str]:
    """One text for each page, one for the whole file, or none."""
    own = files.transcript(file.stem + file.path.suffix, file.stem)
    if own is None:
        paths = [files.transcript(f"{file.stem}-p{page + 1}") for page in range(pages)]
        if any(paths) and None in paths:
            missing = f"{file.path.stem}-p{paths.index(None) + 1}.txt"
            raise InputError(f"{file.path}: has {pages} pages, but {missing} is missing.")
        return [read_transcript(path) for path in paths if path]
    text = read_transcript(own)
    parts = [part.strip("\n") for part in text.removesuffix("\f").split("\f")]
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
        return _each_page(whole, [_with_layer(whole, page) for page in pages], refusals)
    if len(pages) == 1:
        return [_with_layer(whole, pages[0])]
    stacked, top = [], 0
    for page in pages:
        stacked += [
            [LocatedWord(w.text, tuple((x, y + top) for x, y in w.polygon)) for w in line]
            for line in page.lines
        ]
        top += page.size[1]
    return [_with_lines(whole, stacked)]


def _with_layer(scan: ScanReference, page: PageText) -> ScanReference:
    return replace(_with_lines(scan, page.lines), layer=page)


def _with_lines(scan: ScanReference, words: TextLines) -> ScanReference:
    lines = tuple(as_line(line) for line in words)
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
