"""Applies a chain of pixel steps to a page, reusing the stages that chains share."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator, default_rng

from tashif.degrade_img import layers, measured, retired
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.effects import BUILT_IN, EFFECTS, released
from tashif.degrade_img.geometry import Geometry, Pose
from tashif.degrade_img.photo.picture import photographed
from tashif.degrade_img.scanner import SCANNER_LID, pressed, scanned
from tashif.degrade_img.sheet import NEUTRAL, Sheet, Size, as_pixels, half_size, resized
from tashif.degrade_img.step import Damage
from tashif.errors import InputError
from tashif.render.page import Page, Pixels

CACHED_PIXELS = 60_000_000  # some 15 stages of an A4 page at 200 dpi


def effect_of(step: Damage) -> Effect:
    effect = EFFECTS.get(step.effect) or retired.EFFECTS.get(step.effect)
    effect = effect or measured.EFFECTS.get(step.effect)
    if effect is None:
        raise InputError(f"There is no effect {step.effect!r}. Use one of: {', '.join(EFFECTS)}.")
    return effect


def in_physical_order(steps: Iterable[Damage]) -> tuple[Damage, ...]:
    # Registered effects, which only EFFECTS holds, come last in their stage.
    names = [effect.name for effect in (*retired.EARLY, *BUILT_IN, *retired.LATE)]
    names += [*EFFECTS, *measured.EFFECTS]
    return tuple(sorted(steps, key=lambda step: (effect_of(step).stage, names.index(step.effect))))


def written_on(page: Page, steps: Iterable[Damage]) -> Page:
    """The page with the text that its effects add."""
    for step in steps:
        if write := effect_of(step).write:
            page = write(page, step.severity, default_rng(step.seed))
    return page


def geometry_of(size: Size, steps: Iterable[Damage], dpi: int | None = None) -> Geometry:
    """`dpi` is the page's, if it states one. It changes no polygon."""
    pose, scale = Pose(), 1.0
    for step in steps:
        effect = effect_of(step)
        if effect.pose:
            pose = effect.pose(pose, step.severity, default_rng(step.seed))
        if effect.scale:
            scale *= effect.scale(step.severity)
    return Geometry(size, pose, scale, as_released=dpi is None)


class Pipeline:
    """Remembers recent stages, so a child that changes a late step repeats no early one."""

    def __init__(self) -> None:
        self._stages: OrderedDict[tuple[Sheet, tuple[Damage | None, ...]], Sheet] = OrderedDict()

    def apply(self, clean: Sheet, steps: tuple[Damage, ...]) -> Sheet:
        """`steps` are in physical order."""
        on_page = sum(effect_of(step).stage <= Stage.POSE for step in steps)
        chain = (*steps[:on_page], None, *steps[on_page:])  # None stands for the one warp
        done = next((n for n in range(len(chain), 0, -1) if (clean, chain[:n]) in self._stages), 0)
        sheet = self._stages.pop((clean, chain[:done]), clean)
        self._stages[clean, chain[:done]] = sheet
        geometry = geometry_of(clean.size, steps, clean.dpi)
        for index in range(done, len(chain)):
            step = chain[index]
            if step is None:
                seeds = [step.seed for step in steps if effect_of(step).stage == Stage.POSE]
                sheet = _posed(sheet, geometry, default_rng([*seeds[:1], 1]))
            elif paint := effect_of(step).paint:
                paint = paint if clean.dpi else released.PAINTS.get(step.effect, paint)
                sheet = paint(sheet, step.severity, default_rng(step.seed))
            elif expose := effect_of(step).expose:
                sheet = expose(sheet, geometry, step.severity, default_rng(step.seed))
            elif effect_of(step).scale:
                sheet = _resampled(sheet, geometry.size)
            self._stages[clean, chain[: index + 1]] = sheet
        while self._pixels_held() > CACHED_PIXELS:
            self._stages.popitem(last=False)
        return sheet

    def _pixels_held(self) -> int:
        """Steps that only pose or recolour a sheet share its pixels with the stage before."""
        return sum({id(sheet.luma): sheet.luma.size for sheet in self._stages.values()}.values())


def _posed(sheet: Sheet, geometry: Geometry, rng: Generator) -> Sheet:
    pose = geometry.pose
    if geometry.camera:
        return photographed(sheet, geometry, geometry.camera)
    if pose.shape:
        sheet = pressed(sheet, pose.shape)
    if not pose.moves_ink:
        return sheet
    if not (pose.warp or geometry.as_released):
        return scanned(sheet, geometry, rng)
    desk = pose.warp.desk(geometry.frame, rng) if pose.warp else None
    behind, colour = desk or (layers.blank(geometry.frame, SCANNER_LID), [NEUTRAL, NEUTRAL])

    def warp_colours(chroma: Pixels) -> Pixels:
        width, height = half_size(*geometry.frame)
        return geometry.warp(chroma, np.full((height, width, 2), colour, np.uint8))

    posed = sheet.with_luma(geometry.warp(sheet.luma, behind))
    return posed.recoloured(warp_colours) if sheet.colour or desk else posed


def _resampled(sheet: Sheet, size: Size) -> Sheet:
    scale = size[0] / sheet.size[0]
    # A sensor's pixels average the light that falls on them; OpenCV's INTER_AREA is slow at that.
    blurred = layers.softened if sheet.dpi else layers.blurred
    averaged = blurred(sheet.luma, 0.3 * (1 / scale**2 - 1) ** 0.5 if scale < 1 else 0)
    smaller = replace(sheet, luma=as_pixels(cv2.resize(averaged, size)), zoom=sheet.zoom * scale)
    if not sheet.colour:
        return smaller
    return smaller.recoloured(lambda chroma: resized(chroma, half_size(*size)))
