"""Writes a set in a format that other tools read. The output appears whole or not at all."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tashif.dataset.formats import SPLITS
from tashif.dataset.load import load_set
from tashif.dataset.paths import files_under
from tashif.dataset.schema import Sample
from tashif.errors import InputError
from tashif.exporters import chat, coco, hugging_face, paddleocr, page_xml, tesstrain
from tashif.exporters.page import ExportJob, ExportPage, File, Task, export_page
from tashif.exporters.staging import staged
from tashif.progress import SILENT, Progress


@dataclass(frozen=True, slots=True)
class Exporter:
    files: Callable[[Iterable[ExportPage], ExportJob], Iterator[File]]
    takes: Callable[[ExportPage], bool]
    needs: str  # what a page that it does not take lacks
    has_splits: bool = False


@dataclass(frozen=True, slots=True)
class Exported:
    samples: int
    files: int
    left_out: int


def _has_label(page: ExportPage) -> bool:
    return bool(page.text or page.answer)


def _has_boxes(page: ExportPage) -> bool:
    return bool(page.regions)


FORMATS = {
    "imagefolder": Exporter(hugging_face.imagefolder, _has_label, "label", has_splits=True),
    "donut": Exporter(hugging_face.donut, _has_label, "label", has_splits=True),
    "tesstrain": Exporter(tesstrain.files, lambda page: bool(page.plain_lines), "line boxes"),
    "paddleocr": Exporter(paddleocr.files, _has_boxes, "boxes"),
    "coco": Exporter(coco.files, _has_boxes, "boxes"),
    "page": Exporter(page_xml.files, lambda page: bool(page.regions or page.text), "text"),
    "chat": Exporter(chat.files, chat.has_transcript, "usable text", has_splits=True),
}
_CHAT_OF_ANSWERS = Exporter(chat.files, chat.has_answer, "answer as printed", has_splits=True)


def export_set(
    format: str,
    source: Path,
    out: Path,
    *,
    split: str | None = None,
    task: Task | None = None,
    prompt: str | None = None,
    only: Collection[str] | None = None,
    progress: Progress = SILENT,
) -> Exported:
    """`split` names the folder in the formats that have splits. `only` holds samples' ids."""
    if format not in FORMATS:
        raise InputError(f"{format!r} cannot be exported. Use {', '.join(FORMATS)}.")
    if format != "chat" and (task, prompt) != (None, None):
        raise InputError("--task and --prompt are for the chat format only.")
    chosen = _CHAT_OF_ANSWERS if task == "extract" else FORMATS[format]
    job = ExportJob(task or "ocr", prompt)
    if split is not None and (split not in SPLITS or not chosen.has_splits):
        raise InputError(f"--split is one of {', '.join(SPLITS)}, for chat, imagefolder and donut.")
    loaded = load_set(source)
    if out.resolve().is_relative_to(loaded.root.resolve()):
        raise InputError(f"{out} is inside the set; name a folder outside it.")
    target = out / (split or "train") if chosen.has_splits else out
    _refuse_occupied(out, target)

    samples = [each for each in loaded.manifest.samples if only is None or each.id in only]
    loaded.check_hashes(samples, progress)
    taken: list[Sample] = []

    def pages() -> Iterator[ExportPage]:
        for sample in progress.track(samples, "samples", len(samples)):
            if chosen.takes(page := export_page(loaded, sample)):
                taken.append(sample)
                yield page
        if not taken:
            raise InputError(f"No sample of {source} has the {chosen.needs} that {format} needs.")

    def files() -> Iterator[File]:
        yield from chosen.files(pages(), job)
        credits = sorted({_credit(sample) for sample in taken if sample.source.credit})
        if lines := [*job.notes, *credits]:
            # Hugging Face's loaders ignore a file of this name, and no other.
            yield "README.md", "".join(f"- {line}\n" for line in lines).encode()

    count = _write_whole(target, files())
    for note in job.notes:
        progress.note(note)
    if left_out := len(samples) - len(taken):
        progress.note(f"{left_out} samples have no {chosen.needs} and are left out.")
    if any(sample.case_blind for sample in taken):
        progress.note("Some labels are in capitals whatever is printed; mind that when training.")
    return Exported(len(taken), count, left_out)


def _credit(sample: Sample) -> str:
    return ". ".join(filter(None, (sample.source.credit, sample.source.licence)))


def _refuse_occupied(out: Path, target: Path) -> None:
    """Other splits may stand beside the new one."""
    if out.is_file() or target.is_file():
        raise InputError(f"{out} is a file. Name a new or empty folder.")
    allowed = set(SPLITS) - {target.name} if target != out else set()
    present = files_under(out) if out.is_dir() else []
    if others := [path for path in present if path.partition("/")[0] not in allowed]:
        raise InputError(f"{out} already holds {others[0]}. Name a new or empty folder.")


def _write_whole(target: Path, files: Iterable[File]) -> int:
    count = 0
    try:
        with staged(target) as staging:
            for name, content in files:
                path = staging / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
                count += 1
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}.") from error
    return count
