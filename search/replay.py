"""Making a variant again from its recipe, and checking a stored one."""

from tashif.degrade_img.pipeline import geometry_of
from tashif.degrade_img.sheet import decode_luma
from tashif.render.layout_steps import quarter_turns
from tashif.search.recipe import Recipe
from tashif.search.replayer import Replayer, turned
from tashif.search.results import PageVariant
from tashif.search.sources import PageSource, UnusableDocumentError
from tashif.search.variants import page_variant
from tashif.search.writing import lost_in_print


def require_answer_in_print(source: PageSource) -> None:
    if (context := source.editable()) and (lost := lost_in_print(source, context.lines)):
        raise UnusableDocumentError(
            f"the parser cannot read back its {' and '.join(lost)} even from a faultless transcript"
        )


def clean_variant(source: PageSource) -> PageVariant:
    """Rung 0, checked but not read. A page that came as a file is taken as it is."""
    require_answer_in_print(source)
    replayer = Replayer(source)
    print = replayer.undamaged()[0] if source.editable() else replayer.print(Recipe())
    return page_variant(print, 0.0)


def replay(source: PageSource, recipe: Recipe, replayer: Replayer | None = None) -> PageVariant:
    """Without a reading. Pass one replayer for all the recipes of a source, to draw it once."""
    print = (replayer or Replayer(source)).print(recipe)
    return page_variant(print, print.verdict().damage if recipe.pixels else 0.0)


def recheck(
    source: PageSource, recipe: Recipe, image: bytes, replayer: Replayer | None = None
) -> tuple[str, ...]:
    """What is wrong with the label of a stored image. Of the recipe's damage it uses no pixel."""
    drawing = (replayer or Replayer(source)).drawing(recipe)
    if (given := drawing.original.file) and not recipe.steps:
        return () if image == given[0] else ("it is not the original scan",)
    geometry = geometry_of(drawing.page.size, recipe.pixels, drawing.page.dpi)
    try:
        luma = turned(decode_luma(image), -quarter_turns(recipe.setting))
    except OSError:
        return ("the image cannot be decoded",)
    if luma.shape[::-1] != geometry.size:
        return (f"the image is not {geometry.size[0]}x{geometry.size[1]} pixels",)
    judge = drawing.judge
    findings = judge.findings(judge.even_page(luma, geometry), geometry)
    faults = [str(finding) for finding in findings if finding.is_fault]
    faults += [f"the printed text does not give the answer's {r}" for r in drawing.lost_fields]
    return tuple(faults)
