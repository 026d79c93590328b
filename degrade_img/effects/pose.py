"""The shape of the sheet, and how it lies before the scanner or camera."""

import math
from dataclasses import replace
from functools import partial

from numpy.random import Generator

from tashif.degrade_img.effect import PAPERS, Effect, Stage
from tashif.degrade_img.geometry import Pose
from tashif.degrade_img.photo.camera import Setting, View
from tashif.degrade_img.photo.shape import Buckle, Relief, crumple, curl, folds, waves

# The steepest slope of a sheet that nobody has bent: paper never lies quite flat.
SLACK: dict[Setting, float] = {"desk": 0.04, "hand": 0.12}


def skew(pose: Pose, severity: float, rng: Generator) -> Pose:
    angle = 0.2 + 2.8 * severity + 7 * severity**4
    return replace(pose, angle=pose.angle + math.copysign(angle, rng.uniform(-1, 1)))


def _bent(
    relief: Relief, mildest: float, steepest: float, pose: Pose, severity: float, rng: Generator
) -> Pose:
    slope = mildest + (steepest - mildest) * severity
    return replace(pose, shape=(*pose.shape, Buckle(relief, slope, int(rng.integers(2**31)))))


def _seen(setting: Setting, pose: Pose, severity: float, rng: Generator) -> Pose:
    bearing = float(rng.uniform(0.15, 0.85)) * math.pi  # the foot of the page is the nearer end
    lean = 2 + 19 * severity
    view = View(
        setting, lean * math.sin(bearing), 0.7 * lean * math.cos(bearing), int(rng.integers(2**31))
    )
    angle = pose.angle + float(rng.uniform(-1, 1)) * (1.5 + 4 * severity)
    pose = replace(pose, angle=angle, view=view)
    return _bent(waves, 0, SLACK[setting], pose, 1, rng) if setting in SLACK else pose


EFFECTS = (
    Effect("skew", Stage.POSE, "Turned by up to 10 degrees", pose=skew, wears="surface"),
    *(
        Effect(name, Stage.POSE, summary, pose=pose, wears="surface", media=PAPERS)
        for name, pose, summary in (
            ("desk_view", partial(_seen, "desk"), "Photographed on a desk or a counter"),
            ("hand_view", partial(_seen, "hand"), "Photographed in the other hand"),
            ("curled_sheet", partial(_bent, curl, 0.08, 0.45), "Rolled up once, so its ends lift"),
            ("folded_sheet", partial(_bent, folds, 0.06, 0.3), "Folded for a pocket, then opened"),
            ("crumpled_sheet", partial(_bent, crumple, 0.08, 0.4), "Crumpled, then smoothed out"),
        )
    ),
    Effect(
        "screen_view",
        Stage.POSE,
        "Shown on a phone, and photographed with another",
        pose=partial(_seen, "screen"),
        wears="surface",
        media=("screen",),
    ),
)
