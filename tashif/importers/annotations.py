"""What the importers share: finding files, checking annotations, and making a scan of them."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

import regex
from pydantic import BaseModel, Field, ValidationError

from tashif.dataset.polygons import bounds
from tashif.dataset.schema import Source
from tashif.documents.images import IMAGE_SUFFIXES, check_image
from tashif.documents.problems import Problems, json_faults
from tashif.documents.truth_form import truth_form
from tashif.errors import InputError
from tashif.importers.reading_order import rows_of
from tashif.scans import ScanReference
from tashif.scans.folder import visible_files
from tashif.search.results import LocatedField, LocatedWord, Polygon
from tashif.textops.markup.unscored import UNSCORED

logger = logging.getLogger(__name__)

MAX_ANNOTATION_BYTES = 16 << 20

Model = TypeVar("Model", bound=BaseModel)
Coordinate = Annotated[float, Field(ge=-1_000_000, le=1_000_000, allow_inf_nan=False)]
Corners = tuple[Coordinate, Coordinate, Coordinate, Coordinate]

_OVERHANG = 0.1  # of the image's side: boxes are loose, but further out they are another image's


@dataclass(frozen=True, slots=True)
class ImportJob:
    source: Path
    scratch: Path  # for images that come packed in another file
    problems: Problems


class Files:
    """A data set's files, which belong together by name whatever folders they are in."""

    def __init__(self, root: Path) -> None:
        self.all = visible_files(root) if root.is_dir() else [root]
        self.images = sorted(self.ending(*IMAGE_SUFFIXES), key=lambda path: (path.name, path))
        self._by_stem: dict[str, list[Path]] = {}
        for path in self.all:
            self._by_stem.setdefault(path.stem, []).append(path)

    def ending(self, *suffixes: str) -> list[Path]:
        return [path for path in self.all if path.suffix.lower() in suffixes]

    def annotated(self, *suffixes: str) -> Iterator[tuple[Path, list[Path]]]:
        """Each image in name order with the files of its name, the nearest first."""
        seen: dict[str, Path] = {}
        for image in self.images:
            found = [p for p in self._by_stem[image.stem] if p.suffix.lower() in suffixes]
            first = seen.setdefault(image.stem, image)
            if not found:
                logger.warning("%s has no annotation and is left out.", image)
            elif first is image or first.read_bytes() != image.read_bytes():
                yield image, sorted(found, key=lambda path: -_shared_parts(path, image))
        for stem, paths in self._by_stem.items():
            if stem not in seen and paths[0].suffix.lower() in suffixes:
                logger.warning("%s has no image and is left out.", paths[0])


def parsed(model: type[Model], text: str, place: object) -> Model:
    try:
        return model.model_validate_json(text)
    except ValidationError as error:
        raise InputError(f"{place}: {json_faults(error)[0]}.") from error


def label_text(text: str) -> str:
    """Nothing, or a symbol of the annotators' own font, marks ink that was not transcribed."""
    return " ".join(regex.sub(r"[\p{Co}\p{Cc}]", " ", truth_form(text)).split()) or UNSCORED


def annotated_scan(
    image: Path,
    source: Source,
    category: str,
    *,
    lines: Sequence[LocatedWord] = (),
    words: Sequence[LocatedWord] = (),
    fields: Sequence[LocatedField] = (),
    truth: str | None = None,
    key_values: dict[str, str] | None = None,
    case_blind: bool = False,
) -> ScanReference:
    """Without `truth`, it is the lines in reading order."""
    width, height = check_image(image)[0]

    def inside(polygon: Polygon) -> Polygon:
        left, top, right, bottom = bounds(polygon)
        across, down = max(-left, right - width) / width, max(-top, bottom - height) / height
        if not (across <= _OVERHANG and down <= _OVERHANG):
            raise InputError(
                f"{image}: a box reaches ({right:.0f}, {bottom:.0f}), outside its {width} x "
                f"{height} pixels; the image was resized or turned after it was annotated."
            )
        return tuple((min(max(x, 0.0), width), min(max(y, 0.0), height)) for x, y in polygon)

    rows = rows_of([LocatedWord(line.text, inside(line.polygon)) for line in lines])
    if truth is None:
        truth = "\n".join(" ".join(line.text for line in row) for row in rows)
    if not truth:
        raise InputError(f"{image}: its annotation holds no text.")
    return ScanReference(
        id=source.id or image.stem,
        path=image,
        source=source,
        truth=truth,
        words=tuple(LocatedWord(word.text, inside(word.polygon)) for word in words),
        lines=tuple(line for row in rows for line in row),
        fields=tuple(LocatedField(f.role, f.text, inside(f.polygon)) for f in fields),
        category=category,
        case_blind=case_blind,
        key_values=key_values or None,
    )


def _shared_parts(one: Path, other: Path) -> int:
    return sum(a == b for a, b in zip(one.parts, other.parts, strict=False))
