"""The built-in things that a seed chooses among, and that a later release may add to."""

from tashif.fonts.families import FAMILIES
from tashif.render.business.design import builtin_templates
from tashif.render.layouts.forms import ARRANGEMENTS
from tashif.render.layouts.mathtext import FONT_SETS
from tashif.render.layouts.tables import RULINGS
from tashif.render.look import Stock


def builtin_stock() -> Stock:
    return Stock(
        builtin_templates(), tuple(FAMILIES), tuple(RULINGS), tuple(ARRANGEMENTS), FONT_SETS
    )


def not_built_in(stock: Stock) -> list[str]:
    """What a newer release had. Templates are stored whole, so none can be missing."""
    here = builtin_stock()
    return [
        name
        for kind in ("families", "rulings", "arrangements", "formula_fonts")
        for name in getattr(stock, kind)
        if name not in getattr(here, kind)
    ]
