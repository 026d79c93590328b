"""How the sheet lies before the scanner or camera."""

import math
from dataclasses import replace

from numpy.random import Generator

from tashif.degrade_img.effect import Effect, Stage
from tashif.degrade_img.geometry import Bend, Pose


def skew(pose: Pose, severity: float, rng: Generator) -> Pose:
    angle = 0.2 + 2.8 * severity + 7 * severity**4
    return replace(pose, angle=pose.angle + math.copysign(angle, rng.uniform(-1, 1)))


def perspective(pose: Pose, severity: float, rng: Generator) -> Pose:
    bearing = float(rng.uniform(0.1, 0.9)) * math.pi  # the foot of the page is the nearer end
    lean = 0.03 + 0.2 * severity
    return replace(
        pose,
        angle=pose.angle + float(rng.uniform(-1, 1)) * (0.5 + 3 * severity),
        tilt=(lean * math.cos(bearing) * 0.7, lean * math.sin(bearing)),
        photographed=True,
    )


def curl(pose: Pose, severity: float, rng: Generator) -> Pose:
    slant, crest, width = rng.uniform((-0.5, -0.5, 0.16), (0.5, 0.5, 0.3)).tolist()
    push = width * (0.015 + 0.075 * severity)
    return replace(pose, bends=(*pose.bends, Bend(slant, crest, width, (push / 4, push), False)))


EFFECTS = (
    Effect("skew", Stage.POSE, "Turned by up to 10 degrees", pose=skew, wears="surface"),
    Effect(
        "perspective", Stage.POSE, "Seen at an angle, on a desk", pose=perspective, wears="surface"
    ),
    Effect("curl", Stage.POSE, "A sheet that does not lie flat", pose=curl, wears="surface"),
)
