"""How well a set's pages match the photos that they imitate, from its manifest alone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from pydantic import TypeAdapter, ValidationError

from tashif.dataset.schema import Imitation, Manifest
from tashif.errors import InputError
from tashif.messages import counted, table, wrapped
from tashif.photos.look import Measures, Photos

SETTING = "like"

_OFTEN = 0.25  # of the pages


class Measure(NamedTuple):
    label: str
    of: Callable[[Measures], float]
    slack: float  # a page matches if it is no further from its photo than this
    share: float = 0.0  # or than this share of the photo's value

    def miss(self, photo: Measures, page: Measures) -> float:
        """Up to 1 where they match."""
        wanted = self.of(photo)
        return abs(self.of(page) - wanted) / max(self.slack, self.share * abs(wanted))


MEASURES = {
    "print_size": Measure("size of print, pixels", lambda m: m.print_size, 1, 0.15),
    "blur": Measure("blur, pixels", lambda m: m.blur, 0.2, 0.15),
    "noise": Measure("noise, grey levels", lambda m: m.noise, 0.7, 0.3),
    "compression": Measure("JPEG quality", lambda m: m.quality, 5),
    "brightness": Measure("brightness, 0 to 255", lambda m: m.brightness, 8),
    "contrast": Measure("contrast, %", lambda m: 100 * m.contrast, 8),
    "unevenness": Measure("uneven light, %", lambda m: 100 * m.unevenness, 5),
    "blueness": Measure("blueness of paper", lambda m: m.blueness, 3),
    "redness": Measure("redness of paper", lambda m: m.redness, 3),
    "skew": Measure("skew, degrees", lambda m: abs(m.skew), 0.7),
    "turn": Measure("turn, degrees", lambda m: m.turn, 1),
}


@dataclass(frozen=True, slots=True)
class Match:
    photos: Photos
    pages: dict[str, Imitation]  # by the id of the sample

    @property
    def total(self) -> int:
        return len(self.photos.measures) + self.photos.without_text

    @property
    def imitated(self) -> set[int]:
        return {page.photo for page in self.pages.values()}

    @property
    def beyond_share(self) -> float:
        """Of the photos: those without text, and those whose every imitation had to be eased."""
        in_full = {page.photo for page in self.pages.values() if not page.eased}
        with_text = len(self.photos.measures) / self.total
        return 1 - with_text * len(in_full) / len(self.imitated)

    def matching_share(self, measure: Measure) -> float:
        return fmean(
            page.measures is not None
            and measure.miss(self.photos.measures[page.photo], page.measures) <= 1
            for page in self.pages.values()
        )

    @property
    def unmatched(self) -> list[str]:
        return [name for name, each in MEASURES.items() if self.matching_share(each) < 1 - _OFTEN]


def as_setting(photos: Photos) -> dict[str, Any]:
    return asdict(photos) | {"measures": [asdict(each) for each in photos.measures]}


def match_of(manifest: Manifest) -> Match | None:
    """None unless the set was built with --like."""
    pages = {sample.id: sample.like for sample in manifest.samples if sample.like}
    if SETTING not in manifest.generator.settings or not pages:
        return None
    try:
        photos = TypeAdapter(Photos).validate_python(manifest.generator.settings[SETTING])
    except ValidationError:
        photos = Photos(())
    if any(not 0 <= page.photo < len(photos.measures) for page in pages.values()):
        raise InputError("The set's manifest has lost the measures of its photos. Build it again.")
    return Match(photos, pages)


def match_summary(match: Match) -> str:
    rows = [["Median (10% to 90%)", "Your photos", "The pages", "Pages that match"]]
    for measure in MEASURES.values():
        theirs = [measure.of(each) for each in match.photos.measures]
        ours = [measure.of(page.measures) for page in match.pages.values() if page.measures]
        share = f"{match.matching_share(measure):.0%}"
        rows.append([measure.label, _spread(theirs), _spread(ours), share])
    return "\n".join([table(rows, gap=3), *wrapped(" ".join(_shortfalls(match)))])


def _spread(values: Sequence[float]) -> str:
    if not values:
        return "-"
    marks = np.percentile(values, (50, 10, 90), method="nearest")
    middle, low, high = (f"{round(v, 1) + 0.0:g}" for v in marks)
    return f"{middle} ({low} to {high})"


def _shortfalls(match: Match) -> Iterator[str]:
    photos, eased = match.photos, sum(page.eased for page in match.pages.values())
    yield (
        f"{counted(len(match.pages), 'page')} imitate {len(match.imitated):,} of "
        f"{counted(match.total, 'photo')}."
    )
    if len(match.imitated) < len(photos.measures):
        yield "More documents, or a higher --effort, would reach the others."
    yield f"{match.beyond_share:.0%} of the photos are worse than any legible page."
    if eased:
        yield f"{eased:,} of the pages had to be milder than their photo, to keep a true label."
    if photos.without_text:
        yield f"No text was found in {counted(photos.without_text, 'photo')}."
    if match.unmatched:
        yield f"Often not matched: {', '.join(match.unmatched).replace('_', ' ')}."
    if photos.incomplete:
        yield (
            f"Print is lost to glare, a cover or the frame in {counted(photos.incomplete, 'photo')}"
            ", which no page imitates; `tashif grade` names them."
        )
    yield "Patchy ink, folds, stains, perspective and typefaces are neither measured nor imitated."
