"""Every effect by name. Within a stage, effects run in the order in which they are listed."""

from tashif.degrade_img.effect import Effect
from tashif.degrade_img.effects import camera, copier, figures, ink, marks, paper, pose
from tashif.degrade_img.sheet import Sheet

EFFECTS: dict[str, Effect] = {
    effect.name: effect
    for module in (marks, figures, ink, paper, copier, pose, camera)
    for effect in module.EFFECTS
}


def idle_effects(sheet: Sheet) -> frozenset[str]:
    """Those that find nothing to work on in a sheet."""
    return frozenset(name for name, e in EFFECTS.items() if e.applies and not e.applies(sheet))
