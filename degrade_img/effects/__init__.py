"""The effects that scenes use. Within a stage, they run in the order in which they are listed."""

from tashif.degrade_img.effect import Effect
from tashif.degrade_img.effects import camera, copier, forms, ink, light, paper, pose

BUILT_IN = tuple(
    effect
    for module in (forms, ink, paper, copier, pose, light, camera)
    for effect in module.EFFECTS
)
EFFECTS: dict[str, Effect] = {effect.name: effect for effect in BUILT_IN}  # registered ones join
