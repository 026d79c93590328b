"""A split of a Hugging Face image folder, with plain columns or with Donut's."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tashif.exporters.page import ExportJob, ExportPage, File, json_line


def imagefolder(pages: Iterable[ExportPage], job: ExportJob) -> Iterator[File]:
    return _folder(pages, _plain_columns)


def donut(pages: Iterable[ExportPage], job: ExportJob) -> Iterator[File]:
    return _folder(pages, _donut_columns)


def _folder(
    pages: Iterable[ExportPage], columns: Callable[[ExportPage], dict[str, Any]]
) -> Iterator[File]:
    rows = []
    for page in pages:
        yield page.file_name, page.image
        rows.append(json_line({"file_name": page.file_name, **columns(page)}) + "\n")
    yield "metadata.jsonl", "".join(rows).encode()


def _plain_columns(page: ExportPage) -> dict[str, Any]:
    """No value is null and nested ones are JSON text, so that all rows have one schema."""
    sample, answer = page.sample, page.answer
    return {
        "id": sample.id,
        "text": page.text,
        "answer": json_line(answer) if answer else "",
        "category": sample.category,
        "document": sample.document or sample.id,
        "rung": sample.rung or 0,
        "family": sample.family or "",
        "source": sample.source.name,
    }


def _donut_columns(page: ExportPage) -> dict[str, Any]:
    return {"ground_truth": json_line({"gt_parse": page.answer or {"text_sequence": page.text}})}
