"""What the index shows of one document."""

from dataclasses import dataclass

import regex
from markupsafe import Markup

from tashif.dataset.journal import Entry
from tashif.dataset.load import LoadedSet
from tashif.dataset.schema import Annotation, Sample, Transcript
from tashif.textops.distance import Piece, align_sequences

_TOKEN = regex.compile(r"\p{Han}|\s|[^\s\p{Han}]+")
_HYPHENATED_NUMBER = regex.compile(r"((?:[A-Za-z]+-)?\d+(?:-\d+)+)")


@dataclass(frozen=True, slots=True)
class SampleView:
    anchor: str
    sample: Sample
    truth: str
    annotation: Annotation
    reading: list[Piece]  # against what is printed


@dataclass(frozen=True, slots=True)
class TranscriptView:
    transcript: Transcript
    operators: list[str]
    text: list[Piece]  # against the reading that it descends from


@dataclass(frozen=True, slots=True)
class DocumentView:
    anchor: str
    name: str
    samples: list[SampleView]
    transcripts: list[TranscriptView]

    @property
    def is_ladder(self) -> bool:
        return len(self.samples) != 1 or bool(self.transcripts)

    @property
    def rows(self) -> list[tuple[int, list[SampleView]]]:
        """The samples of each family, with the row of the grid that they stand in."""
        families: dict[str | None, list[SampleView]] = {}
        for view in sorted(self.samples, key=lambda view: view.sample.family or ""):
            if view.sample.rung:
                families.setdefault(view.sample.family, []).append(view)
        return list(enumerate(families.values(), 1))


def document_view(loaded: LoadedSet, entry: Entry, anchor: str, name: str) -> DocumentView:
    samples = []
    for number, sample in enumerate(entry.samples):
        annotation = loaded.annotation(sample) or Annotation()
        marked = _marked(annotation.printed, annotation.reading or "")
        truth = loaded.truth(sample)
        samples.append(SampleView(f"{anchor}-{number}", sample, truth, annotation, marked))

    readings = {view.sample.id: view.annotation.reading for view in samples}
    transcripts = []
    for transcript in entry.transcripts:
        recipe = (loaded.annotation(transcript) or Annotation()).recipe
        operators = [edit.operator for edit in recipe.transcript] if recipe else []
        marked = _marked(readings.get(transcript.page or ""), loaded.text(transcript))
        transcripts.append(TranscriptView(transcript, operators, marked))
    return DocumentView(anchor, name, samples, transcripts)


def isolate_numbers(text: str) -> Markup:
    """Escapes `text`. Beside Arabic, a browser would otherwise show 2026-10-16 as 16-10-2026."""
    parts = enumerate(_HYPHENATED_NUMBER.split(text))
    isolated = Markup('<bdo dir="ltr">{}</bdo>')
    return Markup().join(isolated.format(part) if index % 2 else part for index, part in parts)


def isolate_cells(truth: str) -> Markup:
    """Escapes `truth`. Left alone, a table's neighbouring Arabic cells would swap places."""

    def row(line: str) -> Markup:
        cells = (Markup("<bdi>{}</bdi>").format(isolate_numbers(c)) for c in line.split("|"))
        return Markup("|").join(cells) if line.startswith("|") else isolate_numbers(line)

    return Markup("\n").join(map(row, truth.split("\n")))


def _marked(original: str | None, text: str) -> list[Piece]:
    """Whole words are marked: a mark inside an Arabic word is hard to see."""
    if not original:
        return [Piece("equal", text, text)] if text else []
    return align_sequences(_TOKEN.findall(original.rstrip()), _TOKEN.findall(text.rstrip()))
