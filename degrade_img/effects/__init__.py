"""The effects that scenes use. Within a stage, they run in the order in which they are listed."""

from tashif.degrade_img.effect import Effect
from tashif.degrade_img.effects import camera, copier, filing, forms, ink, light, paper, pose
from tashif.registry import Registry

BUILT_IN = tuple(
    effect
    for module in (forms, ink, filing, paper, copier, pose, light, camera)
    for effect in module.EFFECTS
)
EFFECTS: Registry[Effect] = Registry("effect", lambda: ((e.name, e) for e in BUILT_IN))
