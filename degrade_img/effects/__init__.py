"""Every effect by name. Within a stage, effects run in the order in which they are listed."""

from tashif.degrade_img.effect import Effect
from tashif.degrade_img.effects import camera, copier, figures, ink, marks, paper, pose

EFFECTS: dict[str, Effect] = {
    effect.name: effect
    for module in (marks, figures, ink, paper, copier, pose, camera)
    for effect in module.EFFECTS
}
