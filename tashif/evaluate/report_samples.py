"""Each sample of a report as the viewer takes it: its row, its details, its faults, its image."""

import base64
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from PIL import Image

from tashif.dataset.load import LoadedSet
from tashif.dataset.schema import Annotation, Sample, Transcript
from tashif.dataset.shown import entry_details, entry_row, shown_annotation
from tashif.documents import images
from tashif.errors import InputError
from tashif.evaluate import wording
from tashif.evaluate.cases import pages_of
from tashif.evaluate.compare import changed_values
from tashif.evaluate.findings import field_of
from tashif.evaluate.results import Mistake, Result, SampleResult
from tashif.evaluate.rises import error_of, is_by_text
from tashif.evaluate.scored_set import ScoredSet
from tashif.progress import Progress
from tashif.textops.normal_forms import fold_case, fold_characters
from tashif.viewer.marked_text import MarkedText
from tashif.viewer.page import DETAILS_IN_PART, ROWS_IN_LIST, Json, present, stored_part

# A report links to the set's images, and holds copies of the worst pages for when it is sent on.
_COPIES_BYTES = 8 << 20
_MOST_COPIES = 150
_SMALL_FILE_BYTES = 150_000
_COPY_SIDE = 1400
_ROW_KEYS = {"id", "document", "category", "rung", "family", "page", "pages", "traps", "twin"}


class ShownSamples:
    def __init__(
        self, results: Sequence[Result], scored: ScoredSet | None, *, is_comparison: bool
    ) -> None:
        by_id = [{sample.id: sample for sample in result.samples} for result in results]
        self._samples = [[each[first.id] for each in by_id] for first in results[0].samples]
        self._protocol = results[0].protocol
        self._by_text = is_by_text(results[0].samples)
        self._scored = scored
        self._is_comparison = is_comparison
        self._fold = lru_cache(maxsize=1 << 16)(self._folded)
        self.lists = len(range(0, len(self._samples), ROWS_IN_LIST))

    def parts(self, progress: Progress, pictured: Sequence[str]) -> Iterator[tuple[str, str]]:
        """All that the page stores. The images of `pictured` are copied first."""
        rows: list[Json] = []
        details: list[Json] = []
        faults: list[Json] = []
        for place, samples in enumerate(
            progress.track(self._samples, "report", len(self._samples))
        ):
            row, shown = self._shown(samples)
            rows.append(row)
            details.append(shown)
            faults += _faults(place, samples[0], shown["values"])
            if len(details) == DETAILS_IN_PART or len(rows) == len(self._samples):
                yield stored_part(f"details-{place // DETAILS_IN_PART}", details)
                details = []
        yield stored_part("faults", faults)
        yield from self._copies(rows, pictured)  # which notes each image's size in its row
        for number in range(self.lists):
            yield stored_part(f"rows-{number}", rows[number * ROWS_IN_LIST :][:ROWS_IN_LIST])

    def _shown(self, samples: Sequence[SampleResult]) -> tuple[Json, Json]:
        first, truth, case_blind = samples[0], None, self._protocol.case_blind
        row = present(first.model_dump(include={*_ROW_KEYS, "writing", "effects"}))
        details: Json = {"values": []}
        if self._scored:
            loaded, entry = self._scored.loaded, self._scored.entries[first.id]
            pages = pages_of(entry)
            annotation = shown_annotation(loaded, pages[0]) if len(pages) == 1 else Annotation()
            if isinstance(entry, Transcript):
                text = MarkedText.of_plain(loaded.text(entry))
                details = entry_details(entry, annotation, text) | {"input": text.blocks()}
            else:
                case_blind |= bool(entry.case_blind)
                if first.cer is not None:
                    truth = MarkedText.of_markup(loaded.truth(entry))
                details = entry_details(entry, annotation, truth)
                later = [page for page in pages[1:] if isinstance(page, Sample)]
                details |= present({"laterPages": [{"id": p.id, "image": p.image} for p in later]})
            # The result's groups decide: there, a trapped page is on no rung.
            row = present(entry_row(entry, annotation) | {"rung": None, "family": None}) | row
        if truth and any(sample.reply is None for sample in samples):
            details["truth"] = truth.blocks()
        details["readings"] = [self._reading(sample, truth, case_blind) for sample in samples]
        details["values"] = _judged(details["values"], samples)
        row["scores"] = [self._score(sample) for sample in samples]
        if self._is_comparison:
            base, new = samples
            row |= {
                "lost": len(changed_values(base, new)),
                "gained": len(changed_values(new, base)),
            }
        return row, details

    def _reading(self, sample: SampleResult, truth: MarkedText | None, blind: bool) -> Json | None:
        if sample.reply is None:
            return None
        if self._protocol.task == "extract":
            return {"json": sample.reply}
        text = MarkedText.of_markup(sample.reply)
        if truth:
            truth.mark_against(text, lambda word: self._fold(word, blind))
        reading = {"text": text.blocks(), "raw": sample.reply, "direction": text.direction}
        return reading | ({"truth": truth.blocks()} if truth else {})

    def _folded(self, word: str, case_blind: bool) -> str:
        folded = fold_characters(word, self._protocol.normalize)
        return fold_case(folded) if case_blind else folded

    def _score(self, sample: SampleResult) -> Json:
        flags = {
            "no reply": sample.failure,
            "loops": sample.loop,
            "cut short": sample.cut,
            "not JSON": sample.not_json,
        }
        values = sample.values
        return present(
            {metric: getattr(sample, metric, None) for metric in wording.METRIC_NAMES}
            | {
                "error": error_of(sample, self._by_text),
                "values": values and values.total + values.extra,
                "faults": values and values.wrong + values.missing + values.extra,
                "flags": [flag for flag, holds in flags.items() if holds],
                "failure": sample.failure and (sample.error or "no prediction file"),
            }
        )

    def _copies(self, rows: Sequence[Json], pictured: Sequence[str]) -> Iterator[tuple[str, str]]:
        if self._scored is None:
            return

        def urgency(place: int) -> tuple[bool, int, float]:
            row = rows[place]
            errors = [score.get("error", 0) for score in row["scores"]]
            worse = errors[-1] - errors[0] if self._is_comparison else max(errors)
            return row["id"] not in pictured, -row.get("lost", 0), -worse

        room = _COPIES_BYTES
        for place in sorted(range(len(rows)), key=urgency)[:_MOST_COPIES]:
            entry = self._scored.entries[rows[place]["id"]]
            if (
                room > 0
                and isinstance(entry, Sample)
                and (copy := _copy(self._scored.loaded, entry))
            ):
                address, rows[place]["size"] = copy
                room -= len(address)
                yield f"image-{place}", address


def _copy(loaded: LoadedSet, sample: Sample) -> tuple[str, images.Size] | None:
    """A data URL, and the size of the original."""
    try:
        content = images.plain_file(loaded.image(sample))
        image: Image.Image = Image.open(io.BytesIO(content))
        size, kind = image.size, image.format
        if len(content) > _SMALL_FILE_BYTES or kind not in ("JPEG", "PNG"):
            image = images.open_image(loaded.path(sample.image)) if image.mode != "RGB" else image
            image.thumbnail((_COPY_SIDE, _COPY_SIDE), Image.Resampling.HAMMING, reducing_gap=1)
            image.save(file := io.BytesIO(), kind := "JPEG", quality=70)
            content = file.getvalue()
    except (InputError, OSError):  # saved replies can be scored without their images
        return None
    return f"data:image/{kind.lower()};base64,{base64.b64encode(content).decode()}", size


def _judged(values: list[Json], samples: Sequence[SampleResult]) -> list[Json]:
    """`values`, and those that only a reply holds, each with what every model gave for it."""
    mistakes = [dict(_named(sample.mistakes or ())) for sample in samples]
    by_name = {value["name"]: value for value in values}
    for name, mistake in (pair for each in mistakes for pair in each.items()):
        by_name.setdefault(name, present({"name": name, "expected": mistake.expected}))
    right = [_known_right(values, by_name, sample) for sample in samples]
    for name, value in by_name.items():
        found = [each.get(name) for each in mistakes]
        verdicts = [
            mistake.verdict if mistake else "right" if name in known else None
            for mistake, known in zip(found, right, strict=True)
        ]
        if any(verdicts):
            value |= {"verdicts": verdicts, "given": [each and each.given for each in found]}
    return list(by_name.values())


def _known_right(values: Sequence[Json], names: Iterable[str], sample: SampleResult) -> set[str]:
    """A result lists only mistakes. The page's other values were right, where its counts agree."""
    fields = sample.fields or {}
    unlisted = set(names).difference(mistake.path for mistake in sample.mistakes or ())
    by_field: dict[str, list[str]] = {}
    for name in unlisted.intersection(value["name"] for value in values if "expected" in value):
        by_field.setdefault(field_of(name, fields), []).append(name)
    right = unlisted if sample.lists_every_mistake else set()
    for field, counted in by_field.items():
        if field in fields and fields[field].right == len(counted):
            right.update(counted)
        else:
            right.difference_update(counted)
    return right


def _named(mistakes: Sequence[Mistake]) -> Iterator[tuple[str, Mistake]]:
    """Extra rows share a path, so they are numbered."""
    seen: Counter[str] = Counter()
    for mistake in mistakes:
        seen[mistake.path] += 1
        yield mistake.path + f" ({seen[mistake.path]})" * (seen[mistake.path] > 1), mistake


def _faults(place: int, sample: SampleResult, values: Sequence[Json]) -> Iterator[Json]:
    for value in values:
        if set(value.get("verdicts", ())) - {"right", None}:
            keys = {key: value.get(key) for key in ("expected", "given", "verdicts", "trap")}
            is_extra = "extra" in value["verdicts"]
            field = None if is_extra else field_of(value["name"], sample.fields or ())
            yield present({"row": place, "path": value["name"], "field": field} | keys)
