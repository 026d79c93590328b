"""The pages of one document, evaluated as one sample."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tashif.dataset.hashes import sha256
from tashif.dataset.schema import Sample
from tashif.documents.schema import Schema, joined
from tashif.errors import InputError
from tashif.messages import counted
from tashif.progress import Progress
from tashif.scoring.outcomes import Labels, child
from tashif.scoring.printed import PrintedLine


class WholeDocument(Sample):
    """It has the details of its first page."""

    members: tuple[Sample, ...]


def whole_documents(samples: Sequence[Sample], progress: Progress) -> list[Sample]:
    """The pages that share a document, a family and a rung. A single page stays as it is.

    Traps are set page by page, so a trapped page or a twin is no part of a longer document.
    """
    groups: dict[object, list[Sample]] = {}
    twins = {sample.twin for sample in samples}
    for sample in samples:
        is_single = (sample.pages or 1) == 1 or sample.traps or sample.id in twins
        key = sample.id if is_single else (sample.document, sample.family, sample.rung)
        groups.setdefault(key, []).append(sample)
    found = []
    for group in groups.values():
        first, *others = pages = sorted(group, key=lambda sample: sample.page or 1)
        if [page.page or 1 for page in pages] != list(range(1, (first.pages or 1) + 1)):
            continue
        details: dict[str, Any] = {
            "id": f"{first.id}-whole",
            "sha256": sha256("".join(page.sha256 for page in pages).encode()),
            "page": None,
            "languages": tuple(dict.fromkeys(n for page in pages for n in page.languages or ())),
            "writing": tuple(name for page in pages for name in page.writing or ()),
        }
        found.append(
            WholeDocument(**dict(first) | details, members=tuple(pages)) if others else first
        )
    if not found:
        raise InputError(
            "No document has all its pages in one family and rung. Leave out --whole-documents."
        )
    if left_out := len(groups) - len(found):
        progress.note(
            f"Left out {counted(left_out, 'group')} of pages, in whose family and rung the "
            "document is not complete."
        )
    return found


def merged_labels(pages: Sequence[Labels], schema: Schema) -> Labels:
    """Rows are joined in the order of the pages, and any other value is the first one given."""
    moves: dict[tuple[int, str], str] = {}  # a page's own path, and the whole document's

    def merged(nodes: list[tuple[int, str, Any]], part: Schema, path: str) -> Any:
        if part.rows:
            rows = [
                (page, joined(own, number), row)
                for page, own, node in nodes
                for number, row in enumerate(node if isinstance(node, list) else ())
            ]
            return [merged([row], part.rows, joined(path, n)) for n, row in enumerate(rows)]
        if part.properties:
            return {
                key: merged(
                    [(page, joined(own, key), child(node, key)) for page, own, node in nodes],
                    each,
                    joined(path, key),
                )
                for key, each in part.properties.items()
            }
        given = [node for *_, node in nodes if node is not None]
        value = min(given, key=lambda node: node == "", default=None)
        moves.update({(page, own): path for page, own, node in nodes if node == value})
        return value

    answer = merged([(n, "", page.answer) for n, page in enumerate(pages)], schema, "")
    lines: list[PrintedLine] = [
        [replace(field, path=moves.get((number, field.path), "")) for field in line]
        for number, page in enumerate(pages)
        for line in page.lines
    ]
    return Labels(answer, schema, lines, "\n".join(page.text for page in pages))
