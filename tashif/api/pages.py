"""One page in memory: drawn or scanned, damaged as asked, and judged."""

import io
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from PIL import Image

from tashif.api.arguments import as_path, checked
from tashif.api.notebook import page_html
from tashif.api.values import Verdict, as_json
from tashif.building.drawn import generated_jobs
from tashif.dataset.annotate import page_annotation
from tashif.degrade_img.pipeline import in_physical_order
from tashif.degrade_img.step import Damage
from tashif.documents.images import check_image, image_file
from tashif.documents.records import read_catalogue
from tashif.documents.seeds import derive_seed
from tashif.documents.truth_form import truth_form
from tashif.errors import InputError
from tashif.kinds import check_names, default_kinds, with_assets
from tashif.render.layout_steps import LayoutStep
from tashif.search.recipe import Recipe
from tashif.search.replay import recheck, replay
from tashif.search.replayer import Replayer
from tashif.search.sources import DrawnSource, PageSource, ScanSource, UnusableDocumentError
from tashif.templates.blank_forms import check_all_text_is_declared
from tashif.templates.design import read_design

_STEP_SEEDS = 2**31


class Page:
    """An image with its label, and the verdict on whether that label still holds."""

    def __init__(self, source: PageSource, recipe: Recipe) -> None:
        replayer = Replayer(source)
        self._source = source
        self._variant = replay(source, recipe, replayer)
        self._faults = recheck(source, recipe, self._variant.image, replayer)

    @property
    def image(self) -> Image.Image:
        """In RGB, decoded anew each time."""
        return Image.open(io.BytesIO(self.file)).convert("RGB")

    @property
    def file(self) -> bytes:
        """The image file that was judged. Saving `image` again would give other pixels."""
        return self._variant.image

    @property
    def suffix(self) -> str:
        return self._variant.suffix

    @property
    def truth(self) -> str:
        return self._variant.truth

    @property
    def answer(self) -> dict[str, Any] | None:
        return self.annotation.get("answer")

    @property
    def verdict(self) -> Verdict:
        return Verdict(faults=self._faults)

    @property
    def rung(self) -> int | None:
        """None when the label does not hold."""
        return None if self._faults else self._variant.rung

    @cached_property
    def annotation(self) -> dict[str, Any]:
        annotation = page_annotation(self._variant)
        if self._faults:  # nothing confirmed its values, and its damage was only estimated
            fields = tuple(replace(field, evidence=None) for field in annotation.fields)
            annotation = annotation.model_copy(update={"fields": fields, "damage": None})
        return as_json(annotation)

    def __repr__(self) -> str:
        state = "its label does not hold" if self._faults else f"rung {self.rung}"
        return f"<Page {self._source.id}: {state}>"

    def _repr_html_(self) -> str:
        return page_html("\n".join([repr(self)[1:-1], *self._faults[:3]]), self.image, self.truth)


@checked
def render_page(
    *,
    category: str | None = None,
    seed: int = 0,
    catalogue: str | Path | None = None,
    template: str | Path | None = None,
    layout: Mapping[str, float | str] | None = None,
) -> Page:
    """Makes up a document and draws its first page. Without a category it is a delivery note.

    `layout` may set the `size` of the print in points, its `digits` (western or arabic), the
    `density` of its lines, the `ruling` of its tables, and a clockwise `turn` in degrees.
    """
    design = read_design(as_path(template))
    names = [category or default_kinds(design)[0]]
    check_names(names, design)
    design = with_assets(design, names)
    goods = design.default_catalogue() if catalogue is None else read_catalogue(Path(catalogue))
    source = generated_jobs(names, seed, design, goods, None)(0).source
    assert isinstance(source, DrawnSource)
    check_all_text_is_declared(source.document, design)
    steps = tuple(LayoutStep(name, value) for name, value in (layout or {}).items())  # type: ignore[arg-type]
    return Page(source.pages()[0], Recipe(layout=steps))


@checked
def load_page(path: str | Path, *, truth: str = "") -> Page:
    """A real scan, to be degraded. Its label is taken on trust, and inherited by its variants."""
    path = Path(path)
    if len(check_image(path)) > 1:
        raise InputError(f"{path} has several pages. Save one, or use build_set(scans=...).")
    try:
        return Page(ScanSource(path.stem, *image_file(path), truth_form(truth)), Recipe())
    except UnusableDocumentError as error:
        raise InputError(f"{path}: {error}.") from None


@checked
def degrade_page(page: Page, effects: Mapping[str, float], *, seed: int = 0) -> Page:
    """A new page with these effects, each at a severity from 0 to 1. Look at its `verdict`.

    Effects run in physical order, together with any that `page` already has; one that it has is
    replaced.
    """
    steps = {step.effect: step for step in page._variant.recipe.pixels}
    for name, severity in effects.items():
        if not 0 <= severity <= 1:
            raise InputError(f"The severity of {name} should be from 0 to 1, not {severity}.")
        steps[name] = Damage(name, severity, derive_seed(seed, page._source.id, name) % _STEP_SEEDS)
    return Page(
        page._source, replace(page._variant.recipe, pixels=in_physical_order(steps.values()))
    )
