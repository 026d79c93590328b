"""The options of `tashif build`, and which of them go together."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tashif.dataset.paths import check_category_name
from tashif.degrade_img.scenes import FAMILIES
from tashif.errors import InputError
from tashif.ocr.engines import EngineSpec
from tashif.search.settings import Effort, Strategy

# An option, and the options without which or with which it would be silently ignored.
_NEEDS = {
    "column": "records",
    "date_order": "records",
    "decimal_mark": "records",
    "corpus": "category",
    "stack": "traps",
    "answers": "scans",
    "schema": "answers",
}
_EXCLUDES = {
    "scans": ("category", "template", "latin_font", "arabic_font", "cjk_font"),
    "answers": ("records",),
    "like": ("target", "target_calls", "family", "traps"),
    "records": ("corpus",),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class BuildOptions:
    """Each is the command's option of the same name."""

    documents: int | None = None
    seed: int = 0
    effort: Effort = "standard"
    strategy: Strategy = "evolve"
    target: EngineSpec | None = None
    target_calls: int | None = None
    task: Literal["ocr", "extract"] = "ocr"
    family: tuple[str, ...] = ()
    traps: tuple[str, ...] = ()
    stack: int | None = None
    category: tuple[str, ...] = ()
    as_category: str | None = None
    corpus: Path | None = None
    records: Path | None = None
    column: tuple[str, ...] = ()
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal_mark: Literal["point", "comma"] | None = None
    catalogue: Path | None = None
    scans: Path | None = None
    answers: Path | None = None
    schema: Path | None = None
    like: Path | None = None
    leave_out: tuple[str, ...] = ()
    template: Path | None = None
    latin_font: Path | None = None
    arabic_font: Path | None = None
    cjk_font: Path | None = None
    clean: bool = False


def check_options(options: BuildOptions) -> None:
    def flag(name: str) -> str:
        return "--" + name.replace("_", "-")

    for name, needed in _NEEDS.items():
        if getattr(options, name) and not getattr(options, needed):
            raise InputError(f"{flag(name)} has no effect without {flag(needed)}.")
    for name, others in _EXCLUDES.items():
        for other in others:
            if getattr(options, name) and getattr(options, other):
                hint = " To label them, use --as-category." if other == "category" else ""
                raise InputError(f"{flag(other)} has no effect on {flag(name)}.{hint}")
    if options.records and len(set(options.category)) > 1:
        raise InputError("--records takes one --category. To mix kinds, give it a `kind` column.")
    if options.scans and options.catalogue and not options.records:
        raise InputError("--catalogue has no effect on --scans without --records.")
    if options.task == "extract" and options.target is None:
        raise InputError("--task extract has no effect without --target.")
    for name in set(options.family).difference(FAMILIES):
        raise InputError(f"There is no family {name!r}. Choose {', '.join(FAMILIES)}.")
    check_category_name(options.as_category)
    if options.documents is not None and options.documents < 1:
        raise InputError("--documents must be at least 1.")
