"""Effects from outside: a plain function becomes an effect, and joins its family's scenes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator, default_rng
from numpy.typing import ArrayLike

from tashif.degrade_img import measured, retired
from tashif.degrade_img.effect import PAPERS, Effect, Stage, Wear
from tashif.degrade_img.effects import EFFECTS
from tashif.degrade_img.geometry import Pose
from tashif.degrade_img.scenes import SCENES
from tashif.degrade_img.sheet import Sheet
from tashif.errors import InputError
from tashif.render.page import Medium, Pixels

Paint = Callable[[Pixels, float, Generator], ArrayLike]

# The first two see the flat sheet, the others the sheet as it lies before the glass or lens.
_STAGES = {"print": Stage.INK, "paper": Stage.PAPER, "scan": Stage.LIGHT, "camera": Stage.LIGHT}
_TRIAL_SHAPE = (900, 700)


def check_effect(name: str, family: str, paint: Paint) -> None:
    """Tries the function once, so that its faults show before a long run and with a traceback."""
    EFFECTS.check_name(name)
    if name in retired.EFFECTS or name in measured.EFFECTS:
        raise InputError(f"{name!r} is already a built-in effect. Choose another name.")
    if family not in _STAGES:
        raise InputError(f"{family!r} is not a family of effects. Use {', '.join(_STAGES)}.")
    page = default_rng(0).integers(0, 256, _TRIAL_SHAPE, np.uint8)
    first, second = (_painted(name, paint, page, 0.5, default_rng(0)) for _ in range(2))
    if not np.array_equal(first, second):
        raise InputError(
            f"The effect {name!r} gave two results for one seed, so its pages could not be "
            "replayed. Draw all its random numbers from the generator that it is given."
        )


def add_effect(
    name: str,
    family: str,
    paint: Paint,
    *,
    stage: str | None = None,
    wears: Wear = "clarity",
    media: tuple[Medium, ...] = PAPERS,
    colour: Paint | None = None,
    angle: Callable[[float, Generator], float] | None = None,
) -> None:
    """An effect that turns the sheet runs with the others that move it."""

    def on_sheet(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
        painted = sheet.with_luma(_painted(name, paint, sheet.luma, severity, rng))
        if colour is None:
            return painted
        seed = rng.integers(2**31)
        return painted.recoloured(
            lambda old: _painted(name, colour, old, severity, default_rng(seed))
        )

    def posed(pose: Pose, severity: float, rng: Generator) -> Pose:
        return replace(pose, angle=pose.angle + float(angle(severity, rng) if angle else 0))

    when = Stage.POSE if angle else Stage[stage.upper()] if stage else _STAGES[family]
    summary, turn = "A registered effect", posed if angle else None
    EFFECTS.add(name, Effect(name, when, summary, on_sheet, turn, wears=wears, media=media))
    for scene in list(SCENES.values()):
        if scene.family == family and not set(media).isdisjoint(scene.media):
            SCENES[scene.name] = replace(scene, sometimes=(*scene.sometimes, name))


def remove_effect(name: str) -> None:
    EFFECTS.remove(name)
    for scene in list(SCENES.values()):
        others = tuple(effect for effect in scene.sometimes if effect != name)
        SCENES[scene.name] = replace(scene, sometimes=others)


def _painted(name: str, paint: Paint, grey: Pixels, severity: float, rng: Generator) -> Pixels:
    # A copy, since the search shares one sheet among many variants.
    result = np.asarray(paint(grey.copy(), severity, rng))
    if result.shape != grey.shape or result.dtype.kind not in "uif":
        raise InputError(
            f"The effect {name!r} must return an array of numbers of the shape that it was given, "
            f"{grey.shape}, not {result.dtype} of shape {result.shape}."
        )
    if not np.isfinite(result).all():
        raise InputError(f"The effect {name!r} returned NaN or infinity. Use 0 to 255.")
    painted: Pixels = np.rint(result.clip(0, 255)).astype(np.uint8)
    return painted
