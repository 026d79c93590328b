"""Folds, crumples and perspective as pushes in the plane, with their shading painted on."""

import math
from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from tashif.degrade_img import layers
from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.geometry import Pose
from tashif.degrade_img.retired.relief import Relief, surface
from tashif.degrade_img.retired.warp import Bend, warp_of
from tashif.degrade_img.sheet import Sheet


def _bent(pose: Pose, *bends: Bend) -> Pose:
    warp = warp_of(pose)
    return replace(pose, warp=replace(warp, bends=(*warp.bends, *bends)))


def _folds(severity: float, rng: Generator) -> list[Bend]:
    folds = []
    for index in range(1 + int(severity * 4.5)):
        slant, place, side = rng.uniform(-1, 1, 3).tolist()
        # The first two halve the sheet, as a pocket does; the rest fall anywhere.
        direction = (math.pi / 2, 0)[index] + slant * 0.04 if index < 2 else slant * math.pi
        position = place * (0.05 if index < 2 else 0.45)
        push = math.copysign(0.001 + 0.003 * severity, side)
        folds.append(Bend(direction, position, 0.09, (push * 0.5, push), fold=True))
    return folds


def fold_pose(pose: Pose, severity: float, rng: Generator) -> Pose:
    return _bent(pose, *_folds(severity, rng))


def fold_shading(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    size = layers.small_size(sheet, 3)
    points = np.stack(np.broadcast_arrays(*layers.coordinates(size)), axis=-1) * size[0]
    folds = _folds(severity, rng)
    wear = layers.clouds(size, rng, 6, 2)
    light = np.full_like(wear, 0.96)
    for fold in folds:
        distance = fold.across(points, size) + (wear - 0.5) * 0.004
        facing = np.sign(distance * fold.push[1]) / (1 + (distance / 0.07) ** 2)
        light += facing * (0.015 + 0.05 * severity)
        light -= (0.06 + 0.16 * severity) * wear / (1 + (distance / 0.002) ** 2)
    return layers.shaded(sheet, layers.to_pixels(light))


def wrinkles(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    size = layers.small_size(sheet, 4)
    height = np.zeros((size[1], size[0]), np.float32)
    for across in (3, 5, 9, 15):
        # A smooth surface folded at mid height has sharp ridges.
        height += np.abs(layers.clouds(size, rng, across, 2) - 0.5) / across
    slope = cv2.Sobel(height, cv2.CV_32F, 1, 0) + cv2.Sobel(height, cv2.CV_32F, 0, 1)
    relief = slope / max(float(slope.std()), 1e-9) * (0.012 + 0.075 * severity)
    return layers.shaded(sheet, layers.to_pixels(0.96 - 0.17 * severity + relief))


def _relief(severity: float, rng: Generator) -> Relief:
    steepest = 0.06 + 0.5 * severity
    bearing = float(rng.uniform(-0.7, 0.7))  # a page is mostly seen from its foot
    lean = steepest * math.sin(bearing), steepest * math.cos(bearing)
    return Relief(int(rng.integers(2**31)), lean)


def crumple_pose(pose: Pose, severity: float, rng: Generator) -> Pose:
    return replace(pose, warp=replace(warp_of(pose), relief=_relief(severity, rng)))


def crumple_shading(sheet: Sheet, severity: float, rng: Generator) -> Sheet:
    down, across = np.gradient(surface(_relief(severity, rng).seed, sheet.size))
    facing = np.tanh(3 * (down + 0.6 * across)) * (0.02 + 0.11 * severity)
    return layers.shaded(sheet, layers.to_pixels(0.97 - 0.12 * severity + facing))


def perspective(pose: Pose, severity: float, rng: Generator) -> Pose:
    bearing = float(rng.uniform(0.1, 0.9)) * math.pi  # the foot of the page is the nearer end
    lean = 0.03 + 0.2 * severity
    tilt = lean * math.cos(bearing) * 0.7, lean * math.sin(bearing)
    return replace(
        pose,
        angle=pose.angle + float(rng.uniform(-1, 1)) * (0.5 + 3 * severity),
        warp=replace(warp_of(pose), tilt=tilt, photographed=True),
    )


def curl(pose: Pose, severity: float, rng: Generator) -> Pose:
    slant, crest, width = rng.uniform((-0.5, -0.5, 0.16), (0.5, 0.5, 0.3)).tolist()
    push = width * (0.015 + 0.075 * severity)
    return _bent(pose, Bend(slant, crest, width, (push / 4, push), False))


EFFECTS = (
    Effect("wrinkles", Stage.PAPER, "A sheet crumpled and smoothed out", wrinkles, wears="surface"),
    Effect(
        "crumple",
        Stage.PAPER,
        "A sheet that no longer lies flat, whose lines wander",
        crumple_shading,
        crumple_pose,
        wears="surface",
    ),
    Effect(
        "creases",
        Stage.PAPER,
        "Folds that shade and bend",
        fold_shading,
        fold_pose,
        wears="surface",
    ),
    Effect(
        "perspective", Stage.POSE, "Seen at an angle, on a desk", pose=perspective, wears="surface"
    ),
    Effect("curl", Stage.POSE, "A sheet that does not lie flat", pose=curl, wears="surface"),
)
