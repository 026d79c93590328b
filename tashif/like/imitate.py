"""Damages one page until it measures as a photo does, and eases that until its label holds.

Nothing here knows how strong an effect is: each round measures the page, and turns the dials.
"""

import io
import math
from dataclasses import dataclass, fields, replace
from random import Random

import numpy as np
from PIL import Image

from tashif.degrade_img import measured
from tashif.degrade_img.pipeline import in_physical_order
from tashif.degrade_img.sheet import decode, decode_luma, grey
from tashif.degrade_img.step import Damage
from tashif.like.match import MEASURES
from tashif.photos.letters import find_letters
from tashif.photos.look import LOSSLESS, Measures
from tashif.photos.measures import jpeg_quality, measures_of
from tashif.render.layout_steps import LayoutStep
from tashif.render.page import Pixels
from tashif.search.recipe import Recipe
from tashif.search.replayer import Print, Replayer, turned
from tashif.search.results import PageVariant
from tashif.search.rungs import rung_of
from tashif.search.variants import page_variant
from tashif.validate.legibility.judge import Finding

_ROUNDS, _EASINGS = 3, 7
_TUNED = ("print_size", "blur", "noise", "brightness", "contrast", "unevenness", "skew")
_NEAR_ENOUGH = 0.5  # of what counts as a match
_MOST_PIXELS = 16_000_000
_EDGE_IN_SIGMAS = 2.2  # the width that a Gaussian blur gives an edge
_SHARPENING_PER_SHARE = 4.0  # the amount that it takes to narrow an edge by a share of itself
_KEPT_BY_EASING, _GROWTH_BY_EASING = 0.6, 1.1
_VIEW = 0.15  # the severity of the perspective, which is not measured
_SEEDS = 2**31


@dataclass(frozen=True, slots=True)
class Dials:
    """Each runs from -1 to 1, and 0 changes nothing."""

    size: float = 0.0
    blur: float = 0.0
    ink: float = 0.0
    light: float = 0.0
    skew: float = 0.0
    blue: float = 0.0
    red: float = 0.0
    shade: float = 0.0
    grain: float = 0.0
    compression: float = 0.0


_EFFECTS = {  # of each dial: below 0, and above
    "size": ("smaller", "larger"),
    "blur": ("crisper", "softer"),
    "ink": ("fainter_ink", "darker_ink"),
    "light": ("dimmer", "brighter"),
    "skew": ("skewed_left", "skewed_right"),
    "blue": ("yellower", "bluer"),
    "red": ("greener", "redder"),
    "shade": (None, "uneven_light"),
    "grain": (None, "grainier"),
    "compression": (None, "file_quality"),
}


@dataclass(frozen=True, slots=True)
class Imitated:
    page: PageVariant
    measures: Measures | None  # of its file; None if no letter is found in it
    was_eased: bool


class Imitator:
    """Of one page."""

    def __init__(self, replayer: Replayer) -> None:
        self._replayer = replayer
        clean = replayer.print(Recipe())
        self._own = _measures(clean.sheet.luma)
        self._largest = math.log(_MOST_PIXELS / clean.sheet.luma.size, measured.MOST_SCALE) / 2
        self._is_screen = clean.sheet.medium == "screen"

    def imitate(self, photo: Measures, seed: int) -> Imitated | None:
        """None if the label holds on no page of this kind, however much it is eased."""
        dials = self._first_dials(photo)
        for _ in range(_ROUNDS):
            print = self._print(dials, photo, seed)
            seen = _measures(print.stored_luma())
            if seen is None or all(MEASURES[n].miss(photo, seen) < _NEAR_ENOUGH for n in _TUNED):
                break
            dials = self._limited(_corrected(dials, seen, photo), photo)
        for easing in range(_EASINGS + 1):
            print = self._print(dials, photo, seed)
            verdict = print.verdict()
            if verdict.legible:
                page = page_variant(print, verdict.damage)
                verdict = print.verdict(decode_luma(page.image), verdict)
            if verdict.legible:
                page = replace(page, damage=verdict.damage, rung=rung_of(verdict.damage))
                return Imitated(page, _of_file(page.image, print.turns), easing > 0)
            dials = self._limited(_eased(dials, verdict.worst), photo)
        return None

    def _first_dials(self, photo: Measures) -> Dials:
        own = self._own or replace(photo, skew=0)
        dials = Dials(
            size=math.log(photo.print_size / own.print_size, measured.MOST_SCALE),
            light=_gain(photo.brightness, own.brightness),
            skew=(photo.skew - own.skew) / measured.MOST_SKEW,
            blue=photo.blueness / measured.MOST_TINT,
            red=photo.redness / measured.MOST_TINT,
            shade=(photo.unevenness - own.unevenness) / measured.MOST_SHADE,
            grain=_in_quadrature(0, photo.noise, own.noise) / measured.MOST_GRAIN,
            compression=1 - photo.quality / LOSSLESS,
        )
        return self._limited(dials, photo)

    def _limited(self, dials: Dials, photo: Measures) -> Dials:
        largest = self._largest - 0.1 * photo.has_desk  # the frame is larger than the page
        values = {
            name: min(1.0, max(getattr(dials, name), -1.0 if below else 0.0))
            for name, (below, _) in _EFFECTS.items()
        }
        return Dials(**values | {"size": min(values["size"], max(largest, 0.0))})

    def _print(self, dials: Dials, photo: Measures, seed: int) -> Print:
        severities = {"plain_paper": 1.0, "file_quality": 0.0}
        for dial in fields(dials):
            value = round(getattr(dials, dial.name), 4)
            if value and (effect := _EFFECTS[dial.name][value > 0]):
                severities[effect] = abs(value)
        if not photo.has_colour:
            severities["without_colour"] = 1.0
        scene = "screenshot" if self._is_screen else "office_scan"
        if photo.has_desk:
            scene = "screen_photo" if self._is_screen else "desk_photo"
            severities["screen_view" if self._is_screen else "desk_view"] = _VIEW
        steps = (
            Damage(name, severity, Random(f"{seed} {name}").randrange(_SEEDS))
            for name, severity in severities.items()
        )
        layout = (LayoutStep("turn", photo.turn),) if photo.turn else ()
        return self._replayer.print(
            Recipe(scene=scene, pixels=in_physical_order(steps), layout=layout)
        )


def _corrected(dials: Dials, seen: Measures, photo: Measures) -> Dials:
    growth = min(1.25, max(0.8, photo.print_size / seen.print_size)) ** 0.7
    edge = seen.blur * growth**0.5
    if dials.blur > 0 or (dials.blur == 0 and photo.blur > edge):
        variance = (photo.blur**2 - edge**2) / _EDGE_IN_SIGMAS**2
        blur = max(0.0, dials.blur + variance / measured.MOST_BLUR**2)
    else:
        sharpening = _SHARPENING_PER_SHARE * (1 - photo.blur / edge)
        blur = min(0.0, dials.blur - sharpening / measured.MOST_SHARPENING)
    grain = _in_quadrature(dials.grain * measured.MOST_GRAIN, photo.noise, seen.noise)
    return replace(
        dials,
        size=dials.size + math.log(growth, measured.MOST_SCALE),
        blur=blur,
        ink=dials.ink + _gain(photo.contrast, seen.contrast),
        light=dials.light + _gain(photo.brightness, seen.brightness),
        skew=dials.skew + min(3.0, max(-3.0, photo.skew - seen.skew)) / measured.MOST_SKEW,
        shade=dials.shade + 1.3 * (photo.unevenness - seen.unevenness) / measured.MOST_SHADE,
        grain=grain / measured.MOST_GRAIN,
    )


def _eased(dials: Dials, fault: Finding) -> Dials:
    """Only what bears on the check that failed, so that the other measures still match."""

    def less(*names: str) -> dict[str, float]:
        return {name: _KEPT_BY_EASING * getattr(dials, name) for name in names}

    def grown(by: float) -> dict[str, float]:
        return {"size": dials.size + math.log(by, measured.MOST_SCALE)}

    if fault.check == "too small":
        return replace(dials, **grown(1.08 * fault.load))
    if fault.check == "too faint":
        return replace(dials, **less("ink", "light", "shade"))
    coarse = grown(_GROWTH_BY_EASING) if dials.size < 0 else {}
    if fault.check == "too blurred":
        return replace(dials, **less("blur"), **coarse)
    return replace(dials, **less("blur", "ink", "grain", "compression"), **coarse)


def _gain(wanted: float, seen: float) -> float:
    return math.log(max(wanted, 0.01) / max(seen, 0.01), measured.MOST_GAIN)


def _in_quadrature(added: float, wanted: float, seen: float) -> float:
    return math.sqrt(max(0.0, added**2 + 1.3 * (wanted**2 - seen**2)))


def _measures(upright: Pixels, quality: int = LOSSLESS, turns: int = 0) -> Measures | None:
    letters = find_letters(grey(upright))
    return measures_of(upright, letters, quality, turns) if letters else None


def _of_file(file: bytes, turns: int) -> Measures | None:
    with Image.open(io.BytesIO(file)) as image:
        return _measures(turned(np.asarray(decode(file)), -turns), jpeg_quality(image), turns)
