"""What is evaluated: a set's images or its transcripts, each with what it should be read as."""

from collections.abc import Sequence
from dataclasses import dataclass

from pydantic import TypeAdapter

from tashif.dataset import images
from tashif.dataset.hashes import sha256
from tashif.dataset.load import LoadedSet
from tashif.dataset.schema import Sample, Transcript
from tashif.documents.model import Answer
from tashif.documents.problems import Problems
from tashif.errors import InputError
from tashif.evaluate.results import Inputs, Task
from tashif.ocr.engines.pictures import open_picture
from tashif.progress import Progress

Entry = Sample | Transcript


@dataclass(frozen=True, slots=True)
class Expected:
    truth: str | None  # None where only the answer is scored
    answer: Answer | None = None
    key_values: dict[str, str] | None = None  # an imported set's own fields, in place of an answer

    @property
    def has_values(self) -> bool:
        return self.answer is not None or bool(self.key_values)


@dataclass(frozen=True, slots=True)
class _Labels:
    """The part of an annotation that is scored. Its polygons take far longer to read."""

    answer: Answer | None = None
    key_values: dict[str, str] | None = None


_LABELS = TypeAdapter(_Labels)


def choose_entries(
    loaded: LoadedSet, task: Task, inputs: Inputs | None
) -> tuple[Inputs, Sequence[Entry]]:
    manifest = loaded.manifest
    chosen = inputs or ("images" if manifest.samples or not manifest.transcripts else "transcripts")
    if chosen == "transcripts" and task != "extract":
        raise InputError("Transcripts are already text: score them with --task extract.")
    entries: Sequence[Entry] = manifest.samples if chosen == "images" else manifest.transcripts
    if not entries:
        raise InputError(f"{loaded.root} has no {chosen}.")
    if task == "extract":
        entries = [entry for entry in entries if read_expected(loaded, entry, task).has_values]
        if not entries:
            raise InputError(
                f"{loaded.root} has no answers, so --task extract has nothing to score. "
                "Use --task ocr."
            )
    return chosen, entries


def read_expected(loaded: LoadedSet, entry: Entry, task: Task) -> Expected:
    labels = loaded.parsed(entry.annotation, _LABELS) if entry.annotation else _Labels()
    truth = None
    if task == "ocr" and isinstance(entry, Sample) and not entry.answer_only:
        truth = loaded.truth(entry)
    filled = {key: value for key, value in (labels.key_values or {}).items() if value.strip()}
    return Expected(truth, labels.answer, filled or None)


def read_input(loaded: LoadedSet, entry: Entry) -> bytes | str:
    """The file as it is. Only a page that a viewer would turn, stretch or join is encoded anew."""
    if isinstance(entry, Transcript):
        return loaded.text(entry)
    content = loaded.image(entry)
    if loaded.is_ours:
        return content
    picture = open_picture(content)
    # Asking a PNG for its EXIF data decodes it.
    has_exif = picture.format != "PNG" or "exif" in picture.info
    if picture.format != "TIFF" and (not has_exif or images.is_upright(picture)):
        return content
    path = loaded.path(entry.image)
    sizes = images.check_image(path)
    if sizes == (picture.size,) and images.is_upright(picture):
        return content
    return images.png_bytes(images.stack([images.open_image(path, n) for n in range(len(sizes))]))


def input_hash(content: bytes | str) -> str:
    return sha256(content.encode() if isinstance(content, str) else content)


def check_files(
    loaded: LoadedSet, entries: Sequence[Entry], task: Task, progress: Progress
) -> None:
    """Find every unreadable file now, and not after hours of a model's time."""
    problems = Problems(str(loaded.root))
    for entry in progress.track(entries, "checking", len(entries)):
        try:
            read_expected(loaded, entry, task)
            if isinstance(entry, Transcript):
                loaded.text(entry)
                continue
            sizes = images.check_image(loaded.path(entry.image))
            if not images.within_limits(images.stacked_size(sizes)):
                problems.add(
                    f"{entry.image}: its {len(sizes)} pages are too many to join; split it."
                )
        except InputError as error:
            problems.add(str(error))
    problems.raise_any()


def languages_of(entry: Entry) -> tuple[str, ...]:
    return (entry.languages or ()) if isinstance(entry, Sample) else ()
