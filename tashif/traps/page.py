"""Traps on the whole page: small print, a turn, and Arabic-Indic digits."""

import re
from random import Random

from tashif.documents.wording import in_digits
from tashif.render.layout_steps import LayoutStep
from tashif.traps.site import Site, answers_first, western
from tashif.traps.step import Change, TrapStep

_POINTS = (6.0, 6.0, 6.5)
_TURNS = (180, 180, 180, 90, 270)  # upside down was measured to be hardest
_FIGURE = re.compile(r"[٠-٩]+(?:[-/:.٫٬][٠-٩]+)*")


def small_print(site: Site, rng: Random) -> TrapStep | None:
    """Not on a screen, nor in the boxes of a form, whose sizes are given."""
    paper = site.paper
    sizes = [points for points in _POINTS if points * paper.dpi / 72 < 0.9 * paper.em]
    if site.page is None or paper.medium == "screen" or paper.background or not sizes:
        return None
    return TrapStep("small_print", layout=(LayoutStep("size", rng.choice(sizes)),))


def turned(site: Site, rng: Random) -> TrapStep:
    return TrapStep("turned", layout=(LayoutStep("turn", rng.choice(_TURNS)),))


def indic_digits(site: Site, rng: Random) -> TrapStep | None:
    """Only on a page whose main language is Arabic. Its twin has Western digits."""
    if site.languages[:1] != ("ara",):
        return None
    fields = (field for line in site.lines for field in line.fields if field.role != "stamp")
    changes = []
    for field in answers_first(in_digits(field, "arabic") for field in fields):
        if figures := list(_FIGURE.finditer(field.text)):
            longest = max(figures, key=lambda figure: len(western(figure[0])))
            changes.append(Change(field.id, span=None if field.path else longest.span()))
    layout = (LayoutStep("digits", "arabic"),)
    return TrapStep("indic_digits", tuple(changes), layout=layout) if changes else None
