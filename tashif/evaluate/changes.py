"""What got worse from one result to another, page by page and value by value."""

from dataclasses import dataclass

from tashif.evaluate.results import Mistake, Result, SampleResult
from tashif.evaluate.rises import error_of, is_by_text


@dataclass(frozen=True, slots=True)
class WorsePage:
    id: str
    base: float  # its error
    new: float
    lost: list[Mistake]


def changed_values(base: SampleResult, new: SampleResult) -> list[Mistake]:
    """The mistakes of `new` on values that `base` is known to have right."""
    if not base.lists_every_mistake:
        return []
    old = {mistake.path for mistake in base.mistakes or ()}
    return [mistake for mistake in new.mistakes or () if mistake.path not in old]


def worse_pages(base: Result, new: Result) -> list[WorsePage]:
    """The page that lost most comes first."""
    by_text, before = is_by_text(base.samples), {sample.id: sample for sample in base.samples}
    pages = [
        WorsePage(
            sample.id,
            error_of(before[sample.id], by_text) or 0,
            error_of(sample, by_text) or 0,
            changed_values(before[sample.id], sample),
        )
        for sample in new.samples
    ]
    worse = [page for page in pages if page.lost or page.new > page.base]
    return sorted(worse, key=lambda page: (-len(page.lost), page.base - page.new))
