"""Making a variant again from its recipe, and checking a stored one."""

from tashif.degrade_img.pipeline import geometry_of
from tashif.degrade_img.sheet import decode_luma
from tashif.search.recipe import Recipe
from tashif.search.results import PageVariant
from tashif.search.sources import DrawnSource, PageSource, ScanSource
from tashif.search.variants import page_variant
from tashif.search.workbench import UnusableDocumentError, Workbench
from tashif.search.writing import lost_in_print


def require_answer_in_print(source: PageSource) -> None:
    if isinstance(source, DrawnSource) and (
        lost := lost_in_print(source.document, source.catalogue)
    ):
        raise UnusableDocumentError(
            f"the parser cannot read back its {' and '.join(lost)} even from a faultless transcript"
        )


def clean_variant(source: PageSource) -> PageVariant:
    """Rung 0, checked but not read."""
    require_answer_in_print(source)
    workbench = Workbench(source)
    is_drawn = isinstance(source, DrawnSource)
    print = workbench.undamaged()[0] if is_drawn else workbench.print(Recipe())
    return page_variant(print, 0.0)


def replay(source: PageSource, recipe: Recipe, workbench: Workbench | None = None) -> PageVariant:
    """Without a reading. Pass one workbench for all the recipes of a source, to draw it once."""
    print = (workbench or Workbench(source)).print(recipe)
    return page_variant(print, print.verdict().damage if recipe.pixels else 0.0)


def recheck(
    source: PageSource, recipe: Recipe, image: bytes, workbench: Workbench | None = None
) -> tuple[str, ...]:
    """What is wrong with the label of a stored image. Of the recipe's damage it uses no pixel."""
    if isinstance(source, ScanSource) and not recipe.pixels:
        return () if image == source.image else ("it is not the original scan",)
    drawing = (workbench or Workbench(source)).drawing(recipe)
    geometry = geometry_of(drawing.page.size, recipe.pixels)
    try:
        luma = decode_luma(image)
    except OSError:
        return ("the image cannot be decoded",)
    if luma.shape[::-1] != geometry.size:
        return (f"the image is not {geometry.size[0]}x{geometry.size[1]} pixels",)
    judge = drawing.judge
    findings = judge.findings(judge.even_page(luma, geometry), geometry)
    faults = [str(finding) for finding in findings if finding.is_fault]
    faults += [f"the printed text does not give the answer's {r}" for r in drawing.lost_fields]
    return tuple(faults)
